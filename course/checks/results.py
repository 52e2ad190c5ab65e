"""Judge a list of tool messages, and prove that calls overlap without looking at a clock."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from typing import Any

from course.checks.loops import REFUSALS, judge_all_answered, stand_in
from course.checks.time_limits import wait_patiently
from course.checks.trial import Trial
from course.checks.values import dig, same
from course.model.conversation import Call
from course.model.dialects.chat import write_call
from course.model.scripted import Ask

GIVE_UP_SECONDS = 1.5


class ServiceError(Exception):
    """An exception that no list of Python's own will catch."""


def numbered(asks: Sequence[Ask], prefix: str) -> tuple[list[Call], list[Any]]:
    """The same calls twice: for the check, and as the openai client hands them to a student."""
    from openai.types.chat import ChatCompletionMessageFunctionToolCall as ClientCall

    # Real ids have no order, so only the plainest cases count upwards.
    numbers = range(1, len(asks) + 1)[:: 1 if prefix == "call_" else -1]
    calls = [Call(f"{prefix}{n}", ask.name, ask.text) for n, ask in zip(numbers, asks, strict=True)]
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
        not isinstance(messages, Iterator),
        "it returned an iterator, not a list.",
        "An iterator can be read only once, and may not have run yet. Put list() around it.",
    )
    trial.require(
        not (isinstance(messages, dict) and "role" in messages),
        "it returned one message, not a list of them.",
        "Collect a message for each call, and return once, after the loop.",
    )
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
        all(isinstance(each, str) for each in ids),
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
        self.size, self.gave_up = size, False
        self.arrivals: list[threading.Event] = []
        self._over = threading.Event()

    def attend(self) -> None:
        done = threading.Event()
        self.arrivals.append(done)
        if len(self.arrivals) < self.size and not wait_patiently(self._over, GIVE_UP_SECONDS):
            self.gave_up = True
        self._over.set()
        # Leave in reverse, so that finishing order differs from calling order.
        for later in self.arrivals[self.arrivals.index(done) + 1 :][:1]:
            wait_patiently(later, GIVE_UP_SECONDS)
            time.sleep(0.002)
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
                reason = arguments["fail_with"]
                kinds = {"T": TimeoutError, "N": LookupError, "R": ServiceError}
                raise kinds.get(reason[0], ValueError)(reason)
            return stand_in(name)(**arguments)

        return waits

    def judge(self, trial: Trial, advice: str) -> None:
        trial.require(
            not self.gave_up,
            "the calls were not all running at the same time.",
            advice,
        )
        trial.require(
            len(self.arrivals) <= self.size,
            "a tool was run more than once.",
            "Run each call once and keep its result.",
        )
