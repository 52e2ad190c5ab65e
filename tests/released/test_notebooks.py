"""The notebooks of release 0.1.0, which students and class folders still hold."""

import ast
import csv
import shutil
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest

from autograder.authoring.proof import execute, new_namespace
from autograder.lesson import Role, load_lesson
from autograder.statements import read_code
from tests.delivery.environments import run

ARCHIVE = Path(__file__).with_name("solutions-0.1.0.zip")
NAMES = sorted(path.name for path in zipfile.Path(ARCHIVE).iterdir())[1:]


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    shutil.unpack_archive(ARCHIVE, folder := tmp_path_factory.mktemp("released"))
    return folder


@pytest.mark.parametrize("name", NAMES)
def test_it_runs_with_its_own_answers_and_hidden_tests(
    sources, name, tmp_path, monkeypatch, capsys
):
    """Of a cell that needs the model or a shell, only the imports are run."""
    monkeypatch.chdir(tmp_path)
    lesson, namespace = load_lesson(sources / name), new_namespace()
    for cell in [
        cell for cell in lesson.cells if cell.kind == "code" and cell.node.id != "install"
    ]:
        code = read_code(cell.full_source).text
        if "live" in cell.node.metadata.get("tags", ()) or "get_ipython()" in code:
            imports = [
                n for n in ast.parse(code).body if isinstance(n, ast.Import | ast.ImportFrom)
            ]
            code = "\n".join(map(ast.unparse, imports))
        execute(code, namespace)
    tests = [cell for cell in lesson.cells if cell.role is Role.TEST]
    assert capsys.readouterr().out.count("✓ ") == len(tests) >= 4


@pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")
def test_filled_in_they_earn_every_automatic_mark_in_a_new_class(sources, tmp_path):
    (folder := tmp_path / "in/ada").mkdir(parents=True)
    points = {}
    for lesson in (load_lesson(sources / name) for name in NAMES):
        cells = [
            cell.node | {"source": cell.full_source} if cell.role is Role.ANSWER else cell.node
            for cell in lesson.cells
        ]
        notebook = nbformat.v4.new_notebook(cells=cells, metadata=lesson.metadata)
        nbformat.write(nbformat.from_dict(notebook), folder / lesson.path.name)
        tests = [cell.node for cell in lesson.cells if cell.role is Role.TEST]
        points[lesson.name] = sum(test.metadata.nbgrader.points for test in tests)
    run(sys.executable, "-m", "course.cli", "grade", tmp_path / "in", "--into", tmp_path / "class")
    rows = csv.DictReader((tmp_path / "class/grades.csv").read_text("utf-8-sig").splitlines())
    assert {row["lesson"]: float(row["score"]) for row in rows if row["lesson"] in points} == points
