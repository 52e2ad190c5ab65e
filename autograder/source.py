"""A lesson's source notebook, and the students' version that nbgrader makes of it."""

import copy
import re
from pathlib import Path
from typing import Any

import nbformat
from jsonschema import Draft4Validator
from nbformat import NotebookNode
from nbgrader import preprocessors as stock
from nbgrader.converters import GenerateAssignment
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.nbgraderformat.common import BaseMetadataValidator

from course.errors import CourseError

STARTER = re.compile(r"^([ \t]*).*### STARTER: ?(.*)$", re.MULTILINE)


class ClearAnswers(stock.ClearSolutions):
    """Also fills in blanks: the line `answer  ### STARTER: text` becomes `text`."""

    def _replace_solution_region(self, cell: NotebookNode, language: str) -> bool:
        cell.source, blanks = STARTER.subn(r"\1\2", cell.source)
        return bool(super()._replace_solution_region(cell, language) or blanks)


class _SchemaAsItIs(BaseMetadataValidator):
    def validate_cell(self, cell: NotebookNode) -> None:
        metadata = cell.metadata.get("nbgrader", {})
        is_current = metadata.get("schema_version") == self.schema_version
        if not (is_current and Draft4Validator(self.schema).is_valid(metadata)):
            super().validate_cell(cell)


class _QuickValidator(MetadataValidator, _SchemaAsItIs):
    pass


class CheckMetadata(stock.CheckCellMetadata):
    """The stock step checks its own schema again for each cell, which is most of its time."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Any:
        try:
            _QuickValidator().validate_nb(nb)
        except nbformat.ValidationError:
            return super().preprocess(nb, resources)  # for its message
        return nb, resources


_OUR_STEPS = {stock.ClearSolutions: ClearAnswers, stock.CheckCellMetadata: CheckMetadata}
GENERATE_ASSIGNMENT: list[Any] = [
    _OUR_STEPS.get(step, step) for step in GenerateAssignment.preprocessors.default()
]
_NEED_A_COURSE = (stock.IncludeHeaderFooter, stock.InstantiateTests, stock.SaveCells)


def read_with_claims(path: Path) -> NotebookNode:
    """The file as its author sees it. A cell tagged `claim` tests what the prose says."""
    try:
        source: NotebookNode = nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a valid notebook: {error}") from error
    return source


def read_source(path: Path) -> NotebookNode:
    return _without_claims(read_with_claims(path))


def class_copy(path: Path) -> bytes:
    """What a class folder keeps of a source. Editing a claim changes no class's lesson."""
    source = read_with_claims(path)
    if len(source.cells) == len(_without_claims(source).cells):
        return path.read_bytes()
    return f"{nbformat.writes(source)}\n".encode()


def student_version(source: NotebookNode, name: str) -> NotebookNode:
    """The notebook without answers, hidden tests, marking schemes, claims or outputs."""
    notebook = _without_claims(copy.deepcopy(source))
    resources: dict[str, Any] = {}
    for step in (step() for step in GENERATE_ASSIGNMENT if step not in _NEED_A_COURSE):
        try:
            notebook, resources = step.preprocess(notebook, resources)
        except (RuntimeError, nbformat.ValidationError) as error:
            where = "".join(f", at {cell_name(cell)}" for cell in _refused(step, source)[:1])
            raise CourseError(f"nbgrader cannot build {name}{where}: {error}") from error
    notebook.metadata.pop("widgets", None)  # saved widget state is output too
    notebook.metadata.pop("teaching", None)
    return notebook


def heading(cells: list[NotebookNode], otherwise: str) -> str:
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    found = re.search(r"^# (.+)", prose, re.MULTILINE)
    return found[1] if found else otherwise


def cell_name(cell: NotebookNode) -> str:
    if grade_id := cell.metadata.get("nbgrader", {}).get("grade_id"):
        return f"the cell {grade_id}"
    return f"the cell that begins {cell.source.strip()[:40]!r}"


def _without_claims(source: NotebookNode) -> NotebookNode:
    source.cells = [cell for cell in source.cells if "claim" not in cell.metadata.get("tags", ())]
    return source


def _refused(step: Any, source: NotebookNode) -> list[NotebookNode]:
    """The cells that a step fails on, since nbgrader's errors do not say."""
    refused = []
    for cell in source.cells:
        try:
            step.preprocess(copy.deepcopy(NotebookNode(source, cells=[cell])), {})
        except (RuntimeError, nbformat.ValidationError):
            refused.append(cell)
    return refused
