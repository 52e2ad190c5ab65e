"""Each student's results: marks from the gradebook, and their reasons from autograded/."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from nbgrader.api import (
    Assignment,
    BaseCell,
    Comment,
    Grade,
    Gradebook,
    SubmittedAssignment,
    SubmittedNotebook,
)

from autograder.class_folder import ClassFolder
from autograder.lesson import Lesson
from autograder.roster import HandIn, Student

Rows = dict[str, dict[str, Any]]  # by lesson, then by cell


@dataclass
class Exercise:
    name: str
    score: float
    max_score: float
    attempted: bool = True
    is_written: bool = False
    awaits_marking: bool = False
    marked_by_hand: bool = False
    headline: str = ""
    message: str = ""
    answer: str = ""
    answer_error: str = ""
    comment: str = ""


@dataclass
class Result:
    lesson: Lesson
    status: str
    score: float | None = None
    late_penalty: float = 0
    exercises: list[Exercise] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for the student too
    alarms: list[str] = field(default_factory=list)  # for the instructor alone


@dataclass
class StudentResults:
    id: str
    who: Student
    results: list[Result]


def class_results(
    class_folder: ClassFolder,
    gradebook: Gradebook,
    lessons: list[Lesson],
    failures: dict[tuple[str, str], str],
) -> Iterator[StudentResults]:
    """One student at a time, so that a large class needs no more memory than a small one."""
    roster = class_folder.roster()
    everyone = {student.id for student in gradebook.students} | {key[0] for key in failures}
    for student in sorted(everyone, key=lambda name: (name.casefold(), name)):
        who = roster.get(student) or Student(label=student, name=student)
        grades, comments = _grades(gradebook, student), _comments(gradebook, student)
        results = []
        for lesson in lessons:
            name = lesson.name
            intake = who.lessons.get(name, HandIn())
            path = class_folder.autograded(student, name)
            if intake.unreadable or (student, name) in failures:
                status = failures.get((student, name)) or f"unreadable: {intake.unreadable}"
                result = Result(lesson, status)
                if name in grades and path.exists():
                    result.alarms.append("The gradebook still has the marks of an earlier run.")
            elif name in grades and path.exists():
                notebook = json.loads(path.read_bytes())
                result = _graded(lesson, notebook, grades[name], comments[name])
                result.notes[:0] = intake.notes
            else:
                result = Result(lesson, "missing")
            results.append(result)
        yield StudentResults(student, who, results)


def _graded(
    lesson: Lesson, notebook: dict[str, Any], grades: dict[str, Any], comments: dict[str, Any]
) -> Result:
    exercises = list(_exercises(notebook, grades, comments))
    record = notebook["metadata"].get("grading", {})
    penalty = next(iter(grades.values())).late_submission_penalty or 0
    score = sum(grade.score for grade in grades.values()) - penalty
    status = "graded"
    if any(exercise.awaits_marking for exercise in exercises):
        status = "needs marking"
    elif record.get("attempted") == 0 and score == 0:
        status = "blank"
    alarms = list(record.get("alarms", []))
    for name, grade in grades.items():
        if grade.needs_manual_grade and grade.manual_score is not None:
            alarms.append(f"Regraded since {name} was marked by hand. That mark was kept.")
    return Result(lesson, status, score, penalty, exercises, record.get("notes", []), alarms)


def _exercises(
    notebook: dict[str, Any], grades: dict[str, Any], comments: dict[str, Any]
) -> Iterator[Exercise]:
    answers = []
    for cell in notebook["cells"]:
        info = cell["metadata"].get("nbgrader", {})
        ours = cell["metadata"].get("course", {})
        if info.get("solution") or info.get("task"):
            answers.append(cell)
        if (grade := grades.get(info.get("grade_id"))) is None:
            continue
        is_written = bool(answers) and answers[-1] is cell
        names = [answer["metadata"]["nbgrader"]["grade_id"] for answer in answers]
        remarks = [comments[name].manual_comment for name in names if name in comments]
        yield Exercise(
            name=info["grade_id"].removesuffix("_test"),
            score=grade.score,
            max_score=float(info["points"]),
            attempted=grade.auto_score != 0 if is_written else ours.get("attempted", True),
            is_written=is_written,
            awaits_marking=grade.auto_score is None and grade.manual_score is None,
            marked_by_hand=grade.manual_score is not None,
            headline=ours.get("headline", ""),
            message=_error(cell),
            answer=ours.get("text") or "\n\n".join("".join(a["source"]) for a in answers),
            answer_error="\n".join(filter(None, map(_error, answers))),
            comment="\n\n".join(filter(None, remarks)),
        )
        answers = []


def _error(cell: dict[str, Any]) -> str:
    return "\n".join(line for out in cell.get("outputs", []) for line in out.get("traceback", []))


def _grades(gradebook: Gradebook, student: str) -> Rows:
    columns = (Grade.score, Grade.auto_score, Grade.manual_score, Grade.needs_manual_grade)
    return _rows(gradebook, student, Grade, *columns, SubmittedNotebook.late_submission_penalty)


def _comments(gradebook: Gradebook, student: str) -> Rows:
    return _rows(gradebook, student, Comment, Comment.manual_comment)


def _rows(gradebook: Gradebook, student: str, table: Any, *columns: Any) -> Rows:
    query = (
        gradebook.db.query(Assignment.name.label("lesson"), BaseCell.name.label("cell"), *columns)
        .select_from(table)
        .join(BaseCell, BaseCell.id == table.cell_id)
        .join(SubmittedNotebook, SubmittedNotebook.id == table.notebook_id)
        .join(SubmittedAssignment, SubmittedAssignment.id == SubmittedNotebook.assignment_id)
        .join(Assignment, Assignment.id == SubmittedAssignment.assignment_id)
        .filter(SubmittedAssignment.student_id == student)
    )
    rows: Rows = defaultdict(dict)
    for row in query:
        rows[row.lesson][row.cell] = row
    return rows
