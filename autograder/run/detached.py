"""Call student code on a stack of its own, where it finds no check and no runner to read or change.

A greenlet gives that in the same thread, so signals, SQLite and the event loop behave as they do
in a notebook.
"""

import gc
from collections.abc import Callable, Coroutine, Generator
from sys import audit, setprofile, settrace
from types import CoroutineType, FunctionType, coroutine
from typing import Any

from greenlet import getcurrent, greenlet

CALLERS = 3  # honest code may look a few frames up, as logging does


def _caller(more: int, function: Any, args: Any, kwargs: Any) -> tuple[Any]:
    if more:
        return _caller(more - 1, function, args, kwargs)
    try:
        return (function(*args, **kwargs),)
    finally:
        settrace(None)  # a trace function would be handed our frames, and can jump over lines
        setprofile(None)


# All that student code finds above it: the function above, with these for its globals.
CALLERS_GLOBALS: dict[str, Any] = {
    "__name__": "grading",
    "__builtins__": {},
    "settrace": settrace,
    "setprofile": setprofile,
}
CALLERS_GLOBALS["_caller"] = FunctionType(_caller.__code__, CALLERS_GLOBALS)


def call(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    stack = greenlet(CALLERS_GLOBALS["_caller"])
    stack.gr_context = getcurrent().gr_context
    (value,) = stack.switch(CALLERS, function, args, kwargs)
    return value


@coroutine
def finish(work: Coroutine[Any, Any, Any]) -> Generator[Any, Any, Any]:
    """Like `await work`, with each stretch of it detached."""
    resume: Callable[[Any], Any] = work.send
    given = None
    while True:
        try:
            awaited = call(resume, given)
        except StopIteration as stop:
            return stop.value
        try:
            resume, given = work.send, (yield awaited)
        except BaseException as error:
            resume, given = work.throw, error


def call_answer(answer: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """The guard looks as soon as the answer returns, before a check can use what it changed."""
    tell_guard = audit  # the answer may replace the global
    try:
        value = call(answer, *args, **kwargs)
    finally:
        tell_guard("grader.after_answer")

    async def finished() -> Any:
        try:
            return await finish(value)
        finally:
            tell_guard("grader.after_answer")

    return finished() if type(value) is CoroutineType else value


def hide_other_stacks() -> None:
    """Take away greenlet's own ways from one stack to another."""
    (attributes,) = gc.get_referents(vars(greenlet))
    del attributes["parent"], attributes["gr_frame"]
