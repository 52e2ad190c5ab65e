"""An instructor's moves, with a stand-in for running notebooks. All else is the real thing."""

import copy
import csv
import io
import itertools
import zipfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

import nbformat
from nbgrader.api import Gradebook
from sqlalchemy.orm import Session

from autograder.class_folder import ClassFolder
from autograder.grade import Request, grade
from autograder.gradebook import database_url
from autograder.intake.listing import listed
from autograder.lesson import Role
from autograder.restore import attempted, restore
from tests.autograder import sample
from tests.autograder.sample import RIGHT, SUMS

SCHEMA = 'schema = {"type": "object"}'
FAILED = {"output_type": "error", "ename": "Error", "evalue": "", "traceback": ["Wrong."]}


def stand_in(job):
    """An answer passes if it, or a helper, has the right text. STRICTER in a test fails it."""
    notebook = job.load()
    placed, cells = restore(notebook.cells, job.lesson), []
    for cell in (cell for cell in placed if cell.original):
        node = copy.deepcopy(cell.original.node)
        if cell.role in (Role.ANSWER, Role.WRITTEN_ANSWER):
            node.source, answer = cell.source, cell
        elif cell.role is Role.TEST:
            right = RIGHT.get(answer.original.grade_id, SCHEMA)
            is_right = right in "\n".join([answer.source, *notebook.modules.values()])
            node.outputs = (
                [] if is_right and "STRICTER" not in cell.original.full_source else [FAILED]
            )
            node.metadata.course = {"attempted": not answer.is_untouched}
        cells.append(node)
    record = {"attempted": attempted(placed)}
    if any("TAMPERS" in cell.source for cell in placed):
        record["held"] = "The code tampers with the tests."
    return nbformat.from_dict({"cells": cells, "metadata": {"grading": record}})


class Killed(BaseException):
    pass


@contextmanager
def killed_at(step):
    """Stops the grader just before its nth lasting change, and lets it make no other."""
    count = itertools.count()

    def counted(function):
        def call(*args, **kwargs):
            if next(count) >= step:
                raise Killed
            return function(*args, **kwargs)

        return call

    with ExitStack() as stack:
        for owner, name in (
            (Path, "replace"),
            (Path, "rename"),
            (Path, "unlink"),
            (Session, "commit"),
        ):
            stack.enter_context(patch.object(owner, name, counted(getattr(owner, name))))
        yield


def zipped(files, when=(2027, 1, 1, 0, 0, 0)):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, work in files.items():
            archive.writestr(zipfile.ZipInfo(name, when), bytes(work), zipfile.ZIP_DEFLATED)
    return content.getvalue()


class Instructor:
    def __init__(self, desk):
        self.desk, self.folder, self.solutions = desk, desk / "class", desk / "solutions"
        self.ran = []

    def grade(self, files=None, roster=None, **options):
        """`files` is a download's content, or its path. Every download is saved as one name."""
        if isinstance(files, dict):
            (self.desk / "submissions.zip").write_bytes(zipped(files))
            files = self.desk / "submissions.zip"
        if roster is not None:
            content = roster.encode() if isinstance(roster, str) else roster
            (self.desk / "roster.csv").write_bytes(content)
            options["rosters"] = [self.desk / "roster.csv"]
        with ExitStack() as stack:
            hand_ins = stack.enter_context(listed(files)) if files else None
            class_folder = stack.enter_context(ClassFolder(self.folder).opened())
            mark = self._mark if files or options.get("regrade") else None
            grade(Request(hand_ins, **options), class_folder, self.solutions, mark)
        return self

    def _mark(self, jobs, config):
        self.ran += jobs
        return ((job, stand_in(job)) for job in jobs)

    def gradebook(self):
        return Gradebook(database_url(self.folder / "gradebook.db"), "tool-calling")

    def mark(self, student, lesson, cell, score, comment=None):
        """As Formgrader saves it."""
        with self.gradebook() as book:
            entry = book.find_grade(cell, lesson, lesson, student)
            entry.manual_score = score
            entry.needs_manual_grade = score is None and entry.auto_score is None
            if comment:
                answer = cell.removesuffix("_test")
                book.find_comment(answer, lesson, lesson, student).manual_comment = comment
            book.db.commit()

    def penalise_after(self, due, *lessons):
        sample.configure(self.folder, 'c.LateSubmissionPlugin.penalty_method = "zero"')
        with self.gradebook() as book:
            for lesson in lessons:
                book.update_or_create_assignment(lesson, duedate=due)

    def edit_lesson(self, old, new, lesson=SUMS):
        path = self.solutions / f"{lesson}.ipynb"
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def rows(self, lesson=SUMS):
        return sample.rows(self.folder, lesson)

    def scores(self, lesson=SUMS):
        return {student: row["score"] for student, row in self.rows(lesson).items()}

    def result(self, student, lesson=SUMS):
        row = self.rows(lesson)[student]
        return row["score"], row["status"]

    def feedback(self, student):
        return sample.feedback(self.folder, student)

    def text(self, name):
        return (self.folder / name).read_text("utf-8-sig")

    def table(self, name):
        return list(csv.reader(io.StringIO(self.text(name))))
