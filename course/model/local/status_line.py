"""A line under the running cell that says what the model is doing, and then goes away."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_line_of_cell: dict[str, Any] = {}


@contextmanager
def status_line(message: str) -> Iterator[None]:
    line = _line()
    if line:
        html = f'<span role="status" style="opacity:.65;font-style:italic">{message}</span>'
        line.update({"text/html": html}, raw=True)
    try:
        yield
    finally:
        if line:
            line.update({"text/html": ""}, raw=True)


def _line() -> Any:
    """One line serves all of a cell's requests. Terminals and widget callbacks get none."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    header = getattr(shell, "parent_header", {}).get("header", {})
    if header.get("msg_type") != "execute_request":
        return None
    if header["msg_id"] not in _line_of_cell:
        from IPython.display import display

        _line_of_cell.clear()
        _line_of_cell[header["msg_id"]] = display({"text/html": ""}, raw=True, display_id=True)
    return _line_of_cell[header["msg_id"]]
