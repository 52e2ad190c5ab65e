"""Judge text that a student wrote for a model to read, in whatever words they chose."""

import re
from typing import Any

PLACEHOLDERS = {"todo", "tbd", "fixme", "xxx", "none", "description", "docstring", "string", "text"}


def words_in(text: Any) -> list[str]:
    return re.findall(r"\w+", text.lower()) if isinstance(text, str) else []


def describes(text: Any, at_least: int = 1) -> bool:
    """Whether it has this many different words, and is more than "x" or "TODO"."""
    words = set(words_in(text))
    return len(words) >= at_least and any(len(word) > 2 for word in words - PLACEHOLDERS)


def mentions(text: str, pattern: str) -> bool:
    """A pattern lists every way that we know to say a thing, the exercise's own among them."""
    return bool(re.search(pattern, text.replace("’", "'"), re.IGNORECASE | re.DOTALL))
