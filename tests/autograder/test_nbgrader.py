"""The real lessons, in a folder from `course init`, under nbgrader's own commands."""

import csv
import json
import shutil
import sys

import nbformat
import pytest
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from autograder.classroom import Classroom
from autograder.config import load_config
from autograder.files import solutions_folder, write_whole
from autograder.lesson import Role, load_lesson
from autograder.source import read_source

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")
LESSONS = [path.stem for path in sorted(solutions_folder().glob("*.ipynb"))][1:]


def released(classroom, name, solved):
    notebook = read_source(classroom.root / "release" / name / f"{name}.ipynb")
    for cell, original in zip(
        notebook.cells, load_lesson(classroom.source(name)).cells, strict=True
    ):
        if solved and original.role in (Role.ANSWER, Role.WRITTEN_ANSWER):
            cell.source = original.full_source
    return notebook


def automatic_points(classroom, name):
    tests = [cell for cell in load_lesson(classroom.source(name)).cells if cell.role is Role.TEST]
    return sum(cell.node.metadata.nbgrader.points for cell in tests)


@pytest.fixture(scope="module")
def classroom(tmp_path_factory, program):
    classroom = Classroom(tmp_path_factory.mktemp("real") / "class")
    program("course", "init", classroom.root)
    for name in LESSONS:
        for student in ("solved", "blank"):
            notebook = released(classroom, name, solved=student == "solved")
            write_whole(classroom.submitted(student, name), nbformat.writes(notebook))
    return classroom


@pytest.fixture(scope="module")
def api(classroom, program):
    program("nbgrader", "autograde", "*", cwd=classroom.root)
    config = load_config(classroom)
    return NbGraderAPI(CourseDirectory(config=config), config=config)


def test_each_lesson_is_an_assignment_and_the_index_is_not(api):
    assert sorted(assignment["name"] for assignment in api.get_assignments()) == LESSONS
    assert LESSONS[0].startswith("01_")


@pytest.mark.parametrize("name", LESSONS)
def test_the_solution_earns_full_marks_and_the_blank_none(classroom, api, name):
    assert api.get_submission(name, "solved")["score"] == automatic_points(classroom, name) > 0
    assert api.get_submission(name, "blank")["score"] == 0
    assert api.get_submission(name, "blank")["autograded"]


@pytest.mark.parametrize("name", LESSONS)
def test_the_release_is_what_course_build_makes(classroom, name):
    built = [cell.node for cell in load_lesson(solutions_folder() / f"{name}.ipynb").cells]
    assert released(classroom, name, solved=False).cells == built


def test_stock_feedback_shows_no_hidden_test(classroom, api, program):
    program("nbgrader", "generate_feedback", LESSONS[0], cwd=classroom.root)
    for student in ("solved", "blank"):
        page = classroom.root / "feedback" / student / LESSONS[0] / f"{LESSONS[0]}.html"
        assert "add_test" in page.read_text()
        assert "check_hidden" not in page.read_text()


def test_validate_tells_solved_from_blank(classroom, program):
    solved, blank = (classroom.submitted(student, LESSONS[0]) for student in ("solved", "blank"))
    assert "Success!" in program("nbgrader", "validate", solved, cwd=classroom.root).stdout
    assert "FAILED" in program("nbgrader", "validate", blank, cwd=classroom.root).stdout


def test_lessons_are_known_without_names_or_metadata(classroom, tmp_path, run_grade):
    for number, name in enumerate(reversed(LESSONS)):
        cells = released(classroom, name, solved=True).cells
        bare = [{"cell_type": cell.cell_type, "source": cell.source} for cell in cells]
        text = json.dumps({"cells": bare})
        write_whole(tmp_path / "in" / "ann" / f"Untitled{number}.ipynb", text)
    leave = shutil.ignore_patterns("submitted", "autograded")
    folder = shutil.copytree(classroom.root, tmp_path / "class", ignore=leave)
    run_grade(tmp_path / "in", folder, solutions_folder())
    with open(folder / "grades.csv", encoding="utf-8") as file:
        ann = {row["lesson"]: row for row in csv.DictReader(file) if row["student"] == "ann"}
    assert {name: (float(row["score"]), row["notes"]) for name, row in ann.items()} == {
        name: (automatic_points(classroom, name), "") for name in LESSONS
    }
