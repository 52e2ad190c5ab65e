"""A student's progress, read from the checks' saved outputs. No notebook is run."""

import json
import re
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise
from pathlib import Path
from typing import Any

from course.checks import checked_in
from course.checks.stamp import defined_in, fingerprint, stamped_in
from course.errors import CourseError
from course.paths import NOTEBOOKS


class State(Enum):
    DONE = "done"
    FAILING = "failing"
    UNCHECKED = "written, not checked"
    CHANGED = "changed since its check"
    NOT_STARTED = "not started"


ADVICE = {
    State.FAILING: "Its check says what went wrong.",
    State.UNCHECKED: "Run its check, then save.",
    State.CHANGED: "Run its cell without an error, run its check again, then save.",
    State.NOT_STARTED: "",
}


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    grade_id: str
    points: float
    run: int  # the number beside the cell, or 0
    printed: str
    raised: bool
    stamps: list[str]  # in a check, the fingerprints of the answer that it judged


@dataclass(frozen=True)
class Exercise:
    name: str
    points: float
    starter: str


@dataclass(frozen=True)
class Progress:
    file: str
    states: dict[Exercise, State]
    trouble: str = ""

    def having(self, *states: State) -> list[Exercise]:
        return [exercise for exercise, state in self.states.items() if state in states]


def report(folder: str | Path = ".", lessons: Path = NOTEBOOKS) -> str:
    """A line for each lesson, then the total and what to do next."""
    folder = Path(folder)
    if not folder.is_dir():
        raise CourseError(f"There is no folder {folder}. `course start` makes one to work in.")
    course = {
        lesson.stem: progress(folder, lesson.stem, exercises)
        for lesson in sorted(lessons.glob("*.ipynb"))
        if (exercises := exercises_of(lesson))
    }
    width = max(map(len, course), default=0)
    lines = [f"{name:{width}}  {_summary(name, each)}".rstrip() for name, each in course.items()]
    done = [exercise for each in course.values() for exercise in each.having(State.DONE)]
    every = [exercise for each in course.values() for exercise in each.states]
    total = (
        f"{len(done)} of {len(every)} exercises pass their checks, as last saved: "
        f"{_points(done):g} of the {_points(every):g} autograded points."
    )
    return "\n".join([*lines, "", total, _next_step(list(course.values()))])


def exercises_of(lesson: Path) -> list[Exercise]:
    cells = {cell.grade_id: cell for cell in read_cells(lesson)}
    return [
        Exercise(name, cells[f"{name}_test"].points, cell.source)
        for name, cell in cells.items()
        if f"{name}_test" in cells
    ]


def progress(folder: Path, lesson: str, exercises: list[Exercise]) -> Progress:
    """Browsers and Colab add to a file's name, so of several copies the furthest one counts."""
    untouched = dict.fromkeys(exercises, State.NOT_STARTED)
    copies = []
    for path in sorted(folder.glob(f"*{lesson}*.ipynb"), key=lambda path: path.stem != lesson):
        if path.name.startswith("."):
            continue
        try:
            cells = [cell for cell in read_cells(path) if cell.kind == "code"]
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            copies.append(Progress(path.name, untouched, "damaged: it is not a whole notebook"))
        else:
            copies.append(Progress(path.name, {each: _state(each, cells) for each in exercises}))
    return max(
        copies,
        key=lambda copy: (len(copy.having(State.DONE)), -len(copy.having(State.NOT_STARTED))),
        default=Progress(f"{lesson}.ipynb", untouched, "missing: `course start` brings it back"),
    )


def read_cells(path: Path) -> list[Cell]:
    return [_cell(saved) for saved in json.loads(path.read_bytes())["cells"]]


def _cell(saved: dict[str, Any]) -> Cell:
    grading = saved.get("metadata", {}).get("nbgrader", {})
    outputs = saved.get("outputs", [])
    texts = (each.get("text") or each.get("data", {}).get("text/plain", "") for each in outputs)
    pages = (each.get("data", {}).get("text/html", "") for each in outputs)
    return Cell(
        kind=saved["cell_type"],
        source="".join(saved["source"]),
        grade_id=grading.get("grade_id", ""),
        points=grading.get("points", 0),
        run=int(saved.get("execution_count") or 0),
        printed="".join("".join(text) for text in texts),
        raised=any(each["output_type"] == "error" for each in outputs),
        stamps=stamped_in("".join("".join(each) for each in pages)),
    )


def _state(exercise: Exercise, cells: list[Cell]) -> State:
    name = re.escape(exercise.name)
    checks = [cell for cell in cells if exercise.name in checked_in(re.sub("#.*", "", cell.source))]
    answer = _answer(exercise, cells, checks)
    # Run numbers start again with each kernel, so a check of today's text comes before them.
    last = max(checks, key=lambda cell: (_judged(exercise, answer, cell), cell.run), default=None)
    passed = last and not last.raised and re.search(rf"^✓ {name}\b", last.printed, re.MULTILINE)
    if not passed and (not answer or answer.source.split() == exercise.starter.split()):
        return State.NOT_STARTED  # Run All fails every check, which is no news
    if not last or not (passed or last.raised):
        return State.UNCHECKED
    if not _judged(exercise, answer, last):
        return State.CHANGED
    return State.DONE if passed else State.FAILING


def _judged(exercise: Exercise, answer: Cell | None, check: Cell) -> bool:
    """Whether the check's result is for the answer as it now stands."""
    if answer is None:
        return True
    if check.stamps:
        # After an error in the cell, the check may have met an earlier definition.
        return fingerprint(answer.source) in check.stamps and not answer.raised
    return not answer.run > check.run > 0  # all there is to go by in a result of version 0.1.0


def _answer(exercise: Exercise, cells: list[Cell], checks: list[Cell]) -> Cell | None:
    """The cell with the exercise's id, or else one that defines it or stands above its check."""
    candidates = [
        *(cell for cell in cells if cell.grade_id == exercise.name),
        *(cell for cell in cells if exercise.name in defined_in(cell.source)),
        *(above for above, cell in pairwise(cells) if cell in checks),
    ]
    return next(iter(candidates), None)


def _points(exercises: list[Exercise]) -> float:
    return sum(exercise.points for exercise in exercises)


def _summary(lesson: str, progress: Progress) -> str:
    count = f"{len(progress.having(State.DONE))}/{len(progress.states)}"
    states = set(progress.states.values())
    if progress.trouble:
        notes = [progress.trouble]
    elif states in ({State.DONE}, {State.NOT_STARTED}):
        notes = [state.value for state in states]
    else:
        notes = [
            f"{state.value}: {', '.join(exercise.name for exercise in progress.having(state))}"
            for state in ADVICE
            if state in states
        ]
    copy = "" if progress.file == f"{lesson}.ipynb" else f"  (in {progress.file})"
    return f"{count}  {'; '.join(notes)}{copy}"


def _next_step(course: list[Progress]) -> str:
    """The first open exercise of a lesson under way, or else of the first unfinished lesson."""
    unfinished = [each for each in course if each.having(*ADVICE)]
    if not unfinished:
        return "That is the whole course. Well done."
    lesson = min(unfinished, key=lambda each: set(each.states.values()) == {State.NOT_STARTED})
    if lesson.trouble:
        return f"Next: {lesson.file} is {lesson.trouble}."
    exercise = lesson.having(*ADVICE)[0]
    return f"Next: {exercise.name}, in {lesson.file}. {ADVICE[lesson.states[exercise]]}".rstrip()
