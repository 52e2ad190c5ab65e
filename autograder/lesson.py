"""A lesson as the grader knows it: the students' version, and the tests in full."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from pathlib import Path

from nbformat import NotebookNode
from nbgrader import utils

from autograder.files import digest
from autograder.source import heading, read_source, student_version
from autograder.statements import read_code
from course.errors import CourseError

NOT_RUN = {"live", "demo"}


class Role(Enum):
    TEXT = auto()
    WRITTEN_ANSWER = auto()  # marked by hand
    SET_UP = auto()  # locked code
    ANSWER = auto()
    TEST = auto()
    EXAMPLE = auto()  # code that students may change
    SHOW = auto()  # talks to a model or only shows something, so it is not run


@lru_cache(maxsize=1024)  # most cells are the same in every hand-in
def squeeze(text: str) -> str:
    """Editors change white space, and that is no change to a cell."""
    return " ".join(text.split())


@dataclass(frozen=True, eq=False)
class LessonCell:
    node: NotebookNode  # as students get it
    full_source: str  # as the instructor wrote it

    @cached_property
    def grade_id(self) -> str | None:
        kinds = (utils.is_grade, utils.is_solution, utils.is_locked, utils.is_task)
        is_tracked = any(is_(self.node) for is_ in kinds)
        return str(self.node.metadata.nbgrader.grade_id) if is_tracked else None

    @cached_property
    def source(self) -> str:
        return str(self.node.source)

    @cached_property
    def kind(self) -> str:
        return str(self.node.cell_type)

    @property
    def has_hidden_tests(self) -> bool:
        return self.full_source != self.source

    @cached_property
    def squeezed(self) -> str:
        return squeeze(self.source)

    @cached_property
    def role(self) -> Role:
        if utils.is_solution(self.node):
            return Role.ANSWER if self.kind == "code" else Role.WRITTEN_ANSWER
        if self.kind != "code":
            return Role.TEXT
        if utils.is_grade(self.node):
            return Role.TEST
        if NOT_RUN.intersection(self.node.metadata.get("tags", ())):
            return Role.SHOW
        return Role.SET_UP if utils.is_locked(self.node) else Role.EXAMPLE

    @cached_property
    def defines(self) -> set[str]:
        """The names that an answer is meant to define."""
        if self.role is not Role.ANSWER:
            return set()
        blank = read_code(self.source)
        statements = (blank if blank.binds else read_code(self.full_source)).statements
        own = [s for s in statements if not s.shape.startswith("Import")]
        return {name for statement in own for name in statement.binds}


@dataclass(frozen=True, eq=False)
class Lesson:
    path: Path
    version: str
    cells: tuple[LessonCell, ...]
    metadata: NotebookNode

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def number(self) -> str:
        return self.name.partition("_")[0].lstrip("0")

    @property
    def title(self) -> str:
        return heading([cell.node for cell in self.cells], self.name)

    @cached_property
    def max_score(self) -> float:
        marked = [c.node for c in self.cells if utils.is_grade(c.node) or utils.is_task(c.node)]
        return sum(float(node.metadata.nbgrader.points) for node in marked)


def find_lesson(lessons: list[Lesson], name: str) -> Lesson:
    """By its number or its name."""
    for lesson in lessons:
        if name.lstrip("0") == lesson.number or name.removesuffix(".ipynb") == lesson.name:
            return lesson
    numbers = ", ".join(lesson.number for lesson in lessons)
    raise CourseError(f"There is no lesson {name} with marks. The lessons are {numbers}.")


def load_lesson(path: Path) -> Lesson:
    return _load(path, digest(path.read_bytes()))


@lru_cache(maxsize=64)
def _load(path: Path, version: str) -> Lesson:
    source = read_source(path)
    released = student_version(source, path.name)
    pairs = zip(released.cells, source.cells, strict=True)
    cells = tuple(LessonCell(node, full.source) for node, full in pairs)
    return Lesson(path, version, cells, released.metadata)
