"""Gradebooks with a row for each student and a column for each assignment."""

import re
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.lesson import Lesson
from autograder.platforms.marks import Marks
from autograder.platforms.platform import Platform
from autograder.report.sheets import Field, as_csv
from autograder.term.names import letters
from autograder.term.record import Export


@dataclass(frozen=True)
class Column:
    header: str
    title: str
    out_of: float | None = None
    index: int | None = None  # None for a column that the import will add


class ColumnPlatform(Platform):
    @abstractmethod
    def columns(self, export: Export) -> list[Column]:
        """Those that take marks."""

    @abstractmethod
    def new_column(self, lesson: Lesson) -> Column: ...

    @abstractmethod
    def who_columns(self, export: Export) -> list[int]:
        """Those that tell the platform whose row it is."""

    @abstractmethod
    def own_export(self, marks: Marks) -> Export | None:
        """What stands in for an export, if the class is on this platform and none was given."""

    def framed(self, rows: list[list[Field]], columns: list[Column]) -> list[list[Field]]:
        """The table, with whatever else the platform wants in it."""
        return rows

    def uploads(self, marks: Marks) -> Iterator[tuple[str, str | bytes]]:
        export = next(iter(marks.exports(self.name)), None) or self.own_export(marks)
        if export is None:
            return
        filled: dict[Column, dict[str, float]] = {}
        lessons: dict[Column, str] = {}
        for lesson in marks.lessons:
            has_marks = any((student, lesson.name) in marks.scores for student in marks.students)
            if has_marks and (column := self._column_for(lesson, export, marks)):
                lessons[column] = lesson.name
                if scores := _fill(column, lesson, export, marks):
                    filled[column] = scores
        # An empty cell erases a mark. A new export says what to put there; otherwise only lessons
        # that the same students have finished can share a file.
        files: dict[frozenset[str], list[Column]] = defaultdict(list)
        for column, scores in reversed(filled.items()):
            files[frozenset(() if export in marks.fresh else scores)].insert(0, column)
        for index, columns in enumerate(files.values()):
            name = self.name.lower() + (f"-{lessons[columns[0]]}" if index else "")
            yield f"{name}.csv", self._table(export, {column: filled[column] for column in columns})

    def _column_for(self, lesson: Lesson, export: Export, marks: Marks) -> Column | None:
        found = [column for column in self.columns(export) if _is_about(column.title, lesson)]
        if len(found) > 1:
            titles = " and ".join(column.title for column in found)
            marks.notes.append(
                f"In {export.name}, both {titles} may be {lesson.name}, so its marks were left "
                "out. Rename one, or delete its column from the export."
            )
            return None
        if not found and export.name:
            marks.notes.append(
                f"{export.name} has no column for {lesson.name}, so the import will add one. To "
                f'use your own assignment, put "Lesson {lesson.number}" in its name.'
            )
        if found and found[0].out_of is None:
            marks.notes.append(
                f"{export.name} does not say what {found[0].title} is out of, so its marks were "
                f"not scaled: they are out of {lesson.max_score:g}."
            )
        return found[0] if found else self.new_column(lesson)

    def _table(self, export: Export, filled: dict[Column, dict[str, float]]) -> str:
        who = self.who_columns(export)
        rows: list[list[Field]] = [[*(export.header[n] for n in who), *(c.header for c in filled)]]
        for key, row in export.rows.items():
            if any(key in scores for scores in filled.values()):
                cells = (scores.get(key, _there(column, row)) for column, scores in filled.items())
                rows.append([*(row[n] for n in who), *cells])
        return as_csv(self.framed(rows, list(filled)))


def _fill(column: Column, lesson: Lesson, export: Export, marks: Marks) -> dict[str, float]:
    scores = {}
    for key, row in export.rows.items():
        if student := marks.by_account.get(key):
            score = marks.cell(student, [lesson], column.out_of, _there(column, row), export.name)
            if score is not None:
                scores[key] = score
    return scores


def _there(column: Column, row: list[str]) -> str:
    return "" if column.index is None else row[column.index]


def _is_about(title: str, lesson: Lesson) -> bool:
    numbers = re.findall(r"\blesson[\W_]*0*(\d+)", title, re.IGNORECASE)
    if numbers or letters(lesson.name) in letters(title):
        return numbers in ([], [lesson.number])
    topics = lesson.name.partition("_")[2], lesson.title.lstrip("0123456789. ")
    return letters(title.lstrip("0123456789. ")) in map(letters, topics)
