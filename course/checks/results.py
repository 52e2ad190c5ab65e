"""Judge a list of tool messages, and prove that calls overlap without looking at a clock."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from course.checks.loops import REFUSALS, judge_all_answered, stand_in
from course.checks.trial import Trial
from course.checks.values import dig, same
from course.model.conversation import Call
from course.model.dialects.chat import write_call
from course.model.scripted import Ask

GIVE_UP_SECONDS = 1.5


def numbered(asks: Sequence[Ask], prefix: str) -> tuple[list[Call], list[Any]]:
    """The same calls twice: for the check, and as the openai client hands them to a student."""
    from openai.types.chat import ChatCompletionMessageFunctionToolCall as ClientCall

    calls = [Call(f"{prefix}{number}", ask.name, ask.text) for number, ask in enumerate(asks, 1)]
    return calls, [ClientCall.model_validate(write_call(call)) for call in calls]


def contents(trial: Trial, calls: Sequence[Call], messages: Any) -> list[Any]:
    """Each call's content, after failing unless there is one tool message a call, in order."""
    trial.require(
        not (isinstance(messages, list) and any(isinstance(each, Future) for each in messages)),
        "it returned futures, not tool messages.",
        "A future is only a receipt. Call .result() on each.",
    )
    shape = '{"role": "tool", "tool_call_id": ..., "content": ...}'
    trial.require(
        isinstance(messages, list | tuple)
        and all(isinstance(each, dict) and "role" in each for each in messages),
        "the answer is not made of tool messages.",
        "Each call needs a whole message, not only its tool's result.",
        f"for each call, {shape}",
    )
    trial.require(
        all(same(each["role"], "tool") for each in messages),
        "a result has the wrong role.",
        'Results have the role "tool".',
    )
    ids = [dig(each, "tool_call_id") for each in messages]
    wanted = [call.id for call in calls]
    trial.require(
        all(type(each) is str for each in ids),
        REFUSALS["no_id"][0],
        'The key is "tool_call_id".',
        shape,
    )
    trial.require(set(ids) <= set(wanted), *REFUSALS["wrong_id"])
    trial.require(len(set(ids)) == len(ids), *REFUSALS["twice"])
    judge_all_answered(trial, calls, ids)
    trial.require(
        ids == wanted,
        "the results are not in the order of the calls.",
        "Collect them in the order they were asked for, not the order they finish in.",
    )
    return [each.get("content") for each in messages]


class Meeting:
    """Tools that wait for each other, which they can only do if they run at the same time."""

    def __init__(self, size: int) -> None:
        self.barrier = threading.Barrier(max(size, 1), timeout=GIVE_UP_SECONDS)
        self.arrivals: list[threading.Event] = []

    def attend(self) -> None:
        done = threading.Event()
        self.arrivals.append(done)
        with suppress(threading.BrokenBarrierError):
            self.barrier.wait()
            # Leave in reverse, so that finishing order differs from calling order.
            for later in self.arrivals[self.arrivals.index(done) + 1 :]:
                later.wait(GIVE_UP_SECONDS)
                threading.Event().wait(0.002)
        done.set()

    def tool(self, name: str) -> Callable[..., Any]:
        def waits(**arguments: Any) -> Any:
            self.attend()
            return stand_in(name)(**arguments)

        return waits

    def async_tool(self, name: str) -> Callable[..., Any]:
        async def waits(**arguments: Any) -> Any:
            await asyncio.to_thread(self.attend)
            if "fail_with" in arguments:
                raise {"T": TimeoutError, "N": LookupError}.get(
                    arguments["fail_with"][0], ValueError
                )(arguments["fail_with"])
            return stand_in(name)(**arguments)

        return waits

    def judge(self, trial: Trial, advice: str) -> None:
        trial.require(
            not self.barrier.broken,
            "the calls ran one after another, not at the same time.",
            advice,
        )
        trial.require(
            len(self.arrivals) <= self.barrier.parties,
            "a tool was run more than once.",
            "Run each call once and keep its result.",
        )
