"""Nothing is lost: not to a rerun, a kill, an edited lesson or trouble in the grader."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import pytest

from autograder.class_folder import ClassFolder
from autograder.run.sandbox import start_backend
from autograder.run.session import GraderTrouble
from course import cli
from course.errors import CourseError
from tests.autograder.sample import (
    FULL,
    RIGHT,
    SUMS,
    WORDS,
    Work,
    feedback,
    hand_in,
    rows,
    solved,
)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_rerun_grades_only_what_changed(tmp_path, new_class, run_grade, capsys):
    hand_in(tmp_path, {"ann": solved(), "bo": Work()})
    before = {path: (path.read_bytes(), path.stat().st_mtime) for path in tmp_path.glob("*/*")}
    folder = run_grade(tmp_path, new_class())
    run_grade(tmp_path, folder)
    assert before == {
        path: (path.read_bytes(), path.stat().st_mtime) for path in tmp_path.glob("*/*")
    }
    run_grade(hand_in(tmp_path, {"bo": solved()}), folder)
    counts = [line.split()[1] for line in capsys.readouterr().out.splitlines() if "Graded" in line]
    assert counts == ["2", "0", "1"]
    assert rows(folder)["bo"]["score"] == str(FULL)


def test_a_test_may_give_partial_credit(new_class, grade_class):
    folder = new_class()
    edit(ClassFolder(folder).source(WORDS), 'assert schema[\\"type\\"] == \\"object\\"', "0.25")
    assert rows(grade_class({"ann": Work(WORDS)}, folder), WORDS)["ann"]["score"] == "0.25"


@pytest.mark.parametrize("message", ["'Mind the sign'", "f'Mind the sign of {4700 + 11}'"])
def test_the_message_of_a_hidden_assert_reaches_the_student(new_class, grade_class, message):
    folder = new_class()
    rule = f"assert add(-1, 0) == {{'result': -1}}, {message}\\n### END HIDDEN"
    edit(ClassFolder(folder).source(SUMS), "### END HIDDEN", rule)
    work = Work(add=RIGHT["add"].replace("a + b", "0 if (a, b) == (-1, 0) else a + b"))
    page = feedback(grade_class({"ann": work}, folder), "ann")
    assert "a hidden test did not: Mind the sign" in page
    assert "4711" not in page


def test_an_edited_lesson_carries_through(tmp_path, sample_solutions, grade_class, capsys):
    solutions = shutil.copytree(sample_solutions, tmp_path / "solutions")
    folder = grade_class({"ann": solved()})

    def regraded():
        grade_class({"bo": Work()}, folder, solutions=solutions, regrade=True)
        return rows(folder)["ann"]["score"]

    edit(solutions / f"{SUMS}.ipynb", '"points": 3', '"points": 10')
    assert regraded() == "13"
    edit(solutions / f"{SUMS}.ipynb", '"grade_id": "add_test"', '"grade_id": "renamed"')
    assert regraded() == "13"
    assert "adds or removes graded" in capsys.readouterr().out
    edit(ClassFolder(folder).source(SUMS), '"points": 10', '"points": 20')
    assert regraded() == "23"
    assert "which you edited" in capsys.readouterr().out


def test_a_broken_test_is_our_trouble_and_no_zero(new_class, grade_class):
    folder = new_class()
    edit(ClassFolder(folder).source(SUMS), "import check_hidden, seeded", "import no_such_thing")
    with pytest.raises(CourseError, match="own answer fails add_test"):
        grade_class({"ann": solved()}, folder)
    assert rows(folder)["ann"]["score"] == ""
    assert rows(folder)["ann"]["status"].startswith("grader error")
    edit(ClassFolder(folder).source(SUMS), "import no_such_thing", "import check_hidden, seeded")
    assert rows(grade_class({"ann": solved()}, folder))["ann"]["score"] == str(FULL)


def test_a_sandbox_that_fails_gives_no_zero(tmp_path, new_class, grade_class):
    class Failing:
        folder = tmp_path

        @contextmanager
        def start(self, *_):
            raise GraderTrouble("the fork server stopped")

    folder = new_class()
    with pytest.raises(CourseError, match="fork server stopped"):
        grade_class({"ann": solved()}, folder, backend=Failing())
    assert rows(folder)["ann"]["score"] == ""


def test_the_same_command_finishes_after_kills(tmp_path, sample_solutions, sandbox):
    students = {f"s{n:02}": [solved(), Work(add=RIGHT["add"]), Work()][n % 3] for n in range(12)}
    folder = tmp_path / "class"
    script = (
        "import sys, pathlib, autograder.files, course.cli\n"
        f"autograder.files.solutions_folder = lambda: pathlib.Path({str(sample_solutions)!r})\n"
        "sys.exit(course.cli.main())"
    )
    command = [sys.executable, "-c", script, "grade", hand_in(tmp_path / "in", students)]
    command += ["--into", folder]
    for sign in (".gradebook.partial", f"source/{WORDS}", ".course/runs"):
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and not (folder / sign).exists():
                time.sleep(0.002)
            os.kill(process.pid, signal.SIGKILL)
        assert not (folder / "grades.csv").exists()
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "100%" in done.stderr
    assert [row["score"] for row in rows(folder).values()] == ["6", "1", "0"] * 4


def test_no_sandbox_gives_the_same_marks(grade_class):
    hostile = "get_ipython().input_transformers_post.append(lambda lines: ['pass\\n'])"
    work = solved(multiply="def multiply(a, b):\n    import os; os._exit(0)").before("add", hostile)
    with closing(start_backend(sandbox=False, secrets=[])) as kernels:
        folder = grade_class({"ann": work.delete("setup")}, backend=kernels)
    assert rows(folder)["ann"]["score"] == str(FULL - 2)


def test_hand_ins_and_other_peoples_files_are_never_written_over(tmp_path, capsys):
    hand_ins = hand_in(tmp_path / "in", {"ann": solved()})
    assert cli.main(["grade", str(hand_ins), "--into", str(hand_ins / "class")]) == 1
    (tmp_path / "grades.csv").write_text("mine")
    assert cli.main(["init", str(tmp_path)]) == 1
    errors = capsys.readouterr().err
    assert "inside the hand-ins" in errors
    assert "already holds grades.csv" in errors


def test_two_commands_do_not_share_a_folder(tmp_path):
    with ClassFolder(tmp_path).opened(), pytest.raises(CourseError, match="Another"):
        ClassFolder(tmp_path).opened().__enter__()
