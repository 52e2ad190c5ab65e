"""Among one student's files, find the copies of each lesson."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import PurePosixPath

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum

from autograder.intake.listing import File, Unreadable, files_in_upload
from autograder.intake.notebook import EXPORTS, Cell, Notebook, read_notebook
from autograder.lesson import Lesson, LessonCell, squeeze
from autograder.platforms.folders import without_the_course
from autograder.restore import attempted, restore
from course.checks import checked_in

MEANT_AS_WORK = {".ipynb", ".zip", *EXPORTS}
MADE_BY_LESSONS = {".py", ".md"}  # servers, tests and the final project, in a student's folder
# It also matches in a script, and inside JSON too damaged to parse.
DEFINED = re.compile(r"\bdef (\w+)\(")
IMPORTED = re.compile(r"\b(?:import|from) +(\w{1,50})")
RENAMED = re.compile(r"(-\d+| ?\(\d+\))(?=\.py$)")
UNMARKED = ("00_index", "00_python_warm_up")


@dataclass
class Found:
    """Either a notebook to grade, or the reason why the file is none."""

    file: File
    notebook: Notebook | None = None
    problem: str = ""

    @property
    def is_export(self) -> bool:
        return _suffix(self.file) in EXPORTS


@dataclass
class Sorted:
    lessons: dict[str, list[Found]]
    strays: list[Found]  # could not be tied to any lesson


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
        examined = [pair for file in files for pair in self._examine(file, may_unzip=True)]
        modules = _attach_modules([found for _, found in examined])
        beside = defaultdict(set)
        for lesson, found in examined:
            if found.notebook:
                beside[found.file.parts[:-1]].add(lesson)
        homes = [folder for folder, lessons in beside.items() if lessons.intersection(UNMARKED)]
        result, untouched = Sorted(defaultdict(list), []), []
        for lesson, found in examined:
            is_at_home = any(found.file.parts[: len(home)] == home for home in homes)
            is_scrap = lesson is None and found.file.name.startswith("Untitled")
            is_by_product = is_at_home and (is_scrap or _suffix(found.file) in MADE_BY_LESSONS)
            if found.file.parts in modules or lesson in UNMARKED or is_by_product:
                continue
            if lesson is None:
                result.strays.append(found)
            elif (
                found.notebook
                and len(beside[found.file.parts[:-1]]) > 1
                and not work_in(found, self.lessons[lesson])
            ):
                untouched.append(found)  # it came along with the student's folder
            else:
                result.lessons[lesson].append(found)
        if result.lessons:
            result.strays = [s for s in result.strays if _suffix(s.file) in MEANT_AS_WORK]
        elif untouched:
            file = untouched[0].file
            problem = f"{file.path} and the lessons beside it have no answers in them"
            result.strays.insert(0, Found(file, problem=problem))
        return result

    def _examine(self, file: File, may_unzip: bool) -> Iterator[tuple[str | None, Found]]:
        data = b""
        try:
            if may_unzip and _suffix(file) == ".zip":
                for inner in without_the_course(files_in_upload(file)):
                    yield from self._examine(inner, may_unzip=False)
                return
            data = file.read()
            notebook = read_notebook(data, _suffix(file))
        except Unreadable as problem:
            if file.name != "timestamp.txt":
                lesson = self._recognise(_names(data.decode(errors="replace")), file)
                yield lesson, Found(file, problem=f"{file.path} {problem}")
            return
        marks = {mark for cell in notebook.cells for mark in _marks(cell.source, cell.grade_id)}
        lesson = self._recognise(marks, file, notebook.claims_to_be)
        # What a file is called may say which lesson it was meant for, but not that it is one.
        if lesson and (lesson in UNMARKED or self._votes(marks)[lesson] >= 2):
            yield lesson, Found(file, notebook)
            for other, count in self._votes(marks).items():
                if other != lesson and 2 * count > self._sizes[other]:
                    why = f"{file.path} holds several lessons, and was graded as {lesson} only"
                    yield other, Found(file, problem=why)
        else:
            yield lesson, Found(file, problem=f"{file.path} is not one of this course's lessons")

    def _votes(self, marks: set[str]) -> Counter[str]:
        return Counter(self._owner[mark] for mark in marks if mark in self._owner)

    def _recognise(self, marks: set[str], file: File, claim: str = "") -> str | None:
        votes = self._votes(marks)
        called = _letters(file.path)
        for name in (*self.lessons, *UNMARKED):  # what it is called counts, but content outvotes it
            votes[name] += 2 * (claim == name) + 2 * (_letters(name) in called)
        name, count = max(sorted(votes.items()), key=lambda vote: vote[1])
        return name if count >= 2 else None


def _attach_modules(examined: list[Found]) -> set[tuple[str, ...]]:
    """Give each notebook the Python files beside it that it imports, as it had them at home."""
    files = [found.file for found in examined if _suffix(found.file) == ".py"]
    # Canvas renames a resubmitted helpers.py to helpers-1.py, and browsers to helpers (1).py.
    scripts = {
        (*file.parts[:-1], RENAMED.sub("", file.name)): file
        for file in sorted(files, key=lambda file: (file.saved, len(file.name), file.name))
    }
    scripts |= {file.parts: file for file in files}
    used = set()
    for found in examined:
        if not (scripts and found.notebook):
            continue
        pending = [cell.source for cell in found.notebook.cells if cell.kind == "code"]
        while pending:
            for name in IMPORTED.findall(pending.pop()):
                file = scripts.get((*found.file.parts[:-1], f"{name}.py"))
                if file and f"{name}.py" not in found.notebook.modules:
                    with suppress(Unreadable):
                        pending.append(file.read().decode("utf-8-sig", errors="replace"))
                        found.notebook.modules[f"{name}.py"] = pending[-1]
                        used.add(file.parts)
    return used


def work_in(found: Found, lesson: Lesson) -> int:
    """The answers attempted. The blanks of an earlier version of the lesson are none."""
    blanks = {cell.grade_id: cell for cell in lesson.cells if cell.grade_id}
    cells = [
        replace(cell, source=blank.source)
        if (blank := blanks.get(cell.grade_id)) and _is_as_released(cell, blank)
        else cell
        for cell in (found.notebook.cells if found.notebook else [])
    ]
    return attempted(restore(cells, lesson))


def _is_as_released(cell: Cell, original: LessonCell) -> bool:
    node = NotebookNode(original.node, source=cell.source)
    return bool(cell.checksum == compute_checksum(node))


@lru_cache(maxsize=1024)
def _marks(source: str, grade_id: str) -> frozenset[str]:
    marks = {f"text {squeeze(source)}", f"id {grade_id}", *_names(source)}
    return frozenset(marks - {"text ", "id "})


def _names(text: str) -> set[str]:
    checked = {f"check {name}" for name in checked_in(text)}
    return checked | {f"def {name}" for name in DEFINED.findall(text)}


def _suffix(file: File) -> str:
    return PurePosixPath(file.name).suffix.lower()


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
