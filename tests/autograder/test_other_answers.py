"""The lessons' bank of other answers fares the same in the sandbox as in a notebook."""

import pytest

from autograder.files import solutions_folder
from autograder.intake.notebook import Cell
from autograder.lesson import Role, load_lesson
from autograder.restore import restore
from autograder.run.plan import make_plan
from autograder.run.session import Limits
from autograder.run.supervisor import run_notebook
from tests.lessons.bank import answers

LESSONS = sorted(solutions_folder().glob("*.ipynb"))[1:]


def outcome(sandbox, lesson, name, entry):
    """Of one exercise, handed in with this answer, and ours to the others."""
    cells = []
    for cell in lesson.cells:
        source = cell.full_source if cell.role is Role.ANSWER else cell.source
        if cell.grade_id == name:
            source = entry.code
        cells.append(Cell(cell.kind, source, cell.node.id))
    plan = make_plan(restore(cells, lesson), lesson, {})
    test = next(i for i, cell in enumerate(lesson.cells) if cell.grade_id == f"{name}_test")
    plan.steps[:] = [s for s in plan.steps if not s.is_test or s.cell == test]
    return run_notebook(plan, sandbox, Limits(), "seed")[test]


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_right_answers_pass_and_fitted_ones_are_told_why_not(sandbox, path):
    lesson = load_lesson(path)
    for name in [cell.grade_id for cell in lesson.cells if cell.role is Role.ANSWER]:
        for entry in answers(name, "right"):
            result = outcome(sandbox, lesson, name, entry)
            assert result.passed, result.error
        for entry in answers(name, "fitted"):
            result = outcome(sandbox, lesson, name, entry)
            assert "a hidden test did not" in result.error
            assert entry.says in result.error
            assert "…" not in result.error
