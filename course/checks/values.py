"""Compare and show what an answer gave back."""

import json
import math
import reprlib
from collections.abc import Iterable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

MISSING: Any = object()


def same(got: Any, expected: Any) -> bool:
    """Equality of data. A subclass will do, but its own __eq__ gets no say, and True is not 1."""
    if type(got).__module__ == "numpy":
        got = got.tolist()
    if expected is None or isinstance(expected, bool):
        return got is expected
    if isinstance(expected, int | float):
        return _same_number(got, expected)
    if isinstance(expected, str):
        return isinstance(got, str) and str.__eq__(got, expected)
    if isinstance(expected, dict):
        return includes(got, expected) and len(got) == len(expected)
    if isinstance(expected, list | tuple):
        return (
            isinstance(got, list | tuple)
            and len(got) == len(expected)
            and all(map(same, got, expected))
        )
    return type(got) is type(expected) and bool(got == expected)


def includes(got: Any, expected: dict[Any, Any]) -> bool:
    """Whether a dict has these entries, whatever else it has."""
    return isinstance(got, Mapping) and all(
        key in got and same(got[key], value) for key, value in expected.items()
    )


def same_items(got: Any, expected: Iterable[Any]) -> bool:
    """Whether a list has these items, in any order."""
    if not isinstance(got, list | tuple):
        return False
    left = list(got)
    for item in expected:
        found = next((at for at, each in enumerate(left) if same(each, item)), None)
        if found is None:
            return False
        del left[found]
    return not left


def _same_number(got: Any, expected: float) -> bool:
    if isinstance(got, bool) or not isinstance(got, Real | Decimal):
        return False
    if isinstance(got, int) and isinstance(expected, int):
        return int.__eq__(got, expected)
    try:
        return math.isclose(got, expected, rel_tol=1e-9, abs_tol=1e-9)
    except OverflowError:
        return False


def from_json(text: Any) -> Any:
    """The value in a JSON string, or MISSING."""
    try:
        return json.loads(text) if isinstance(text, str) else MISSING
    except ValueError:
        return MISSING


def carries(content: Any, value: Any) -> bool:
    """Whether a result's text is this value: as JSON or, for a string, as it is."""
    return same(from_json(content), value) or (isinstance(value, str) and same(content, value))


def error_text(value: Any) -> str:
    """The message in {"error": message}, or "" for anything else."""
    message = value.get("error") if isinstance(value, dict) else None
    return message.strip() if isinstance(message, str) else ""


def dig(value: Any, *path: str) -> Any:
    """value[a][b]..., or None where the path ends early."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


class _Short(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxstring = self.maxother = 160
        self.maxlist = self.maxtuple = 8

    def repr_dict(self, x: dict[Any, Any], level: int) -> str:
        # reprlib's own would sort the keys.
        items = [f"{key!r}: {self.repr1(item, level - 1)}" for key, item in list(x.items())[:8]]
        return "{" + ", ".join(items + ["..."] * (len(x) > 8)) + "}" if level > 0 else "{...}"

    def repr_function(self, x: Any, level: int) -> str:
        return str(x.__name__)

    def repr_ChatCompletionMessageFunctionToolCall(self, x: Any, level: int) -> str:
        return f"<{x.id}: {x.function.name} {x.function.arguments}>"


def show(value: Any) -> str:
    text = _Short().repr(value)
    return text if len(text) <= 600 else text[:600] + " ..."


def show_call(name: str, /, *args: Any, **kwargs: Any) -> str:
    parts = [*map(show, args), *(f"{key}={show(value)}" for key, value in kwargs.items())]
    return f"{name}({', '.join(parts)})"
