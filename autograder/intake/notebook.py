"""Read a handed-in notebook, asking no more of it than cells with text in them."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

from autograder.intake.listing import Unreadable

MOST_CELLS = 1000
MOST_CHARACTERS = 1_000_000
LONGEST_TEXT = 50_000  # characters of one text cell
EXPORTS = {
    ".py": "a Python script",
    ".pdf": "a PDF",
    ".html": "a web page",
    ".htm": "a web page",
    ".docx": "a Word document",
    ".md": "a Markdown file",
}


@dataclass(frozen=True)
class Cell:
    kind: str  # "code", or "markdown" for any other
    source: str
    id: str = ""
    grade_id: str = ""
    checksum: str = ""  # nbgrader's, of the cell as it was released


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell]
    claims_to_be: str  # the lesson that its metadata names
    modules: dict[str, str] = field(default_factory=dict)  # files beside it that it imports


def read_notebook(data: bytes, suffix: str) -> Notebook:
    try:
        document = json.loads(data)  # given bytes, it allows for a byte-order mark
    except (ValueError, RecursionError):
        raise Unreadable(_what_it_is(data, suffix)) from None
    cells = _field(document, "cells", kind=list)
    if not cells:
        raise Unreadable("has no notebook cells in it")
    if len(cells) > MOST_CELLS:
        raise Unreadable(f"has {len(cells):,} cells, and the limit is {MOST_CELLS:,}")
    read = [_cell(cell) for cell in cells if isinstance(cell, dict)]
    if sum(len(cell.source) for cell in read if cell.kind == "code") > MOST_CHARACTERS:
        raise Unreadable(f"has more than {MOST_CHARACTERS:,} characters of code")
    return Notebook(_with_text_cut(read), _field(document, "metadata", "course", "lesson"))


def _with_text_cut(cells: list[Cell]) -> list[Cell]:
    """Text is escaped and copied many times on its way to a page, so a flood of it is cut."""
    lengths = [min(len(cell.source), LONGEST_TEXT) for cell in cells if cell.kind != "code"]
    most = LONGEST_TEXT if sum(lengths) <= MOST_CHARACTERS else MOST_CHARACTERS // len(lengths)

    def cut(text: str) -> str:
        return f"{text[:most]}\n\n[Cut: the hand-in has {len(text) - most:,} more characters.]"

    return [
        replace(cell, source=cut(cell.source))
        if cell.kind != "code" and len(cell.source) > most
        else cell
        for cell in cells
    ]


def _what_it_is(data: bytes, suffix: str) -> str:
    if not data.strip():
        return "is empty"
    suffix = ".pdf" if data.startswith(b"%PDF") else suffix
    if suffix in EXPORTS:
        return f"is {EXPORTS[suffix]}, not a notebook"
    if b"{" in data[:10]:
        return "is truncated or damaged: it is not valid JSON"
    return "is not a notebook"


def _cell(cell: dict[str, Any]) -> Cell:
    lines = _field(cell, "source", kind=list)
    source = _field(cell, "source") or "".join(line for line in lines if isinstance(line, str))
    return Cell(
        kind="code" if cell.get("cell_type") == "code" else "markdown",
        source=source.replace("\r\n", "\n").encode(errors="replace").decode(),
        id=_field(cell, "id") or _field(cell, "metadata", "id"),  # the second is Colab's
        grade_id=_field(cell, "metadata", "nbgrader", "grade_id"),
        checksum=_field(cell, "metadata", "nbgrader", "checksum"),
    )


def _field(value: Any, *keys: str, kind: type = str) -> Any:
    """The value under these keys, or an empty one if it is missing or of another type."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, kind) else kind()
