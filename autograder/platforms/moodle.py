"""Moodle: `{name}_{participant}_assignsubmission_file`, the grading worksheet, and feedback files.

A participant's number belongs to one assignment, so each assignment has files of its own.
"""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from autograder.intake.listing import File
from autograder.intake.roster import roster_account
from autograder.intake.table import Table, number
from autograder.lesson import Lesson
from autograder.platforms.marks import Marks
from autograder.platforms.platform import Claims, Platform, Sender
from autograder.report.sheets import Field, as_csv
from autograder.term.names import aliases, letters, tidy
from autograder.term.record import Account, Export, Term
from course.errors import CourseError

NAMING = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)", re.DOTALL
)
IDENTIFIER = re.compile(r"(?P<word>\D+?) ?(?P<id>\d+)")  # Participant 78, in the site's language


def participant(name: str, identifier: str) -> str:
    """With the name, since a group's number may also be some student's."""
    return f"participant {identifier} {letters(name)}"


def moodle_account(name: str, identifier: str) -> Account:
    name = tidy(name) or "student"
    ids = {participant(name, identifier)}
    key = f"moodle {identifier} {name}"
    return Account(
        key=key, label=name, name=name, number=identifier, ids=ids, aliases=aliases(name)
    )


class Moodle(Platform):
    name = "Moodle"

    def claims(self, files: list[File], term: Term) -> Claims:
        claims = {}
        for file in files:
            first, *rest = file.parts
            if match := NAMING.fullmatch(first):
                own = replace(file, parts=tuple(rest) or (match["file"] or first,))
                account = moodle_account(match["name"], match["id"] or "")
                claims[file.parts] = Sender(account, [own] if match["kind"] == "file" else [])
        return claims

    def read_export(self, table: Table) -> tuple[Export, list[Account]] | None:
        """By its shape, since the headers are in the site's language."""
        matches = [match for row in table.rows if (match := IDENTIFIER.fullmatch(row[0]))]
        if not matches or len(matches) < len(table.rows) or "(" not in "".join(table.header):
            return None
        if (most := _maximum_column(table)) is None:
            if table.header[0] == "Identifier":
                raise CourseError(f"{table.name} has no maximum grade. Grade it in points.")
            return None
        # Moodle needs these, and when the grade was last changed. Comments stay as they are there.
        about = rf"(?i)\(|{re.escape(table.header[most - 1])}"
        later = [n for n, name in enumerate(table.header) if n > most and re.search(about, name)]
        kept = [0, 1, most - 1, most, *later]
        export = Export(platform=self.name, name=table.name, header=[table.header[n] for n in kept])
        is_anonymous = len({row[1] for row in table.rows}) < len(table.rows) / 2
        accounts = []
        for match, row in zip(matches, table.rows, strict=True):
            name = match["word"] if is_anonymous else row[1]
            email = next((cell for cell in row[2:most] if re.fullmatch(r"\S+@\S+", cell)), "")
            account = roster_account(name, {"email": email})
            account.key, account.number = f"worksheet {match['id']}", email or match["id"]
            account.ids.add(participant(name, match["id"]))
            accounts.append(account)
            export.rows[account.key] = [row[n] for n in kept]
        return export, accounts

    def uploads(self, marks: Marks) -> Iterator[tuple[str, str | bytes]]:
        term, known = marks.term, {lesson.name: lesson for lesson in marks.lessons}
        senders: dict[tuple[str, ...], list[Account]] = defaultdict(list)
        for key in sorted(marks.by_account):
            if key.startswith("moodle "):
                senders[_lessons_of([key], term)].append(term.accounts[key])
        sheets = {
            _lessons_of(list(export.rows), term): export for export in marks.exports(self.name)
        }
        if () in senders or () in sheets:
            marks.notes.append(
                "Nothing says which lesson one of the Moodle assignments is for, so it has no "
                "files to upload. Give its download and its worksheet again, with --lesson."
            )
        for names in sorted(senders.keys() | sheets.keys()):
            if not names or not known.keys() >= set(names):
                continue
            lessons, stem = [known[name] for name in names], f"moodle-{'-'.join(names)}"
            if names in sheets:
                yield f"{stem}.csv", _worksheet(sheets[names], lessons, marks)
            else:
                marks.notes.append(
                    f"Moodle takes the marks of {' and '.join(names)} in that assignment's grading "
                    "worksheet. Download it, and give it with --roster."
                )
            if senders[names]:
                yield f"{stem}-feedback.zip", _feedback(senders[names], lessons, marks)


def _maximum_column(table: Table) -> int | None:
    """It follows the grade, and has the same number in every row."""
    for index in reversed(range(2, len(table.header))):
        values = {row[index] for row in table.rows}
        if len(values) == 1 and number(min(values)):
            return index
    return None


def _lessons_of(keys: list[str], term: Term) -> tuple[str, ...]:
    found = (term.assignments.get(each) for key in keys for each in term.accounts[key].ids)
    return tuple(next(filter(None, found), ()))


def _worksheet(export: Export, lessons: list[Lesson], marks: Marks) -> str:
    rows: list[list[Field]] = [list(export.header)]
    for key, row in export.rows.items():
        if student := marks.by_account.get(key):
            score = marks.cell(student, lessons, number(row[3]), row[2], export.name)
            if score is not None:
                rows.append([*row[:2], score, *row[3:]])
    return as_csv(rows)


def _feedback(senders: list[Account], lessons: list[Lesson], marks: Marks) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for account in senders:
            if account.number and (page := marks.feedback(marks.by_account[account.key], lessons)):
                name = re.sub(r"[_/\\]", " ", account.name)  # Moodle splits the path at these
                path = f"{name}_{account.number}_assignsubmission_file_/feedback.html"
                archive.writestr(zipfile.ZipInfo(path), page, zipfile.ZIP_DEFLATED)
    return content.getvalue()
