"""Ways to run a solution notebook: in this process for its checks, or whole in a real kernel."""

import linecache
from functools import cache
from pathlib import Path

import nbformat

SOLUTIONS = Path(__file__).parents[2] / "solutions"
CLAIMS = Path(__file__).parent / "claims"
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


def execute(source, namespace):
    name = f"<cell {hash(source)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(True), name)
    exec(compile(source, name, "exec"), namespace)


def namespace_with(lesson, exercise, answer):
    """The notebook's names at an exercise's test, with `answer` in place of ours."""
    namespace = {"__name__": "__main__"}
    for name, source in graded_code(lesson).items():
        if name == exercise:
            execute(answer, namespace)
            return namespace
        if not name.endswith("_test"):
            execute(source, namespace)
    raise KeyError(exercise)


def run_in_kernel(lesson, folder, kernel_name="python3"):
    """Run every cell with the real model, then assert what the lesson's prose says it does."""
    from nbclient import NotebookClient

    notebook = read(lesson)
    if (claims := CLAIMS / f"{lesson[:2]}.txt").exists():
        notebook.cells.append(nbformat.v4.new_code_cell(claims.read_text(encoding="utf-8")))
    resources = {"metadata": {"path": str(folder)}}
    return NotebookClient(
        notebook, kernel_name=kernel_name, timeout=600, resources=resources
    ).execute()
