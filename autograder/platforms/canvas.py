"""Canvas: a flat zip of `{name}[_LATE]_{user}_{upload}_{file}`, and the gradebook's import."""

import re
from dataclasses import replace
from statistics import median

from autograder.intake.listing import File
from autograder.intake.roster import roster_account
from autograder.intake.table import Table, number
from autograder.lesson import Lesson
from autograder.platforms.columns import Column, ColumnPlatform
from autograder.platforms.folders import BATCH
from autograder.platforms.marks import Marks
from autograder.platforms.platform import Claims, Sender
from autograder.report.sheets import Field
from autograder.term.names import aliases, tidy
from autograder.term.record import Account, Export, Term
from course.errors import CourseError

REST = (
    r"(?P<late>_(?i:late))?_(?P<id>[1-9]\d*)_"
    r"(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
)
NAMED = re.compile(r"(?P<name>.*?)" + REST)
NAMED_WITH_NUMBER = re.compile(r"(?P<name>.*?_\d+)" + REST)  # Canvas leaves one, at the end
ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^_]+)_(?:(?P<upload>\d+)_)?(?P<file>.+)"
)
WHO = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
ASSIGNMENT = re.compile(r"(?P<title>.*) \(\d+\)", re.DOTALL)
GIVE_ROSTER = "If it is from Canvas, give the gradebook's export with --roster."


def canvas_account(name: str, user: str, kind: str = "canvas") -> Account:
    key, name = f"{kind} {user}", tidy(name) or "student"
    names = aliases(name) if kind == "canvas" else set()
    return Account(key=key, label=f"{name}_{user}", name=name, ids={key}, aliases=names)


class Canvas(ColumnPlatform):
    name = "Canvas"

    def claims(self, files: list[File], term: Term) -> Claims:
        known = {each for account in term.accounts.values() for each in account.ids}
        readings = {f.parts: found for f in files if len(f.parts) == 1 and (found := _readings(f))}
        if 2 * len(readings) < sum(len(f.parts) == 1 and f.name.endswith(".ipynb") for f in files):
            return {}  # most notebooks are named otherwise, so these are named so by chance
        plain = [found[0] for found in readings.values() if len(found) == 1]
        chosen = {parts: _choose(found, plain, known) for parts, found in readings.items()}
        if not any(f"canvas {match['id']}" in known for match in chosen.values()):
            users = {(match["id"], match["name"]) for match in chosen.values()}
            if len(users) > len({user for user, _ in users}):
                return {}  # one number under two names is no id: think of ann_2026_1_x, bo_2026_1_x
            _refuse_lookalikes(list(chosen.values()))
        return {f.parts: _sender(f, chosen[f.parts]) for f in files if f.parts in chosen}

    def read_export(self, table: Table) -> tuple[Export, list[Account]] | None:
        header = table.header
        if "Section" not in header or "ID" not in header[1:3]:
            return None
        export, accounts = Export(platform=self.name, name=table.name, header=header), []
        for row in table.rows:
            field = dict(zip(header, row, strict=True))
            name = field.get("Student") or f"{row[0]}, {row[1]}"
            if not field["ID"] and any(map(number, row)):  # Points Possible
                export.points = row
            elif field["ID"] and name not in ("Student, Test", "Test Student"):
                ids = {"canvas": field["ID"], "login": field.get("SIS Login ID", "")}
                accounts.append(
                    roster_account(name, ids | {"number": field.get("SIS User ID", "")})
                )
                export.rows[accounts[-1].key] = row
        return (export, accounts) if header[0] in ("Student", "LastName") else None

    def columns(self, export: Export) -> list[Column]:
        return [
            Column(header, match["title"], number(export.points[n]) if export.points else None, n)
            for n, header in enumerate(export.header)
            if (match := ASSIGNMENT.fullmatch(header))
        ]

    def new_column(self, lesson: Lesson) -> Column:
        return Column(lesson.name, lesson.name, lesson.max_score)

    def who_columns(self, export: Export) -> list[int]:
        return list(range(export.header.index("Section") + 1))

    def own_export(self, marks: Marks) -> Export | None:
        """A class that is on no platform gets one too, with each folder's name as the login."""
        kinds = {a.key.partition(" ")[0] for student in marks.students for a in student.accounts}
        if "canvas" not in kinds and (
            kinds - {"folder", "nbgrader", "roster"} or marks.term.exports
        ):
            return None
        export = Export(platform=self.name, name="", header=WHO)
        for student in marks.students:
            user = next(iter(student.ids_on("canvas")), "")
            login = next(iter(student.ids_on("login")), student.label)
            export.rows[student.accounts[0].key] = [
                student.name,
                user,
                "",
                "" if user else login,
                "",
            ]
        return export

    def framed(self, rows: list[list[Field]], columns: list[Column]) -> list[list[Field]]:
        gap = [""] * (len(rows[0]) - len(columns) - 1)
        return [rows[0], ["Points Possible", *gap, *(c.out_of for c in columns)], *rows[1:]]


def _readings(file: File) -> list[re.Match[str]]:
    """In team_2_502_9002_x, the user may be 2 or 502."""
    name = file.parts[0]
    if not (first := ANONYMOUS.fullmatch(name) or NAMED.fullmatch(name)):
        return []
    second = NAMED_WITH_NUMBER.fullmatch(name)
    has_second = second and first.re is NAMED and second["name"] == f"{first['name']}_{first['id']}"
    return [first, second] if second and has_second else [first]


def _choose(
    readings: list[re.Match[str]], plain: list[re.Match[str]], known: set[str]
) -> re.Match[str]:
    first, second = readings[0], readings[-1]
    ids = known | {f"canvas {match['id']}" for match in plain}
    if len(listed := [each for each in readings if f"canvas {each['id']}" in ids]) == 1:
        return listed[0]
    if not second["upload"] or re.search("(team|group)$", first["name"]):
        return second
    # One download's uploads are numbered close together.
    if uploads := [int(match["upload"]) for match in plain if match["upload"]]:
        middle = median(uploads)
        near = [each for each in readings if 0.5 < int(each["upload"]) / middle < 2]
        if len(near) == 1:
            return near[0]
    if int(second["upload"]) < int(second["id"]):
        return first
    users = f"{first['id']} or {second['id']}"
    raise CourseError(f"In {first.string}, the student's number may be {users}. {GIVE_ROSTER}")


def _refuse_lookalikes(matches: list[re.Match[str]]) -> None:
    """hw_1_20231001_Ann.ipynb and hw_1_20231002_Bo.ipynb would read as one student, hw."""
    names = {re.sub(r"-\d+\.", ".", match["file"] or "") for match in matches}
    notebooks = [name for name in names if name.endswith(".ipynb")]
    is_one_user = len({match["id"] for match in matches}) == 1
    are_people = len(notebooks) > 1 and not re.search(r"(?i)\d\d_|lesson", " ".join(notebooks))
    for match in matches:
        if BATCH.fullmatch(match["name"]) or (is_one_user and are_people):
            raise CourseError(
                f"It is unclear whose {match.string} is: read as Canvas names files, it is from a "
                f"student called {match['name']}. {GIVE_ROSTER} If not, put each student's files "
                "in a folder of their own."
            )


def _sender(file: File, match: re.Match[str]) -> Sender:
    # Canvas numbers uploads in order, and gives them all the time of the download.
    file = replace(file, parts=(match["file"] or match.string,), saved=(int(match["upload"] or 0),))
    kind = "anonymous" if match.re is ANONYMOUS else "canvas"
    late = {file.path} if match["late"] else set()
    return Sender(canvas_account(match["name"], tidy(match["id"]), kind), [file], late)
