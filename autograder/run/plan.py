"""Decide which statements of a restored notebook run, and in what order."""

import ast
import builtins
import copy
import marshal
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from autograder.lesson import Lesson, LessonCell, Role
from autograder.restore import RestoredCell, new_names
from autograder.statements import Statement, read_code

SLOW_TO_LOAD = re.compile(r"anthropic|pydantic_ai|mcp")
WRONG_ANSWER = "lambda *args, **kwargs: None"


Compiled = tuple[bytes, ...]  # a statement at a time, so that nothing can rewrite a test


@dataclass(frozen=True, eq=False)
class Step:
    """Statements of one cell that is not a test."""

    cell: int
    text: str
    statements: tuple[int, ...]
    gives: tuple[str, ...] = ()  # names that tests take from this step, whatever is rebound later
    aside: bool = False  # the student's part of a cell that is not theirs


@dataclass(frozen=True, eq=False)
class Test:
    cell: int
    grade_id: str
    visible: Compiled
    hidden: Compiled  # empty, if it has no hidden region
    decoy: Compiled  # the same test with a wrong answer in it. Only tampering can pass this
    phrases: frozenset[str]  # of the failures that the test raises itself
    is_second_try: bool = False  # at the end, since the test stands above code which it needs


@dataclass(frozen=True)
class Plan:
    steps: list[Step | Test]
    shadows: list[str]  # built-in names that the lesson itself rebinds
    libraries: list[str]
    files: Path  # the folder of any data that comes with the lesson
    modules: dict[str, str]  # the student's own, by file name


def make_plan(placed: list[RestoredCell], lesson: Lesson, modules: dict[str, str]) -> Plan:
    code = [cell for cell in lesson.cells if cell.kind == "code"]
    planner = _Planner(
        answers=frozenset(name for cell in code for name in cell.defines),
        borrowed=_borrowed_names(placed),
        written=set(),
    )
    steps = [step for index, cell in enumerate(placed) for step in planner.steps(index, cell)]
    too_early = set(_tests_above_their_code(placed))
    steps += [
        replace(step, is_second_try=True)
        for step in steps
        if isinstance(step, Test) and step.cell in too_early
    ]
    bound = {name for cell in code for name in read_code(cell.source).binds}
    used = " ".join(cell.source for cell in code if cell.role is not Role.SHOW)
    libraries = sorted(set(SLOW_TO_LOAD.findall(used)))
    shadows = sorted(bound & set(vars(builtins)))
    return Plan(steps, shadows, libraries, lesson.path.parent, modules)


@dataclass
class _Planner:
    answers: frozenset[str]  # the names that the lesson asks students to define
    borrowed: set[str]
    written: set[str]  # those of `answers` that the student has so far defined in other cells

    def steps(self, index: int, cell: RestoredCell) -> Iterator[Step | Test]:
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
        elif cell.original and cell.role is Role.TEST:
            yield from students_part(lambda s: s.shape not in shapes and s.binds)
            yield replace(_test(cell.original, self.answers), cell=index)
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


@lru_cache(maxsize=256)
def _test(cell: LessonCell, answers: frozenset[str]) -> Test:
    visible, whole = read_code(cell.source), read_code(cell.full_source)
    nodes = _without_values_in_messages(ast.parse(whole.text))
    pairs = list(zip(nodes, whole.statements, strict=True))
    if cell.has_hidden_tests:  # all but the visible check, which will have passed already
        pairs = [(node, s) for node, s in pairs if not (s.is_check and s.shape in visible.shapes)]
    return Test(
        cell=0,
        grade_id=str(cell.grade_id),
        visible=_compile(ast.parse(visible.text).body),
        hidden=_compile(node for node, _ in pairs) if cell.has_hidden_tests else (),
        decoy=_compile(_decoy(pairs, answers)),
        phrases=frozenset(_own_phrases(nodes)),
    )


def _decoy(test: list[tuple[ast.stmt, Statement]], answers: frozenset[str]) -> list[ast.stmt]:
    """It runs none of the student's code, so it cannot disturb the hidden test."""
    statements: list[ast.stmt] = []
    for node, statement in test:
        match node:
            case ast.Expr(ast.Call(ast.Name("check" | "check_hidden"), [_, _, *_]) as call):
                wrong = copy.deepcopy(call)
                wrong.args[1] = ast.parse(WRONG_ANSWER, mode="eval").body
                return [*statements, ast.copy_location(ast.Expr(wrong), node)]
            case _ if not statement.uses & answers:
                statements.append(node)
    return ast.parse("assert False").body


def _own_phrases(test: list[ast.stmt]) -> Iterator[str]:
    for node in ast.walk(ast.Module(test, [])):
        match node:
            case ast.Call(ast.Name("CheckFailed"), arguments):
                yield from (str(a.value) for a in arguments if isinstance(a, ast.Constant))
            case ast.Assert(msg=ast.Constant(message)):
                yield str(message).strip()


def _without_values_in_messages(test: ast.Module) -> list[ast.stmt]:
    """An assert's f"{x} is odd" becomes "… is odd", since x may be a hidden input."""
    for node in ast.walk(test):
        if isinstance(node, ast.Assert) and isinstance(node.msg, ast.JoinedStr):
            parts = (str(p.value) if isinstance(p, ast.Constant) else "…" for p in node.msg.values)
            node.msg = ast.copy_location(ast.Constant("".join(parts)), node.msg)
    return test.body


def _compile(statements: Iterable[ast.stmt]) -> Compiled:
    """An expression keeps its value, which may be partial credit."""
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    return tuple(
        marshal.dumps(
            compile(ast.Expression(node.value), "<test>", "eval", flags, optimize=0)
            if isinstance(node, ast.Expr)
            else compile(ast.Module([node], []), "<test>", "exec", flags, optimize=0)
        )
        for node in statements
    )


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
