"""What is said about the lessons and follows from them: the points line, and the tables."""

import re
from collections.abc import Mapping

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution, is_task

from autograder.source import heading

POINTS = re.compile(r"\d+ exercises?(, \w+ marked by your instructor)? · [\d.]+ points?")
CONTENTS = "| | Lesson | You build |"
OBJECTIVES = "| Lesson | Minutes | Afterwards, a student can | Misconception to listen for |"
# By the number of the lesson that opens it.
PARTS = {"1": "Part one: how it works", "14": "Part two: shipping it"}


def write_points(source: NotebookNode) -> None:
    """Bring the first cell's "4 exercises · 7 points" up to date."""
    marked = [cell for cell in source.cells if is_grade(cell) or is_task(cell)]
    points = sum(float(cell.metadata.nbgrader.get("points") or 0) for cell in marked)
    exercises = [cell for cell in source.cells if is_solution(cell) or is_task(cell)]
    by_hand = sum(cell in marked for cell in exercises)
    aside = f", {'one' if by_hand == 1 else by_hand} marked by your instructor" if by_hand else ""
    line = f"{len(exercises)} exercise{'s' * (len(exercises) != 1)}{aside} · {points:g} point"
    for cell in source.cells[:1]:
        cell.source = POINTS.sub(line + "s" * (points != 1), cell.source)


def with_tables(text: str, lessons: Mapping[str, NotebookNode], folder: str = "") -> str:
    """Rewrite the rows under either table's header. `folder` leads to the notebooks."""
    tables: dict[str, list[list[str]]] = {CONTENTS: [], OBJECTIVES: []}
    for name, source in lessons.items():
        number, _, title = heading(source.cells, name).partition(". ")
        if not title:
            number, title = "", number
        if part := PARTS.get(number):
            tables[CONTENTS].append(["", f"**{part}**", ""])
            tables[OBJECTIVES].append([f"**{part}**", "", "", ""])
        about = source.metadata.get("teaching", {})
        minutes = re.search(r"\*(\d+) minutes([^·]*) ·", "".join(c.source for c in source.cells))
        tables[CONTENTS].append([number, f"[{title}]({folder}{name})", about.get("builds", "")])
        tables[OBJECTIVES].append(
            [
                f"{number} {title}".strip(),
                "".join(minutes.groups()) if minutes else "",
                about.get("objective", ""),
                about.get("misconception", ""),
            ]
        )
    for header, rows in tables.items():
        if table := re.search(rf"{re.escape(header)}\n.*((\n\|.*)*)", text):
            lines = (" | ".join(cell.replace("|", r"\|") for cell in row) for row in rows)
            body = "".join(f"\n| {line} |" for line in lines)
            text = text[: table.start(1)] + body + text[table.end(1) :]
    return text
