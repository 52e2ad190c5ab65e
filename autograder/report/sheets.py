"""grades.csv, and how any spreadsheet is written."""

import csv
import io
from collections.abc import Iterable

from autograder.report.results import StudentResults

Field = str | float | None


def points(value: float) -> str:
    return f"{round(value, 4):g}"


def grades_csv(students: list[StudentResults]) -> str:
    rows: list[list[Field]] = [["student", "lesson", "score", "max_score", "status", "notes", "id"]]
    for student in students:
        for result in student.results:
            lesson, notes = result.lesson, list(result.notes)
            if result.late_penalty:
                notes.append(f"Late penalty: {points(result.late_penalty)}.")
            marks: list[Field] = [lesson.name, result.score, lesson.max_score, result.status]
            rows.append([student.who.label, *marks, " ".join(notes + result.alarms), student.id])
    return as_csv(rows)


def as_csv(rows: Iterable[list[Field]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_field, row) for row in rows)
    return text.getvalue()


def _field(value: Field) -> str:
    if not isinstance(value, str):
        return "" if value is None else points(value)
    # A spreadsheet would run these as formulas. An apostrophe is its own mark for text.
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
