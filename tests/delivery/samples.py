"""A two-exercise lesson, and copies of the repository to change freely."""

import shutil
import subprocess
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.authoring.address import LINKS_END, LINKS_START, set_up_cell

ROOT = Path(__file__).resolve().parents[2]
LINKS = f"Before.\n\n{LINKS_START}\n{LINKS_END}\n\nAfter.\n"
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def graded(source, grade_id, solution=False, points=None):
    marks = {"grade": bool(points), "solution": solution, "locked": not solution, "task": False}
    marks |= {"grade_id": grade_id, "schema_version": 3} | ({"points": points} if points else {})
    return new_code_cell(source, metadata={"nbgrader": marks})


def lesson():
    cells = [graded(set_up_cell(None), "install"), new_markdown_cell("# Doubling")]
    for name, points in (("double", 1), ("double_all", 2)):
        answer = (
            f"def {name}(x):\n    ### BEGIN SOLUTION\n    return x * 0b10\n    ### END SOLUTION"
        )
        hidden = f"### BEGIN HIDDEN TESTS\nassert {name}(4711)\n### END HIDDEN TESTS"
        cells.append(graded(answer, name, solution=True))
        cells.append(graded(f'check("{name}", {name})\n{hidden}', f"{name}_test", points=points))
    return new_notebook(cells=cells, metadata=KERNEL)


def write_solutions(folder):
    folder.mkdir(parents=True)
    index = new_notebook(cells=[new_markdown_cell(LINKS)], metadata=KERNEL)
    nbformat.write(index, folder / "00_index.ipynb")
    nbformat.write(lesson(), folder / "01_doubling.ipynb")
    nbformat.write(lesson(), folder / "02_again.ipynb")


def copy_checkout(target):
    """What a clone would hold, with changes that are not committed yet."""
    private = [".git", ".venv*", ".*_cache", "__pycache__", "my-work", "dist", "training", "tests"]
    shutil.copytree(ROOT, target, ignore=shutil.ignore_patterns("build", *private))
    return target


def publish(folder):
    """Make a folder a git repository, and return its address."""
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init", "-b", "main"], ["add", "."], [*author, "commit", "-m", "Publish"]):
        subprocess.run(["git", *step], cwd=folder, check=True, capture_output=True)
    return folder.as_uri()
