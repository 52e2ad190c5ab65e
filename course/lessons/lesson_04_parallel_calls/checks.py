"""Checks for lesson 4, parallel calls."""

from typing import Any

from course.checks.core import exercise
from course.checks.loops import judge_content, stand_in
from course.checks.results import Meeting, contents, numbered
from course.checks.trial import Trial, attempt, attempt_async, recording
from course.checks.values import error_text, from_json, same, show
from course.model.conversation import Call
from course.model.scripted import Ask, ask

NOVEMBER = ask("sales_total", region="EMEA", month="2026-11")
OCTOBER = ask("sales_total", region="EMEA", month="2026-10")
MANAGER = ask("region_manager", region="EMEA")
BATCHES = [([NOVEMBER, OCTOBER],), ([NOVEMBER, MANAGER, OCTOBER, NOVEMBER], "call_x")]
GATHER = "Does it await each call before starting the next? Hand them all to asyncio.gather."


def _judge_batch(trial: Trial, calls: list[Call]) -> None:
    for call, content in zip(calls, contents(trial, calls, trial.returned()), strict=True):
        if reason := call.parsed().get("fail_with"):
            trial.require(
                reason in error_text(from_json(content)),
                "a failed call's result does not say what went wrong.",
                'Its content should be the JSON of {"error": ...}, with str(error) in it.',
                f"an error that mentions {reason!r}",
            )
        else:
            judge_content(trial, content, stand_in(call.name)(**call.parsed()))


@exercise(
    cases=[*BATCHES, ([NOVEMBER],), ([MANAGER, NOVEMBER, OCTOBER] * 2,)],
    hints=[
        "answer_one handles one call. What do you need for a list of them?",
        "Loop over calls, or use a list comprehension, and return once at the end.",
    ],
)
def judge_answer_all(answer_all: Any, asks: list[Ask], prefix: str = "call_") -> None:
    calls, given = numbered(asks, prefix)
    ran: list[Any] = []
    functions = {call.name: recording(call.name, ran, stand_in(call.name)) for call in calls}
    trial = attempt(answer_all, given, functions)
    _judge_batch(trial, calls)
    trial.require(
        len(ran) <= len(calls),
        "a tool was run more than once.",
        "Run each call once and keep its result.",
    )


@exercise(
    cases=BATCHES,
    hints=[
        "future.result() waits. What happens if you call it before the next call has been "
        "submitted?",
        "Use two passes: first a list of pool.submit(answer_one, call, functions), then a list "
        "of their results.",
    ],
)
def judge_answer_in_threads(answer_in_threads: Any, asks: list[Ask], prefix: str = "call_") -> None:
    calls, given = numbered(asks, prefix)
    meeting = Meeting(len(calls))
    trial = attempt(
        answer_in_threads, given, {call.name: meeting.tool(call.name) for call in calls}
    )
    trial.require(
        not (isinstance(trial.value, list) and any(map(callable, trial.value))),
        "it returned functions, not tool messages.",
        "future.result needs its brackets: future.result().",
    )
    _judge_batch(trial, calls)
    meeting.judge(
        trial,
        "Submit every call before you ask for any result, and give the pool a worker for each.",
    )


async def _attempt_together(
    answer: Any, asks: list[Ask], prefix: str
) -> tuple[Trial, list[Call], Meeting]:
    calls, given = numbered(asks, prefix)
    meeting = Meeting(len(calls))
    functions = {call.name: meeting.async_tool(call.name) for call in calls}
    return await attempt_async(answer, given, functions), calls, meeting


@exercise(
    cases=BATCHES,
    hints=[
        "answer_one does not await its tool, so it cannot serve here. What would an async twin "
        "of it look like?",
        "In `one`, await the tool, and return tool_message(call, result).",
        "Then await asyncio.gather(*[one(call) for call in calls]). It keeps the order.",
    ],
)
async def judge_answer_async(answer_async: Any, asks: list[Ask], prefix: str = "call_") -> None:
    trial, calls, meeting = await _attempt_together(answer_async, asks, prefix)
    _judge_batch(trial, calls)
    meeting.judge(trial, GATHER)


@exercise(
    cases=[
        ([NOVEMBER, ask("sales_total", fail_with="Region unknown"), OCTOBER],),
        ([ask("region_manager", fail_with="Timed out"), NOVEMBER],),
        (
            [
                ask("sales_total", fail_with="No such region"),
                OCTOBER,
                MANAGER,
                ask("sales_total", fail_with="Bad month"),
            ],
            "call_x",
        ),
    ],
    hints=[
        "Should the try go around the whole gather, or around each call?",
        'Inside your helper for one call, catch Exception and use {"error": str(error)} as the '
        "result.",
    ],
)
async def judge_answer_despite_failures(
    answer: Any, asks: list[Ask], prefix: str = "call_"
) -> None:
    trial, calls, meeting = await _attempt_together(answer, asks, prefix)
    trial.finished(
        "one tool's failure lost every result.",
        "Catch any Exception around each call, not around the batch.",
    )
    _judge_batch(trial, calls)
    meeting.judge(trial, GATHER)


@exercise(
    cases=[
        ({"october": [], "november": []}, [["november", "october"]]),
        ({"manager": ["best"], "best": []}, [["best"], ["manager"]]),
        (
            {"best": [], "manager": ["best"], "stock": [], "email": ["manager", "stock"]},
            [["best", "stock"], ["manager"], ["email"]],
        ),
        (
            {"send": ["sign", "write"], "sign": ["print"], "print": ["write"], "write": []},
            [["write"], ["print"], ["sign"], ["send"]],
        ),
        ({"best": [], "manager": ["best"], "total": ["best"]}, [["best"], ["manager", "total"]]),
        ({"hen": ["egg"], "egg": ["hen"]}, None),
        ({"farm": [], "hen": ["farm", "chick"], "egg": ["hen"], "chick": ["egg"]}, None),
    ],
    hints=[
        "Which calls can go in the first wave? And once those are done, which can go next?",
        "Loop over the names in `needs`. Append a name to `ready` if it is not in `done`, and all "
        "of needs[name] are.",
        "After that loop, and not inside it, raise ValueError if `ready` is still empty.",
    ],
)
def judge_waves(waves: Any, needs: dict[str, list[str]], expected: list[list[str]] | None) -> None:
    trial = attempt(waves, {name: list(before) for name, before in needs.items()})
    if expected is None:
        trial.expect_raised(
            ValueError,
            "calls that wait for each other should raise ValueError.",
            "If names are left and none is ready, no order can work.",
        )
        return
    trial.explain(
        "^ValueError",
        "These calls can be put in order. Raise only if `ready` is empty after you have looked at "
        "every name.",
    )
    value = trial.returned()
    trial.require(
        isinstance(value, list | tuple)
        and all(isinstance(wave, list | set | tuple) for wave in value)
        and all(isinstance(name, str) for wave in value for name in wave),
        "it should return a list of waves, each a list of names.",
        expected=show(expected),
    )
    found = [sorted(wave, key=str) for wave in value]
    number = {name: position for position, wave in enumerate(found) for name in wave}
    trial.require(
        number.keys() == needs.keys(),
        "the waves do not hold exactly the calls given.",
        "Every name belongs in one wave.",
        show(expected),
    )
    trial.require(
        sum(map(len, found)) == len(needs),
        "a call appears in more than one wave.",
        "Is each name marked as done, and left out of `ready` once it is?",
    )
    trial.require(all(found), "a wave is empty.", "It would cost a request, for nothing.")
    trial.require(
        all(number[earlier] < number[name] for name in needs for earlier in needs[name]),
        "a call runs before its inputs are ready.",
        "All that it needs must be in an earlier wave, not the same one.",
        show(expected),
    )
    trial.require(
        same(found, [sorted(wave) for wave in expected]),
        "a call waits longer than it has to.",
        "Put each call once, in the earliest wave that it can join.",
        show(expected),
    )
