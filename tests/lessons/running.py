"""The solution notebooks: their graded cells, and a way to run one whole in a real kernel."""

from functools import cache
from pathlib import Path

import nbformat

SOLUTIONS = Path(__file__).parents[2] / "solutions"
LESSONS = sorted(path.stem for path in SOLUTIONS.glob("*.ipynb") if not path.stem.startswith("00"))


def read(lesson):
    return nbformat.read(SOLUTIONS / f"{lesson}.ipynb", as_version=4)


@cache
def graded_code(lesson):
    """The source of every cell that grading runs, by grade id."""
    return {
        cell.metadata.nbgrader.grade_id: cell.source
        for cell in read(lesson).cells
        if cell.cell_type == "code" and "nbgrader" in cell.metadata and cell.id != "install"
    }


def exercises(lesson):
    return [name.removesuffix("_test") for name in graded_code(lesson) if name.endswith("_test")]


def run_in_kernel(lesson, folder, kernel_name="python3"):
    """Run every cell with the real model, the claims too."""
    from nbclient import NotebookClient

    notebook = read(lesson)
    resources = {"metadata": {"path": str(folder)}}
    return NotebookClient(
        notebook, kernel_name=kernel_name, timeout=600, resources=resources
    ).execute()
