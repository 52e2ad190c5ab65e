"""Write marks into nbgrader's gradebook, by nbgrader's own scoring and late penalties."""

import logging
import os
import re
import sysconfig
from datetime import datetime
from pathlib import Path
from typing import Any
from unittest.mock import patch

from nbformat import NotebookNode
from nbgrader.api import Assignment, Gradebook, SubmittedAssignment, SubmittedNotebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import AssignLatePenalties, NbGraderPreprocessor, SaveAutoGrades
from sqlalchemy import or_
from traitlets.config import Config

# nbgrader narrates every step. Its errors still reach the terminal.
QUIET = logging.getLogger("autograder")
QUIET.setLevel(logging.ERROR)


def open_gradebook(config: Config) -> Gradebook:
    course = CourseDirectory(config=config)
    path = Path(course.root) / "gradebook.db"
    if course.db_url == f"sqlite:///{path}" and not path.exists():
        # nbgrader makes its tables one by one, and would not finish a half-made database.
        partial = path.with_name(".gradebook.partial")
        partial.unlink(missing_ok=True)
        # It also runs `alembic`, which is on PATH only in an activated environment.
        programs = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
        with patch.dict(os.environ, PATH=programs):
            Gradebook(f"sqlite:///{partial}", course.course_id).close()
        partial.replace(path)
    return Gradebook(course.db_url, course.course_id)


class SaveInOpenGradebook(SaveAutoGrades):
    """The stock step opens the gradebook anew for each notebook, which is most of its cost."""

    def save(self, gradebook: Gradebook, notebook: NotebookNode, student: str, lesson: str) -> None:
        self.gradebook, self.student_id = gradebook, student
        self.assignment_id = self.notebook_id = lesson
        NbGraderPreprocessor.preprocess(self, notebook, {})


def save_marks(
    gradebook: Gradebook, notebook: NotebookNode, student: str, lesson: str, when: datetime | None
) -> None:
    """All of a hand-in's marks or none, in one transaction. Manual marks and comments stay."""
    try:
        with patch.object(gradebook.db, "commit", gradebook.db.flush):
            gradebook.update_or_create_student(student)
            timestamp: dict[str, Any] = {"timestamp": when} if when else {}
            with gradebook.db.no_autoflush:  # or SQLAlchemy warns of the half-built submission
                gradebook.update_or_create_submission(lesson, student, **timestamp)
            SaveInOpenGradebook(log=QUIET).save(gradebook, notebook, student, lesson)
        gradebook.db.commit()
    finally:
        gradebook.db.close()


def enrol(gradebook: Gradebook, names: dict[str, str]) -> None:
    """Add new students. Formgrader puts names into its pages unescaped, so they lose any markup."""
    known = {student.id for student in gradebook.students}
    for student_id in sorted(names.keys() - known):
        name = re.sub(r"[^\w .,’-]", "", names[student_id].replace("'", "’")).strip()[:100]
        if "," in name:
            last, _, first = name.partition(",")
        else:
            first, _, last = name.rpartition(" ")
        gradebook.add_student(student_id, first_name=first.strip(), last_name=last.strip())


def submissions(gradebook: Gradebook) -> set[tuple[str, str]]:
    query = gradebook.db.query(SubmittedAssignment.student_id, Assignment.name).join(Assignment)
    return {(student, lesson) for student, lesson in query}


def assign_late_penalties(gradebook: Gradebook, config: Config) -> None:
    """On every run, since due dates, extensions and manual marks change without any regrading."""
    penalised = SubmittedNotebook.late_submission_penalty.is_not(None)
    query = gradebook.db.query(SubmittedNotebook).join(SubmittedAssignment).join(Assignment)
    step = AssignLatePenalties(config=config, log=QUIET)
    db_url = CourseDirectory(config=config).db_url
    for notebook in query.filter(or_(penalised, Assignment.duedate.is_not(None))).all():
        submission = notebook.assignment
        if submission.total_seconds_late or notebook.late_submission_penalty is not None:
            names = {"notebook": notebook.name, "assignment": submission.name}
            names |= {"student": submission.student_id, "db_url": db_url}
            step.preprocess(NotebookNode(cells=[]), {"nbgrader": names})
    gradebook.db.close()
