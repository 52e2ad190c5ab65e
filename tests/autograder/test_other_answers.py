"""The lessons' bank of other answers fares the same in the sandbox as in a notebook."""

from dataclasses import replace

import pytest

from autograder.files import solutions_folder
from autograder.intake.notebook import Cell
from autograder.lesson import Role, load_lesson
from autograder.restore import restore
from autograder.run.plan import Step, make_plan
from autograder.run.session import Limits
from autograder.run.supervisor import run_notebook
from tests.lessons.bank import answers

LESSONS = sorted(solutions_folder().glob("*.ipynb"))[2:]


def outcomes(sandbox, lesson, entries):
    """Of these exercises' tests, handed in with these answers, and ours to the others."""
    cells = []
    for cell in lesson.cells:
        source = cell.full_source if cell.role is Role.ANSWER else cell.source
        source = entries[cell.grade_id].code if cell.grade_id in entries else source
        cells.append(Cell(cell.kind, source, cell.node.id))
    plan = make_plan(restore(cells, lesson), lesson, {})
    ids = [cell.grade_id for cell in lesson.cells]
    tests = {name: ids.index(f"{name}_test") for name in entries}
    steps = [step for step in plan.steps if isinstance(step, Step) or step.cell in tests.values()]
    found = run_notebook(replace(plan, steps=steps), sandbox, Limits(), "seed")
    assert not [outcome.tampering for outcome in found.values() if outcome.tampering]
    return {name: found[index] for name, index in tests.items()}


def exercises(lesson):
    return [cell.grade_id for cell in lesson.cells if cell.role is Role.ANSWER]


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_right_answers_pass_and_are_not_held(sandbox, path):
    lesson = load_lesson(path)
    banks = {name: answers(name, "right") for name in exercises(lesson)}
    for turn in range(max(map(len, banks.values()))):
        entries = {name: bank[turn] for name, bank in banks.items() if turn < len(bank)}
        for outcome in outcomes(sandbox, lesson, entries).values():
            assert outcome.passed, outcome.error


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_an_answer_fitted_to_the_visible_cases_is_told_why_it_fails(sandbox, path):
    lesson = load_lesson(path)
    for name in exercises(lesson):
        for entry in answers(name, "fitted"):
            error = outcomes(sandbox, lesson, {name: entry})[name].error
            assert "a hidden test did not" in error
            assert entry.says in error
