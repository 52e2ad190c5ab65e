"""Checks for lesson 9, other dialects."""

import json
from typing import Any

from course.checks.core import exercise
from course.checks.loops import Stage, definition, judge_content, judge_model_name, stand_in
from course.checks.mistakes import STILL_A_STRING
from course.checks.results import ServiceError
from course.checks.schemas import judge_verdict, object_of, valid_tool
from course.checks.trial import attempt, attempt_on_copy, recording
from course.checks.values import dig, includes, show
from course.model.conversation import Json, Tool
from course.model.dialects.messages import MessagesReader
from course.model.rulebook import tool_faults
from course.model.scripted import Ask, ask


@exercise(
    cases=[
        ("add", "Add two numbers.", object_of("a", a="number", b={"type": "number", "maximum": 9})),
        ("today", "Get the date.", object_of()),
    ],
    hints=[
        "Which three things does every definition hold, and where does OpenAI's keep them?",
        'They are under definition["function"]. One of the three keys changes its name.',
    ],
)
def judge_to_anthropic(to_anthropic: Any, name: str, description: str, schema: Json) -> None:
    trial = attempt_on_copy(to_anthropic, definition(name, schema, description))
    valid_tool(trial, trial.value, MessagesReader)
    trial.expect_entries(
        {"name": name, "description": description, "input_schema": schema},
        "the name, description and schema were not carried over as they are.",
        "Copy each of the three whole.",
    )


FLAT = object_of("region", region="string", limit="integer")
OPTIONAL = {"type": "object", "properties": {"limit": {"type": "integer"}}}
NESTED = object_of(
    "items",
    items={
        "type": "array",
        "items": object_of(
            "product", product="string", colour={"type": "string", "enum": ["oak", "black"]}
        ),
    },
    address=object_of("city", city="string"),
)
TIME = object_of("hour", hour={"type": "integer", "maximum": 23}, sharp="boolean")
DEEP = object_of("slot", slot=object_of("start", start=TIME)) | {"additionalProperties": True}


@exercise(
    cases=[
        (FLAT, {"region": "EMEA", "limit": 5}, True),
        (FLAT, {"region": "EMEA", "limit": None}, True),
        (OPTIONAL, {"limit": None}, True),
        (FLAT, {"region": None, "limit": 5}, False),
        (FLAT, {"region": "EMEA", "limit": "five"}, False),
        (NESTED, {"items": [{"product": "lamp", "colour": None}], "address": None}, True),
        (NESTED, {"items": [None], "address": {"city": "Oslo"}}, False),
        (NESTED, {"items": [{"product": "lamp", "colour": "pink"}], "address": None}, False),
        (DEEP, {"slot": {"start": {"hour": 23, "sharp": None}}}, True),
        (DEEP, {"slot": {"start": {"hour": 24, "sharp": True}}}, False),
        (DEEP, {"slot": {"start": None}}, False),
    ],
    hints=[
        "Compare made_strict with loose. Which three things changed?",
        'The required names are in schema.get("required", []). Replace each other property with '
        '{"anyOf": [properties[name], {"type": "null"}]}.',
        'Then set strict["required"] to a list of all the names, and '
        'strict["additionalProperties"] to False.',
    ],
)
def judge_make_strict(make_strict: Any, schema: Json, arguments: Json, accepted: bool) -> None:
    trial = attempt_on_copy(make_strict, schema)
    strict = valid_tool(trial, definition("tool", trial.value)).parameters
    trial.require(
        strict.get("properties", {}).keys() == schema["properties"].keys(),
        "the properties are no longer the same ones.",
        "Keep every property, optional ones too.",
    )
    for why in tool_faults(Tool("tool", "", strict, strict=True)):
        trial.evidence["The API said"] = f"400: {why}"
        trial.fail(
            "an API would refuse this as a strict schema.",
            "Every object, at any depth and inside arrays, needs additionalProperties false and "
            "all its properties required. Inside anyOf, keep the whole of a property's schema.",
        )
    judge_verdict(
        trial,
        strict,
        arguments,
        accepted,
        "What was optional must now also accept null. An enum rejects null unless it is listed or "
        "you use anyOf."
        if accepted
        else "What was optional, and only that, may now be null. Every other rule stays as it was.",
    )


EMEA = ask("sales_total", region="EMEA", month="2026-11")
APAC = ask("sales_total", region="APAC", month="2026-11")


def _error_for(reason: str) -> type[Exception]:
    if reason.startswith("No order"):
        return KeyError
    return LookupError if reason.endswith("month") else ServiceError


def _fails(reason: str) -> None:
    raise _error_for(reason)(reason)


@exercise(
    cases=[
        ([EMEA, "EMEA sold $32,210."], 5),
        ([["Let me look.", EMEA, APAC], "Here are both."], 5),
        ([ask("broken", reason="No such month"), EMEA, "Done."], 5),
        (
            [
                [
                    EMEA,
                    ask("broken", reason="No order 7"),
                    ask("broken", reason="Login hunter2 failed"),
                    APAC,
                ],
                EMEA,
                "Done.",
            ],
            3,
            41,
        ),
        ([EMEA], 2),
    ],
    hints=[
        "It is lesson 3's loop. What replaces tool_calls, the tool role and json.loads?",
        'Append {"role": "assistant", "content": response.content}. If stop_reason is not '
        '"tool_use", return the text of the text blocks.',
        'Otherwise build one tool_result block for each block whose type is "tool_use", and '
        "append them all as the content of one user message.",
    ],
)
def judge_run_anthropic_agent(
    run: Any, replies: list[Any], max_steps: int, first_id: int = 1
) -> None:
    stage = Stage(replies, first_id)
    stage.functions["broken"] = recording("broken", stage.ran, _fails)
    tools = [
        {"name": name, "description": f"Runs {name}.", "input_schema": object_of()}
        for name in stage.names
    ]
    trial = attempt(
        run,
        stage.model.connect_anthropic(),
        stage.messages,
        tools,
        stage.functions,
        max_steps=max_steps,
        shown=f"run_anthropic_agent on a scripted model, with max_steps={max_steps}",
    )
    stage.judge_exchange(trial)
    judge_model_name(trial, stage.model)
    if (
        isinstance(trial.error, LookupError | ServiceError)
        and str(trial.error).strip("'") in str(stage.ran)
        and "broken" in dict(stage.ran)
    ):
        trial.finished(
            "a tool's exception ended the loop.", "Catch it, and send a result with is_error set."
        )
    if not stage.answers_within(max_steps):
        stage.judge_limit(trial, max_steps)
        return
    for said in stage.model.said:
        sent_in = {stage.result_of(call).index for call in said.calls} - {-1}
        trial.require(
            len(sent_in) <= 1,
            "the results of one reply were sent as several messages.",
            "The API would join them, but the exercise asks for a single user message, as "
            "Anthropic advises.",
        )
    if isinstance(trial.value, str):  # the blocks may be joined with any white space
        trial.value = trial.value.strip()
    stage.judge_answer(trial)
    for call in stage.asked:
        result = stage.result_of(call)
        trial.evidence["The result sent"] = show(result.text)
        trial.require(
            (call.name, call.parsed()) in stage.ran,
            "a tool that the model asked for never ran.",
            "A try around the call also catches your own slips. block.input is a dict already: "
            "pass it with **, and without json.loads.",
        )
        trial.require(len(stage.ran) <= len(stage.asked), "a tool was run more than once.")
        trial.require(
            result.is_error == (call.name == "broken"),
            "is_error does not match what happened.",
            "Set it to True on the result of a tool that raised, and only there.",
        )
        if result.is_error:
            kind = _error_for(call.parsed()["reason"]).__name__
            trial.require(
                kind in result.text,
                "an error result does not name the exception's type.",
                "Put type(error).__name__ in its content.",
            )
            trial.require(
                call.parsed()["reason"] not in result.text,
                "an error result passes on the exception's own text.",
                "It may hold a secret. Send the name of the type, and no more.",
            )
        else:
            judge_content(trial, result.text, stand_in(call.name)(**call.parsed()))


def _chunks(asks: list[Ask], size: int, interleaved: bool, bundle: int, head: int) -> list[Any]:
    from openai.types.chat import ChatCompletionChunk

    deltas: list[tuple[int, Json]] = []
    for index, asked in enumerate(asks):
        deltas.append(
            (
                -1,
                {
                    "index": index,
                    "id": f"call_{index + 1}",
                    "type": "function",
                    "function": {"name": asked.name, "arguments": asked.text[:head] or None},
                },
            )
        )
        deltas += [
            (start, {"index": index, "function": {"arguments": asked.text[start : start + size]}})
            for start in range(head, len(asked.text), size)
        ]
    if interleaved:
        deltas.sort(key=lambda pair: pair[0])
    fragments = [delta for _, delta in deltas]
    every: list[Json] = [
        {"role": "assistant", "content": "Let me look."},
        *({"tool_calls": fragments[at : at + bundle]} for at in range(0, len(fragments), bundle)),
        {},
    ]
    envelope = {"id": "1", "created": 0, "model": "scripted", "object": "chat.completion.chunk"}
    choices = [*([{"index": 0, "delta": delta}] for delta in every), []]
    return [ChatCompletionChunk.model_validate(envelope | {"choices": each}) for each in choices]


@exercise(
    cases=[
        ([EMEA], 6, False),
        ([EMEA, APAC], 6, False),
        ([EMEA, APAC], 9, True),
        ([], 6, False),
        ([ask("note", text='a } and a "'), ask("today"), EMEA], 3, True),
        ([ask("today"), APAC], 50, False, 2),
        ([EMEA, APAC], 9, False, 1, 5),
    ],
    hints=[
        "Only a call's first fragment has its id and name. What tells you which call a later "
        "fragment belongs to?",
        "If fragment.index is not in `calls`, add an entry with the id, the name and an empty "
        'text. Then add `fragment.function.arguments or ""` to that text.',
        "After the loops, run json.loads on each call's text, and return list(calls.values()).",
    ],
)
def judge_assemble_calls(
    assemble_calls: Any,
    asks: list[Ask],
    size: int,
    interleaved: bool,
    bundle: int = 1,
    head: int = 0,
) -> None:
    # The stub of release 0.1.0, whose lesson gave a first fragment no JSON. Students still hold it.
    if head and assemble_calls.__doc__ == "Put streamed calls back together.":
        return
    manner = ", their fragments taking turns" if interleaved else ""
    manner += ", two fragments to a chunk" if bundle > 1 else ""
    manner += ", with text in each call's first fragment too" if head else ""
    trial = attempt(
        assemble_calls,
        iter(_chunks(asks, size, interleaved, bundle, head)),
        shown=f"a stream with {len(asks)} call(s){manner}",
    )
    if isinstance(trial.error, json.JSONDecodeError):
        trial.finished(
            "it parsed arguments that were incomplete or mixed up.",
            "Join the fragments by their index, a call's first one included, and parse only at the "
            "end.",
        )
    trial.explain(
        "^IndexError|'NoneType'|\"NoneType\"",
        "A chunk may have no choices, a delta no tool_calls, and a fragment no arguments.",
    )
    trial.explain("list_iterator", "A stream is no list. It can be read once, with a for loop.")
    value = trial.returned()
    expected = [
        {"id": f"call_{n}", "name": each.name, "arguments": each.arguments}
        for n, each in enumerate(asks, 1)
    ]
    trial.require(
        isinstance(value, list),
        "it should return a list.",
        "From a dict of calls, take list(calls.values()).",
    )
    still_text = any(isinstance(dig(each, "arguments"), str) for each in value)
    trial.require(not still_text, "the arguments are still a string.", STILL_A_STRING)
    trial.require(
        len(value) == len(expected) and all(map(includes, value, expected)),
        "the calls were not put back together as they were sent.",
        "Keep the id and name from each call's first fragment: later ones have None there."
        if any(None in (dig(each, "id"), dig(each, "name")) for each in value)
        else "Read every fragment of every chunk, in one pass, and join them by their index.",
        show(expected),
    )
