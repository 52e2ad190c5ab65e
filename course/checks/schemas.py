"""Judge a tool definition by what an API would say of it and by what its schema lets through."""

import json
from functools import lru_cache
from typing import Any

from course.checks.core import Derived
from course.checks.trial import Trial
from course.checks.values import show
from course.model.conversation import Json, Tool
from course.model.dialects.chat import ChatReader
from course.model.dialects.reader import Reader
from course.model.reading import plain
from course.model.rulebook import faults


def valid_tool(trial: Trial, definition: Any, dialect: type[Reader] = ChatReader) -> Tool:
    """The definition as a Tool, after failing if an API would refuse it."""
    trial.require(
        not _has_blank(definition),
        "there are blanks left.",
        "Replace every ... with a value, and run that cell again.",
    )
    trial.require(
        not _is_derived(definition),
        "the answer relies on the course's own define().",
        "That helper does what this exercise asks you to do.",
    )
    conversation = dialect().read([], [plain(definition)])
    trial.require(
        conversation.tools,
        "this is not the shape of a tool definition.",
        "Compare the keys and their nesting.",
        dialect.tool_shape,
    )
    for fault in faults(conversation):
        trial.evidence["The API said"] = f"400: {fault.message}"
        trial.fail(
            "an API would refuse this definition.",
            "Compare the part that it names with a definition that works.",
        )
    return conversation.tools[0]


def judge_verdict(trial: Trial, schema: Json, arguments: Any, accepted: bool, advice: str) -> None:
    """Fail unless the schema accepts these arguments, or rejects them, as it should."""
    from jsonschema import Draft202012Validator

    if fault := _schema_fault(json.dumps(schema, default=repr)):
        trial.evidence["jsonschema said"] = fault
        trial.fail(
            "the schema is not valid JSON Schema.",
            "Does each keyword have the right kind of value?",
        )
    trial.require(
        set(schema.get("required", ())) <= set(schema.get("properties", ())),
        '"required" names a parameter that does not exist.',
        'Each name is a string of its own, as in ["a", "b"].',
    )
    problem = next(Draft202012Validator(schema).iter_errors(arguments), None)
    trial.evidence["Arguments"] = show(arguments)
    if accepted and problem:
        trial.evidence["Your schema said"] = problem.message
        trial.fail("the schema rejects arguments that are fine.", advice)
    trial.require(
        accepted or problem, "the schema accepts arguments that it should reject.", advice
    )


def object_of(required: str = "", **properties: Any) -> Json:
    """A short way to write a schema: object_of("a b", a="number", b={"enum": [1, 2]})."""
    parts = {
        name: {"type": part} if isinstance(part, str) else part for name, part in properties.items()
    }
    return {"type": "object", "properties": parts, "required": required.split()}


@lru_cache(maxsize=16)  # it is slow, and one schema meets many cases
def _schema_fault(text: str) -> str:
    from jsonschema import Draft202012Validator, SchemaError

    try:
        Draft202012Validator.check_schema(json.loads(text))
    except SchemaError as error:
        return f"{error.json_path}: {error.message}"
    return ""


def _has_blank(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_has_blank, [*value, *value.values()]))
    return value is ... or (isinstance(value, list) and any(map(_has_blank, value)))


def _is_derived(value: Any) -> bool:
    parts = value.values() if isinstance(value, dict) else ()
    return isinstance(value, Derived) or any(map(_is_derived, parts))
