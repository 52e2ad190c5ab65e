"""Brightspace: `{user}-{assignment} - {name} - {time}` as a folder or a prefix, and its import."""

import re
from dataclasses import replace

from dateutil import parser

from autograder.intake.listing import File
from autograder.intake.roster import plain_account
from autograder.intake.table import Table, number
from autograder.lesson import Lesson
from autograder.platforms.columns import Column, ColumnPlatform
from autograder.platforms.marks import Marks
from autograder.platforms.platform import Claims, Sender
from autograder.report.sheets import Field
from autograder.term.names import aliases, tidy
from autograder.term.record import Account, Export, Term

NAMING = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>(?:(?! - ).)*\d{4}(?:(?! - ).)*)"
    r"(?: - (?P<file>.+))?"
)
ASSIGNMENT = re.compile(r"(?P<title>.*) Points Grade(?: <Numeric MaxPoints:(?P<points>[\d.,]+).*)?")
LAST = "End-of-Line Indicator"


class Brightspace(ColumnPlatform):
    name = "Brightspace"

    def claims(self, files: list[File], term: Term) -> Claims:
        claims = {}
        for file in files:
            first, *rest = file.parts
            if match := NAMING.fullmatch(first):
                key, name = f"brightspace {match['user']}", tidy(match["name"])
                account = Account(key=key, label=name, name=name, number=match["user"], ids={key})
                account.aliases = aliases(name)
                parts = (match["time"], *(rest or [match["file"] or first]))
                own = replace(file, parts=parts, saved=_time(match["time"]) or file.saved)
                claims[file.parts] = Sender(account, [own])
        return claims

    def read_export(self, table: Table) -> tuple[Export, list[Account]] | None:
        if LAST not in table.header:
            return None
        export, accounts = Export(platform=self.name, name=table.name, header=table.header), []
        for row in table.rows:
            if account := plain_account(table.header, [cell.removeprefix("#") for cell in row]):
                accounts.append(account)
                export.rows[account.key] = row
        return export, accounts

    def columns(self, export: Export) -> list[Column]:
        return [
            Column(header, match["title"], number(match["points"] or ""), index)
            for index, header in enumerate(export.header)
            if (match := ASSIGNMENT.fullmatch(header))
        ]

    def new_column(self, lesson: Lesson) -> Column:
        header = f"{lesson.name} Points Grade <Numeric MaxPoints:{lesson.max_score:g}>"
        return Column(header, lesson.name, lesson.max_score)

    def who_columns(self, export: Export) -> list[int]:
        keys = ("orgdefinedid", "username")
        return [n for n, name in enumerate(export.header) if name.lower().replace(" ", "") in keys]

    def own_export(self, marks: Marks) -> Export | None:
        if any(student.ids_on("brightspace") for student in marks.students):
            marks.notes.append(
                "Brightspace takes marks by username, which its downloads leave out. Export the "
                "grades with first and last names, and give that file with --roster."
            )
        return None

    def framed(self, rows: list[list[Field]], columns: list[Column]) -> list[list[Field]]:
        return [[*rows[0], LAST], *([*row, "#"] for row in rows[1:])]


def _time(text: str) -> tuple[int, ...]:
    """Brightspace drops the colon: Oct 10, 2025 1022 AM."""
    try:
        return tuple(parser.parse(re.sub(r"(\d\d)( ?[AP]M)?$", r":\1\2", text)).timetuple()[:6])
    except (ValueError, OverflowError):  # in another language
        return ()
