"""Run an answer: an async one beside a notebook's event loop, an endless one not for long."""

import asyncio
import ctypes
import sys
import threading
import time
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

from course.checks.failure import CheckFailed

PATIENCE_SECONDS = 20
SPIN_SECONDS = 2


def run_coroutine(coroutine: Coroutine[Any, Any, Any]) -> Any:
    async def limited() -> Any:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS) as limit:
                return await coroutine
        except TimeoutError:
            if not limit.expired():
                raise
        raise CheckFailed(
            f"it was still waiting after {PATIENCE_SECONDS} seconds.",
            "Is it awaiting something that never happens?",
        )

    return in_thread(lambda: asyncio.run(limited()))


def in_thread(function: Callable[[], Any]) -> Any:
    """Call a function where no event loop is running."""
    outcome: Future[Any] = Future()

    def work() -> None:
        try:
            outcome.set_result(function())
        except BaseException as error:
            outcome.set_exception(unwrapped(error))

    threading.Thread(target=work, daemon=True).start()
    return outcome.result()


def unwrapped(error: BaseException) -> BaseException:
    """Task groups wrap whatever is raised inside them."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


class Endless(BaseException):
    """Stops an answer that spins for ever. It is no Exception, so the answer cannot swallow it."""


@contextmanager
def stopping_endless_loops() -> Iterator[None]:
    """It goes by CPU time and stops only the student's code, so a busy computer fails nobody."""
    answering, started, over = threading.get_ident(), time.process_time(), threading.Event()

    def watch() -> None:
        while not over.wait(0.2):
            in_answer = sys._current_frames()[answering].f_globals.get("__name__") == "__main__"
            if in_answer and time.process_time() - started > SPIN_SECONDS:
                # Python has no public way to interrupt one thread.
                interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                interrupt(ctypes.c_ulong(answering), ctypes.py_object(Endless))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        over.set()
