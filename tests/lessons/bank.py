"""The model-written answers in solutions/*_bank.py, and a way to try one on its test cell."""

import re
from dataclasses import dataclass

from autograder.authoring.proof import execute, new_namespace
from tests.lessons.running import LESSONS, SOLUTIONS, exercises, graded_code

HEADER = re.compile(r"^# %% (\w+): (right|wrong|fitted)(?:: (.+))?\n", re.MULTILINE)
LESSON_OF = {name: lesson for lesson in LESSONS for name in exercises(lesson)}
# The student chooses their data and tools, so there is no other input, and no one right answer.
OWN_SUBJECT = {"make_server", "example_calls", "make_suite"}


@dataclass(frozen=True)
class Answer:
    exercise: str
    kind: str
    says: str | None  # words from the diagnosis that it should get
    code: str


def _read(path):
    text = path.read_text("utf-8")
    _, *parts = HEADER.split(text)
    assert len(parts) == 4 * text.count("\n# %%"), f"a header in {path.name} is misspelt"
    return [Answer(*parts[start : start + 4]) for start in range(0, len(parts), 4)]


BANK = [answer for path in sorted(SOLUTIONS.glob("*_bank.py")) for answer in _read(path)]


def answers(exercise, kind):
    return [each for each in BANK if (each.exercise, each.kind) == (exercise, kind)]


def our_answer(exercise):
    return graded_code(LESSON_OF[exercise])[exercise]


def run_test_cell(exercise, code, hidden):
    """With `code` in place of our answer to this exercise, and ours to the earlier ones."""
    cells, namespace = graded_code(LESSON_OF[exercise]), new_namespace()
    for name in list(cells)[: list(cells).index(exercise)]:
        if not name.endswith("_test"):
            execute(cells[name], namespace)
    execute(code, namespace)
    test = cells[f"{exercise}_test"]
    execute(test if hidden else test.partition("### BEGIN HIDDEN TESTS")[0], namespace)
