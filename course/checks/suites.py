"""Run a student's pydantic-evals suite on runs that a check has staged. No model takes part."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from course.checks.trial import Trial, attempt
from course.checks.values import show_call
from course.model.conversation import Json


@dataclass
class Run:
    """The record of one run, with the fields that the lessons give it."""

    answer: str
    calls: list[tuple[str, Json]]
    before: Any
    after: Any


def listed(calls: Sequence[tuple[str, Json]]) -> str:
    return "\n".join(show_call(name, **arguments) for name, arguments in calls) or "no calls"


def students_suite(build: Any) -> Trial:
    """Call a function that should build a suite. The trial's value is the Dataset."""
    from pydantic_evals import Dataset

    made = attempt(build)
    made.explain("^ValueError: Duplicate case name", "Give each case a name of its own.")
    made.require(
        isinstance(made.returned(), Dataset),
        "it should return the Dataset.",
        "Return the suite itself, without evaluating it.",
    )
    return made


async def verdicts(suite: Any, cases: Sequence[Any], run: Run, trial: Trial) -> dict[str, bool]:
    """What each evaluator of these cases says of the run. One that raises says False.

    The trial gets the verdicts as evidence, and the first exception's text under "It raised".
    """
    from pydantic_evals import Dataset

    async def task(_question: Any) -> Run:
        return copy.deepcopy(run)

    chosen = Dataset(name="check", cases=cases, evaluators=suite.evaluators)
    report = await chosen.evaluate(task, progress=False)
    said: dict[str, bool] = {}
    for case in report.cases:
        said |= {f"{case.name}: {name}": each.value for name, each in case.assertions.items()}
        for failure in case.evaluator_failures:
            if failure.error_message.startswith("NotImplementedError"):
                trial.note(NotImplementedError())
            said[f"{case.name}: {failure.name}"] = False
            trial.evidence.setdefault("It raised", failure.error_message[:400])
    lines = (f"{'✓' if passed else '✗'} {name}" for name, passed in said.items())
    trial.evidence["Your evaluators"] = "\n".join(lines) or "gave no True or False"
    return said


def require_pass(said: dict[str, bool], trial: Trial, headline: str, advice: str) -> None:
    trial.require(
        "It raised" not in trial.evidence,
        "one of your evaluators failed to give a verdict.",
        "An evaluator takes ctx, finds the Run in ctx.output, and returns True or False.",
    )
    trial.require(
        said,
        "a case has no evaluator that returns True or False.",
        "Only True and False count as a pass or a failure. A number or a string does not.",
    )
    trial.require(all(said.values()), headline, advice)
