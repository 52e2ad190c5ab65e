"""Take a notebook through its steps, whatever the student's code does to the process.

When a statement hangs or kills the process, start afresh and replay the notebook without that
statement. Only what depends on it is lost.
"""

import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.run.plan import Plan, Step
from autograder.run.session import (
    PROGRESS,
    SCRATCH,
    Backend,
    Crashed,
    GraderTrouble,
    Limits,
    Message,
    Session,
    Stopped,
)
from autograder.run.wording import only_known_words


@dataclass
class Outcome:
    """What became of one cell. All of it may be shown to the student."""

    passed: bool = False
    credit: float | None = None  # nbgrader's partial credit: a test's last value, if a number
    printed: str = ""
    error: str = ""
    headline: str = ""
    alarm: str = ""  # why the instructor should have a look
    spoiled: bool = False


def run_notebook(plan: Plan, backend: Backend, limits: Limits, seed: str) -> dict[int, Outcome]:
    """Outcomes by cell. A test that failed above code which it needs is tried again at the end."""
    supervisor = _Supervisor(plan, backend, limits)
    outcomes = _run_twice(supervisor, plan.steps, seed)
    if failed := {cell for cell in plan.too_early if not outcomes[cell].passed}:
        steps = [step for step in plan.steps if not step.is_test]
        steps += [step for step in plan.steps if step.is_test and step.cell in failed]
        # A new supervisor, since what the old one leaves out could tell of the hidden run.
        again = _run_twice(_Supervisor(plan, backend, limits, supervisor.started), steps, seed)
        for cell in failed:
            printed = f"Tested after the cells below, which it needs.\n{again[cell].printed}"
            alarm = again[cell].alarm or outcomes[cell].alarm
            outcomes[cell] = replace(again[cell], printed=printed, alarm=alarm)
    return outcomes


def _run_twice(supervisor: "_Supervisor", visible: list[Step], seed: str) -> dict[int, Outcome]:
    """Two runs, so that what is shown comes from one that saw no hidden test."""
    plan = supervisor.plan
    outcomes = supervisor.run(visible)
    steps = [
        step if not step.is_test else plan.hidden[step.cell]
        for step in visible
        if not step.is_test or (step.cell in plan.hidden and outcomes[step.cell].passed)
    ]
    while steps and not steps[-1].is_test:
        steps.pop()
    if steps:
        hidden = supervisor.run(steps, seed)
        for cell in hidden.keys() & plan.hidden.keys():
            outcomes[cell] = _without_secrets(hidden[cell], outcomes[cell])
    return outcomes


def _without_secrets(hidden: Outcome, visible: Outcome) -> Outcome:
    if hidden.passed:
        return replace(visible, credit=hidden.credit)
    headline = hidden.headline or "the answer failed on other inputs."
    error = f"The visible check passed, but a hidden test did not: {headline}\n\n{hidden.error}"
    return Outcome(error=error.strip(), headline=headline, alarm=hidden.alarm)


@dataclass
class _Supervisor:
    plan: Plan
    backend: Backend
    limits: Limits
    started: float = field(default_factory=time.monotonic)
    left_out: dict[Step, set[int]] = field(default_factory=dict)
    alarms: dict[Step, str] = field(default_factory=dict)
    crashed_once: set[Step] = field(default_factory=set)

    def run(self, steps: list[Step], seed: str | None = None) -> dict[int, Outcome]:
        outcomes: dict[int, Outcome] = {}
        while not self._attempt(steps, seed, outcomes):
            pass
        return outcomes

    def _attempt(self, steps: list[Step], seed: str | None, outcomes: dict[int, Outcome]) -> bool:
        """One life of a process. False if another is needed."""
        with (
            self._new_folder() as folder,
            self.backend.start(folder, self.plan.libraries, self.limits) as session,
        ):
            for step in steps:
                if step.is_test and step.cell in outcomes:
                    continue
                if time.monotonic() - self.started > self.limits.notebook_timeout:
                    limit = f"{self.limits.notebook_timeout:g} s"
                    raise GraderTrouble(f"the notebook was still running after {limit}")
                try:
                    outcome = self._perform(step, session, seed)
                except Stopped as stop:
                    self._blame(step, stop, folder, outcomes)
                    return False
                if step.is_test or not step.aside or outcome.alarm:
                    outcomes[step.cell] = outcome
                if outcome.spoiled:
                    return False
        return True

    def _perform(self, step: Step, session: Session, seed: str | None) -> Outcome:
        if step.is_test:
            proof = secrets.token_hex(16)
            test = {"compiled": step.compiled, "proof": proof, "shadows": self.plan.shadows}
            if seed is None:
                return _test_outcome(self._ask(session, test), proof)
            return self._hidden(self._ask(session, test | {"seed": seed}), proof)
        left_out = self.left_out.get(step, set())
        statements = [index for index in step.statements if index not in left_out]
        cell = {
            "name": f"<cell {step.cell + 1}{' as handed in' * step.aside}>",
            "text": step.text,
            "statements": statements,
            "gives": step.gives,
        }
        reply = {} if step in self.left_out and not statements else self._ask(session, cell)
        alarm = self.alarms.get(step, "")
        error = f"This code {alarm}." if alarm else _text(reply, "error")
        return Outcome(printed=_text(reply, "printed"), error=error, alarm=alarm)

    def _ask(self, session: Session, request: Message) -> Message:
        reply = session.ask(request)
        if not isinstance(reply, dict):
            raise Crashed
        if reply.get("out_of_memory"):
            raise Stopped(f"used more than {self.limits.memory_mb} MB of memory")
        return reply

    def _hidden(self, reply: Message, proof: str) -> Outcome:
        """Of a hidden test, only a check's headline and advice are passed on."""
        headline, advice = (
            only_known_words(_text(reply, key)[:400], self.plan.known_words)
            for key in ("headline", "advice")
        )
        return replace(_test_outcome(reply, proof), printed="", headline=headline, error=advice)

    def _blame(self, step: Step, stop: Stopped, folder: Path, outcomes: dict[int, Outcome]) -> None:
        if isinstance(stop, Crashed) and step not in self.crashed_once:
            self.crashed_once.add(step)  # something outside may have killed it, so try again
        elif step.is_test:
            headline = f"the code {stop}."
            error = "" if step in self.plan.hidden.values() else f"The code {stop}."
            outcomes[step.cell] = Outcome(error=error, headline=headline, alarm=str(stop))
        else:
            left_out = self.left_out.setdefault(step, set())
            remaining = set(step.statements) - left_out
            reached = (folder / PROGRESS).read_bytes()[:8].strip()
            culprits = {int(reached)} & remaining if reached.isdigit() else set()
            left_out |= culprits or remaining
            self.alarms[step] = str(stop)

    @contextmanager
    def _new_folder(self) -> Iterator[Path]:
        temporary = tempfile.TemporaryDirectory(dir=self.backend.folder, ignore_cleanup_errors=True)
        folder = Path(temporary.name)
        try:
            (folder / PROGRESS).touch()
            no_notebooks = shutil.ignore_patterns("*.ipynb", ".*")
            shutil.copytree(self.plan.files, folder / SCRATCH, ignore=no_notebooks)
            for name, text in self.plan.modules.items():
                if not (folder / SCRATCH / name).exists():
                    (folder / SCRATCH / name).write_text(text, "utf-8")
            yield folder
        finally:
            with suppress(RecursionError):  # folders nested on purpose
                temporary.cleanup()


def _test_outcome(reply: Message, proof: str) -> Outcome:
    if reply.get("proof") == proof:
        credit = reply.get("credit")
        credit = credit if isinstance(credit, int | float) else None
        return Outcome(passed=True, credit=credit, printed=_text(reply, "printed"))
    general = "the answer was never defined." if reply.get("undefined") else "the test broke off."
    return Outcome(
        printed=_text(reply, "printed"),
        error=_text(reply, "error"),
        headline=_text(reply, "headline")[:200] or general,
        alarm="changed the checks while they ran" if reply.get("tampered") else "",
        spoiled=bool(reply.get("spoiled")),
    )


def _text(reply: Message, key: str) -> str:
    value = reply.get(key)
    return value[:10_000].encode(errors="replace").decode() if isinstance(value, str) else ""
