"""How any spreadsheet is written."""

import csv
import io
import re
from collections.abc import Iterable

Field = str | float | None
FOR_EXCEL = "\ufeff"  # without this mark at its start, Excel does not read a file as UTF-8


def points(value: float) -> str:
    return f"{round(value, 4):g}"


def as_csv(rows: Iterable[list[Field]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_field, row) for row in rows)
    return text.getvalue()


def _field(value: Field) -> str:
    if not isinstance(value, str):
        return "" if value is None else points(value)
    # A spreadsheet would run these as formulas. An apostrophe is its own mark for text.
    is_formula = value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula and not re.fullmatch(r"-[\d.,]*", value) else value
