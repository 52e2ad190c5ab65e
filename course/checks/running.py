"""Run async code from a check, whether or not a notebook's event loop is already running."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any

from course.checks.core import CheckFailed

PATIENCE_SECONDS = 20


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
