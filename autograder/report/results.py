"""Each student's results: the marks as they stand, and their reasons from the marked notebook."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from nbformat import NotebookNode

from autograder.lesson import Lesson
from autograder.report.sheets import points
from autograder.term.copies import answer_text, errors_in, exercises, marked_bytes
from autograder.term.standing import Candidate, Standing
from autograder.term.submitted import read_marked


@dataclass
class Exercise:
    name: str
    score: float
    max_score: float
    auto: float | None
    attempted: bool
    is_written: bool
    awaits_marking: bool
    marked_by_hand: bool
    headline: str
    message: str
    answer: str
    answer_error: str
    comment: str

    @property
    def is_overruled(self) -> bool:
        return self.marked_by_hand and not self.is_written and self.score != self.auto


@dataclass
class Result:
    lesson: Lesson
    status: str
    score: float | None = None
    late_penalty: float = 0
    exercises: list[Exercise] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # for the student too; they need no look
    notes: list[str] = field(default_factory=list)  # for the student too
    alarms: list[str] = field(default_factory=list)  # for the instructor alone


@dataclass
class StudentResults:
    id: str
    label: str
    name: str
    doubt: str
    strays: list[str]
    results: list[Result]


def result_of(standing: Standing) -> Result:
    result = Result(standing.lesson, standing.status, standing.score)
    if (shown := standing.shown) is None:
        return result
    marked = read_marked(marked_bytes(shown.run_file))
    assert marked is not None
    record = marked.metadata.get("grading", {})
    result.late_penalty, result.remarks = shown.penalty, list(_remarks(standing, shown))
    result.exercises = [] if shown.is_held else list(_exercises(marked, shown))
    # Format 1 noted which file it chose, which is now a remark.
    result.notes = [note for note in record.get("notes", []) if not note.startswith("Graded ")]
    result.notes += [
        f"{problem.text}, so it was not graded."
        for problem in standing.problems
        if problem.receipt.saved >= shown.copy.first.saved and not problem.is_export
    ]
    result.alarms = [alarm for alarm in record.get("alarms", []) if alarm not in shown.run.held]
    result.alarms += _alarms(standing, shown)
    return result


def _alarms(standing: Standing, shown: Candidate) -> Iterator[str]:
    who, held = standing.student.id, [copy for copy in standing.candidates if copy.is_held]
    for copy in held:
        which = "" if copy is shown else f"{copy.copy.first.file} does not count, but is held. "
        yield which + copy.run.held
    if held:
        yield f"To decide, use --accept {who} or --reject {who}."
    if standing.trouble:
        yield f"A copy was not run ({standing.trouble}), so this mark is as it was."
    if any((mark.auto or 0) > mark.points for mark in shown.marks.values()):
        yield "The lesson now has fewer points. Use --regrade to lower this mark."


def _remarks(standing: Standing, shown: Candidate) -> Iterator[str]:
    others = [other for other in standing.candidates if other is not shown]
    file, count = shown.copy.first.file, len(standing.candidates)
    if others and shown.waits:
        yield f"Of {count} copies, {file} may be the best, and waits to be marked."
        if standing.score is not None and (shown.is_held or standing.score > shown.score):
            yield f"Another copy has {points(standing.score)}, which stands unless this beats it."
    elif others:
        is_tied = any(other.ceiling == shown.ceiling for other in others)
        rule = "is the latest of those with the best score" if is_tied else "has the best score"
        yield f"Of {count} copies, {file} counts: it {rule}."
    if all(receipt.is_flagged_late for receipt in shown.copy.receipts):
        yield "Canvas marks this hand-in as late."


def _exercises(marked: NotebookNode, shown: Candidate) -> Iterator[Exercise]:
    for cell, answers in exercises(marked):
        name = cell.metadata.nbgrader.grade_id
        if (mark := shown.marks.get(name)) is None:
            continue
        comments = [shown.by_hand[answer.metadata.nbgrader.grade_id].comment for answer in answers]
        yield Exercise(
            name=name.removesuffix("_test"),
            score=mark.score,
            max_score=mark.points,
            auto=mark.auto,
            attempted=shown.run.scores[name].attempted,
            is_written=bool(answers) and answers[-1] is cell,
            awaits_marking=mark.waits,
            marked_by_hand=mark.by_hand.score is not None or bool(mark.by_hand.extra_credit),
            headline=cell.metadata.get("course", {}).get("headline", ""),
            message=errors_in(cell),
            answer="\n\n".join(map(answer_text, answers)),
            answer_error="\n".join(filter(None, map(errors_in, answers))),
            comment="\n\n".join(filter(None, comments)),
        )
