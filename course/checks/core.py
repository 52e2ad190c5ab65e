"""What an exercise is, and how its cases are run and reported."""

import inspect
import io
import os
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any

from course.checks.failure import CheckFailed, wrapped
from course.checks.logs import capturing_logs, drop_unfinished_work
from course.checks.stamp import leave_stamp
from course.checks.time_limits import run_coroutine
from course.errors import CourseError
from course.lessons import import_checks

Case = tuple[Any, ...]
# The backslash is for a notebook that can be read only as its raw JSON.
_CHECK_CALL = re.compile(r"""\bcheck\(\s*\\?["'](\w+)""")


@dataclass(frozen=True)
class Exercise:
    name: str
    judge: Callable[..., Any]  # takes the answer and then one case; raises CheckFailed
    cases: Sequence[Case]
    hints: Sequence[str]


class Derived(dict[str, Any]):
    """A schema that the toolkit's `define` made, perhaps in a cell that ran before the check."""


_exercises: dict[str, Exercise] = {}
_hints_given: Counter[str] = Counter()
_being_checked: list[str] = []


def exercise(
    *, cases: Sequence[Case], hints: Sequence[str]
) -> Callable[[Callable[..., Any]], Exercise]:
    """Register `judge_NAME` as the check of the exercise NAME."""

    def register(judge: Callable[..., Any]) -> Exercise:
        name = judge.__name__.removeprefix("judge_")
        _exercises[name] = Exercise(name, judge, cases, hints)
        return _exercises[name]

    return register


def is_exercise(name: str) -> bool:
    return name in _exercises or any(name in _exercises for _ in import_checks())


def find(name: str) -> Exercise:
    if not is_exercise(name):
        raise CourseError(
            f'There is no exercise {name!r}. Give its name in quotes, as in hint("add").'
        )
    return _exercises[name]


def check(name: str, answer: Any) -> None:
    """Try an answer on the exercise's visible cases."""
    found = find(name)
    leave_stamp(name)
    _judge(found, answer, found.cases)
    count = len(found.cases)
    print(f"✓ {name} passes" + (f" all {count} cases." if count > 1 else "."))


def check_hidden(name: str, answer: Any, cases: Iterable[Case]) -> None:
    """Try an answer on an instructor's cases, and let nothing of them show."""
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            _judge(find(name), answer, list(cases))
    except CheckFailed as failure:
        failure.evidence = {}
        raise


def hint(name: str) -> None:
    """Show one more hint each time."""
    hints = find(name).hints
    _hints_given[name] += 1
    for number, text in enumerate(hints[: _hints_given[name]], 1):
        print("\n".join(wrapped(f"Hint {number} of {len(hints)}. {text}")), end="\n\n")
    if _hints_given[name] < len(hints):
        print("Run this again for the next hint.")


def seeded(name: str) -> random.Random:
    """Random inputs for hidden tests, the same on every regrading of one class."""
    return random.Random(f"{os.environ.get('COURSE_SEED', '')} {name}")


def checked_in(text: str) -> list[str]:
    """The exercises that this code calls `check` on."""
    return _CHECK_CALL.findall(text)


def refuse_in(helper: str, *exercises: str) -> None:
    """Called by a helper that would do one of these exercises for the student."""
    if set(exercises) & set(_being_checked):
        raise CheckFailed(
            f"the answer relies on the course's own {helper}().",
            "That helper is what this exercise asks you to build.",
        )


def _judge(found: Exercise, answer: Any, cases: Sequence[Case]) -> None:
    if not cases:
        raise ValueError(f"There are no cases to try {found.name} on.")
    with capturing_logs():
        if failure := _first_failure(found, answer, cases):
            if any(map(inspect.iscoroutinefunction, (found.judge, answer))):
                drop_unfinished_work()
            failure.exercise = found.name
            raise failure


def _first_failure(found: Exercise, answer: Any, cases: Sequence[Case]) -> CheckFailed | None:
    _being_checked.append(found.name)
    try:
        for case in cases:
            outcome = found.judge(answer, *case)
            if inspect.iscoroutine(outcome):
                run_coroutine(outcome)
    except CheckFailed as failure:
        # A copy, since the original's traceback holds on to everything that the answer made.
        return CheckFailed(failure.headline, failure.advice, failure.evidence)
    finally:
        _being_checked.pop()
    return None
