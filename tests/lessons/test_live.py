"""Every lesson, top to bottom, in a real kernel with the real model.

Its cells tagged `claim` assert what the lesson's prose says that the model does.
"""

import pytest

from tests.lessons.running import LESSONS, exercises, read, run_in_kernel

# These show a server's log on purpose.
EXPECTED_LOGS = ("log: Tool 'divide' raised",)


@pytest.mark.model
@pytest.mark.parametrize("lesson", LESSONS)
def test_the_model_does_what_the_lesson_says(lesson, tmp_path):
    claims = [cell for cell in read(lesson).cells if "claim" in cell.metadata.get("tags", ())]
    assert claims and all("assert " in cell.source for cell in claims)
    notebook = run_in_kernel(lesson, tmp_path)
    streams = [
        each for cell in notebook.cells for each in cell.get("outputs", []) if "text" in each
    ]
    assert sum(each.text.count("✓ ") for each in streams) == len(exercises(lesson))
    noise = [each.text for each in streams if each.name == "stderr"]
    assert [text for text in noise if not text.startswith(EXPECTED_LOGS)] == []
