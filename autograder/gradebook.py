"""nbgrader's gradebook: opening it, and reading and writing a whole class in one transaction."""

import logging
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from alembic.script import ScriptDirectory
from nbgrader import api
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from pydantic import BaseModel
from sqlalchemy import URL
from sqlalchemy.exc import DatabaseError
from traitlets.config import Config

from autograder.class_folder import DISK_FULL
from course.errors import CourseError

Place = tuple[str, str]  # a student's id and a lesson


class Cell(BaseModel):
    """What the gradebook has for one cell of one hand-in."""

    auto: float | None = None
    score: float | None = None
    extra_credit: float | None = None
    comment: str | None = None
    needs_marking: bool = False

    @property
    def entered(self) -> tuple[float | None, float | None, str]:
        return self.score, self.extra_credit, self.comment or ""


def errors_only() -> logging.Logger:
    """A log for nbgrader, which narrates every step."""
    log = logging.getLogger("autograder")
    log.setLevel(logging.ERROR)
    return log


def database_url(path: Path) -> str:
    return URL.create("sqlite", database=str(path)).render_as_string()


@contextmanager
def open_gradebook(config: Config) -> Iterator[Gradebook]:
    course = CourseDirectory(config=config)
    path = Path(course.root) / "gradebook.db"
    try:
        if course.db_url == database_url(path) and not path.exists():
            _create(path, course.course_id)
        with Gradebook(course.db_url, course.course_id) as gradebook:
            yield gradebook
    except DatabaseError as error:
        code = getattr(error.orig, "sqlite_errorname", "")
        if code.startswith("SQLITE_BUSY"):
            problem = f"{path} is locked by another program: close that, and run the command again."
        elif code == "SQLITE_FULL":
            problem = f"The disk that holds {course.root} {DISK_FULL}"
        else:
            problem = f"{path} could not be used: {error.orig}."
        raise CourseError(problem) from error


def _create(path: Path, course_id: str) -> None:
    # nbgrader makes its tables one by one, and would not finish a half-made database.
    partial = path.with_name(".gradebook.partial")
    partial.unlink(missing_ok=True)
    # Left to note the schema's version itself, it would run `alembic`, which takes seconds and is
    # on PATH only in an activated environment.
    version = ScriptDirectory(ALEMBIC_DIR).get_current_head()
    with closing(sqlite3.connect(partial)) as database, database:
        database.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
        database.execute("INSERT INTO alembic_version VALUES (?)", [version])
    Gradebook(database_url(partial), course_id).close()
    partial.replace(path)


def names(gradebook: Gradebook) -> dict[str, str]:
    return {s.id: f"{s.first_name or ''} {s.last_name or ''}".strip() for s in gradebook.students}


def enrol(gradebook: Gradebook, students: dict[str, str]) -> None:
    """Formgrader puts names into its pages unescaped, so they lose any markup."""
    known = {student.id: student for student in gradebook.students}
    for student_id, name in students.items():
        name = re.sub(r"[^\w .,’-]", "", name.replace("'", "’")).strip()[:100]
        if "," in name:
            last, _, first = name.partition(",")
        else:
            first, _, last = name.rpartition(" ")
        student = known.get(student_id) or api.Student(id=student_id)
        if not student.first_name:  # a full name may be the instructor's own correction
            student.first_name, student.last_name = first.strip(), last.strip()
        gradebook.db.add(student)


def remove_all_but(gradebook: Gradebook, students: set[str]) -> None:
    """Anyone with work in an assignment of the instructor's own stays."""
    kept = students | {student for student, _ in submissions(gradebook)}
    for student in gradebook.students:
        if student.id not in kept:
            gradebook.db.expire(student)
            gradebook.db.delete(student)


def submissions(gradebook: Gradebook) -> dict[Place, api.SubmittedAssignment]:
    query = gradebook.db.query(api.SubmittedAssignment, api.Assignment.name).join(api.Assignment)
    return {(row.student_id, lesson): row for row, lesson in query}


def cells(gradebook: Gradebook) -> dict[Place, dict[str, Cell]]:
    found: dict[Place, dict[str, Cell]] = defaultdict(lambda: defaultdict(Cell))
    grade = api.Grade
    columns = grade.auto_score, grade.manual_score, grade.extra_credit, grade.needs_manual_grade
    for student, lesson, name, *values in _rows(gradebook, grade, *columns):
        cell = found[student, lesson][name]
        cell.auto, cell.score, cell.extra_credit, cell.needs_marking = values
    for student, lesson, name, text in _rows(gradebook, api.Comment, api.Comment.manual_comment):
        found[student, lesson][name].comment = text
    return found


def _rows(gradebook: Gradebook, table: Any, *columns: Any) -> Any:
    submission, notebook = api.SubmittedAssignment, api.SubmittedNotebook
    return (
        gradebook.db.query(submission.student_id, api.Assignment.name, api.BaseCell.name, *columns)
        .select_from(table)
        .join(api.BaseCell, api.BaseCell.id == table.cell_id)
        .join(notebook, notebook.id == table.notebook_id)
        .join(submission, submission.id == notebook.assignment_id)
        .join(api.Assignment, api.Assignment.id == submission.assignment_id)
    )


def add(gradebook: Gradebook, place: Place) -> api.SubmittedAssignment:
    """As `Gradebook.add_submission` does, which would end the transaction."""
    assignment = gradebook.find_assignment(place[1])
    submission = api.SubmittedAssignment(student_id=place[0], assignment_id=assignment.id)
    for notebook in assignment.notebooks:
        submitted = api.SubmittedNotebook(notebook_id=notebook.id, assignment=submission)
        for cell in (*notebook.grade_cells, *notebook.task_cells):
            api.Grade(cell_id=cell.id, notebook=submitted)
        for cell in (*notebook.solution_cells, *notebook.task_cells):
            api.Comment(cell_id=cell.id, notebook=submitted)
    gradebook.db.add(submission)
    return submission


def write(
    gradebook: Gradebook,
    submission: api.SubmittedAssignment,
    lesson: str,
    wanted: dict[str, Cell],
    penalty: float,
    unanswered: list[str],
) -> None:
    source = gradebook.find_notebook(lesson, lesson)
    known = (*source.grade_cells, *source.solution_cells, *source.task_cells)
    called = {cell.id: cell.name for cell in known}
    notebook = next(each for each in submission.notebooks if each.notebook_id == source.id)
    notebook.late_submission_penalty = penalty or None
    for grade in notebook.grades:
        cell = wanted[called[grade.cell_id]]
        grade.auto_score, grade.manual_score = cell.auto, cell.score
        grade.extra_credit, grade.needs_manual_grade = cell.extra_credit, cell.needs_marking
    for comment in notebook.comments:
        name = called[comment.cell_id]
        comment.manual_comment = wanted[name].comment
        comment.auto_comment = "No response." if name in unanswered else None


def remove(gradebook: Gradebook, submission: api.SubmittedAssignment) -> None:
    for notebook in submission.notebooks:
        for row in (*notebook.grades, *notebook.comments, notebook):
            gradebook.db.delete(row)
    gradebook.db.delete(submission)
