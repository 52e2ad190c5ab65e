"""What the supervisor and the runner say to each other."""

import json
from dataclasses import dataclass
from typing import Literal, TypedDict, final

LONGEST_TEXT = 10_000

Tampering = Literal["checks", "library", "memory"]


@final
class CellRequest(TypedDict):
    name: str  # in tracebacks
    text: str
    statements: list[int]  # those to run
    gives: tuple[str, ...]


@final
class TestRequest(TypedDict):
    """A visible test, a hidden test or a decoy. Nothing here tells the last two apart."""

    compiled: tuple[bytes, ...]
    proof: str  # to send back after the last statement
    place: int  # tests of one place see the notebook's names as the first of them did
    seed: str
    shadows: list[str]


Request = CellRequest | TestRequest


@dataclass
class Reply:
    """One line from the runner. Student code may have written it, so none of it is trusted."""

    proof: str = ""
    credit: float = -1.0  # nbgrader's partial credit: a test's last value, if that is a number
    printed: str = ""
    error: str = ""
    headline: str = ""
    advice: str = ""
    undefined: bool = False
    out_of_memory: bool = False
    tampering: str = ""  # such a line is sent as it happens, and the step's reply still follows


def read_reply(line: bytes) -> Reply:
    """Raises ValueError for anything but a reply."""
    given, blank = json.loads(line), vars(Reply())
    if not isinstance(given, dict) or any(
        key not in blank or type(value) is not type(blank[key]) for key, value in given.items()
    ):
        raise ValueError("not a reply")
    for key, value in given.items():
        if isinstance(value, str):
            given[key] = value[:LONGEST_TEXT].encode(errors="replace").decode()
    return Reply(**given)
