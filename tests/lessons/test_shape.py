"""What every lesson has."""

import re
import tomllib

import pytest

from autograder.authoring.summaries import POINTS
from course.lessons import files_named
from tests.lessons.running import LESSONS, exercises, read


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_has_its_parts(lesson):
    cells = read(lesson).cells
    text = "\n".join(cell.source for cell in cells)
    assert len(exercises(lesson)) >= 4
    assert f'quiz("{lesson[:2]}")' in text
    assert f'flashcards("{lesson[:2]}")' in text
    assert f"`{lesson}.ipynb`" in cells[-1].source
    assert POINTS.search(cells[0].source)
    assert set(read(lesson).metadata.teaching) == {"builds", "objective", "misconception"}
    for cell in cells:
        if cell.cell_type == "code":
            assert ("nbgrader" in cell.metadata) != bool(cell.metadata.get("tags")), cell.source
        if cell.id.endswith("_test"):
            assert re.search(r"BEGIN HIDDEN TESTS.*check_hidden\(", cell.source, re.S)


def test_length_does_not_give_quiz_answers_away():
    questions = [
        question
        for path in files_named("review.toml").values()
        for question in tomllib.loads(path.read_text(encoding="utf-8"))["question"]
    ]
    for pick in (max, min):
        found = [
            pick([q["right"], *q["wrong"]], key=lambda o: len(o[0])) is q["right"]
            for q in questions
        ]
        assert sum(found) / len(found) < 0.45
