"""`course build`, and the notebooks that are committed."""

import re

import nbformat
import pytest
from nbgrader.utils import is_grade, is_solution

from autograder.authoring.build import build
from autograder.files import solutions_folder
from autograder.source import read_source, student_version
from course.errors import CourseError
from course.paths import NOTEBOOKS
from tests.autograder.sample import SUMS, WORDS, Work, sources

SOURCES = sorted(solutions_folder().glob("*.ipynb"))
REGION = re.compile(r"### BEGIN (?:SOLUTION|HIDDEN TESTS)\n(.*?)### END", re.DOTALL)


def test_notebooks_are_up_to_date(tmp_path):
    build(solutions_folder(), tmp_path)
    built, committed = (
        {path.name: path.read_text("utf-8") for path in folder.glob("*.ipynb")}
        for folder in (tmp_path, NOTEBOOKS)
    )
    stale = [name for name in built | committed if built.get(name) != committed.get(name)]
    assert not stale, "run `course build`"


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)
def test_notebooks_hold_no_answer_or_hidden_test(path):
    source, released = read_source(path), read_source(NOTEBOOKS / path.name)
    everything = "\n".join(cell.source for cell in released.cells)
    assert not re.search("BEGIN |STARTER|check_hidden|seeded", everything)
    for ours, theirs in zip(source.cells, released.cells, strict=True):
        assert not ours.get("outputs")
        assert not theirs.get("outputs")
        if is_solution(ours) or is_grade(ours):
            assert ours.source != theirs.source
        for region in REGION.findall(ours.source):
            assert region.strip() not in theirs.source


def test_answers_become_stubs_and_starters():
    assert (
        Work().cell("add")["source"].endswith("# YOUR CODE HERE\n    raise NotImplementedError()")
    )
    assert Work().cell("add_test")["source"] == 'check("add", add)'
    assert Work(WORDS).cell("schema")["source"] == 'schema = {\n    "type": ...,\n}'
    assert Work(WORDS).cell("why")["source"] == "YOUR ANSWER HERE"


def test_building_again_changes_nothing_and_drops_old_lessons(tmp_path, sample_solutions):
    assert len(build(sample_solutions, tmp_path)) == 3
    (tmp_path / "99_gone.ipynb").touch()
    assert build(sample_solutions, tmp_path) == ["99_gone.ipynb"]
    nbformat.validate(read_source(tmp_path / f"{SUMS}.ipynb"))


@pytest.mark.parametrize("mistake", ["### BEGIN SOLUTION\nx = 1", "x = 1  ### STARTER: x = ..."])
def test_an_answer_outside_an_answer_cell_is_refused(mistake):
    source = sources()[SUMS]
    source.cells[1].source = mistake
    with pytest.raises(CourseError, match="cannot build sums"):
        student_version(source, "sums")
