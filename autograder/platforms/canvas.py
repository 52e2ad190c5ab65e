"""Canvas: a flat zip of `{name}[_LATE]_{user}_{upload}_{file}`, and a gradebook import."""

import re
from dataclasses import replace

from autograder.intake.listing import File
from autograder.lesson import Lesson
from autograder.report.results import StudentResults
from autograder.report.sheets import Field, as_csv
from autograder.roster import Sender, tidy

NAMED = re.compile(
    r"(?P<name>.*?)(?P<late>_(?i:late))?_(?P<id>\d+)_"
    r"(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^_]+)_(?:(?P<upload>\d+)_)?(?P<file>.+)"
)


class Canvas:
    def sender(self, file: File) -> Sender | None:
        first, *rest = file.parts
        if rest or not (match := ANONYMOUS.fullmatch(first) or NAMED.fullmatch(first)):
            return None
        name, number = tidy(match["name"]), tidy(match["id"])
        # Canvas numbers uploads in order, and gives them all the time of the download.
        file = replace(file, parts=(match["file"] or first,), saved=(int(match["upload"] or 0),))
        kind, canvas_id = ("anonymous", "") if match.re is ANONYMOUS else ("canvas", number)
        late = {file.path} if match["late"] else set()
        return Sender(f"{kind} {number}", f"{name}_{number}", name, canvas_id, [file], late)

    def marks(self, students: list[StudentResults], lessons: list[Lesson]) -> str:
        """Only lessons with marks get a column, since Canvas makes an assignment of each."""
        marked = {r.lesson for student in students for r in student.results if r.score is not None}
        shown = [lesson for lesson in lessons if lesson in marked]
        rows: list[list[Field]] = [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *(x.name for x in shown)],
            ["Points Possible", "", "", "", "", *(lesson.max_score for lesson in shown)],
        ]
        for student in students:
            who = student.who
            login = who.label if who.key.startswith("folder") else ""
            scores = [result.score for result in student.results if result.lesson in marked]
            rows.append([who.name, who.canvas_id, "", login, "", *scores])
        return as_csv(rows)
