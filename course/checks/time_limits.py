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
SLICE_SECONDS = 0.05


def wait_patiently(event: threading.Event, seconds: float) -> bool:
    """Wait for an event, counting only the time in which this process got to run.

    A pause of the whole computer costs one slice, however long it lasts. And each slice ends with
    a little work, which takes as long on a crowded computer as the other threads' work does.
    """
    for _ in range(round(seconds / SLICE_SECONDS)):
        if event.wait(SLICE_SECONDS):
            return True
        until = time.thread_time() + SLICE_SECONDS / 20
        while time.thread_time() < until and not event.is_set():
            pass
    return event.is_set()


def run_coroutine(coroutine: Coroutine[Any, Any, Any]) -> Any:
    running: list[asyncio.Task[Any]] = []

    async def main() -> Any:
        running.append(asyncio.ensure_future(coroutine))
        return await running[0]

    try:
        return in_thread(lambda: asyncio.run(main()))
    finally:
        for task in running:
            if not task.done():
                task.get_loop().call_soon_threadsafe(task.cancel)


def in_thread(function: Callable[[], Any]) -> Any:
    """Call a function where no event loop is running."""
    outcome: Future[Any] = Future()
    done = threading.Event()

    def work() -> None:
        try:
            outcome.set_result(function())
        except BaseException as error:
            outcome.set_exception(unwrapped(error))
        done.set()

    threading.Thread(target=work, daemon=True).start()
    if not wait_patiently(done, PATIENCE_SECONDS):
        raise CheckFailed(
            "it was still waiting when the check gave up.",
            "Is it waiting for something that never happens?",
        )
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
    """It counts the CPU time of the student's own code, so neither a busy computer nor a slow
    import fails anybody."""
    answering, started, over = threading.get_ident(), time.process_time(), threading.Event()

    def watch() -> None:
        spent, before = 0.0, started
        while not over.wait(SLICE_SECONDS):
            frame, now = sys._current_frames().get(answering), time.process_time()
            in_answer = frame is not None and frame.f_globals.get("__name__") == "__main__"
            spent, before = spent + (now - before) * in_answer, now
            if in_answer and spent > SPIN_SECONDS:
                # Python has no public way to interrupt one thread.
                interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                interrupt(ctypes.c_ulong(answering), ctypes.py_object(Endless))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        over.set()
