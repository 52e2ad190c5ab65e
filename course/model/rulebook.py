"""What hosted APIs refuse, so that a bug that would fail in production fails here."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from course.model.conversation import Conversation, Fault, Json, Request, Tool, Turn
from course.model.dialects.reader import as_dict, as_list

JSON_TYPES = ("string", "number", "integer", "boolean", "array", "object", "null")
MAX_TOOLS = 128


def faults(
    conversation: Conversation, in_progress: bool = False, longest_name: int = 64
) -> list[Fault]:
    """Everything wrong with a conversation. One `in_progress` may end on unanswered calls."""
    found = [*conversation.faults, *_pairing(conversation.turns, in_progress)]
    for name, count in Counter(tool.name for tool in conversation.tools).items():
        if count > 1:
            found.append(
                Fault(f"{count} tools are named {name!r}. Names must differ.", rule="tool")
            )
    for tool in conversation.tools:
        found += [
            Fault(f"Tool {tool.name!r}: {why}", rule="tool")
            for why in tool_faults(tool, longest_name)
        ]
    return found


def request_faults(request: Request, longest_name: int = 64) -> list[Fault]:
    tools = request.conversation.tools
    temperature = request.sampling.get("temperature", 0)
    rules = {
        "messages is empty.": not request.conversation.turns,
        f"There are {len(tools)} tools, and the limit is {MAX_TOOLS}.": len(tools) > MAX_TOOLS,
        "tool_choice demands a call, but no tools were sent.": (
            request.tool_choice == "required" and not tools
        ),
        f"tool_choice names {request.forced_tool!r}, which is not among the tools.": (
            request.forced_tool not in (None, *(tool.name for tool in tools))
        ),
        "At least one tool must not have defer_loading.": (
            bool(tools) and all(tool.deferred for tool in tools)
        ),
        "temperature must be a number from 0 to 2.": (
            not isinstance(temperature, int | float) or not 0 <= temperature <= 2
        ),
        "The limit on tokens must be a whole number above 0.": (
            request.max_tokens is not None
            and (not isinstance(request.max_tokens, int) or request.max_tokens < 1)
        ),
    }
    found = faults(request.conversation, longest_name=longest_name)
    return found + [Fault(message, rule="request") for message, broken in rules.items() if broken]


def _pairing(turns: tuple[Turn, ...], in_progress: bool) -> Iterator[Fault]:
    """Each call gets exactly one result, straight after the turn that made it."""
    asked: list[str] = []
    waiting: list[str] = []
    asked_at = 0
    for position, turn in enumerate(turns):
        place = f"messages[{turn.index}]"
        if turn.role != "tool":
            if waiting:
                yield _unanswered(turns[asked_at], waiting, asked_at)
            asked, asked_at = [call.id for call in turn.calls], position
            waiting = list(asked)
        elif turn.call_id in waiting:
            waiting.remove(turn.call_id)
        elif not asked:
            why = "a result must follow the assistant message that asked for it, and none is there."
            yield Fault(f"{place}: {why}", position, "orphan")
        elif turn.call_id in asked:
            yield Fault(f"{place}: {turn.call_id} already has a result.", position, "twice")
        elif turn.call_id:
            why = (
                f"this result answers {turn.call_id!r}, but the model asked for {', '.join(asked)}."
            )
            yield Fault(f"{place}: {why}", position, "wrong_id")
    if waiting and not in_progress:
        yield _unanswered(turns[asked_at], waiting, asked_at)


def _unanswered(turn: Turn, waiting: list[str], position: int) -> Fault:
    why = (
        f"every call needs a result straight after it, and there is none for {', '.join(waiting)}."
    )
    return Fault(f"messages[{turn.index}]: {why}", position, "unanswered")


def tool_faults(tool: Tool, longest_name: int = 64) -> Iterator[str]:
    if not re.fullmatch(rf"[A-Za-z0-9_-]{{1,{longest_name}}}", tool.name):
        yield f"a name is 1 to {longest_name} letters, digits, underscores or hyphens."
    if tool.parameters and tool.parameters.get("type") != "object":
        yield 'its schema must have "type": "object".'
    malformed = [why for path, part in _parts(tool.parameters) for why in _malformed(path, part)]
    yield from malformed
    if malformed:
        return
    if tool.strict:
        yield from (
            why for path, part in _parts(tool.parameters) for why in _not_strict(path, part)
        )
    if tool.examples:
        from jsonschema import Draft202012Validator
        from referencing import Registry

        validator = Draft202012Validator(tool.parameters, registry=Registry())
        for position, example in enumerate(tool.examples):
            for error in validator.iter_errors(example):
                yield f"input_examples[{position}] does not fit the schema: {error.message}."


def _parts(schema: Any, path: str = "the schema") -> Iterator[tuple[str, Any]]:
    """A schema and every schema inside it."""
    yield path, schema
    fields = as_dict(schema)
    for key in ("properties", "$defs"):
        for name, part in as_dict(fields.get(key)).items():
            yield from _parts(part, repr(name))
    if "items" in fields:
        yield from _parts(fields["items"], f"the items of {path}")
    for key in ("anyOf", "oneOf", "allOf"):
        for part in as_list(fields.get(key)):
            yield from _parts(part, path)


def _types(schema: Json) -> list[Any]:
    declared = schema.get("type", [])
    return declared if isinstance(declared, list) else [declared]


def _malformed(path: str, schema: Any) -> Iterator[str]:
    if not isinstance(schema, dict):
        if not isinstance(schema, bool):
            yield f'{path} must be a schema such as {{"type": "string"}}, not {schema!r}.'
        return
    for kind in _types(schema):
        if kind not in JSON_TYPES:
            yield f"{path} has the type {kind!r}. JSON's types are {', '.join(JSON_TYPES)}."
    if "array" in _types(schema) and not {"items", "prefixItems"} & schema.keys():
        yield f'{path} is an array, so it needs "items".'
    for key, expected in (("properties", dict), ("required", list), ("enum", list)):
        if not isinstance(schema.get(key, expected()), expected):
            yield f'"{key}" in {path} must be a {expected.__name__}.'


def _not_strict(path: str, schema: Any) -> Iterator[str]:
    if "object" not in _types(as_dict(schema)):
        return
    if schema.get("additionalProperties") is not False:
        yield f'under strict, {path} needs "additionalProperties": false.'
    for name in schema.get("properties", {}):
        if name not in schema.get("required", []):
            yield f'under strict, every property must be in "required", and {name!r} is not.'
