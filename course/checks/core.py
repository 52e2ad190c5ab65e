"""What an exercise is, and how its cases are run and reported."""

import importlib
import inspect
import io
import os
import pkgutil
import random
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course.checks.quiet import drop_unfinished_work, quietly
from course.errors import CourseError

Case = tuple[Any, ...]
WIDTH = 92


class CheckFailed(AssertionError):
    """The headline and advice never quote a case, so they can be shown for hidden ones too."""

    def __init__(
        self, headline: str, advice: str = "", evidence: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(headline)
        self.exercise = ""
        self.headline = headline
        self.advice = advice
        self.evidence = dict(evidence or {})

    def __str__(self) -> str:
        margin = max(map(len, self.evidence), default=0) + 3
        rows = [
            f"  {label if number == 0 else '':{margin}}{line}"
            for label, text in self.evidence.items()
            for number, line in enumerate(_wrapped(text, WIDTH - margin))
        ]
        advice = [f"  {line}" for line in _wrapped(self.advice, WIDTH)]
        headline = _wrapped(f"✗ {self.exercise}: {self.headline}", WIDTH)
        parts = (headline, rows, [*advice, f'  More help: hint("{self.exercise}")'])
        return "\n\n".join("\n".join(part) for part in parts if part)

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


@dataclass(frozen=True)
class Exercise:
    name: str
    judge: Callable[..., Any]  # takes the answer and then one case; raises CheckFailed
    cases: Sequence[Case]
    hints: Sequence[str]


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


def find(name: str) -> Exercise:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if name not in _exercises and module.name.startswith("lesson"):
            importlib.import_module(f"course.checks.{module.name}")
    if name not in _exercises:
        raise CourseError(
            f'There is no exercise {name!r}. Give its name in quotes, as in hint("add").'
        )
    return _exercises[name]


def check(name: str, answer: Any) -> None:
    """Try an answer on the exercise's visible cases."""
    found = find(name)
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
        print("\n".join(_wrapped(f"Hint {number} of {len(hints)}. {text}", WIDTH)), end="\n\n")
    if _hints_given[name] < len(hints):
        print("Run this again for the next hint.")


def seeded(name: str) -> random.Random:
    """Random inputs for hidden tests, the same on every regrading of one class."""
    return random.Random(f"{os.environ.get('COURSE_SEED', '')} {name}")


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
    with quietly():
        if failure := _first_failure(found, answer, cases):
            if "await" in failure.advice:
                drop_unfinished_work()
            failure.exercise = found.name
            raise failure


def _first_failure(found: Exercise, answer: Any, cases: Sequence[Case]) -> CheckFailed | None:
    from course.checks.running import run_coroutine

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


def _wrapped(text: str, width: int) -> list[str]:
    return [
        part
        for line in text.splitlines()
        for part in textwrap.wrap(line, width, break_on_hyphens=False)
    ]
