"""Blackboard: a flat zip of `{assignment}_{username}_attempt_{time}_{file}`, and Work Offline."""

import re
from contextlib import suppress
from dataclasses import replace

from autograder.intake.listing import File, Unreadable
from autograder.intake.roster import roster_account
from autograder.intake.table import Table, number
from autograder.lesson import Lesson
from autograder.platforms.columns import Column, ColumnPlatform
from autograder.platforms.marks import Marks
from autograder.platforms.platform import Claims, Sender
from autograder.term.names import aliases, tidy
from autograder.term.record import Account, Export, Term
from course.errors import CourseError

NAMING = re.compile(
    r"(?P<start>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)", re.DOTALL
)
RECEIPT = re.compile(r"[^:\n]+: *(?P<name>.*) \((?P<user>[^()\n]+)\)")  # Name: Ann Lee (alee)
ASSIGNMENT = re.compile(r"(?P<title>.*) \[[^]:]+: (?P<points>[\d.,]+)[^]]*\] ?\|\d+", re.DOTALL)


class Blackboard(ColumnPlatform):
    name = "Blackboard"

    def claims(self, files: list[File], term: Term) -> Claims:
        matches = [(f, m) for f in files if len(f.parts) == 1 and (m := NAMING.fullmatch(f.name))]
        receipts = {m["start"]: found for f, m in matches if not m["file"] and (found := _read(f))}
        starts = {match["start"] for _, match in matches}
        logins = {i[6:] for a in term.accounts.values() for i in a.ids if i.startswith("login ")}
        claims = {}
        for file, match in matches:
            receipt = receipts.get(match["start"])
            user = tidy(receipt["user"] if receipt else _user(match["start"], starts, logins))
            name, login = tidy(receipt["name"]) if receipt else "", user.casefold()
            account = Account(key=f"blackboard {login}", label=user, name=name)
            account.ids, account.aliases = {f"login {login}"}, aliases(user, name)
            saved = tuple(map(int, match["time"].split("-")))
            own = replace(file, parts=(match["time"], match["file"]), saved=saved)
            claims[file.parts] = Sender(account, [own] if match["file"] else [])
        return claims

    def read_export(self, table: Table) -> tuple[Export, list[Account]] | None:
        header = table.header
        if "Last Access" not in header and not any(map(ASSIGNMENT.fullmatch, header)):
            return None
        export, accounts = Export(platform=self.name, name=table.name, header=header), []
        for row in table.rows:
            last, first, user = (row[n] for n in self.who_columns(export))
            if user and not user.endswith("_previewuser"):
                field = dict(zip(header, row, strict=True))
                ids = {"login": user, "number": field.get("Student ID", "")}
                accounts.append(roster_account(f"{first} {last}", ids))
                export.rows[accounts[-1].key] = row
        return export, accounts

    def columns(self, export: Export) -> list[Column]:
        return [
            Column(header, match["title"], number(match["points"]), index)
            for index, header in enumerate(export.header)
            if (match := ASSIGNMENT.fullmatch(header))
        ]

    def new_column(self, lesson: Lesson) -> Column:
        return Column(lesson.name, lesson.name)

    def who_columns(self, export: Export) -> list[int]:
        """By name or, in another language, by position."""
        names, header = ("Last Name", "First Name", "Username"), export.header
        return [header.index(name) if name in header else n for n, name in enumerate(names)]

    def own_export(self, marks: Marks) -> Export | None:
        export = Export(platform=self.name, name="", header=["Last Name", "First Name", "Username"])
        for key, student in marks.by_account.items():
            if key.startswith("blackboard "):
                first, _, last = student.name.rpartition(" ")
                export.rows[key] = [last, first, marks.term.accounts[key].label]
        return export if export.rows else None


def _read(receipt: File) -> re.Match[str] | None:
    with suppress(Unreadable):
        return RECEIPT.match(receipt.read().decode("utf-8-sig", errors="replace"))
    return None


def _user(start: str, starts: set[str], logins: set[str]) -> str:
    """With no receipt to say. Both the assignment's name and a username may hold underscores."""
    tails = [start[match.end() :] for match in re.finditer("_", start)]
    if listed := [tail for tail in tails if tail.casefold() in logins]:
        return listed[0]
    prefixes = [start[: -len(tail)] for tail in tails if tail]
    shared = [prefix for prefix in prefixes if all(each.startswith(prefix) for each in starts)]
    if not shared:
        raise CourseError(
            f"It is unclear where the username begins in {start}. Keep Blackboard's .txt files "
            "in the download, or give the gradebook's export with --roster."
        )
    return start.removeprefix(shared[-1])
