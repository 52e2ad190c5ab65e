"""Name the likely mistake behind an exception, and find the student's own line."""

import dis
import re
import traceback
from collections.abc import Iterator
from types import CodeType
from typing import Any

STILL_A_STRING = (
    "The arguments arrive as a JSON string. Did you turn them into a dict with json.loads?"
)
MISSING_AWAIT = "Calling an async function only makes a coroutine. Is an await missing?"
UNPACK = "Does the function get its arguments by name? function(**arguments) spreads a dict out."

# The first pattern that matches "ErrorType: message" gives the advice.
LIKELY = {
    r"coroutine|'_GatheringFuture'": MISSING_AWAIT,
    r"must be a mapping, not str|string indices must": STILL_A_STRING,
    r"'str' object has no attribute '(items|get|values)'": STILL_A_STRING,
    r"(?s)CallToolRequestParams.*valid dictionary": STILL_A_STRING,
    r"the JSON object must be str.*not dict": (
        "That value is a dict already, so it needs no json.loads."
    ),
    r"'(?!None)[A-Z]\w+' object is not subscriptable": (
        "That is an object, not a dict. Reach its parts with dots, as in call.function.name."
    ),
    r"'dict' object has no attribute": (
        'That is a dict, so reach its parts with brackets: value["key"].'
    ),
    r"has no attribute '(inputSchema|isError|structuredContent)'": (
        "In Python, MCP's fields are written in snake_case, such as input_schema and is_error."
    ),
    r"can't be used in 'await'|object can't be awaited": (
        "Only what an async function returns can be awaited."
    ),
    r"cannot be called from a running event loop|event loop is already running": (
        "Inside async code, and in a notebook, use await: an event loop is running already."
    ),
    r"missing \d+ required positional|takes \d+ positional|unexpected keyword argument": (
        f"A function was called with arguments that do not fit it. {UNPACK}"
    ),
    r"'NoneType' object is not iterable": (
        "Something is None here. When the model answers in words, tool_calls is None."
    ),
    r"BadRequestError.*tool_choice": (
        "The API refused that tool_choice. Its message shows the shapes it takes."
    ),
    r"NameError": "Is that name spelled right, and have you run the cell that defines it?",
    r"not JSON serializable": "json.dumps takes only plain data. For an exception, use str(error).",
}


def likely_mistake(error: BaseException) -> str:
    described = f"{type(error).__name__}: {error}"
    return next((advice for pattern, advice in LIKELY.items() if re.search(pattern, described)), "")


def students_line(error: BaseException) -> str:
    """The deepest line in the traceback that belongs to no library."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [(frame, line) for frame, line in frames if frame.f_globals.get("__name__") == "__main__"]
    if not own:
        return ""
    (last,) = traceback.StackSummary.extract(own[-1:])
    return f"{last.line}    (line {last.lineno}, in {last.name})"


def builtins_used(function: Any) -> set[str]:
    """The built-in names that a function, or a helper of the student's that it calls, loads."""
    used: set[str] = set()
    waiting: list[Any] = [function]
    seen: set[Any] = set()
    while waiting:
        current = waiting.pop()
        if not hasattr(current, "__code__") or current in seen:
            continue
        seen.add(current)
        for name in _globals_loaded(current.__code__):
            if name not in current.__globals__:
                used.add(name)
            elif getattr(current.__globals__[name], "__globals__", None) is current.__globals__:
                waiting.append(current.__globals__[name])
    return used


def _globals_loaded(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_loaded(inner)
