"""A flood of text costs the grader little memory, and the student no marks."""

import tracemalloc

import pytest

from autograder.examiner import Examiner
from autograder.intake.notebook import read_notebook
from autograder.lesson import Role, load_lesson
from autograder.marked import marked_notebook
from autograder.run.session import Limits
from autograder.run.supervisor import Outcome
from tests.autograder.sample import WORDS, Work


@pytest.mark.parametrize("cells", [1, 500])
def test_a_huge_written_answer_is_cut_and_says_so(sample_solutions, cells):
    work = Work(WORDS)
    for _ in range(cells):
        work.before("end", "Because. " + "$ " * (9_500_000 // cells), "markdown")
    data, lesson = bytes(work), load_lesson(sample_solutions / f"{WORDS}.ipynb")
    tracemalloc.start()
    try:
        prepared = Examiner(None, Limits(), "").prepare(read_notebook(data, ""), lesson, "ann")
        tests = [n for n, cell in enumerate(lesson.cells) if cell.role is Role.TEST]
        marked = marked_notebook(prepared, dict.fromkeys(tests, Outcome()))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 6 * len(data)
    answer = marked.cells[[cell.role for cell in prepared.placed].index(Role.WRITTEN_ANSWER)]
    assert "Because." in answer.source
    assert "more characters" in answer.source
