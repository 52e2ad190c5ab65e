"""A lesson's source notebook, and the students' version that nbgrader makes of it."""

import copy
import re
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors as stock
from nbgrader.converters import GenerateAssignment

from course.errors import CourseError

STARTER = re.compile(r"^([ \t]*).*### STARTER: ?(.*)$", re.MULTILINE)


class ClearAnswers(stock.ClearSolutions):
    """Also fills in blanks: the line `answer  ### STARTER: text` becomes `text`."""

    def _replace_solution_region(self, cell: NotebookNode, language: str) -> bool:
        cell.source, blanks = STARTER.subn(r"\1\2", cell.source)
        return bool(super()._replace_solution_region(cell, language) or blanks)


GENERATE_ASSIGNMENT = [
    ClearAnswers if step is stock.ClearSolutions else step
    for step in GenerateAssignment.preprocessors.default()
]
_NEED_A_COURSE = (stock.IncludeHeaderFooter, stock.InstantiateTests, stock.SaveCells)


def read_source(path: Path) -> NotebookNode:
    try:
        source: NotebookNode = nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a valid notebook: {error}") from error
    return source


def student_version(source: NotebookNode, name: str) -> NotebookNode:
    """The notebook without answers, hidden tests, marking schemes or outputs."""
    notebook = copy.deepcopy(source)
    resources: dict[str, Any] = {}
    try:
        for step in GENERATE_ASSIGNMENT:
            if step not in _NEED_A_COURSE:
                notebook, resources = step().preprocess(notebook, resources)
    except (RuntimeError, nbformat.ValidationError) as error:
        raise CourseError(f"nbgrader cannot build {name}: {error}") from error
    notebook.metadata.pop("widgets", None)  # saved widget state is output too
    return notebook
