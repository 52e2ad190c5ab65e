"""The warm-up's tasks check themselves, and the lessons' links reach its sections."""

import re
from itertools import pairwise

from autograder.authoring.proof import execute, new_namespace
from tests.lessons.running import LESSONS, read

CELLS = read("00_python_warm_up").cells


def test_each_task_fails_as_given_and_passes_with_its_answer(capsys, monkeypatch):
    async def no_wait(seconds):
        pass

    monkeypatch.setattr("asyncio.sleep", no_wait)
    namespace, tasks = new_namespace(), 0
    for cell, below in pairwise(CELLS):
        if cell.cell_type == "code":
            execute(cell.source, namespace)
        if answer := re.search(r"<details>.*```python\n(.*)```", below.source, re.DOTALL):
            assert "Not yet" in capsys.readouterr().out
            execute(answer[1] + cell.source[cell.source.index("\ngot = ") :], namespace)
            assert "✓" in capsys.readouterr().out
            tasks += 1
    assert tasks == 6


def test_links_name_sections_that_exist():
    headings = re.findall(r"^## (.+)", "\n".join(cell.source for cell in CELLS), re.MULTILINE)
    text = "\n".join(cell.source for lesson in LESSONS for cell in read(lesson).cells)
    linked = set(re.findall(r"00_python_warm_up\.ipynb#([^)]+)", text))
    assert linked == {heading.replace(" ", "-") for heading in headings}
