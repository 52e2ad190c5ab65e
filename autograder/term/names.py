"""People's names: as they are shown, as they are compared, and as nbgrader can take them."""

import re
import unicodedata
from collections.abc import Iterable

from autograder.intake.listing import printable


def tidy(name: str) -> str:
    return " ".join(printable(unicodedata.normalize("NFC", name)).split())


def letters(name: str) -> str:
    """The same for names that differ only in case, Unicode form, spaces and punctuation."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(c for c in folded if unicodedata.category(c)[0] in "LMN")


def first_name_first(name: str) -> str:
    last, comma, first = name.partition(",")
    return f"{first.strip()} {last.strip()}" if comma else name


def aliases(*names: str) -> set[str]:
    return {letters(first_name_first(name)) for name in names} - {""}


def loose_aliases(name: str) -> set[str]:
    """Canvas writes Ann Lee as `leeann`, and people leave accents out."""
    words = first_name_first(name).split()
    orders = {letters("".join(words[n:] + words[:n])) for n in range(len(words))}
    parts = (unicodedata.normalize("NFD", order) for order in orders)
    return orders | {re.sub("[\u0300-\u036f]", "", part) for part in parts}


def new_id(label: str, taken: Iterable[str]) -> str:
    """An nbgrader student id. It ends up in paths, patterns and pages, none of them escaped."""
    plain = re.sub(r"[^\w.@-]+", "_", label).strip("._-@")[:50] or "student"
    folded = {name.casefold() for name in taken}  # not every file system tells Ann from ann
    candidates = (plain if n == 1 else f"{plain}-{n}" for n in range(1, len(folded) + 2))
    return next(name for name in candidates if name.casefold() not in folded)
