import os
import shutil
import subprocess
import sys
import sysconfig
from contextlib import closing
from unittest.mock import patch

import pytest

from autograder.class_folder import ClassFolder
from autograder.grade import Request, grade, marker
from autograder.install import install_lessons
from autograder.intake.listing import listed
from autograder.run.sandbox import start_backend
from tests.autograder import sample
from tests.autograder.running import Grader


@pytest.fixture(scope="session")
def sandbox():
    """One fork server for all the tests, started by a grader that has a key to lose."""
    if sys.platform != "linux":
        pytest.skip("the sandbox needs Linux")
    with patch.dict(os.environ, OPENAI_API_KEY="sk-the-graders-key"):
        backend = start_backend(sandbox=True, secrets=[])
    with closing(backend):
        yield backend


@pytest.fixture(scope="session")
def sample_solutions(tmp_path_factory):
    return sample.write_solutions(tmp_path_factory.mktemp("sample") / "solutions")


@pytest.fixture(scope="session")
def grader(sandbox, sample_solutions):
    """Runs one copy of the first sample lesson."""
    return Grader(sandbox, sample_solutions)


@pytest.fixture(scope="session")
def new_class(tmp_path_factory, sample_solutions):
    """Makes class folders of the sample lessons, with short limits."""
    model = tmp_path_factory.mktemp("model")
    with ClassFolder(model).opened() as class_folder:
        install_lessons(class_folder, sample_solutions)
    sample.configure(model, "c.RunTests.cpu_seconds = 1\nc.RunTests.memory_mb = 400")
    return lambda: shutil.copytree(model, tmp_path_factory.mktemp("class") / "Autumn term")


@pytest.fixture(scope="session")
def run_grade(sandbox, sample_solutions):
    def run(path, into, solutions=sample_solutions, backend=sandbox, **options):
        with listed(path) as hand_ins, ClassFolder(into).opened() as class_folder:
            request = Request(hand_ins, **options)
            grade(request, class_folder, solutions, marker(backend, class_folder))
        return into

    return run


@pytest.fixture(scope="session")
def grade_class(tmp_path_factory, new_class, run_grade):
    """Grades {student: work}, and gives the class folder."""

    def run(students, into=None, **options):
        hand_ins = sample.hand_in(tmp_path_factory.mktemp("hand-ins"), students)
        return run_grade(hand_ins, into or new_class(), **options)

    return run


@pytest.fixture(scope="session")
def program():
    """Runs an installed command, such as `course` or `nbgrader`."""

    def run(name, *arguments, cwd=None, check=True):
        command = [shutil.which(name, path=sysconfig.get_path("scripts")), *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    return run
