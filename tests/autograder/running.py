"""Run one notebook, with no class folder around it."""

from autograder.examiner import Examiner
from autograder.intake.notebook import read_notebook
from autograder.lesson import Role, load_lesson
from autograder.marked import marked_notebook
from autograder.run.session import Limits
from tests.autograder.sample import SUMS

SEED = "the-seed-of-the-class"
LIMITS = Limits(cpu_seconds=3, memory_mb=400)


class Marked:
    def __init__(self, prepared, outcomes):
        self.notebook = marked_notebook(prepared, outcomes)
        self.held = self.notebook.metadata.grading.held
        self.alarms = " ".join(self.notebook.metadata.grading.alarms)
        self.tests = {
            cell.original.grade_id: outcomes[index]
            for index, cell in enumerate(prepared.placed)
            if cell.role is Role.TEST
        }
        self.passed = [name.removesuffix("_test") for name, t in self.tests.items() if t.passed]
        added = [n for n, cell in enumerate(prepared.placed) if not cell.original and n in outcomes]
        self.printed = "".join(outcomes[index].printed for index in added).strip()


class Grader:
    def __init__(self, backend, solutions, limits=LIMITS, seed=SEED):
        self.examiner = Examiner(backend, limits, seed)
        self.lesson = load_lesson(solutions / f"{SUMS}.ipynb")

    def prepare(self, work, student="ann"):
        return self.examiner.prepare(read_notebook(bytes(work), ".ipynb"), self.lesson, student)

    def __call__(self, work, student="ann"):
        prepared = self.prepare(work, student)
        return Marked(prepared, self.examiner.run(prepared))
