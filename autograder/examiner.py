"""Run hand-ins, and make sure that a failed test is the student's doing and not ours."""

import threading
from dataclasses import dataclass, field

from autograder.intake.notebook import Notebook
from autograder.lesson import Lesson, Role
from autograder.restore import RestoredCell, restore
from autograder.run.plan import Plan, make_plan
from autograder.run.session import Backend, GraderTrouble, Limits
from autograder.run.supervise import Outcome, run_notebook


@dataclass
class Control:
    """The instructor's own answers, run once under the same conditions as everyone's."""

    plan: Plan
    lock: threading.Lock = field(default_factory=threading.Lock)
    outcomes: dict[int, Outcome] | None = None


@dataclass(frozen=True)
class Script:
    """A hand-in that is ready to run."""

    lesson: Lesson
    placed: list[RestoredCell]
    plan: Plan


class Examiner:
    def __init__(self, backend: Backend, limits: Limits, seed: str) -> None:
        self.backend, self.limits, self.seed = backend, limits, seed
        self._controls: dict[Lesson, Control] = {}

    def prepare(self, notebook: Notebook, lesson: Lesson) -> Script:
        """Call this from one thread only: Python 3.11's parser is not safe in several."""
        if lesson not in self._controls:
            solved = [
                RestoredCell(
                    cell.kind, cell.full_source if cell.role is Role.ANSWER else cell.source, cell
                )
                for cell in lesson.cells
            ]
            self._controls[lesson] = Control(make_plan(solved, lesson, {}))
        placed = restore(notebook.cells, lesson)
        return Script(lesson, placed, make_plan(placed, lesson, notebook.modules))

    def run(self, script: Script) -> dict[int, Outcome]:
        outcomes = run_notebook(script.plan, self.backend, self.limits, self.seed)
        for index, cell in enumerate(script.placed):
            if cell.original and cell.role is Role.TEST and not outcomes[index].passed:
                ours = self._control(script.lesson)[script.lesson.cells.index(cell.original)]
                if not ours.passed:
                    reason = " ".join(ours.error.split())[:300]
                    test = cell.original.grade_id
                    raise GraderTrouble(f"the lesson's own answer fails {test} here ({reason})")
        return outcomes

    def _control(self, lesson: Lesson) -> dict[int, Outcome]:
        control = self._controls[lesson]
        with control.lock:
            if control.outcomes is None:
                control.outcomes = run_notebook(control.plan, self.backend, self.limits, self.seed)
            return control.outcomes
