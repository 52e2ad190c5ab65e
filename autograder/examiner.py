"""Run hand-ins, and make sure that a failed test is the student's doing and not ours."""

import threading
from dataclasses import dataclass, field

from autograder.intake.notebook import Notebook
from autograder.lesson import Lesson, Role
from autograder.restore import RestoredCell, attempted_tests, restore
from autograder.run.plan import Plan, make_plan
from autograder.run.session import Backend, GraderTrouble, Limits
from autograder.run.supervisor import Outcome, derive_seed, run_notebook

BLANK = Outcome(error="No code was written in this notebook, so it was not run.")


@dataclass
class OwnAnswers:
    """The instructor's own answers, which run under the same conditions as everyone's."""

    plan: Plan
    lock: threading.Lock = field(default_factory=threading.Lock)
    visible: dict[int, Outcome] | None = None  # the same for every student, so they run once


@dataclass(frozen=True)
class PreparedNotebook:
    """A hand-in that is ready to run."""

    lesson: Lesson
    placed: list[RestoredCell]
    plan: Plan
    student: str


class Examiner:
    def __init__(self, backend: Backend, limits: Limits, seed: str) -> None:
        self.backend, self.limits, self.seed = backend, limits, seed
        self._own_answers: dict[Lesson, OwnAnswers] = {}

    def prepare(self, notebook: Notebook, lesson: Lesson, student: str) -> PreparedNotebook:
        """Call this from one thread only: Python 3.11's parser is not safe in several."""
        if lesson not in self._own_answers:
            solved = [
                RestoredCell(
                    cell.kind, cell.full_source if cell.role is Role.ANSWER else cell.source, cell
                )
                for cell in lesson.cells
            ]
            self._own_answers[lesson] = OwnAnswers(make_plan(solved, lesson, {}))
        placed = restore(notebook.cells, lesson)
        return PreparedNotebook(
            lesson, placed, make_plan(placed, lesson, notebook.modules), student
        )

    def run(self, prepared: PreparedNotebook) -> dict[int, Outcome]:
        lesson, placed = prepared.lesson, prepared.placed
        attempted = attempted_tests(placed)
        if not attempted and all(cell.is_untouched for cell in placed if cell.kind == "code"):
            return {index: BLANK for index, cell in enumerate(placed) if cell.role is Role.TEST}
        seed = derive_seed(self.seed, f"{prepared.student}/{lesson.name}")
        outcomes = run_notebook(prepared.plan, self.backend, self.limits, seed)
        failed = {  # a blank fails on any machine
            placed[index].original: outcomes[index]
            for index in attempted
            if not outcomes[index].passed
        }
        is_held = any(outcome.tampering for outcome in outcomes.values())
        if not (failed or is_held):
            return outcomes
        needs_seed = is_held or any(outcome.in_hidden_test for outcome in failed.values())
        for index, ours in self._own_outcomes(lesson, seed if needs_seed else None).items():
            if ours.tampering or (lesson.cells[index] in failed and not ours.passed):
                reason = ours.tampering or " ".join(ours.error.split())[:300]
                test = lesson.cells[index].grade_id
                raise GraderTrouble(f"the lesson's own answer fails {test} here ({reason})")
        return outcomes

    def _own_outcomes(self, lesson: Lesson, seed: str | None) -> dict[int, Outcome]:
        own = self._own_answers[lesson]
        if seed:
            return run_notebook(own.plan, self.backend, self.limits, seed)
        with own.lock:
            if own.visible is None:
                own.visible = run_notebook(own.plan, self.backend, self.limits, None)
            return own.visible
