"""The options that OpenAI's two APIs share. Chat Completions nests what Responses keeps flat."""

from typing import Any

from course.model.conversation import Json, Refused
from course.model.dialects.reader import as_dict, as_list


def read_tool_choice(choice: Any, nested: bool) -> Json:
    def inside(item: Any, key: str) -> Json:
        return as_dict(as_dict(item).get(key) if nested else item)

    if choice in (None, "auto", "none", "required"):
        return {"tool_choice": choice or "auto"}
    kind = as_dict(choice).get("type")
    if kind == "function" and isinstance(name := inside(choice, kind).get("name"), str):
        return {"tool_choice": "required", "forced_tool": name}
    allowed = inside(choice, "allowed_tools")
    names = tuple(inside(tool, "function").get("name") for tool in as_list(allowed.get("tools")))
    are_names = all(isinstance(name, str) for name in names)
    if kind == "allowed_tools" and allowed.get("mode") in ("auto", "required") and are_names:
        return {"tool_choice": allowed["mode"], "allowed_tools": names}
    named = '"function": {"name": ...}' if nested else '"name": ...'
    listed = '"mode": "auto" or "required", "tools": [functions named in that way]'
    listed = f'"allowed_tools": {{{listed}}}' if nested else listed
    raise Refused(
        f'tool_choice must be "auto", "none", "required", {{"type": "function", {named}}} '
        f'or {{"type": "allowed_tools", {listed}}}.'
    )


def read_output_format(given: Any, nested: bool) -> Json:
    kind = as_dict(given).get("type")
    if given is None or kind == "text":
        return {}
    if kind == "json_object":
        return {"output_schema": {"type": "object"}}
    details = as_dict(as_dict(given).get("json_schema") if nested else given)
    if kind != "json_schema" or not isinstance(schema := details.get("schema"), dict):
        shape = '"json_schema": {"name", "schema"}' if nested else '"name", "schema"'
        name = "response_format" if nested else "text.format"
        raise Refused(f'{name} must be {{"type": "json_schema", {shape}}}, or of type json_object.')
    if details.get("description"):
        schema = schema | {"description": details["description"]}
    return {"output_schema": schema, "strict_output": bool(details.get("strict"))}


def read_effort(name: str, effort: Any) -> Json:
    return {} if effort in (None, "none") else {name: effort}
