"""Keep libraries' logs and warnings out of a check's output. Checks make things fail on purpose."""

import gc
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

_logged: list[BaseException] = []


class _Collector(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and record.exc_info[1]:
            _logged.append(record.exc_info[1])


@contextmanager
def capturing_logs() -> Iterator[None]:
    handlers, logging.root.handlers = logging.root.handlers, [_Collector()]
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "coroutine .* was never awaited")
            yield
    finally:
        logging.root.handlers = handlers
        _logged.clear()


def drop_unfinished_work() -> None:
    """What an answer never awaited complains when it is collected, so collect it now."""
    _logged.clear()
    gc.collect()


def logged_crash() -> BaseException | None:
    """The exception that an MCP server has just hidden from its client, if any."""
    if not _logged:
        return None
    error = _logged[0]
    _logged.clear()
    while error.__cause__:
        error = error.__cause__
    return error
