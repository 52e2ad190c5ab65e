"""The instructor's decision on copies that were held for tampering."""

from collections.abc import Iterable

from autograder.term.record import ByHand, Term
from autograder.term.standing import Standing
from course.errors import CourseError


def decide_held(term: Term, name: str, standings: Iterable[Standing], is_accepted: bool) -> None:
    """As if each mark that waits had been accepted in Formgrader, or set to 0 there."""
    held = [copy for standing in standings for copy in standing.candidates if copy.is_held]
    if not held:
        raise CourseError(f"{name} has no notebook that is held, so there is nothing to decide.")
    term.turns += 1
    for copy in held:
        cells = term.accounts[copy.owner].by_hand.setdefault(copy.copy.lesson, {})
        for cell, mark in copy.marks.items():
            if mark.waits and not (is_accepted and mark.auto is None):
                cells.setdefault(cell, {})[copy.run.answers[cell]] = ByHand(
                    score=None if is_accepted or mark.auto == 0 else 0,
                    comment=mark.by_hand.comment,
                    is_decided=True,
                    turn=term.turns,
                )
