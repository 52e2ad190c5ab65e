"""In a notebook, say in a line or two what stopped a cell, where a traceback would bury it."""

import ast
import asyncio
import sys
import traceback
from collections.abc import Iterator
from types import TracebackType
from typing import Any

from course.checks import CheckFailed
from course.checks.core import is_exercise
from course.checks.mistakes import students_line
from course.errors import CourseError
from course.model.clients import LOCAL

# For each name that a stopped cell would have set, the unwritten exercise that stopped it.
_never_set: dict[str, str] = {}


def shorten_tracebacks(shell: Any) -> None:
    kinds = (Exception, BaseExceptionGroup, KeyboardInterrupt, asyncio.CancelledError)
    shell.set_custom_exc(kinds, _show)


def _show(
    shell: Any, kind: type, error: BaseException, trace: TracebackType, tb_offset: int | None = None
) -> None:
    shown = error
    while isinstance(shown, BaseExceptionGroup) and len(shown.exceptions) == 1:
        shown = shown.exceptions[0]  # an MCP session wraps whatever is raised inside it
    cell = shell.history_manager.input_hist_parsed[-1]
    if not isinstance(shown, CheckFailed) and (message := _explain(error, cell)):
        shown = CourseError(message)
    if shown is error:
        shell.showtraceback((kind, error, trace), tb_offset=tb_offset, running_compiled_code=True)
    else:
        shown.__suppress_context__ = True
        shell.showtraceback((type(shown), shown, shown.__traceback__), tb_offset=0)
    # For %tb and %debug.
    vars(sys).update(last_type=kind, last_value=error, last_exc=error, last_traceback=trace)


def _explain(error: BaseException, cell: str) -> str:
    for each in _causes(error):
        exercise, message = _unwritten(each)
        if message:
            _never_set.update(dict.fromkeys(_names_set(cell), exercise) if exercise else {})
            return message
        if isinstance(each, CourseError) and not isinstance(each.__cause__, NotImplementedError):
            return str(each)
        if isinstance(each, KeyboardInterrupt) or (
            each is error and isinstance(each, asyncio.CancelledError)
        ):
            return _with_line("The cell was interrupted. Run it again to start it afresh.", error)
        if message := _api_message(each):
            return _with_line(message, error)
    return ""


def _causes(error: BaseException) -> Iterator[BaseException]:
    yield error
    for inner in error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__]:
        if inner:
            yield from _causes(inner)


def _unwritten(error: BaseException) -> tuple[str, str]:
    """The exercise whose blank caused this, where it is known, and what to say."""
    if isinstance(error, NotImplementedError) and not error.args and error.__traceback__:
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        name = frame.f_code.co_qualname.partition(".")[0]
        if name == "<module>":
            return "", "This exercise is not written yet. Put your code in place of the raise line."
        if frame.f_globals.get("__name__") == "__main__":
            return name, f"This cell needs {name}, which is not written yet."
    if isinstance(error, NameError) and (name := error.name or ""):
        if is_exercise(name):
            return name, f"This cell needs {name}, an exercise that is not written or not run yet."
        if exercise := _never_set.get(name):
            return exercise, f"This cell needs {name}, from a cell above that waits for {exercise}."
    return "", ""


def _names_set(cell: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(cell)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name


def _api_message(error: Any) -> str:
    """What the course's own API answered, if this is a client's exception for that."""
    if not type(error).__module__.startswith(("openai", "anthropic")):
        return ""
    if not (hasattr(error, "response") and str(error.request.url).startswith(LOCAL)):
        return ""
    message = error.response.json()["error"]["message"]
    return f"{type(error).__name__} ({error.status_code}): {message}"


def _with_line(message: str, error: BaseException) -> str:
    line = students_line(error)
    where = f"At your line: {line}\n" if line else ""
    return f"{message}\n\n{where}For the whole traceback, run %tb"
