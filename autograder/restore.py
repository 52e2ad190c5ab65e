"""Rebuild a hand-in around its lesson: the student's work, in the lesson's own frame.

Nothing is taken from a hand-in but the text and the order of its cells. Tags, points, outputs
and all other metadata come from the lesson or are dropped.
"""

import re
from collections import defaultdict
from dataclasses import dataclass

from rapidfuzz import fuzz

from autograder.intake.notebook import Cell
from autograder.lesson import Lesson, LessonCell, Role, squeeze
from autograder.statements import read_code
from course.checks import checked_in

ALIKE = 70  # out of 100: a cell this close to one of the lesson's is an edited copy of it


@dataclass
class RestoredCell:
    """A cell of a hand-in, matched with the lesson's cell that it came from."""

    kind: str
    source: str
    original: LessonCell | None = None  # None for a cell that the student added
    restored: bool = False
    is_copy: bool = False  # the hand-in has this cell more than once

    @property
    def role(self) -> Role:
        if self.original:
            return self.original.role
        return Role.EXAMPLE if self.kind == "code" else Role.TEXT

    @property
    def is_untouched(self) -> bool:
        return self.original is not None and squeeze(self.source) == self.original.squeezed


def restore(cells: list[Cell], lesson: Lesson) -> list[RestoredCell]:
    placed = _identify(cells, lesson)
    placed = _settle_copies(placed)
    _recognise_edited(placed, lesson)
    _put_back_missing(placed, lesson)
    _keep_tests_after_answers(placed, lesson)
    _adopt_written_answers(placed)
    return placed


def attempted(placed: list[RestoredCell]) -> int:
    answers = [cell for cell in placed if cell.role in (Role.ANSWER, Role.WRITTEN_ANSWER)]
    return sum(is_attempted(answer, placed) for answer in answers)


def is_attempted(answer: RestoredCell, placed: list[RestoredCell]) -> bool:
    """Whether an answer differs from the blank, or is written in another cell."""
    wanted = answer.original.defines if answer.original else set()
    return not answer.is_untouched or any(wanted & new_names(cell) for cell in placed)


def attempted_tests(placed: list[RestoredCell]) -> set[int]:
    """Where the tests stand whose answers, those since the test before, are not all blank."""
    tests, answers, is_tried = set(), list[RestoredCell](), True
    for index, cell in enumerate(placed):
        if cell.role is Role.ANSWER:
            answers.append(cell)
        elif cell.role is Role.TEST:
            if answers:
                is_tried, answers = any(is_attempted(each, placed) for each in answers), []
            if is_tried:
                tests.add(index)
    return tests


def new_names(cell: RestoredCell) -> set[str]:
    """The names bound by statements that the student wrote."""
    if cell.kind != "code" or cell.is_untouched:
        return set()
    given = read_code(cell.original.source).shapes if cell.original else set()
    statements = read_code(cell.source).statements
    return {name for s in statements if s.shape not in given for name in s.binds}


def _identify(cells: list[Cell], lesson: Lesson) -> list[RestoredCell]:
    """By nbgrader's id, else by the cell's id, else by its unchanged text."""
    by_grade_id = {cell.grade_id: cell for cell in lesson.cells if cell.grade_id}
    by_id = {cell.node.id: cell for cell in lesson.cells if "id" in cell.node}
    by_text = defaultdict(list)
    for original in lesson.cells:
        by_text[original.kind, original.squeezed].append(original)
    known = [by_grade_id.get(cell.grade_id) or by_id.get(cell.id) for cell in cells]
    taken = set(known)
    placed = []
    for cell, match in zip(cells, known, strict=True):
        twins = by_text.get((cell.kind, squeeze(cell.source)), [])
        if match is None and twins:
            match = next((twin for twin in twins if twin not in taken), twins[-1])
            taken.add(match)
        placed.append(RestoredCell(cell.kind, cell.source, match))
    return placed


def _settle_copies(placed: list[RestoredCell]) -> list[RestoredCell]:
    """One copy of a graded or locked cell stands for it. The rest run as ordinary cells."""
    copies = defaultdict(list)
    for cell in placed:
        if cell.original and cell.original.grade_id:
            copies[cell.original].append(cell)
    spare = set()
    for original, group in copies.items():
        is_answer = original.role in (Role.ANSWER, Role.WRITTEN_ANSWER)
        # Of the right type; edited if an answer, unedited if not; and of those the last.
        *others, chosen = sorted(
            group, key=lambda c: (c.kind == original.kind, c.is_untouched != is_answer)
        )
        if original.role is Role.SET_UP:  # the cells after the first copy may need it
            chosen = next((c for c in group if c.is_untouched and c.kind == "code"), chosen)
            others = [cell for cell in group if cell is not chosen]
        chosen.kind, chosen.is_copy = original.kind, bool(others)
        for cell in others:
            if cell.is_untouched and (is_answer or original.role is Role.TEST):
                spare.add(id(cell))
            cell.original = None
    for cell in placed:
        if cell.original and cell.kind != cell.original.kind:
            cell.original = None
    return [cell for cell in placed if id(cell) not in spare]


def _recognise_edited(placed: list[RestoredCell], lesson: Lesson) -> None:
    """Find the edited cells of a notebook that has lost its metadata."""
    present = {cell.original for cell in placed}
    missing = [cell for cell in lesson.cells if cell not in present and cell.kind == "code"]
    for original in sorted(missing, key=lambda cell: cell.role is not Role.ANSWER):
        start, end = _gap(placed, lesson, original)
        nearby = [cell for cell in placed[start:end] if not cell.original and cell.kind == "code"]
        if original.role is Role.ANSWER:
            found = [cell for cell in nearby if _defines(cell.source, original)] or nearby[-1:]
        elif original.role is Role.TEST:
            checks = checked_in(original.source)
            found = [c for c in nearby if checks and checked_in(c.source) == checks]
        else:
            found = [cell for cell in nearby if fuzz.ratio(cell.source, original.source) >= ALIKE]
        if found:
            found[-1].original = original


def _defines(source: str, answer: LessonCell) -> bool:
    # By pattern, since an answer with a syntax error is an answer all the same.
    defined = re.findall(r"^(?:(?:async )?def |class )?(\w+) *[(:=]", source, re.MULTILINE)
    return not answer.defines.isdisjoint(defined)


def _gap(placed: list[RestoredCell], lesson: Lesson, original: LessonCell) -> tuple[int, int]:
    """The stretch of the hand-in between the cells that surround `original` in the lesson."""
    position: dict[LessonCell | None, int] = {}
    for index, cell in enumerate(placed):
        position.setdefault(cell.original, index)
    at = lesson.cells.index(original)
    start = next((position[c] + 1 for c in reversed(lesson.cells[:at]) if c in position), 0)
    later = [position[c] for c in lesson.cells[at + 1 :] if position.get(c, -1) >= start]
    return start, min(later, default=len(placed))


def _put_back_missing(placed: list[RestoredCell], lesson: Lesson) -> None:
    present = {cell.original for cell in placed}
    for original in lesson.cells:
        if original.grade_id and original not in present:
            start, end = _gap(placed, lesson, original)
            # Whatever the student added here comes after a set-up or a blank, and before a test.
            cell = RestoredCell(original.kind, original.source, original, restored=True)
            placed.insert(end if original.role is Role.TEST else start, cell)


def _keep_tests_after_answers(placed: list[RestoredCell], lesson: Lesson) -> None:
    answer = None
    for original in lesson.cells:
        if original.role is Role.ANSWER:
            answer = original
        elif original.role is Role.TEST and answer:
            order = [cell.original for cell in placed]
            if order.index(original) < order.index(answer):
                placed.insert(order.index(answer), placed.pop(order.index(original)))


def _adopt_written_answers(placed: list[RestoredCell]) -> None:
    """Text added right beside an empty written answer, or to its question, is that answer."""
    for answer in [cell for cell in placed if cell.role is Role.WRITTEN_ANSWER]:
        if not answer.is_untouched:
            continue
        start = end = next(index for index, cell in enumerate(placed) if cell is answer)
        while start > 0 and _is_added_text(placed[start - 1]):
            start -= 1
        while end + 1 < len(placed) and _is_added_text(placed[end + 1]):
            end += 1
        texts = [cell.source for cell in placed[start : end + 1] if cell is not answer]
        above = placed[start - 1 : start]
        texts[:0] = [c.source for c in above if c.role is Role.TEXT and not c.is_untouched]
        if any(text.strip() for text in texts):
            answer.source, answer.restored = "\n\n".join(texts), False
            placed[start : end + 1] = [answer]


def _is_added_text(cell: RestoredCell) -> bool:
    """New cells are code cells, so prose turns up in them too, bare or as comments."""
    return cell.original is None and not (cell.kind == "code" and read_code(cell.source).statements)
