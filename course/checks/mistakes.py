"""Name the likely mistake behind an exception, and find the student's own line."""

import dis
import re
import traceback
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

STILL_A_STRING = (
    "The arguments arrive as a JSON string. Did you turn them into a dict with json.loads?"
)
MISSING_AWAIT = "Calling an async function only makes a coroutine. Is an await missing?"
UNPACK = "Does the function get its arguments by name? function(**arguments) spreads a dict out."
USED_AS_DICT = (
    r"must be a mapping, not str|string indices must"
    r"|'str' object has no attribute '(items|get|values)'"
)

# The first pattern that matches "ErrorType: message @ the student's line" gives the advice.
# Each says only what that evidence shows.
LIKELY = {
    r"'coroutine' object has no attribute": (
        f"{MISSING_AWAIT} To go on with a dot, write (await f()).name."
    ),
    r"^[^@]*(coroutine|'_GatheringFuture')": MISSING_AWAIT,
    rf"({USED_AS_DICT}).*@.*arg": STILL_A_STRING,
    USED_AS_DICT: "That value is a string, not a dict. If it is JSON text, json.loads reads it.",
    r"(?s)CallToolRequestParams.*valid dictionary": STILL_A_STRING,
    r"the JSON object must be str.*not dict": (
        "That value is a dict already, so it needs no json.loads."
    ),
    r"'(ChatCompletion\w*Call|Function)' object is not subscriptable": (
        "That is an object, not a dict. Reach its parts with dots, as in call.function.name."
    ),
    r"'(?!None)[A-Z]\w+' object is not subscriptable": (
        "That is an object, not a dict. Reach its parts with dots, as in value.name."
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
    r"(tool|<lambda>|waits)\(\) takes 0 positional|takes 0 positional.*@.*(function|arg)": UNPACK,
    r"(call_tool|approve)\(\) got an unexpected": (
        "That function takes the dict itself, with no ** in front."
    ),
    r"missing \d+ required|takes \d+ positional|unexpected keyword argument": (
        "A function was called with arguments that do not fit it. Compare the call with its def "
        "line."
    ),
    r"'(ChatCompletionMessage\w*Call)' object has no attribute": (
        "A call's name and arguments are under call.function."
    ),
    r"'str' object has no attribute 'read'": (
        "json.load reads a file. For a string, use json.loads."
    ),
    r"'dict' object is not callable.*@.*(result\(|submit|map)": (
        "Write pool.submit(function, arguments). With brackets after it, the function runs at once."
    ),
    r"'dict' object is not callable": "That is a dict. Look things up in it with square brackets.",
    r"UnknownType|SchemaError": (
        'Is the validator given the schema under "parameters", not the whole definition?'
    ),
    r"'<' not supported between instances of 'dict'": "Dicts cannot be compared. Sort with key=.",
    r"'NoneType' object (is not (iterable|subscriptable)|has no len).*@.*calls": (
        "Something is None here. When the model answers in words, tool_calls is None."
    ),
    r"BadRequestError.*tool_choice": (
        "The API refused that tool_choice. Its message shows the shapes it takes."
    ),
    r"^KeyError": "A dict does not have that key. Is it one level further in, or not there yet?",
    r"^NameError": "Is that name spelled right, and have you run the cell that defines it?",
    r"(Error|Exception) is not JSON serializable": "An exception is no data, so use str(error).",
    r"not JSON serializable": "json.dumps takes only dicts, lists, strings, numbers and None.",
}


def likely_mistake(error: BaseException) -> str:
    if "unhashable type: 'list'" in str(error) and "gather" in "".join(
        traceback.format_tb(error.__traceback__)
    ):
        return "gather takes coroutines one by one. Spread a list with a star: gather(*coroutines)."
    described = f"{type(error).__name__}: {error} @ {students_line(error)}"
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
        if not isinstance(current, FunctionType) or current in seen:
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
