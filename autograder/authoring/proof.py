"""Prove a lesson sound: its own answers earn every mark, and its blanks earn none."""

import ast
import asyncio
import io
import linecache
import os
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from autograder.lesson import Lesson, LessonCell, Role
from autograder.source import cell_name
from autograder.statements import read_code
from course.errors import CourseError

ADVICE = {
    Role.TEST: "The lesson's own answer must pass its tests.",
    Role.EXAMPLE: "Grading runs this cell. If it talks to a model, give it the tag `live`.",
}


def prove(lesson: Lesson) -> None:
    for name, cell, error in _run(lesson, answered=True):
        if error:
            advice = ADVICE.get(cell.role, "Grading runs this cell, without the tagged ones.")
            raise CourseError(
                f"{lesson.path.name} fails in {name}. {advice}\n\n{type(error).__name__}: {error}"
            )
    for name, cell, error in _run(lesson, answered=False):
        if cell.role is Role.TEST and not error and cell.node.metadata.nbgrader.points:
            raise CourseError(
                f"{lesson.path.name} gives marks for nothing: {name} passes with every answer "
                "left blank."
            )


def new_namespace() -> dict[str, Any]:
    return {"__name__": "__main__", "get_ipython": InteractiveShell.instance}


def execute(source: str, namespace: dict[str, Any]) -> None:
    """Run a cell in this process, as a kernel would."""
    text = read_code(source).text
    name = f"<cell {hash(text)}>"
    linecache.cache[name] = (len(text), None, text.splitlines(True), name)
    code = compile(text, name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    if waiting := eval(code, namespace):
        asyncio.run(waiting)


def _run(lesson: Lesson, answered: bool) -> list[tuple[str, LessonCell, Exception | None]]:
    """Each cell that grading runs, with what it raised."""
    namespace, outcomes = new_namespace(), []
    with _as_in_grading():
        for cell in lesson.cells:
            if cell.kind == "code" and cell.role is not Role.SHOW:
                is_blank = cell.role is Role.ANSWER and not answered
                error = None
                try:
                    execute(cell.source if is_blank else cell.full_source, namespace)
                except Exception as raised:
                    error = raised
                outcomes.append((cell_name(cell.node), cell, error))
    return outcomes


@contextmanager
def _as_in_grading() -> Iterator[None]:
    """In an empty folder, with no model and no output."""
    unseen, was_set = io.StringIO(), "COURSE_GRADING" in os.environ
    os.environ.setdefault("COURSE_GRADING", "1")
    try:
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
            chdir(folder),
            redirect_stdout(unseen),
            redirect_stderr(unseen),
        ):
            yield
    finally:
        if not was_set:
            del os.environ["COURSE_GRADING"]
