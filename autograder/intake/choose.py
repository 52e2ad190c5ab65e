"""Among one student's files, find the notebook to grade for each lesson."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder.intake.listing import File, Unreadable, files_in_upload
from autograder.intake.notebook import EXPORTS, Notebook, read_notebook
from autograder.lesson import Lesson, squeeze
from autograder.restore import attempted, restore
from course.checks import checked_in

MEANT_AS_WORK = {".ipynb", ".zip", *EXPORTS}
# Both also match in a script, and inside JSON too damaged to parse.

DEFINED = re.compile(r"\bdef (\w+)\(")
IMPORTED = re.compile(r"\b(?:import|from) +(\w{1,50})")
INDEX = "00_index"


@dataclass
class Choice:
    """Either a notebook to grade, or the reason why there is none."""

    file: File
    notebook: Notebook | None = None
    problem: str = ""
    notes: list[str] = field(default_factory=list)


@dataclass
class Sorted:
    lessons: dict[str, Choice]
    strays: list[Choice]  # could not be tied to any lesson


class Recogniser:
    """Tells lessons apart by marks that only one of them has: ids, texts and exercise names."""

    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self.lessons = {lesson.name: lesson for lesson in lessons}
        owners = defaultdict(set)
        for name, lesson in self.lessons.items():
            for cell in lesson.cells:
                for mark in _marks(cell.source, cell.grade_id or ""):
                    owners[mark].add(name)
        self._owner = {mark: names.pop() for mark, names in owners.items() if len(names) == 1}
        self._sizes = Counter(self._owner.values())

    def sort(self, files: Iterable[File]) -> Sorted:
        found: dict[str | None, list[Choice]] = defaultdict(list)
        examined = [pair for file in files for pair in self._examine(file, may_unzip=True)]
        modules = _attach_modules([choice for _, choice in examined])
        for lesson, choice in examined:
            if choice.file.parts not in modules:
                found[lesson].append(choice)
        strays = found.pop(None, [])
        found.pop(INDEX, None)
        chosen = {name: _choose(found[name], self.lessons[name]) for name in found if name}
        return Sorted(chosen, [s for s in strays if _suffix(s.file) in MEANT_AS_WORK or not chosen])

    def _examine(self, file: File, may_unzip: bool) -> Iterator[tuple[str | None, Choice]]:
        data = b""
        try:
            if may_unzip and _suffix(file) == ".zip":
                for inner in files_in_upload(file):
                    yield from self._examine(inner, may_unzip=False)
                return
            data = file.read()
            notebook = read_notebook(data, _suffix(file))
        except Unreadable as problem:
            if file.name != "timestamp.txt":
                lesson = self._recognise(_names(data.decode(errors="replace")), file)
                yield lesson, Choice(file, problem=f"{file.path} {problem}")
            return
        marks = {mark for cell in notebook.cells for mark in _marks(cell.source, cell.grade_id)}
        if lesson := self._recognise(marks, file, notebook.claims_to_be):
            yield lesson, Choice(file, notebook)
            for other, count in self._votes(marks).items():
                if other != lesson and 2 * count > self._sizes[other]:
                    why = f"{file.path} holds several lessons, and was graded as {lesson} only"
                    yield other, Choice(file, problem=why)
        else:
            yield None, Choice(file, problem=f"{file.path} is not one of this course's lessons")

    def _votes(self, marks: set[str]) -> Counter[str]:
        return Counter(self._owner[mark] for mark in marks if mark in self._owner)

    def _recognise(self, marks: set[str], file: File, claim: str = "") -> str | None:
        votes = self._votes(marks)
        called = _letters(file.path)
        for name in (*self.lessons, INDEX):  # what it is called counts, but content outvotes it
            votes[name] += 2 * (claim == name) + 2 * (_letters(name) in called)
        name, count = max(sorted(votes.items()), key=lambda vote: vote[1])
        return name if count >= 2 else None


def _attach_modules(choices: list[Choice]) -> set[tuple[str, ...]]:
    """Give each notebook the Python files beside it that it imports, as it had them at home."""
    scripts = {
        choice.file.parts: choice.file for choice in choices if _suffix(choice.file) == ".py"
    }
    used = set()
    for choice in choices:
        if not (scripts and choice.notebook):
            continue
        pending = [cell.source for cell in choice.notebook.cells if cell.kind == "code"]
        while pending:
            for name in IMPORTED.findall(pending.pop()):
                file = scripts.get((*choice.file.parts[:-1], f"{name}.py"))
                if file and file.name not in choice.notebook.modules:
                    with suppress(Unreadable):
                        pending.append(file.read().decode("utf-8-sig", errors="replace"))
                        choice.notebook.modules[file.name] = pending[-1]
                        used.add(file.parts)
    return used


def work_in(choice: Choice, lesson: Lesson) -> int:
    return attempted(restore(choice.notebook.cells, lesson)) if choice.notebook else 0


def _choose(choices: list[Choice], lesson: Lesson) -> Choice:
    """The one with the most answers attempted, and of those the latest."""
    if len(choices) == 1:
        return choices[0]
    work = {id(c): work_in(c, lesson) for c in choices if c.notebook}
    best = max(choices, key=lambda c: (work.get(id(c), -1), c.file.saved, _copy_number(c.file)))
    unreadable = [choice for choice in choices if choice.problem]
    if unreadable and not work.get(id(best)):
        return unreadable[0]  # the work is in there, so the blank's zero would mislead
    if others := [c.file.path for c in choices if c.notebook not in (None, best.notebook)]:
        rule = "has the most answers attempted"
        if list(work.values()).count(work[id(best)]) > 1:
            rule = "is the latest of those with the most answers attempted"
        best.notes.append(f"Graded {best.file.path}, which {rule}, and not {', '.join(others)}.")
    best.notes += [f"{c.problem}." for c in unreadable if _suffix(c.file) not in EXPORTS]
    return best


def _marks(source: str, grade_id: str) -> set[str]:
    return {f"text {squeeze(source)}", f"id {grade_id}", *_names(source)} - {"text ", "id "}


def _names(text: str) -> set[str]:
    checked = {f"check {name}" for name in checked_in(text)}
    return checked | {f"def {name}" for name in DEFINED.findall(text)}


def _suffix(file: File) -> str:
    return PurePosixPath(file.name).suffix.lower()


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _copy_number(file: File) -> tuple[int, str]:
    """Browsers save a second download as `x (1).ipynb`, and Canvas as `x-1.ipynb`."""
    number = re.search(r"[(-](\d{1,3})\)?\.ipynb$", file.name)
    return int(number[1]) if number else 0, file.path
