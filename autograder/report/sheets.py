"""grades.csv, and the same marks in the shape that Canvas imports."""

import csv
import io
from collections.abc import Iterable

from autograder.lesson import Lesson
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
            rows.append([student.label, *marks, " ".join(notes + result.alarms), student.id])
    return _as_csv(rows)


def canvas_csv(students: list[StudentResults], lessons: list[Lesson]) -> str:
    """Only lessons with marks get a column, since Canvas makes an assignment of each."""
    marked = {r.lesson for student in students for r in student.results if r.score is not None}
    shown = [lesson for lesson in lessons if lesson in marked]
    rows: list[list[Field]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *(x.name for x in shown)],
        ["Points Possible", "", "", "", "", *(lesson.max_score for lesson in shown)],
    ]
    for student in students:
        login = student.label if student.is_from_folder else ""
        scores = [result.score for result in student.results if result.lesson in marked]
        rows.append([student.name, student.canvas_id, "", login, "", *scores])
    return _as_csv(rows)


def _as_csv(rows: Iterable[list[Field]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_field, row) for row in rows)
    return text.getvalue()


def _field(value: Field) -> str:
    if not isinstance(value, str):
        return "" if value is None else points(value)
    # A spreadsheet would run these as formulas. An apostrophe is its own mark for text.
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
