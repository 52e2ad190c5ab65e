"""Folders and zips as platforms and people make them."""

import contextlib
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.intake import listing
from autograder.intake.download import read_download
from autograder.intake.listing import Unreadable
from autograder.intake.notebook import Cell, read_notebook
from autograder.lesson import Role, load_lesson
from autograder.restore import restore
from autograder.run.plan import Test as PlannedTest
from autograder.run.plan import make_plan
from autograder.term.names import new_id
from autograder.term.record import Term
from course.errors import CourseError
from tests.autograder.sample import FULL, RIGHT, SUMS, Work, hand_in, rows, solved

quick = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def make_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, work in files.items():
            archive.writestr(name, bytes(work))
    return path


def owners(path):
    with listing.listed(path) as found:
        return read_download(found.path, found.files, Term(), set())


@pytest.mark.parametrize("names", [[f"{SUMS}.ipynb"], [f"{SUMS}/ann.ipynb", f"{SUMS}/bo.ipynb"]])
def test_a_lesson_is_never_enrolled_as_a_student(tmp_path, new_class, run_grade, names):
    files, folder = dict.fromkeys(names, solved()), new_class()
    with pytest.raises(CourseError, match="arranged by lesson"):
        run_grade(make_zip(tmp_path / "in.zip", files), folder)
    run_grade(make_zip(tmp_path / "in.zip", files | {"cy/a.ipynb": solved()}), folder)
    assert list(rows(folder)) == ["cy"]
    assert f"{SUMS} belongs to no student" in (folder / "class.html").read_text()


def test_two_students_with_one_name_stay_two(tmp_path, new_class, run_grade):
    files = {
        "Zoë Lee_1_assignsubmission_file_/a.ipynb": solved(),
        "Zoë Lee_2_assignsubmission_file_/a.ipynb": Work(),
        "a b/a.ipynb": solved(),
        "a_b/a.ipynb": Work(),
        "A_B/a.ipynb": Work(add=RIGHT["add"]),
    }
    folder = run_grade(make_zip(tmp_path / "moodle.zip", files), new_class())
    scores = {student: row["score"] for student, row in rows(folder).items()}
    assert scores == {"Zoë Lee_1": "6", "Zoë Lee_2": "0", "a b": "6", "a_b": "0", "A_B": "1"}


def test_a_zip_writes_nowhere(tmp_path, new_class, run_grade):
    names = ["../out.ipynb", "ann/../../out2.ipynb", f"{tmp_path}/out3.ipynb", "ann/a.ipynb"]
    folder = run_grade(make_zip(tmp_path / "in.zip", dict.fromkeys(names, solved())), new_class())
    assert list(rows(folder)) == ["ann"]
    assert not list(tmp_path.parent.rglob("out*.ipynb"))
    assert (folder / "class.html").read_text().count("leads out of the zip") == 3


def test_a_link_is_not_followed_and_an_empty_folder_is_a_student(tmp_path, new_class, run_grade):
    hand_in(tmp_path, {"ann": solved()})
    (tmp_path / "bo").mkdir()
    (tmp_path / "cy").mkdir()
    (tmp_path / "bo" / f"{SUMS}.ipynb").symlink_to(tmp_path / "ann" / f"{SUMS}.ipynb")
    found = rows(run_grade(tmp_path, new_class()))
    assert [row["score"] for row in found.values()] == [str(FULL), "", ""]
    assert "link" in found["bo"]["status"]
    assert found["cy"]["status"] == "missing"


@pytest.mark.parametrize(("limit", "cause"), [("MOST_FILES", "holds 3 files"), ("MOST_MB", "3 MB")])
def test_a_zip_past_a_limit_is_refused(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(listing, limit, 2)
    path = make_zip(tmp_path / "in.zip", {f"{n}/a.ipynb": bytes(2**20) for n in range(3)})
    with pytest.raises(CourseError, match=cause):
        owners(path)


def test_what_is_no_class_is_refused_by_name(tmp_path):
    with pytest.raises(CourseError, match="no hand-ins"):
        owners(tmp_path)
    with pytest.raises(CourseError, match="no folder or zip"):
        owners(tmp_path / "typo")
    whole = make_zip(tmp_path / "in.zip", {"ann/a.ipynb": solved()})
    whole.write_bytes(whole.read_bytes()[:-30])
    with pytest.raises(CourseError, match="whole zip"):
        owners(whole)


@quick
@given(st.lists(st.text(max_size=8), max_size=6))
def test_ids_are_distinct_and_safe(labels):
    taken = set()
    for label in labels * 2:
        taken.add(new_id(label, taken))
    assert len({name.casefold() for name in taken}) == 2 * len(labels)
    assert not any(name[0] == "." or set(name) & set("/\\<>\"'&*?[ ") for name in taken)


KEYS = st.sampled_from(["cells", "source", "cell_type", "metadata", "nbgrader", "grade_id", "id"])
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@quick
@given(JSON)
def test_any_json_is_read_or_refused(cells):
    with contextlib.suppress(Unreadable):
        notebook = read_notebook(json.dumps({"cells": cells}).encode(), ".ipynb")
        assert all(isinstance(cell.source, str) for cell in notebook.cells)


CELLS = read_notebook(bytes(solved()), ".ipynb").cells
MANGLED = st.builds(
    lambda cell, other, kind, keeps_ids: Cell(
        kind or cell.kind, (other or cell).source, *(cell.id, cell.grade_id) * keeps_ids
    ),
    st.sampled_from(CELLS),
    st.none() | st.sampled_from(CELLS),
    st.sampled_from([None, None, "code", "markdown"]),
    st.booleans(),
)


@quick
@given(cells=st.lists(MANGLED, max_size=20))
def test_any_shuffle_of_cells_is_restored_to_one_of_each(sample_solutions, cells):
    lesson = load_lesson(sample_solutions / f"{SUMS}.ipynb")
    placed = restore(cells, lesson)
    order = [cell.original.grade_id for cell in placed if cell.original and cell.original.grade_id]
    assert sorted(order) == sorted(cell.grade_id for cell in lesson.cells if cell.grade_id)
    assert all(order.index(name) < order.index(f"{name}_test") for name in RIGHT)
    steps = make_plan(placed, lesson, {}).steps
    tests = {step.grade_id for step in steps if isinstance(step, PlannedTest)}
    assert tests == {cell.grade_id for cell in lesson.cells if cell.role is Role.TEST}
