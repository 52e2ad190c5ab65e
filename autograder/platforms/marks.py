"""The marks that may go back to a platform: finished ones, over nothing but our own."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from autograder.intake.table import number
from autograder.lesson import Lesson
from autograder.term.record import Export, Term
from autograder.term.students import Student

NO_MARK = re.compile(r"[\s-]*|needs (grading|marking).*|in progress", re.IGNORECASE)


@dataclass
class Marks:
    term: Term
    students: list[Student]
    lessons: list[Lesson]  # those that this run is about
    scores: dict[tuple[Student, str], float]  # by student and lesson, if nothing waits
    feedback: Callable[[Student, list[Lesson]], str | None]  # a page, if there is a finished one
    fresh: list[Export]  # given in this run, so their other marks can be trusted
    notes: list[str] = field(default_factory=list)  # for the instructor

    def __post_init__(self) -> None:
        self.by_account = {a.key: student for student in self.students for a in student.accounts}
        self._given: dict[tuple[str, str], set[float]] = defaultdict(set)
        for change in self.term.changes:
            if change.new.score is not None:
                self._given[change.student, change.lesson].add(change.new.score)

    def exports(self, platform: str) -> list[Export]:
        return [export for export in self.term.exports if export.platform == platform]

    def cell(
        self, student: Student, lessons: list[Lesson], out_of: float | None, there: str, file: str
    ) -> float | None:
        """What to put in a cell that holds `there`, or None to leave it alone."""
        scores = [self.scores.get((student, lesson.name)) for lesson in lessons]
        if None in scores:
            return None
        most = sum(lesson.max_score for lesson in lessons)
        scale = out_of / most if out_of and most else 1
        score = round(scale * sum(filter(None, scores)), 2)
        if NO_MARK.fullmatch(there) or self._was_ours(student, lessons, number(there), scale):
            return score
        names = " and ".join(lesson.name for lesson in lessons)
        self.notes.append(
            f"{file} has {there} for {student.label} in {names}, which this class folder did not "
            f"give, so it stays. Ours is {score:g}."
        )
        return None

    def _was_ours(
        self, student: Student, lessons: list[Lesson], value: float | None, scale: float
    ) -> bool:
        ids = {self.term.student_ids.get(account.key, "") for account in student.accounts}
        totals = {0.0}
        for lesson in lessons:
            given = {score for name in ids for score in self._given[name, lesson.name]}
            totals = {total + score for total in totals for score in given}
        return value is not None and any(abs(scale * total - value) < 0.006 for total in totals)
