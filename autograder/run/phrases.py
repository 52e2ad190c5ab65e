"""The words for a hidden test's failure, picked from the source of the checks.

What the runner sends only selects among them, since an answer can put anything in a failure.
"""

import builtins
from collections.abc import Iterator
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType

import course.checks
import course.lessons

MOST_PIECES = 3  # as in "your code raised " + "KeyError" + "."
SHORTEST_PHRASE = 8


def known_phrase(sent: str, own: frozenset[str]) -> str:
    """The phrase that `sent` is, or as much of its start as is made of whole known sentences."""
    known, pieces = own | _phrases(), list[str]()
    rest = sent.strip()
    while rest and len(pieces) < MOST_PIECES:
        if not (piece := max(filter(rest.startswith, known), key=len, default="")):
            break
        rest = rest.removeprefix(piece)
        pieces.append(piece + " " * rest.startswith(" "))
        rest = rest.removeprefix(" ")
    while rest and pieces and not pieces[-1].rstrip().endswith((".", "?")):
        pieces.pop()
    return "".join(pieces).strip()


@cache
def _phrases() -> frozenset[str]:
    phrases = {".", *(name for name in vars(builtins) if name.endswith("Error"))}
    for package in (course.checks, course.lessons):
        for path in Path(package.__path__[0]).rglob("*.py"):
            code = SourceFileLoader(path.stem, str(path)).get_code(path.stem)
            texts = (text.strip() for text in _texts(code))
            phrases.update(text for text in texts if len(text) >= SHORTEST_PHRASE and " " in text)
    return frozenset(phrases)


def _texts(constant: object) -> Iterator[str]:
    if isinstance(constant, str):
        yield constant
    elif isinstance(constant, CodeType | tuple):
        for part in constant.co_consts if isinstance(constant, CodeType) else constant:
            yield from _texts(part)
