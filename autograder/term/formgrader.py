"""Keep nbgrader's gradebook in step with the record, in both directions.

A table of ours in the gradebook says what we last put there, and changes in the same transaction.
So after any kill, whatever differs from it was entered by the instructor.
"""

from collections import defaultdict
from datetime import datetime, timedelta

from nbgrader.api import Gradebook, SubmittedAssignment
from nbgrader.preprocessors import AssignLatePenalties
from pydantic import BaseModel
from sqlalchemy import Column, MetaData, String, Table, Text
from traitlets.config import Config

from autograder import gradebook as books
from autograder.class_folder import ClassFolder
from autograder.files import digest
from autograder.gradebook import Cell, Place
from autograder.intake.recognise import Recogniser
from autograder.term import submitted
from autograder.term.copies import Run, load_run, run_file, save_run
from autograder.term.names import aliases
from autograder.term.record import Account, ByHand, Copy, Term
from autograder.term.standing import Candidate, Standing
from autograder.term.students import Student, who_is_who

SHOWN = Table(
    "course_shown",
    MetaData(),
    Column("student", String(128), primary_key=True),
    Column("lesson", String(128), primary_key=True),
    Column("record", Text),
)


class Shown(BaseModel):
    owner: str = ""
    run: str = ""
    answers: dict[str, str] = {}
    cells: dict[str, Cell] = {}
    handed_in: datetime | None = None
    penalty: float = 0


class Formgrader:
    def __init__(
        self,
        class_folder: ClassFolder,
        gradebook: Gradebook,
        config: Config,
        recogniser: Recogniser,
    ) -> None:
        self.class_folder, self.gradebook, self.recogniser = class_folder, gradebook, recogniser
        SHOWN.create(gradebook.engine, checkfirst=True)
        rows = gradebook.db.execute(SHOWN.select())
        self.shown = {(r.student, r.lesson): Shown.model_validate_json(r.record) for r in rows}
        step = AssignLatePenalties(config=config)
        self._late = step.plugin_class(parent=step, log=books.errors_only())
        self._adopted: dict[Place, tuple[Account, Copy]] = {}
        self.due: dict[str, datetime | None] = {}
        self._extensions: dict[tuple[str, str], timedelta] = {}  # by account and lesson

    def adopt(self, term: Term) -> None:
        """Record the students, copies and runs that reached the class folder by other ways."""
        root, lessons = self.class_folder.root, self.recogniser.lessons
        folders = [path for path in root.glob("submitted/[!.]*/*/") if path.name in lessons]
        folders = [folder for folder in folders if folder.is_dir()]
        names = {folder.parent.name: "" for folder in folders} | books.names(self.gradebook)
        for student in sorted(names.keys() - term.student_ids.values()):
            account = Account(key=f"nbgrader {student}", label=student, name=names[student])
            account.aliases = aliases(student)
            term.student_ids[term.enter(account, "nbgrader").key] = student
        accounts = {
            term.student_ids[account.key]: [account, *student.accounts]
            for student in who_is_who(term)
            for account in student.accounts
            if account.key in term.student_ids
        }
        graded = books.submissions(self.gradebook)
        places = {(folder.parent.name, folder.name) for folder in folders}
        for place in sorted(places | {place for place in graded if place[1] in lessons}):
            shown, theirs = self.shown.get(place), accounts[place[0]]
            theirs = [*theirs, term.accounts[shown.owner]] if shown else theirs
            folder, path = (
                self.class_folder.submitted(*place).parent,
                self.class_folder.autograded(*place),
            )
            copies = []
            if place in places:
                copies = submitted.copies_in(self.class_folder, folder, theirs, self.recogniser)
            content = path.read_bytes() if place in graded and path.exists() else b""
            if shown and digest(content) == shown.run:
                continue
            if marked := submitted.read_marked(content):
                lesson = lessons[place[1]]
                owner, copy = submitted.copy_behind(
                    self.class_folder, marked, lesson, copies, theirs[0]
                )
                version = lesson.version if self.shown else ""  # format 1 did not say
                save_run(run_file(self.class_folder, owner.key, copy), marked, version)
                self._adopted[place] = owner, copy
            elif copies and not shown:
                self._adopted[place] = copies[0]

    def read(self, term: Term) -> None:
        """Take what the instructor entered into the record. Formgrader then waits for `show`."""
        self.gradebook.db.rollback()  # or we would see the gradebook as it was before the run
        self.gradebook.db.execute(SHOWN.delete().where(SHOWN.c.student == ""))  # takes the lock
        self.due = {
            assignment.name: assignment.duedate for assignment in self.gradebook.assignments
        }
        cells, turn = books.cells(self.gradebook), term.turns + 1
        for place, submission in books.submissions(self.gradebook).items():
            shown = self.shown.get(place, Shown())
            owner, answers = shown.owner, shown.answers
            if run := self._adopted_run(place):
                owner, answers = self._adopted[place][0].key, run.answers
            if submission.extension:
                self._extensions[owner, place[1]] = submission.extension
            for name, answer in answers.items():
                now, before = cells[place].get(name, Cell()), shown.cells.get(name, Cell())
                is_resolved = before.needs_marking and not now.needs_marking
                if now.entered != before.entered or is_resolved:
                    is_lower = now.score is not None and now.score < (now.auto or 0)
                    lesson = term.accounts[owner].by_hand.setdefault(place[1], {})
                    lesson.setdefault(name, {})[answer] = ByHand(
                        score=now.score,
                        extra_credit=now.extra_credit,
                        comment=now.comment,
                        is_decided=not now.needs_marking,
                        lowers=is_lower,
                        turn=turn,
                    )
                    term.turns = turn

    def _adopted_run(self, place: Place) -> Run | None:
        if place not in self._adopted:
            return None
        owner, copy = self._adopted[place]
        path = run_file(self.class_folder, owner.key, copy)
        return load_run(path, self.recogniser.lessons[copy.lesson])

    def penalty(self, student: Student, lesson: str, when: datetime | None, score: float) -> float:
        """By nbgrader's plugin, and within nbgrader's bounds."""
        if when is None or (due := self.due.get(lesson)) is None:
            return 0
        late = (when - due - (self._extension(student, lesson) or timedelta())).total_seconds()
        penalty = self._late.late_submission_penalty(student.id, score, late) if late > 0 else 0
        return float(max(0, min(penalty or 0, score)))

    def _extension(self, student: Student, lesson: str) -> timedelta | None:
        found = (self._extensions.get((account.key, lesson)) for account in student.accounts)
        return max(filter(None, found), default=None)

    def show(self, students: list[Student], standings: list[Standing]) -> None:
        """Put each student's counting copy and its marks where nbgrader looks for them."""
        db, current = self.gradebook.db, {student.id for student in students}
        submissions, cells = books.submissions(self.gradebook), books.cells(self.gradebook)
        wanted = {(s.student.id, s.lesson.name): (s.student, s.shown) for s in standings if s.shown}
        books.enrol(self.gradebook, {student.id: student.name for student in students})
        for place, submission in submissions.items():
            is_ours = place in self.shown or place[0] not in current
            if place not in wanted and place[1] in self.recogniser.lessons and is_ours:
                submitted.clear(self.class_folder, *place, None)
                books.remove(self.gradebook, submission)
                self._remember(place, None)
        for place, (student, candidate) in wanted.items():
            submitted.clear(self.class_folder, *place, candidate)
            shown = _as_shown(candidate)
            if shown != self.shown.get(place) or shown.cells != cells[place]:
                row: SubmittedAssignment = submissions.get(place) or books.add(
                    self.gradebook, place
                )
                row.timestamp, row.extension = shown.handed_in, self._extension(student, place[1])
                blanks = candidate.run.unanswered
                books.write(self.gradebook, row, place[1], shown.cells, shown.penalty, blanks)
                self._remember(place, shown)
        books.remove_all_but(self.gradebook, current)
        db.commit()
        for place, (_, candidate) in wanted.items():
            submitted.fill(self.class_folder, *place, candidate)

    def _remember(self, place: Place, shown: Shown | None) -> None:
        db, (student, lesson) = self.gradebook.db, place
        db.execute(SHOWN.delete().where(SHOWN.c.student == student, SHOWN.c.lesson == lesson))
        if shown:
            record = shown.model_dump_json()
            db.execute(SHOWN.insert().values(student=student, lesson=lesson, record=record))


def _as_shown(candidate: Candidate) -> Shown:
    cells: dict[str, Cell] = defaultdict(Cell)
    for name, entry in candidate.by_hand.items():
        cells[name].comment = entry.comment
    for name, mark in candidate.marks.items():
        cell = cells[name]
        cell.score, cell.extra_credit = mark.by_hand.score, mark.by_hand.extra_credit
        cell.auto, cell.needs_marking = mark.auto, mark.waits
    return Shown(
        owner=candidate.owner,
        run=candidate.run.digest,
        answers=candidate.run.answers,
        cells=cells,
        handed_in=candidate.copy.handed_in,
        penalty=candidate.penalty,
    )
