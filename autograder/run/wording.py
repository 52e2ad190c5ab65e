"""Keep hidden cases out of feedback, even if an answer smuggles them into a failure's message."""

import ast
import builtins
import re
from functools import cache
from pathlib import Path

import course.checks
from course.lessons import files_named

WORD = re.compile(r"\w+")
LIBRARY_ERROR = re.compile(r"[A-Z][A-Za-z]{1,20}(Error|Exception|Retry|Exceeded|Behavior)")


def only_known_words(message: str, known: frozenset[str]) -> str:
    def censor(word: re.Match[str]) -> str:
        return word[0] if word[0] in known or LIBRARY_ERROR.fullmatch(word[0]) else "…"

    return WORD.sub(censor, message)


def vocabulary(tests: list[str]) -> frozenset[str]:
    """The words of the checks, which every student has, and of the tests' own messages."""
    messages = " ".join(re.findall(r"CheckFailed\(([^)]*)\)", "\n".join(tests)))
    return _public_words().union(WORD.findall(messages)) if messages else _public_words()


@cache
def _public_words() -> frozenset[str]:
    words = set(vars(builtins))
    for path in [
        *Path(course.checks.__file__).parent.glob("*.py"),
        *files_named("checks.py").values(),
    ]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                words.update(WORD.findall(node.value))
    return frozenset(words)
