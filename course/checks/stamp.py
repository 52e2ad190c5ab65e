"""Tie a check's result to the text of the answer that it was given for.

Beside its result, a check leaves an unseen stamp: a fingerprint of the cell that last defined each
name in the check's own cell. `course status` compares it with the answer as it is saved.
"""

import hashlib
import re
import sys

from course.model.settings import is_grading

_STAMP = re.compile(r"<!-- checked ([0-9a-f ]+) -->")
_DEFINITION = re.compile(r"^(?:(?:async def|def|class) +(\w+)|(\w+) *[:=])", re.MULTILINE)


def fingerprint(cell: str) -> str:
    lines = filter(None, map(str.rstrip, cell.splitlines()))
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:12]


def defined_in(cell: str) -> set[str]:
    return {function or variable for function, variable in _DEFINITION.findall(cell)}


def leave_stamp(exercise: str) -> None:
    """Outside a notebook there are no cells, and so no stamp."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None or not hasattr(shell, "kernel") or is_grading():
        return
    from IPython.display import display

    cells = shell.history_manager.input_hist_raw
    latest = {name: cell for cell in cells for name in defined_in(cell)}
    named = [latest[word] for word in re.findall(r"\w+", cells[-1]) if word in latest]
    # An answer may define nothing of its name, as when it writes a file. It ran just before.
    judged = named if exercise in latest else [*named, *cells[-2:]]
    prints = " ".join(sorted(set(map(fingerprint, judged))))
    display({"text/html": f"<!-- checked {prints} -->"}, raw=True)


def stamped_in(html: str) -> list[str]:
    return " ".join(_STAMP.findall(html)).split()
