import json
import shutil

import nbformat
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from nbclient import NotebookClient

from autograder.authoring.build import derived_files, write_derived
from course.paths import NOTEBOOKS
from course.status import State, exercises_of, progress, report
from tests.delivery.samples import write_solutions

FAILED = {"output_type": "error", "ename": "CheckFailed", "evalue": "", "traceback": []}
FIRST = "01_doubling.ipynb"


def passed(name):
    return {"output_type": "stream", "name": "stdout", "text": ["noise\n", f"✓ {name} passes.\n"]}


class Student:
    def __init__(self, folder):
        write_solutions(folder / "solutions")
        self.lessons, self.folder = folder / "notebooks", folder / "work"
        write_derived(folder, derived_files(folder))
        shutil.copytree(self.lessons, self.folder)
        self.notebook = json.loads((self.folder / FIRST).read_bytes())
        self.runs = 0

    def run(self, grade_id, *outputs, **changes):
        self.runs += 1
        for cell in self.notebook["cells"]:
            if cell["metadata"].get("nbgrader", {}).get("grade_id") == grade_id:
                cell.update(execution_count=self.runs, outputs=list(outputs), **changes)

    def write(self, name):
        self.run(name, source=f"def {name}(x):\n    return x + x")

    def solve(self, name):
        self.write(name)
        self.run(f"{name}_test", passed(name))

    def status(self, name=FIRST, encoding="utf-8"):
        (self.folder / name).write_text(json.dumps(self.notebook, ensure_ascii=False), encoding)
        return report(self.folder, self.lessons)


@pytest.fixture
def student(tmp_path):
    return Student(tmp_path)


def test_run_all_on_an_untouched_lesson_is_not_started(student):
    student.run("double")
    student.run("double_test", FAILED)
    assert student.status().splitlines() == [
        "01_doubling  0/2  not started",
        "02_again     0/2  not started",
        "",
        "0 of 4 exercises pass their checks, as last saved: 0 of the 6 autograded points.",
        "Next: double, in 01_doubling.ipynb.",
    ]


def test_an_exercise_from_first_try_to_done(student):
    student.write("double")
    assert "0/2  written, not checked: double; not started: double_all" in student.status()
    student.run("double_test", FAILED)
    assert "0/2  failing: double;" in student.status()
    student.solve("double")
    assert "1/2  not started: double_all" in student.status()
    student.write("double")
    assert "0/2  changed since its check: double;" in student.status()
    assert student.status().endswith("run its check again, then save.")
    student.solve("double")
    student.solve("double_all")
    assert "2/2  done" in student.status()
    assert student.status().endswith(
        "3 of the 6 autograded points.\nNext: double, in 02_again.ipynb."
    )


def test_a_result_belongs_to_the_text_that_was_checked(tmp_path):
    lesson = nbformat.read(NOTEBOOKS / "01_calculator_functions.ipynb", 4)
    cells = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell for cell in lesson.cells}
    answer, check = cells["add"], cells["add_test"]
    right, wrong = (f"def add(a, b):\n    return {{'result': a {sign} b}}\n" for sign in "+-")
    kernel = NotebookClient(lesson, allow_errors=True)

    def run(*cells, text=None):
        answer.source = text or answer.source
        for cell in cells:
            kernel.execute_cell(cell, lesson.cells.index(cell))

    def state():
        nbformat.write(lesson, tmp_path / "01_calculator_functions.ipynb")
        found = progress(tmp_path, "01_calculator_functions", exercises)
        return next(state for each, state in found.states.items() if each.name == "add")

    exercises = exercises_of(NOTEBOOKS / "01_calculator_functions.ipynb")
    with kernel.setup_kernel():
        kernel.execute_cell(nbformat.v4.new_code_cell("from course.checks import check"), 0)
        run(answer, check, text=right)
        assert state() is State.DONE
        run(answer)
        assert state() is State.DONE  # the same text, run again
        run(answer, text=wrong)
        answer.execution_count = 1  # as in the next day's kernel
        assert state() is State.CHANGED
        run(check)
        assert state() is State.FAILING
        run(check, text=right)  # edited, and never run
        assert state() is State.CHANGED
        run(answer, check)
        run(answer, check, text="def add(a, b):\n    return (")  # the check meets the last add
        assert state() is State.CHANGED


@pytest.mark.parametrize("outputs", [[passed("double_all")], [passed("double"), FAILED]])
def test_what_only_looks_like_a_pass(student, outputs):
    student.write("double")
    student.run("double_test", *outputs)
    assert "01_doubling  0/2" in student.status()


def test_a_lesson_under_way_comes_before_one_that_was_skipped(student):
    student.solve("double")
    assert student.status("02_again.ipynb").endswith("Next: double_all, in 02_again.ipynb.")


def test_the_end(student):
    student.solve("double")
    student.solve("double_all")
    student.status("02_again.ipynb")
    assert student.status().endswith("Well done.")


def test_stripped_metadata_and_a_bom_change_nothing(student):
    student.solve("double")
    student.write("double_all")
    clean = student.status()
    for cell in student.notebook["cells"]:
        del cell["metadata"], cell["id"]
    assert student.status(encoding="utf-8-sig") == clean


def test_a_colab_copy_beside_the_untouched_lesson_counts(student):
    student.solve("double")
    student.notebook["nbformat_minor"] = 0
    for cell in student.notebook["cells"]:
        cell["metadata"]["id"] = cell.pop("id")
        cell["execution_count"] = None
    name = "Copy of 01_doubling (1).ipynb"
    assert f"1/2  not started: double_all  (in {name})" in student.status(name)


@pytest.mark.parametrize("content", [b"", b'{"cells": [{"cell_ty', b"[]", b"\xff\x00\x01", b"{}"])
def test_a_damaged_lesson_is_named_and_the_rest_is_read(student, content):
    student.solve("double")
    (student.folder / FIRST).write_bytes(content)
    status = student.status("02_again.ipynb")
    assert "01_doubling  0/2  damaged" in status and "02_again     1/2" in status


def test_a_missing_lesson(student):
    (student.folder / "02_again.ipynb").unlink()
    assert "02_again     0/2  missing" in student.status()


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("text"), inner),
)


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(["cell_type", "source", "metadata", "outputs", "execution_count"]), JSON)
def test_no_field_of_a_cell_can_stop_the_report(student, field, value):
    student.notebook = json.loads((student.lessons / FIRST).read_bytes())
    student.solve("double")
    student.notebook["cells"][3][field] = value
    assert "02_again     0/2  not started" in student.status()


def test_every_real_test_cell_belongs_to_an_exercise():
    lessons = sorted(NOTEBOOKS.glob("*.ipynb"))[2:]
    assert lessons
    for lesson in lessons:
        cells = [c for c in json.loads(lesson.read_bytes())["cells"] if c["cell_type"] == "code"]
        points = sum(cell["metadata"].get("nbgrader", {}).get("points", 0) for cell in cells)
        assert sum(exercise.points for exercise in exercises_of(lesson)) == points > 0
