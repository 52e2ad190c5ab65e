"""The real lessons, in a folder from `course init`, under nbgrader's own commands."""

import csv
import json
import shutil
import sys

import nbformat
import pytest
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from autograder.class_folder import ClassFolder
from autograder.config import load_config
from autograder.files import solutions_folder
from autograder.lesson import Role, load_lesson
from autograder.source import read_source
from course.files import write_whole

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")
LESSONS = [path.stem for path in sorted(solutions_folder().glob("*.ipynb"))][2:]


def released(class_folder, name, solved):
    notebook = read_source(class_folder.root / "release" / name / f"{name}.ipynb")
    for cell, original in zip(
        notebook.cells, load_lesson(class_folder.source(name)).cells, strict=True
    ):
        if solved and original.role in (Role.ANSWER, Role.WRITTEN_ANSWER):
            cell.source = original.full_source
    return notebook


def automatic_points(class_folder, name):
    tests = [
        cell for cell in load_lesson(class_folder.source(name)).cells if cell.role is Role.TEST
    ]
    return sum(cell.node.metadata.nbgrader.points for cell in tests)


@pytest.fixture(scope="module")
def class_folder(tmp_path_factory, program):
    class_folder = ClassFolder(tmp_path_factory.mktemp("real") / "class")
    program("course", "init", class_folder.root)
    for name in LESSONS:
        for student in ("solved", "blank"):
            notebook = released(class_folder, name, solved=student == "solved")
            write_whole(class_folder.submitted(student, name), nbformat.writes(notebook))
    return class_folder


@pytest.fixture(scope="module")
def api(class_folder, program):
    program("nbgrader", "autograde", "*", cwd=class_folder.root)
    config = load_config(class_folder)
    return NbGraderAPI(CourseDirectory(config=config), config=config)


def test_each_lesson_is_an_assignment_and_the_index_is_not(api):
    assert sorted(assignment["name"] for assignment in api.get_assignments()) == LESSONS
    assert LESSONS[0].startswith("01_")


@pytest.mark.parametrize("name", LESSONS)
def test_the_solution_earns_full_marks_and_the_blank_none(class_folder, api, name):
    assert api.get_submission(name, "solved")["score"] == automatic_points(class_folder, name) > 0
    assert api.get_submission(name, "blank")["score"] == 0
    assert api.get_submission(name, "blank")["autograded"]


@pytest.mark.parametrize("name", LESSONS)
def test_the_release_is_what_course_build_makes(class_folder, name):
    built = [cell.node for cell in load_lesson(solutions_folder() / f"{name}.ipynb").cells]
    assert released(class_folder, name, solved=False).cells == built


def test_stock_feedback_shows_no_hidden_test(class_folder, api, program):
    program("nbgrader", "generate_feedback", LESSONS[0], cwd=class_folder.root)
    for student in ("solved", "blank"):
        page = class_folder.root / "feedback" / student / LESSONS[0] / f"{LESSONS[0]}.html"
        assert "add_test" in page.read_text()
        assert "check_hidden" not in page.read_text()


def test_validate_tells_solved_from_blank(class_folder, program):
    solved, blank = (class_folder.submitted(student, LESSONS[0]) for student in ("solved", "blank"))
    assert "Success!" in program("nbgrader", "validate", solved, cwd=class_folder.root).stdout
    assert "FAILED" in program("nbgrader", "validate", blank, cwd=class_folder.root).stdout


def test_lessons_are_known_without_names_or_metadata(class_folder, tmp_path, run_grade):
    for number, name in enumerate(reversed(LESSONS)):
        cells = released(class_folder, name, solved=True).cells
        bare = [{"cell_type": cell.cell_type, "source": cell.source} for cell in cells]
        text = json.dumps({"cells": bare})
        write_whole(tmp_path / "in" / "ann" / f"Untitled{number}.ipynb", text)
    leave = shutil.ignore_patterns("submitted", "autograded")
    folder = shutil.copytree(class_folder.root, tmp_path / "class", ignore=leave)
    run_grade(tmp_path / "in", folder, solutions_folder())
    with open(folder / "grades.csv", encoding="utf-8-sig") as file:
        ann = {row["lesson"]: row for row in csv.DictReader(file) if row["student"] == "ann"}
    assert {name: (float(row["score"]), row["notes"]) for name, row in ann.items()} == {
        name: (automatic_points(class_folder, name), "") for name in LESSONS
    }
