"""Checks for lesson 15, Responses."""

import json
from typing import TYPE_CHECKING, Any

import course
from course.checks.core import exercise
from course.checks.loops import QUESTION, gave_up, judge_all_answered, judge_content, stand_in
from course.checks.trial import Trial, attempt
from course.checks.values import dig, same, same_items, show
from course.model.conversation import Json
from course.model.scripted import ScriptedModel, ask, think

if TYPE_CHECKING:
    from course.checks.responses import ResponsesStage

EMEA = ask("sales_total", region="EMEA", month="2026-11")
BEST = ask("best_region", month="2026-11")
MANAGER = ask("region_manager", region="AMER")
CHAIN = [[think("First the region."), BEST], [think("Now its manager."), MANAGER]]
TWO_IDS = "A call has two ids. Its result repeats item.call_id."
LOOPS: list[tuple[Any, ...]] = [
    ([EMEA, "EMEA sold $32,210."], 5),
    (["Hello to you."], 5),
    ([*CHAIN, [think("That is all."), "It is Marcus Bell."]], 3),
    ([["Let me look. ", EMEA, BEST], "Here are both."], 5),
    ([EMEA], 3),
]


def _stage(replies: list[Any], cut_short_at: int = 0) -> "ResponsesStage":
    from course.checks.responses import ResponsesStage  # it needs httpx2, which is slow to load

    return ResponsesStage(replies, cut_short_at)


@exercise(
    cases=[
        ([EMEA],),
        ([think("I need both."), "Let me look.", EMEA, BEST],),
        (["Hello."],),
    ],
    hints=[
        "Look at the item printed above. What tells a call from other items, and which of its two "
        "ids does the result repeat?",
        'For each item whose .type is "function_call": json.loads its .arguments, run '
        "functions[item.name] with them, and json.dumps what comes back.",
    ],
)
def judge_call_outputs(call_outputs: Any, parts: list[Any]) -> None:
    stage = _stage([parts])
    output = stage.model.connect().responses.create(model=course.MODEL, input=QUESTION).output
    shown = "items of the types " + ", ".join(item.type for item in output)
    trial = attempt(call_outputs, list(output), stage.functions, shown=shown)
    trial.explain(
        "'Response(Reasoning|OutputMessage).*has no attribute",
        "Not every item is a call. Look at item.type first.",
    )
    trial.explain(
        "has no attribute 'function'", "Here the name and the arguments are on the item itself."
    )
    results = trial.returned()
    trial.require(
        isinstance(results, list | tuple)
        and all(
            same(dig(each, "type"), "function_call_output") and {"call_id", "output"} <= set(each)
            for each in results
        ),
        "it should return a list of function_call_output items, and nothing else.",
        "With no calls, that list is empty.",
        'for each call, {"type": "function_call_output", "call_id": ..., "output": ...}',
    )
    ids, wanted = [each["call_id"] for each in results], [call.id for call in stage.asked]
    trial.require(
        not any(item.id in ids for item in output),
        "a result carries the item's own id.",
        TWO_IDS,
    )
    judge_all_answered(trial, stage.asked, ids)
    trial.require(
        same(ids, wanted), "there is not one result for each call, in order.", expected=show(wanted)
    )
    for call, result in zip(stage.asked, results, strict=True):
        judge_content(trial, result["output"], stand_in(call.name)(**call.parsed()))
    trial.require(
        same_items(stage.ran, [(call.name, call.parsed()) for call in stage.asked]),
        "each tool should run exactly once.",
        "Call it once and keep the result.",
    )


def _judge_ids(trial: Trial, stage: "ResponsesStage") -> None:
    """Other loops are told to copy call.id, which on this API is the mistake."""
    trial.require(
        not any(fault.rule == "wrong_id" for _, faults in stage.model.refusals for fault in faults),
        "a result carries an id that is not its call's call_id.",
        TWO_IDS,
    )


def _attempt_loop(loop: Any, stage: "ResponsesStage", max_steps: int, *more: Any) -> Trial:
    trial = attempt(
        loop,
        stage.model.connect(),
        stage.messages,
        stage.tools,
        stage.functions,
        *more,
        max_steps=max_steps,
        shown=f"a scripted model, with max_steps={max_steps}",
    )
    _judge_ids(trial, stage)
    return trial


@exercise(
    cases=LOOPS,
    hints=[
        "What does call_outputs return for a response that has no calls? Can that tell you when "
        "to stop?",
        "Inside `for _ in range(max_steps)`: send the request, add response.output to items, then "
        "add the results. If there were none, return response.output_text.",
    ],
)
def judge_run_responses(run_responses: Any, replies: list[Any], max_steps: int) -> None:
    stage = _stage(replies)
    trial = _attempt_loop(run_responses, stage, max_steps)
    stage.judge_loop(trial, max_steps)
    stage.judge_not_stored(trial)


EARLIER = "My name is Ines."


@exercise(
    cases=[
        (replies, max_steps, number % 2 == 0, "Be brief." if number else "Answer in French.")
        for number, (replies, max_steps) in enumerate(LOOPS)
    ],
    hints=[
        "Two things change from one request to the next. What is new each time, and which response "
        "does it follow?",
        "Keep them in two variables, which start as `text` and `previous_id`. After each response "
        "they become its call_outputs and its id.",
    ],
)
def judge_run_stored(
    run_stored: Any, replies: list[Any], max_steps: int, continues: bool, instructions: str
) -> None:
    stage = _stage(replies)
    previous_id = _stored("Hello, Ines.", EARLIER, None)[1] if continues else None
    trial = attempt(
        run_stored,
        stage.model.connect(),
        QUESTION,
        previous_id,
        instructions,
        stage.tools,
        stage.functions,
        max_steps=max_steps,
        shown=f"a scripted model, with previous_id={previous_id!r} and max_steps={max_steps}",
    )
    trial.explain(
        "which is not stored",
        "previous_response_id takes a response's id, and that response must have been stored. "
        "Leave out store=False.",
    )
    _judge_chain(trial, stage, continues, instructions)
    _judge_ids(trial, stage)
    stage.judge_exchange(trial)
    if not stage.answers_within(max_steps):
        stage.judge_limit(trial, max_steps)
        return
    last_id = None
    if not trial.error:
        trial.value, last_id = trial.returned_pair("Return the answer, and then the id.")
    stage.judge_last_reply(trial)
    stage.judge_results(trial)
    trial.evidence["The id it gave"] = show(last_id)
    trial.require(
        isinstance(last_id, str) and stage.model.said[-1].text in _stored("Yes.", "?", last_id)[0],
        "the next turn could not go on from the id that it returned.",
        "Return the id of the last response, the one with the answer, and let it be stored.",
    )


def _stored(reply: str, text: str, previous_id: str | None) -> tuple[list[str], str | None]:
    """Take a turn of our own. Gives the texts that the model read, and the response's id."""
    import openai

    model = ScriptedModel(reply)
    try:
        response = model.connect().responses.create(
            model=course.MODEL, input=text, previous_response_id=previous_id
        )
    except openai.BadRequestError:
        return [], None
    return [turn.text for turn in model.requests[0].conversation.turns], response.id


def _judge_chain(trial: Trial, stage: "ResponsesStage", continues: bool, instructions: str) -> None:
    for body in stage.model.bodies[1:]:
        trial.require(
            body.get("previous_response_id"),
            "a later request does not name the response before it.",
            "After each response, its id becomes the next previous_response_id.",
        )
        new = body.get("input")
        trial.require(
            not any(dig(item, "type") == "function_call" for item in new or ())
            and QUESTION not in json.dumps(new),
            "something that the server has already was sent again.",
            "After the first request, the input is only the latest results.",
        )
    for request in stage.model.requests:
        texts = [turn.text for turn in request.conversation.turns]
        trial.require(
            not continues or EARLIER in texts,
            "the earlier turns did not reach the model.",
            "The first request continues from previous_id.",
        )
        trial.require(
            instructions in texts,
            "a request went out without the instructions.",
            "They are not carried over. Pass instructions= every time.",
        )
    trial.require(
        all(body.get("instructions") == instructions for body in stage.model.bodies),
        "the instructions were sent as an item.",
        "Items are stored, so each turn would add another copy. Pass instructions= every time.",
    )


@exercise(
    cases=[*LOOPS, (["EMEA sold $32,"], 5, 1), ([BEST, MANAGER, "Marcus Bell."], 5, 2)],
    hints=[
        "Only the line that gets the response changes. Where does the whole response come from?",
        "In each step set response = None, then loop over the events. Pass on each text delta, and "
        "keep event.response from the completed event. If it is still None afterwards, raise.",
    ],
)
def judge_run_streamed(
    run_streamed: Any, replies: list[Any], max_steps: int, cut_short_at: int = 0
) -> None:
    stage, pieces, in_time = _stage(replies, cut_short_at), [], []

    def on_text(piece: Any) -> None:
        pieces.append(piece)
        in_time.append(stage.model.finished < len(stage.model.requests))

    trial = _attempt_loop(run_streamed, stage, max_steps, on_text)
    trial.require(
        all(body.get("stream") for body in stage.model.bodies),
        "a request was not streamed.",
        "Pass stream=True.",
    )
    if cut_short_at:
        trial.evidence["The stream"] = f"number {cut_short_at} ended with response.incomplete"
        trial.require(
            gave_up(trial)
            and len(stage.model.bodies) == cut_short_at
            and len(stage.ran) <= sum(len(turn.calls) for turn in stage.model.said[:-1]),
            "a stream that never completed should raise RuntimeError, with none of its calls run.",
            "Look for response.completed in each stream afresh, before you run anything.",
        )
        return
    stage.judge_loop(trial, max_steps)
    stage.judge_not_stored(trial)
    trial.evidence["on_text got"] = show(pieces)
    written = "".join(turn.text for turn in stage.model.said)
    trial.require(
        all(isinstance(piece, str) for piece in pieces) and "".join(pieces) == written,
        "on_text did not get the model's text, once, and nothing else.",
        "Pass it event.delta for response.output_text.delta only. Other events have deltas too.",
        f"pieces that add up to {written!r}",
    )
    trial.require(
        all(in_time),
        "the text was passed on only after the reply had ended.",
        "Call on_text inside the loop over the stream, as each event comes.",
    )


@exercise(
    cases=[
        ([EMEA], {"region": "EMEA", "total_usd": 32210}, 5),
        (CHAIN, {"manager": "Marcus Bell"}, 3),
        ([], {"greeting": "Hello."}, 5),
        ([EMEA, BEST, MANAGER], {"manager": "Marcus Bell"}, 3),
    ],
    hints=[
        "Compare the `parse` call above with your run_responses. Which two lines have to change?",
        "Call client.responses.parse with text_format=shape, and return response.output_parsed.",
    ],
)
def judge_run_typed(run_typed: Any, asks: list[Any], fields: Json, max_steps: int) -> None:
    from pydantic import create_model

    types: Json = {name: (type(value), ...) for name, value in fields.items()}
    shape, text = create_model("Answer", **types), json.dumps(fields)
    stage = _stage([*asks, text])
    trial = _attempt_loop(run_typed, stage, max_steps, shape)
    trial.explain(
        "create.*text_format", "text_format belongs to responses.parse, not responses.create."
    )
    trial.require(
        all(
            set(dig(request.output_schema, "properties") or ()) == set(fields)
            for request in stage.model.requests
        ),
        "a request does not ask for the shape.",
        "Any request may turn out to be the last, so pass text_format=shape every time.",
    )
    if not trial.error and stage.model.said and not stage.model.said[-1].calls:
        trial.require(
            isinstance(trial.value, shape) and trial.value == shape(**fields),
            "it did not return the answer as an object of the class.",
            "That is response.output_parsed.",
            show(shape(**fields)),
        )
        trial.value = text  # from here on it is judged as any other loop is
    stage.judge_loop(trial, max_steps)
    stage.judge_not_stored(trial)
