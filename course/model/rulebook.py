"""What hosted APIs refuse, so that a bug that would fail in production fails here.

docs/rulebook.md gives the source of each rule. Where the APIs differ, `Limits` says how.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from course.model.conversation import Conversation, Fault, Limits, Request, Tool, Turn
from course.model.schema_rules import misfits, schema_faults


def faults(conversation: Conversation, in_progress: bool = False) -> list[Fault]:
    """Everything wrong with a conversation. One `in_progress` may end on unanswered calls."""
    tools, limits = conversation.tools, conversation.limits
    found = [*conversation.faults, *_pairing(conversation.turns, in_progress)]
    if limits.unique_names_and_ids:
        found += _reused_ids(conversation.turns)
        found += [
            Fault(f"Several tools are named {name!r}. Names must differ.", rule="tool")
            for name in _repeated(tool.name for tool in tools)
        ]
    for tool in tools:
        found += [
            Fault(f"Tool {tool.name!r}: {why}", rule="tool") for why in tool_faults(tool, limits)
        ]
    return found


def request_faults(request: Request) -> list[Fault]:
    return faults(request.conversation) + [Fault(why, rule="request") for why in _options(request)]


def tool_faults(tool: Tool, limits: Limits | None = None) -> Iterator[str]:
    schema, limits = tool.parameters, limits or Limits()
    if not re.fullmatch(rf"[A-Za-z0-9_-]{{1,{limits.longest_name}}}", tool.name):
        yield f"a name is 1 to {limits.longest_name} letters, digits, underscores or hyphens."
    if schema and schema.get("type") != "object":
        yield 'its schema must have "type": "object".'
    elif barred := [key for key in limits.not_at_top if key in schema]:
        yield f'its schema cannot have "{barred[0]}" at the top. Put that inside a property.'
    elif schema and limits.complete_schemas and "properties" not in schema:
        yield 'its schema needs "properties", which is {} for a tool that takes nothing.'
    yield from schema_faults(schema, tool.strict, limits)
    for position, example in enumerate(tool.examples):
        for why in misfits(example, schema):
            yield f"input_examples[{position}] does not fit the schema: {why}."


def _options(request: Request) -> Iterator[str]:
    tools, limits = request.conversation.tools, request.conversation.limits
    if not request.conversation.turns:
        yield "The list of messages is empty."
    if limits.most_tools and len(tools) > limits.most_tools:
        yield f"There are {len(tools)} tools, and the limit is {limits.most_tools}."
    if request.tool_choice == "required" and not (tools and request.offered):
        yield "tool_choice demands a call, but no tools were sent that it allows."
    for name in (request.forced_tool, *(request.allowed_tools or ())):
        if name not in (None, *(tool.name for tool in tools)):
            yield f"tool_choice names {name!r}, which is not among the tools."
    if tools and all(tool.deferred for tool in tools):
        yield "At least one tool must not have defer_loading."
    limit = request.max_tokens
    if limit is not None and (not isinstance(limit, int) or limit < 1):
        yield "The limit on tokens must be a whole number above 0."
    ranges = {"temperature": (0, limits.highest_temperature), "top_p": (0, 1)}
    ranges |= dict.fromkeys(("frequency_penalty", "presence_penalty"), (-2, 2))
    for name, value in request.sampling.items():
        if name in ranges:
            low, high = ranges[name]
            if not isinstance(value, int | float) or not low <= value <= high:
                yield f"{name} must be a number from {low} to {high}."
        elif not isinstance(value, int):
            yield f"{name} must be a whole number."
    if not all(isinstance(stop, str) and stop for stop in request.stop):
        yield "Each stop sequence must be a string that is not empty."
    for why in schema_faults(request.output_schema or {}, request.strict_output, limits):
        yield f"The output format: {why}"


def _pairing(turns: tuple[Turn, ...], in_progress: bool) -> Iterator[Fault]:
    """Each call gets exactly one result, straight after the turn that made it."""
    asked: list[str] = []
    waiting: list[str] = []
    asked_at = 0
    for position, turn in enumerate(turns):
        if turn.role != "tool":
            if waiting:
                yield _unanswered(turns[asked_at], waiting, asked_at)
            asked, asked_at = [call.id for call in turn.calls], position
            waiting = list(asked)
        elif turn.call_id in waiting:
            waiting.remove(turn.call_id)
        elif not asked:
            why = "a result must follow the assistant message that asked for it, and none is there."
            yield Fault(f"{turn.place}: {why}", position, "orphan")
        elif turn.call_id in asked:
            yield Fault(f"{turn.place}: {turn.call_id} already has a result.", position, "twice")
        elif turn.call_id:
            why = (
                f"this result answers {turn.call_id!r}, but the model asked for {', '.join(asked)}."
            )
            yield Fault(f"{turn.place}: {why}", position, "wrong_id")
    if waiting and not in_progress:
        yield _unanswered(turns[asked_at], waiting, asked_at)


def _unanswered(turn: Turn, waiting: list[str], position: int) -> Fault:
    why = (
        f"every call needs a result straight after it, and there is none for {', '.join(waiting)}."
    )
    return Fault(f"{turn.place}: {why}", position, "unanswered")


def _reused_ids(turns: tuple[Turn, ...]) -> Iterator[Fault]:
    used: set[str] = set()
    for position, turn in enumerate(turns):
        for call in turn.calls:
            if call.id in used:
                why = f"two calls have the id {call.id!r}, and ids must be unique."
                yield Fault(f"{turn.place}: {why}", position)
            used.add(call.id)


def _repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]
