import shutil

import pytest

from autograder.class_folder import ClassFolder
from autograder.install import install_lessons
from tests.autograder import sample
from tests.term.instructor import Instructor


@pytest.fixture(scope="session")
def empty_class(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty")
    with ClassFolder(folder / "class").opened() as class_folder:
        install_lessons(class_folder, sample.write_solutions(folder / "solutions"))
    return folder


@pytest.fixture
def me(empty_class, tmp_path):
    """An instructor with a new class folder of the sample lessons."""
    return Instructor(shutil.copytree(empty_class, tmp_path / "desk"))
