"""Where a student stands in a lesson: which of their copies counts, and for how much."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from autograder.class_folder import ClassFolder
from autograder.lesson import Lesson
from autograder.term.copies import Run, Scored, load_run, run_file
from autograder.term.record import ByHand, Copy, Problem
from autograder.term.students import Student

Penalty = Callable[[Student, str, datetime | None, float], float]  # lesson, handed in, score
FINAL = ("graded", "blank")


@dataclass(frozen=True)
class Mark:
    points: float
    auto: float | None
    by_hand: ByHand
    waits: bool

    @property
    def score(self) -> float:
        """The marks so far."""
        if self.waits:
            return 0
        given = self.auto if self.by_hand.score is None else self.by_hand.score
        return (given or 0) + (self.by_hand.extra_credit or 0)


@dataclass
class Entry:
    """One distinct copy, with its receipts from all of the student's accounts."""

    copy: Copy
    owners: list[str]
    run_files: list[Path]


@dataclass
class Candidate:
    copy: Copy
    owner: str
    run_file: Path
    run: Run
    marks: dict[str, Mark]  # by graded cell
    by_hand: dict[str, ByHand]  # by graded or answer cell
    penalty: float
    score: float
    ceiling: float  # what it would score if all that waits got full marks

    @property
    def waits(self) -> bool:
        return any(mark.waits for mark in self.marks.values())

    @property
    def is_held(self) -> bool:
        return bool(self.run.held) and self.waits


@dataclass
class Standing:
    student: Student
    lesson: Lesson
    status: str = "missing"
    score: float | None = None
    shown: Candidate | None = None  # the copy that counts, or that has to be marked to know
    candidates: list[Candidate] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    trouble: str = ""  # why some copy has not been run


def entries(class_folder: ClassFolder, student: Student, lesson: Lesson) -> list[Entry]:
    found: dict[str, Entry] = {}
    for account in sorted(student.accounts, key=lambda account: account.key):
        for name, copy in sorted(account.copies.items()):
            if copy.lesson == lesson.name:
                entry = found.setdefault(name, Entry(Copy(lesson=copy.lesson, digest=name), [], []))
                entry.copy.receipts += copy.receipts
                entry.owners.append(account.key)
                entry.run_files.append(run_file(class_folder, account.key, copy))
    return list(found.values())


def standing(
    class_folder: ClassFolder,
    student: Student,
    lesson: Lesson,
    penalty: Penalty,
    failures: dict[Path, str],
) -> Standing:
    result, history = Standing(student, lesson), _by_hand(student, lesson)
    for entry in entries(class_folder, student, lesson):
        runs = [
            _candidate(result, entry.copy, owner, path, run, history, penalty)
            for owner, path in zip(entry.owners, entry.run_files, strict=True)
            if (run := load_run(path, lesson))
        ]
        result.candidates += [max(runs, key=_rank)] if runs else []
        if trouble := failures.get(entry.run_files[0], "" if runs else "not graded yet"):
            result.trouble = trouble
    problems = [p for a in student.accounts for p in a.problems if p.lesson == lesson.name]
    result.problems = sorted(problems, key=lambda problem: (problem.receipt.saved, problem.text))
    _settle(result)
    return result


def _settle(result: Standing) -> None:
    shown = max(result.candidates, key=_rank, default=None)
    has_work = shown is not None and not (shown.run.is_blank and shown.ceiling == 0)
    if result.student.is_unclear and (shown or result.trouble):
        result.status = "unclear whose"
    elif not has_work and result.trouble:
        result.status = result.trouble
    elif not has_work and result.problems:  # the work is in there, so a blank's zero would mislead
        result.status = f"unreadable: {result.problems[-1].text}"
    elif shown:
        result.shown = shown
        result.score = max((c.score for c in result.candidates if not c.is_held), default=None)
        result.status = "graded" if has_work else "blank"
        if shown.waits:
            result.status = "held" if shown.is_held else "needs marking"


def _rank(candidate: Candidate) -> tuple[object, ...]:
    """The best, and of equals the latest. Nothing here depends on the order of the downloads."""
    first = candidate.copy.first
    # Browsers save a second download as `x (1).ipynb`, and Canvas as `x-1.ipynb`.
    number = re.search(r"[(-](\d{1,3})\)?\.ipynb$", first.file)
    when = candidate.copy.handed_in or datetime.min, first.saved, int(number[1]) if number else 0
    best = round(candidate.ceiling, 6), not candidate.run.is_blank
    return *best, *when, candidate.waits, candidate.copy.digest


def _by_hand(student: Student, lesson: Lesson) -> dict[str, dict[str, ByHand]]:
    """By cell and by answer, the instructor's latest word."""
    latest: dict[str, dict[str, ByHand]] = defaultdict(dict)
    for account in student.accounts:
        for cell, answers in account.by_hand.get(lesson.name, {}).items():
            for answer, entry in answers.items():
                if entry.turn >= latest[cell].get(answer, entry).turn:
                    latest[cell][answer] = entry
    return latest


def _candidate(
    result: Standing,
    copy: Copy,
    owner: str,
    path: Path,
    run: Run,
    history: dict[str, dict[str, ByHand]],
    penalty: Penalty,
) -> Candidate:
    by_hand = {cell: history[cell].get(answer, ByHand()) for cell, answer in run.answers.items()}
    marks = {}
    for cell in result.lesson.cells:
        if cell.grade_id in run.scores and cell.grade_id:
            name, points = cell.grade_id, float(cell.node.metadata.nbgrader.points)
            scored, entry = run.scores[name], by_hand[name]
            # If the exercise's points were changed, neither its score nor its share may fall.
            scale = max(1, points / scored.points) if scored.points else 1
            auto = None if scored.auto is None else scored.auto * scale
            waits = _waits(scored, entry, list(history[name].values()), bool(run.held))
            marks[name] = Mark(points, auto, entry, waits)
    score = sum(mark.score for mark in marks.values())
    ceiling = score + sum(mark.points for mark in marks.values() if mark.waits)
    taken, most = (
        penalty(result.student, copy.lesson, copy.handed_in, x) for x in (score, ceiling)
    )
    return Candidate(copy, owner, path, run, marks, by_hand, taken, score - taken, ceiling - most)


def _waits(scored: Scored, entry: ByHand, others: list[ByHand], is_held: bool) -> bool:
    if entry.score is not None or scored.auto is None:
        return entry.score is None
    if entry.is_decided:
        return False
    # The instructor overruled this test for another answer, and so has to see this one too.
    overruled = [other for other in others if other.score is not None]
    in_doubt = any(other.lowers or scored.auto < scored.points for other in overruled)
    return is_held or (scored.attempted and in_doubt)
