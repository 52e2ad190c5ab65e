"""Read a table as platforms export it and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bs4.dammit import UnicodeDammit

from course.errors import CourseError

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
TITLE_ROWS = 10


@dataclass
class Table:
    name: str
    header: list[str]
    rows: list[list[str]]  # none is empty, and each is as long as the header


def readings(path: Path) -> Iterator[Table]:
    """Each way to read the file, the likeliest first: a delimiter, and a row for the header."""
    if not path.is_file():
        raise CourseError(f"There is no file at {path}.")
    data = path.read_bytes()
    if data.startswith(WORKBOOKS):
        raise CourseError(f"{path} is a workbook or a zip. Save it as CSV, and give that.")
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    tables = []
    for delimiter in ",;\t|":
        try:
            lines = csv.reader(
                io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
            )
            rows = [cells for line in lines if any(cells := [cell.strip() for cell in line])]
        except csv.Error as error:
            raise CourseError(f"{path} is not a table: {error}.") from None
        for start, header in enumerate(rows[:TITLE_ROWS]):
            padding = [""] * len(header)
            body = [(row + padding)[: len(header)] for row in rows[start + 1 :] if row != header]
            tables.append((len(header) == 1, start, -len(header), Table(path.name, header, body)))
    return (table for *_, table in sorted(tables, key=lambda entry: entry[:3]))


def number(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"-?\d+([.,]\d+)?", text) else None
