"""Decide which statements of a restored notebook run, and in what order."""

import ast
import builtins
import marshal
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from autograder.lesson import Lesson, LessonCell, Role
from autograder.restore import RestoredCell, new_names
from autograder.run.wording import vocabulary
from autograder.statements import Statement, read_code

SLOW_TO_LOAD = re.compile(r"anthropic|pydantic_ai|mcp")


@dataclass(frozen=True)
class Step:
    cell: int
    text: str
    statements: tuple[int, ...]
    compiled: tuple[bytes, ...] | None = None  # of a test, so that nothing can rewrite it
    gives: tuple[str, ...] = ()  # names that tests take from this step, whatever is rebound later
    aside: bool = False  # the student's part of a cell that is not theirs

    @property
    def is_test(self) -> bool:
        return self.compiled is not None


@dataclass(frozen=True)
class Plan:
    steps: list[Step]
    hidden: dict[int, Step]  # by cell, the tests that have hidden regions
    too_early: set[int]  # the tests that stand above code which they need
    shadows: list[str]  # built-in names that the lesson itself rebinds
    libraries: list[str]
    known_words: frozenset[str]
    files: Path  # the folder of any data that comes with the lesson
    modules: dict[str, str]  # the student's own, by file name


def make_plan(placed: list[RestoredCell], lesson: Lesson, modules: dict[str, str]) -> Plan:
    code = [cell for cell in lesson.cells if cell.kind == "code"]
    planner = _Planner(
        answers={name for cell in code for name in cell.defines},
        borrowed=_borrowed_names(placed),
        written=set(),
    )
    steps = [step for index, cell in enumerate(placed) for step in planner.steps(index, cell)]
    hidden = {
        index: _hidden_step(index, cell.original)
        for index, cell in enumerate(placed)
        if cell.original and cell.role is Role.TEST and cell.original.has_hidden_tests
    }
    bound = {name for cell in code for name in read_code(cell.source).binds}
    used = " ".join(cell.source for cell in code if cell.role is not Role.SHOW)
    libraries = sorted(set(SLOW_TO_LOAD.findall(used)))
    words = vocabulary([step.text for step in hidden.values()])
    shadows = sorted(bound & set(vars(builtins)))
    too_early = set(_tests_above_their_code(placed))
    return Plan(steps, hidden, too_early, shadows, libraries, words, lesson.path.parent, modules)


@dataclass
class _Planner:
    answers: set[str]  # the names that the lesson asks students to define
    borrowed: set[str]
    written: set[str]  # those of `answers` that the student has so far defined in other cells

    def steps(self, index: int, cell: RestoredCell) -> Iterator[Step]:
        if cell.kind != "code":
            return
        given = read_code(cell.original.source if cell.original else "")
        shapes, bound = given.shapes, given.binds

        def students_part(wanted: Callable[[Statement], object]) -> list[Step]:
            step = replace(_step(index, cell.source, wanted), aside=True)
            return [step] if step.statements else []

        if cell.role is Role.SHOW:
            yield from students_part(lambda s: s.shape not in shapes or s.binds & self.borrowed)
        elif cell.role is Role.SET_UP:
            names = {name for s in given.statements if s.is_definition for name in s.binds}
            yield replace(_step(index, given.text), gives=tuple(sorted(names - self.answers)))
            yield from students_part(lambda s: s.shape not in shapes and not s.binds & bound)
        elif cell.role is Role.TEST:
            yield from students_part(lambda s: s.shape not in shapes and s.binds)
            yield _as_test(_step(index, given.text))
        elif cell.role is Role.ANSWER and cell.is_untouched:
            # A blank must not wipe out an answer that was written in a cell above it.
            yield _step(index, cell.source, lambda s: not s.binds & self.written)
        else:
            yield _step(index, cell.source)
        in_their_place = cell.original.defines if cell.original else set()
        self.written |= new_names(cell) & self.answers - in_their_place


def _step(index: int, source: str, wanted: Callable[[Statement], object] = bool) -> Step:
    code = read_code(source)
    return Step(index, code.text, tuple(i for i, s in enumerate(code.statements) if wanted(s)))


def _hidden_step(index: int, test: LessonCell) -> Step:
    """The whole test, but for the visible check, which has passed already."""
    visible = read_code(test.source).shapes
    step = _step(index, test.full_source, lambda s: not (s.is_check and s.shape in visible))
    return _as_test(step)


def _as_test(step: Step) -> Step:
    compiled = _compile(step.text)
    return replace(step, compiled=tuple(compiled[index] for index in step.statements))


@lru_cache(maxsize=256)
def _compile(test: str) -> list[bytes]:
    """A statement at a time. An expression keeps its value, which may be partial credit."""
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    return [
        marshal.dumps(
            compile(ast.Expression(node.value), "<test>", "eval", flags, optimize=0)
            if isinstance(node, ast.Expr)
            else compile(ast.Module([node], []), "<test>", "exec", flags, optimize=0)
        )
        for node in ast.parse(test).body
    ]


def _tests_above_their_code(placed: list[RestoredCell]) -> Iterator[int]:
    """Students run cells in any order, so an answer or its helper may end up below the test."""
    last_written = {name: index for index, cell in enumerate(placed) for name in new_names(cell)}
    needed: set[str] = set()
    for index, cell in enumerate(placed):
        if cell.kind == "code" and not cell.is_untouched:
            needed |= read_code(cell.source).uses
        if cell.original and cell.role is Role.TEST:
            names = needed | read_code(cell.original.source).uses
            if any(last_written.get(name, index) > index for name in names):
                yield index


def _borrowed_names(placed: list[RestoredCell]) -> set[str]:
    """Names that the student's code takes from cells that are otherwise not run."""
    needed: set[str] = set()
    available: set[str] = set()
    shown: list[Statement] = []
    for cell in placed:
        if cell.kind != "code":
            continue
        code = read_code(cell.source)
        if cell.role is Role.SHOW:
            shown += code.statements
        else:
            available |= code.binds
        if not cell.is_untouched:
            needed |= code.uses
    borrowed: set[str] = set()
    while more := needed - available - borrowed:
        borrowed |= more
        needed.update(*(statement.uses for statement in shown if statement.binds & more))
    return borrowed
