"""Take a notebook through its steps, whatever the student's code does to the process.

The cells and visible checks run first, and what they printed is kept. Only then does the process
meet a hidden test, and nothing that it says from then on is shown.

When a statement hangs or kills the process, the notebook starts afresh without that statement, so
only what depends on it is lost. A failure that may be the machine's doing counts only when it
happens again, in a new process, with no other notebook running.
"""

import hmac
import random
import secrets
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.run.messages import CellRequest, Reply, Request, TestRequest
from autograder.run.phrases import known_phrase
from autograder.run.plan import Compiled, Plan, Step, Test
from autograder.run.session import (
    PROGRESS,
    SCRATCH,
    Backend,
    Crashed,
    GraderTrouble,
    Limits,
    Stopped,
    TimedOut,
)
from autograder.run.turns import Turns

# A failure that came sooner than this was not waiting for anything: no check's margin is so short.
TOO_QUICK_FOR_THE_CLOCK = 0.25
TAMPERING = {
    "checks": "changed the checks or the grader",
    "library": "replaced part of Python or of a library while it was being judged",
    "memory": "searched the interpreter for the grader's own objects",
    "decoy": "made a test pass that must fail",
}
TURNS = Turns()


@dataclass(frozen=True)
class Outcome:
    """What became of one cell."""

    passed: bool = False
    credit: float | None = None  # nbgrader's partial credit: a test's last value, if a number
    printed: str = ""
    error: str = ""
    headline: str = ""
    in_hidden_test: bool = False  # where it failed
    alarm: str = ""  # why the instructor should have a look
    tampering: str = ""  # why the instructor has to decide


def derive_seed(seed: str, name: str) -> str:
    """A seed from which neither `seed` nor that of any other name can be worked out."""
    return hmac.new(seed.encode(), name.encode(), "sha256").hexdigest()


def run_notebook(
    plan: Plan, backend: Backend, limits: Limits, seed: str | None
) -> dict[int, Outcome]:
    """Outcomes by cell. With no seed, there are no hidden tests."""
    return _Supervisor(plan, backend, limits, seed).run()


class _StartAfresh(Exception):
    """This process is of no more use."""


class _Supervisor:
    def __init__(self, plan: Plan, backend: Backend, limits: Limits, seed: str | None) -> None:
        self.plan, self.backend, self.limits, self.seed = plan, backend, limits, seed
        self.shown: dict[Step | Test, Outcome] = {}  # of the cells and the visible checks
        self.is_frozen = False  # a hidden test has been sent, so `shown` is final
        self.final: dict[Test, Outcome] = {}  # of the tests whose visible check passed
        self.left_out: dict[Step, set[int]] = {}
        self.alarms: dict[Step, str] = {}
        self.tampering: dict[int, str] = {}
        self.repeated: set[object] = set()
        self.is_repeating = False
        self.seconds_left = limits.notebook_timeout

    def run(self) -> dict[int, Outcome]:
        while not self.is_frozen:
            self._in_new_process(self._cells_then_hidden_tests)
        while self._undecided():
            self._in_new_process(self._hidden_tests_in_their_places)
        outcomes: dict[int, Outcome] = {}
        for step in self.plan.steps:
            outcome = self.shown[step]
            if isinstance(step, Test):
                outcome = self.final.get(step, outcome)
                if step.is_second_try and outcomes[step.cell].passed:
                    continue
                if step.is_second_try:
                    why = "Tested after the cells below, which it needs."
                    outcome = replace(outcome, printed=f"{why}\n{outcome.printed}")
            elif step.aside and not outcome.alarm:
                continue
            outcomes[step.cell] = outcome
        for cell, tampering in self.tampering.items():
            outcomes[cell] = replace(outcomes.get(cell, Outcome()), tampering=tampering)
        return outcomes

    def _undecided(self) -> list[Test]:
        tests = [step for step in self.plan.steps if isinstance(step, Test) and self.seed]
        return [test for test in tests if self.shown[test].passed and test not in self.final]

    def _cells_then_hidden_tests(self) -> None:
        tried_here = []
        for step in self.plan.steps:
            if isinstance(step, Step):
                self.shown[step] = self._run_cell(step)
            elif step not in self.shown:
                self._settle(step, self.shown, self._try_visible)
                tried_here.append(step)
        self.is_frozen = True
        for test in self._undecided():
            if test in tried_here:
                self._settle(test, self.final, self._try_hidden)

    def _hidden_tests_in_their_places(self) -> None:
        undecided = self._undecided()
        for step in self.plan.steps[: self.plan.steps.index(undecided[-1]) + 1]:
            if isinstance(step, Step):
                self._run_cell(step)
            elif step in undecided:
                self._settle(step, self.final, self._try_hidden)

    def _run_cell(self, step: Step) -> Outcome:
        left_out = self.left_out.setdefault(step, set())
        statements = [index for index in step.statements if index not in left_out]
        name = f"<cell {step.cell + 1}{' as handed in' * step.aside}>"
        request = CellRequest(name=name, text=step.text, statements=statements, gives=step.gives)
        attempt, started = (step, len(left_out)), time.monotonic()
        try:
            reply = Reply() if step in self.alarms and not statements else self._ask(step, request)
        except Stopped as stop:
            if isinstance(stop, TimedOut | Crashed):
                self._repeat_once(attempt)
            reached = (self.folder / PROGRESS).read_bytes()[:8].strip()
            culprits = {int(reached)} & set(statements) if reached.isdigit() else set()
            left_out.update(culprits or statements)
            self.alarms[step] = str(stop)
            raise _StartAfresh from None
        if reply.error and time.monotonic() - started > TOO_QUICK_FOR_THE_CLOCK:
            self._repeat_once(attempt)
        alarm = self.alarms.get(step, "")
        error = f"This code {alarm}." if alarm else reply.error
        return Outcome(printed=reply.printed, error=error, alarm=alarm)

    def _settle(
        self,
        test: Test,
        verdicts: dict[Test, Outcome] | dict[Step | Test, Outcome],
        attempt: Callable[[Test], Outcome],
    ) -> None:
        started = time.monotonic()
        try:
            outcome = attempt(test)
            is_doubtful = time.monotonic() - started > TOO_QUICK_FOR_THE_CLOCK
        except Stopped as stop:
            outcome = self._failed(f"the code {stop}.", f"The code {stop}.", alarm=str(stop))
            is_doubtful = isinstance(stop, TimedOut | Crashed)
        # After the last cell, a hidden test may also have failed for what later cells did.
        if not outcome.passed and (is_doubtful or self.is_frozen):
            self._repeat_once((test, self.is_frozen))
        verdicts[test] = outcome
        if outcome.alarm:  # it was stopped
            raise _StartAfresh

    def _try_visible(self, test: Test) -> Outcome:
        passed, reply = self._ask_test(test, test.visible, seed="")
        if passed:
            return Outcome(passed=True, credit=_credit(reply), printed=reply.printed)
        general = "the answer was never defined." if reply.undefined else "the test broke off."
        headline = reply.headline[:200] or general
        return Outcome(printed=reply.printed, error=reply.error, headline=headline)

    def _try_hidden(self, test: Test) -> Outcome:
        """With its decoy, in the same process, in an order that the process cannot know."""
        outcome, seed = self.shown[test], derive_seed(str(self.seed), test.grade_id)
        runs = [run for run in (test.hidden, test.decoy) if run]
        random.Random(f"{self.seed} {test.grade_id}").shuffle(runs)
        for run in runs:
            passed, reply = self._ask_test(test, run, seed)
            if run is test.decoy:
                if passed:
                    self.tampering.setdefault(test.cell, TAMPERING["decoy"])
                    return self._failed("the test could not be trusted.")
            elif passed:
                outcome = replace(outcome, credit=_credit(reply))
            else:
                headline = known_phrase(reply.headline, test.phrases)
                advice = known_phrase(reply.advice, test.phrases)
                return self._failed(headline or "the answer failed on other inputs.", advice)
        return outcome

    def _failed(self, headline: str, detail: str = "", alarm: str = "") -> Outcome:
        if self.is_frozen:
            told = f"The visible check passed, but a hidden test did not: {headline}"
            detail = told if alarm else f"{told}\n\n{detail}".strip()
        return Outcome(error=detail, headline=headline, in_hidden_test=self.is_frozen, alarm=alarm)

    def _ask_test(self, test: Test, compiled: Compiled, seed: str) -> tuple[bool, Reply]:
        proof, place = secrets.token_hex(16), self.plan.steps.index(test)
        request = TestRequest(
            compiled=compiled, proof=proof, place=place, seed=seed, shadows=self.plan.shadows
        )
        reply = self._ask(test, request)
        return reply.proof == proof, reply

    def _ask(self, step: Step | Test, request: Request) -> Reply:
        if time.monotonic() > self.deadline:
            limit = f"{self.limits.notebook_timeout:g} s"
            raise GraderTrouble(f"the notebook was still running after {limit}")
        last = None
        for reply in self.session.ask(request):
            if reply.tampering:
                reason = TAMPERING.get(reply.tampering, TAMPERING["checks"])
                self.tampering.setdefault(step.cell, reason)
            else:
                last = reply
        if last is None:
            raise Crashed
        # A check catches the error, but what the answer took would starve the tests that follow.
        if last.out_of_memory or "MemoryError" in last.error:
            raise Stopped(f"used more than {self.limits.memory_mb} MB of memory")
        return last

    def _repeat_once(self, attempt: object) -> None:
        if attempt not in self.repeated:
            self.repeated.add(attempt)
            self.is_repeating = True
            raise _StartAfresh

    def _in_new_process(self, work: Callable[[], None]) -> None:
        turn = TURNS.alone() if self.is_repeating else TURNS.beside_others()
        self.is_repeating = False
        with (
            turn,
            _new_folder(self.plan, self.backend.folder) as self.folder,
            self.backend.start(self.folder, self.plan.libraries, self.limits) as self.session,
        ):
            self.deadline = time.monotonic() + self.seconds_left
            with suppress(_StartAfresh):
                work()
            self.seconds_left = self.deadline - time.monotonic()


def _credit(reply: Reply) -> float | None:
    return reply.credit if reply.credit >= 0 else None


@contextmanager
def _new_folder(plan: Plan, parent: Path) -> Iterator[Path]:
    temporary = tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True)
    folder = Path(temporary.name)
    try:
        (folder / PROGRESS).touch()
        no_notebooks = shutil.ignore_patterns("*.ipynb", ".*")
        shutil.copytree(plan.files, folder / SCRATCH, ignore=no_notebooks)
        for name, text in plan.modules.items():
            if not (folder / SCRATCH / name).exists():
                (folder / SCRATCH / name).write_text(text, "utf-8")
        yield folder
    finally:
        with suppress(RecursionError):  # folders nested on purpose
            temporary.cleanup()
