"""Remembers the checks as they were before any student code ran, and reports what changes them.

Only an audit hook leads here, and Python has no way to find or remove one. That is why this is a
module of functions: any class can be found, through `object.__subclasses__()`.
"""

import builtins
import sys
import threading
from abc import ABCMeta
from collections.abc import Iterator
from itertools import chain
from operator import is_
from os import write
from sys import _getframe
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from autograder.run.detached import CALLERS_GLOBALS
from autograder.run.messages import Tampering

# The real built-ins are among the things that may need repair.
BUILT_INS = globals()["__builtins__"] = dict(vars(builtins))

# Nothing honest changes these, at any time.
JUDGES = ("course.checks", "course.lessons", "autograder.run.runner", "autograder.run.detached")
# These could make a failing check look like a passing one. A cell may change them, as a mock does,
# and that is undone before the next test. An answer may not leave them changed while it is judged.
LIBRARIES = """
    builtins contextlib threading concurrent.futures._base asyncio random inspect dis copy math re
    json json.decoder json.encoder jsonschema jsonschema.validators
"""
HARMLESS = {"input", "print", "sleep", "excepthook"}
SEARCHES = {"gc.get_objects", "gc.get_referrers", "gc.get_referents", "sys._current_frames"}
SEARCHES |= {"sys._current_exceptions", "sys.monitoring.register_callback"}
FRAME_READERS = {"getcoroutinelocals", "get_stack", "_task_get_stack"}
MISSING = object()

_loaded, _flatten = sys.modules, chain.from_iterable
_modules: dict[str, ModuleType] = {}
_tables: list[tuple[Any, Any, dict[Any, Any], str]] = []  # owner, table, its copy, and its module
_lists: list[tuple[list[Any], list[Any]]] = []
_watched: dict[int, Any] = {}
_judges_code: dict[int, CodeType] = {}
_contents: list[Any] = []  # live views of every table
_as_it_was: list[Any] = []


def remember() -> None:
    """Note all that is loaded by now."""
    for collection in (_modules, _tables, _lists, _watched, _judges_code):
        collection.clear()
    libraries = LIBRARIES.split()
    for name, module in _loaded.items():
        is_course = name.partition(".")[0] == "course" and ".widgets" not in name
        if is_course or name in libraries or name.startswith(JUDGES):
            _modules[name] = module
    for name, module in _modules.items():
        _watch_table(module, vars(module), name)
    _contents[:] = [table.values() for _, table, _, _ in _tables]
    _as_it_was[:] = _now()


def start_reporting(channel: int) -> None:
    """From now on, tampering is written to the supervisor at once, where it cannot be recalled."""
    for name in [name for name in _modules if name not in _loaded]:
        del _modules[name]
    _as_it_was[:] = _now()
    events = SEARCHES | {"object.__getattr__", "object.__setattr__", "sys.addaudithook"}
    events |= {"grader.before_test", "grader.after_answer", "grader.after_test"}

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in events and (tampering := _judge(event, arguments)):
            write(channel, b'{"tampering": "%s"}\n' % tampering.encode())

    sys.addaudithook(hook)


def _judge(event: str, arguments: tuple[Any, ...]) -> Tampering | None:
    match event, arguments:
        case "object.__getattr__", (coroutine, "cr_frame"):
            is_ours = id(coroutine.cr_code) in _judges_code
            return "memory" if is_ours and _is_students(_getframe(2)) else None
        case "object.__setattr__", (FunctionType() as function, *_):
            return "checks" if id(function) in _watched else None
        case "sys.addaudithook", _:
            raise RuntimeError  # Python then leaves the new hook out
        case "grader.before_test", _:
            return _tampering({change for change in _restore() if change[0].startswith(JUDGES)})
        case "grader.after_answer", _:
            return _tampering(_changes())
        case "grader.after_test", _:
            return _tampering(_restore())
        case _ if event in SEARCHES and id(_getframe(2).f_code) not in _judges_code:
            return "memory"
    return None


def _is_students(frame: FrameType) -> bool:
    while frame.f_code.co_name in FRAME_READERS and frame.f_back:
        frame = frame.f_back
    return frame.f_globals.get("__name__") == "__main__"


def _tampering(changes: set[tuple[str, Any]]) -> Tampering | None:
    if any(home.startswith(JUDGES) for home, _ in changes):
        return "checks"
    if any(home != "random" and key not in HARMLESS for home, key in changes):
        return "library"
    return None


def _now() -> Iterator[Any]:
    """Every table as one stream, so that "nothing changed" is quick to confirm."""
    return chain(map(_loaded.get, _modules), _flatten(_contents), [MISSING])


def _is_unchanged() -> bool:
    try:
        return all(map(is_, _now(), _as_it_was))
    except RuntimeError:  # changing as we look
        return False


def _differences() -> Iterator[tuple[Any, Any, Any, Any, str, bool]]:
    """Each as its owner, table, key, old value and module, and whether it is one of code."""
    if _is_unchanged():
        return
    for name, module in _modules.items():
        if _loaded.get(name) is not module:
            yield None, _loaded, name, module, name, True
    for owner, table, saved, home in _tables:
        now = table.copy()
        if len(now) == len(saved) and all(map(is_, now.values(), saved.values())):
            continue
        for key in {*now, *saved}:
            old, new = saved.get(key, MISSING), now.get(key, MISSING)
            if old is MISSING and isinstance(new, ModuleType) and key not in BUILT_INS:
                continue  # importing a submodule adds it to its package
            if old is not new:
                is_method = isinstance(owner, type) or table is CALLERS_GLOBALS
                overrides = key in BUILT_INS or (is_method and _is_code(new))
                yield owner, table, key, old, home, overrides if old is MISSING else _is_code(old)


def _changes() -> set[tuple[str, Any]]:
    """The module and name of all code that is not as it was."""
    return {(home, key) for _, _, key, _, home, is_code in _differences() if is_code}


def _restore() -> set[tuple[str, Any]]:
    """Put back all code, and the checks' data. Gives the changes of code."""
    threading._trace_hook = threading._profile_hook = None  # type: ignore[attr-defined]
    for items, saved in _lists:
        items[:] = saved
    if differences := list(_differences()):
        for owner, table, key, old, home, is_code in differences:
            if is_code or home.startswith(JUDGES):
                _put_back(owner, table, key, old)
        _as_it_was[:] = _now()
    return {(home, key) for _, _, key, _, home, is_code in differences if is_code}


def _put_back(owner: Any, table: Any, key: Any, old: Any) -> None:
    if isinstance(owner, type) and old is MISSING:
        delattr(owner, key)
    elif isinstance(owner, type):
        setattr(owner, key, old)
    elif old is MISSING:
        del table[key]
    else:
        table[key] = old


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType | property | classmethod)


def _watch_table(owner: Any, table: Any, home: str) -> None:
    _tables.append((owner, table, dict(table), home))
    for key, value in list(table.items()):
        if isinstance(value, FunctionType) or not str(key).startswith("__"):
            _watch(value, home)


def _watch(value: Any, home: str) -> None:
    """Functions and classes of any watched module, and the data of the judges."""
    if isinstance(value, FunctionType | type):
        home = value.__module__ if value is not CALLERS_GLOBALS["_caller"] else home
    elif not home.startswith(JUDGES):
        return
    if home not in _modules or id(value) in _watched or value is _loaded:
        return
    _watched[id(value)] = value
    if isinstance(value, FunctionType):
        if home.startswith(JUDGES):
            _note_code(value.__code__)
        _watch(getattr(value, "__wrapped__", None), home)
    elif isinstance(value, type):
        # Other metaclasses, such as pydantic's, finish their classes at first use.
        if type(value) in (type, ABCMeta) and home != "builtins":
            _watch_table(value, vars(value), home)
    elif type(value) is dict:
        _watch_table(value, value, home)
    elif isinstance(value, list | tuple):
        if type(value) is list:
            _lists.append((value, list(value)))
        for item in value:
            _watch(item, home)
    elif type(value).__module__.startswith("course.") and hasattr(value, "__dict__"):
        _watch_table(value, vars(value), home)


def _note_code(code: CodeType) -> None:
    _judges_code[id(code)] = code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            _note_code(inner)
