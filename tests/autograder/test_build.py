"""`course build`, and the notebooks that are committed."""

import re
from contextlib import contextmanager

import jsonschema
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from nbgrader.preprocessors import CheckCellMetadata
from nbgrader.utils import is_grade, is_solution

from autograder.authoring.build import build, derived_files
from autograder.authoring.diagrams import with_diagrams
from autograder.authoring.summaries import CONTENTS, OBJECTIVES
from autograder.files import solutions_folder
from autograder.source import (
    CheckMetadata,
    class_copy,
    read_source,
    read_with_claims,
    student_version,
)
from course.errors import CourseError
from course.paths import NOTEBOOKS
from tests.autograder import sample
from tests.autograder.sample import SUMS, WORDS, Work, graded, sources, text, write_solutions

SOURCES = sorted(solutions_folder().glob("*.ipynb"))
REGION = re.compile(r"### BEGIN (?:SOLUTION|HIDDEN TESTS)\n(.*?)### END", re.DOTALL)


def test_all_that_derives_from_the_lessons_is_up_to_date():
    files = derived_files(root := solutions_folder().parent)
    stale = [name for name, text in files.items() if (root / name).read_text("utf-8") != text]
    assert not stale, "run `course build`"
    assert [path.name for path in sorted(NOTEBOOKS.glob("*.ipynb"))] == [p.name for p in SOURCES]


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


@pytest.fixture
def root(tmp_path):
    write_solutions(tmp_path / "solutions")
    return tmp_path


@contextmanager
def editing(root, name=SUMS):
    """A source's cells by id. Cells added to the dict go at the end."""
    source = read_with_claims(path := root / f"solutions/{name}.ipynb")
    cells = {cell.id.removeprefix("id-"): cell for cell in source.cells}
    yield cells
    source.cells = list(cells.values())
    nbformat.write(source, path)


def test_building_again_changes_nothing_and_drops_old_lessons(root):
    assert f"notebooks/{SUMS}.ipynb" in build(root)
    (root / "notebooks/99_gone.ipynb").touch()
    assert build(root) == ["notebooks/99_gone.ipynb"]
    nbformat.validate(read_source(root / f"notebooks/{SUMS}.ipynb"))


def test_a_varied_lesson_needs_only_a_build(root):
    (root / "docs").mkdir()
    (root / "README.md").write_text(f"{CONTENTS}\n|-|-|-|\n| 9 | Gone | |\n\nAfter.")
    (root / "docs/teaching-guide.md").write_text(f"{OBJECTIVES}\n|-|-|-|-|\n")
    with editing(root, "00_index") as cells:
        cells["table"] = text("table", f"{CONTENTS}\n|-|-|-|")
    with editing(root) as cells:
        cells["title"].source = "# 1. Adding up\n\n*30 minutes · 3 exercises · 6 points.* Go."
        cells["add_test"].metadata.nbgrader.points = 2.5
        cells["add"].update(execution_count=1, outputs=[new_output("stream", text="ran")])
        cells["why"] = graded("why", "So.", new_markdown_cell, grade=True, solution=True, points=2)
    build(root)
    for folder in ("solutions", "notebooks"):
        cells = read_source(root / folder / f"{SUMS}.ipynb").cells
        assert "· 4 exercises, one marked by your instructor · 9.5 points.* Go." in cells[0].source
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
    assert f"[Adding up]({SUMS}.ipynb)" in (root / "notebooks/00_index.ipynb").read_text("utf-8")
    readme = (root / "README.md").read_text()
    assert f"(notebooks/{WORDS}.ipynb)" in readme and "Gone" not in readme and "After." in readme
    assert "| **Part one: how it works** |  |\n| 1 | [Adding up]" in readme
    assert "| 1 Adding up | 30 |" in (root / "docs/teaching-guide.md").read_text()


def test_a_claim_stays_in_the_source_and_reaches_no_student_or_class(root):
    copies = []
    for claim in ("assert 'the model' == 'wrong'", "assert 'the model' == 'right'"):
        with editing(root) as cells:
            cells["claim"] = new_code_cell(claim, id="claim", metadata={"tags": ["claim"]})
        build(root)
        source = root / f"solutions/{SUMS}.ipynb"
        assert claim in source.read_text("utf-8")
        copies.append(class_copy(source))
    assert copies[0] == copies[1] and b"the model" not in copies[0]
    assert "the model" not in (root / f"notebooks/{SUMS}.ipynb").read_text("utf-8")


@pytest.mark.parametrize(
    ("cell", "old", "new", "message"),
    [
        ("add", "a + b", "a - b", r"(?s)fails in the cell add_test.*wrong number"),
        ("add", "a + b", "a +", r"(?s)fails in the cell add\..*SyntaxError"),
        ("add_test", ", 4, ", ", 5, ", "fails in the cell add_test"),
        ("add", "):\n", "):\n    return dict(result=a + b)\n", "add_test passes with every answer"),
        ("add_test", "HIDDEN TESTS", "HIDDEN TEST", "cell add_test, nbgrader does not know"),
        ("add_test", "HIDDEN", "HIDEN", "cell add_test, nbgrader does not know"),
        ("add_test", "BEGIN HIDDEN TESTS", "begin hidden tests", "cell add_test, nbgrader does"),
        ("add_test", "### BEGIN HIDDEN TESTS", "", "cell add_test, .* outside the hidden tests"),
        ("add_test", "### END HIDDEN TESTS", "", "cell add_test, BEGIN HIDDEN TESTS has no"),
        ("add", "### BEGIN SOLUTION", "", "cell add, '### END SOLUTION' has no partner"),
        ("add", "SOLUTION", "SOLUTOIN", "cell add, nbgrader does not know"),
        ("add", "# ours", "### STARTR: pass", "cell add, nbgrader does not know"),
        ("add", "# ours", "# starter: pass", "cell add, nbgrader does not know"),
        ("setup", "import course", "x = 1  ### STARTER: x = ...", "at the cell setup"),
    ],
)
def test_an_unsound_lesson_is_refused_by_its_cell_and_nothing_is_written(
    root, cell, old, new, message
):
    with editing(root) as cells:
        cells[cell].source = cells[cell].source.replace(old, new)
    with pytest.raises(CourseError, match=message):
        build(root)
    assert not (root / "notebooks").exists()


def test_a_cell_that_talks_to_the_model_needs_its_tag(root):
    with editing(root) as cells:
        cells["live"].metadata.clear()
    with pytest.raises(CourseError, match=r"begins 'import operator.*the tag `live`"):
        build(root)


@pytest.mark.parametrize("mistake", ["### BEGIN SOLUTION\nx = 1", "x = 1  ### STARTER: x = ..."])
def test_an_answer_outside_an_answer_cell_is_refused(mistake):
    source = sources()[SUMS]
    source.cells[1].source = mistake
    with pytest.raises(CourseError, match="cannot build sums"):
        student_version(source, "sums")


@pytest.mark.parametrize("change", [{"grade": "yes"}, {"points": -1}, {"grade_id": "add"}])
def test_the_quick_metadata_check_refuses_what_nbgraders_does(change):
    source = sample.sources()[sample.SUMS]
    next(c for c in source.cells if c.id == "id-add_test").metadata.nbgrader.update(change)
    for step in (CheckCellMetadata, CheckMetadata):
        with pytest.raises((nbformat.ValidationError, jsonschema.ValidationError)):
            step().preprocess(source, {})


def test_a_diagram_is_embedded_and_follows_its_file(tmp_path):
    text = 'Look:\n\n<img data-diagram="loop" alt="a > b">\n\nand <img src="other.png">'
    with pytest.raises(CourseError, match="make diagrams NAMES=loop"):
        with_diagrams(text, tmp_path)
    for picture, encoded in [(b"old", "b2xk"), (b"new", "bmV3")]:
        (tmp_path / "loop.png").write_bytes(picture)
        text = with_diagrams(text, tmp_path)
        assert text.count("base64") == 1
        assert f'alt="a > b" width="720" src="data:image/png;base64,{encoded}">\n\nand <img' in text
    with pytest.raises(CourseError, match="needs alt"):
        with_diagrams('<img data-diagram="loop">', tmp_path)
