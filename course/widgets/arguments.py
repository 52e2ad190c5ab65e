"""The tools that a widget is given, and the JSON that a student types for them."""

import json
from typing import Any, NoReturn

from course.errors import CourseError
from course.model.conversation import Tool
from course.model.reading import read

BLANKS = {"integer": 0, "number": 0, "boolean": False, "array": [], "object": {}}


def read_tools(definitions: Any, at_least_one: bool = True) -> tuple[Tool, ...]:
    """Every definition as a Tool, or an error. None is dropped in silence."""
    conversation = read([], definitions)
    if conversation.faults:
        raise CourseError("\n".join(fault.message for fault in conversation.faults))
    if at_least_one and not conversation.tools:
        raise CourseError("tools must hold at least one definition.")
    return conversation.tools


def properties(tool: Tool) -> dict[str, Any]:
    """A tool's parameters by name. A broken schema has none."""
    found = tool.parameters.get("properties")
    return found if isinstance(found, dict) else {}


def blank_arguments(tool: Tool) -> dict[str, Any]:
    """Arguments of the right shape, for the student to fill in."""
    return {
        name: BLANKS.get(str(schema.get("type")), "") if isinstance(schema, dict) else ""
        for name, schema in properties(tool).items()
    }


def parse_object(text: str, what: str) -> dict[str, Any]:
    def refuse(constant: str) -> NoReturn:
        raise CourseError(f"{what} must be JSON, which has no {constant}.")

    try:
        data = json.loads(text, parse_constant=refuse)
    except json.JSONDecodeError as error:
        raise CourseError(
            f"{what} must be JSON. Line {error.lineno}, column {error.colno}: {error.msg}. "
            "JSON wants double quotes, true, false and null, and no comma after the last item."
        ) from None
    if not isinstance(data, dict):
        raise CourseError(f'{what} must be a JSON object, such as {{"name": "value"}}.')
    return data
