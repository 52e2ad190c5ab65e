"""Remembers the checks as they were before any student code ran, and puts them back."""

import builtins
import sys
from abc import ABCMeta
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from operator import is_
from types import FunctionType, ModuleType
from typing import Any

# The real built-ins are among the things that may need repair.
BUILT_INS = globals()["__builtins__"] = dict(vars(builtins))

# The parts of Python that could make a failing check look like a passing one.
LIBRARIES = (
    "builtins contextlib threading concurrent.futures._base asyncio random inspect json math"
)
MISSING = object()
flatten = chain.from_iterable
loaded = sys.modules


def _is_ours(module_name: object) -> bool:
    return isinstance(module_name, str) and f"{module_name}.".startswith("course.")


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType | property | classmethod)


class Guard:
    """Code is always put back. Data is put back only in the checks, where nobody has business."""

    def __init__(self) -> None:
        self._modules = {
            name: module
            for name, module in loaded.items()
            if name in LIBRARIES.split() or (_is_ours(name) and ".widgets" not in name)
        }
        # Each entry ends with the module that it was found in.
        self._tables: list[tuple[Any, Any, dict[Any, Any], str]] = []
        self._attributes: list[tuple[Any, str, Any, str]] = []
        self._lists: list[tuple[list[Any], list[Any]]] = []
        self._seen: set[int] = set()
        for name, module in self._modules.items():
            self._attributes.append((module, "__class__", type(module), name))
            self._tables.append((module, vars(module), dict(vars(module)), name))
            for key, value in list(vars(module).items()):
                if not key.startswith("__"):
                    self._remember(value, name)
        self._owners, self._names, _, _ = zip(*self._attributes, strict=True)
        self._contents = [table.values() for _, table, _, _ in self._tables]
        self._contents += [items for items, _ in self._lists]
        self._then = list(self._now())

    def restore(self) -> bool:
        """Undo every change. True if one was to the course's code, which nothing honest makes."""
        try:
            if all(map(is_, self._now(), self._then)):
                return False
        except (AttributeError, RuntimeError, ValueError):  # deleted, or changing as we look
            pass
        changed = {name for name, module in self._modules.items() if loaded.get(name) is not module}
        loaded.update(self._modules)
        for owner, name, value, home in self._attributes:
            if getattr(owner, name, MISSING) is not value:
                object.__setattr__(owner, name, value)
                changed.add(home)
        for items, saved_items in self._lists:
            items[:] = saved_items
        for owner, table, saved, home in self._tables:
            if _repair(
                owner, table, saved, with_data=home.startswith(("course.checks", "course.lessons"))
            ):
                changed.add(home)
        self._then = list(self._now())
        return any(map(_is_ours, changed))

    def _now(self) -> Iterator[Any]:
        """Everything watched as one stream, so that "nothing changed" is quick to confirm."""
        return chain(
            map(loaded.get, self._modules),
            map(getattr, self._owners, self._names),
            flatten(self._contents),
            [MISSING],
        )

    def _remember(self, value: Any, home: str) -> None:
        if isinstance(value, FunctionType | type):
            home = value.__module__
        elif not (home.startswith(("course.checks", "course.lessons")) or callable(value)):
            return
        if home in self._modules and id(value) not in self._seen:
            self._seen.add(id(value))
            for part in self._watch(value, home):
                self._remember(part, home)

    def _watch(self, value: Any, home: str) -> Iterable[Any]:
        """Note what can be changed about one object, and return the objects that it holds."""
        if isinstance(value, FunctionType):
            slots: list[tuple[Any, str]] = [(value, "__code__"), (value, "__defaults__")]
            slots += [(c, "cell_contents") for c in value.__closure__ or () if _holds_code(c)]
            self._attributes += [(owner, name, getattr(owner, name), home) for owner, name in slots]
            return [getattr(owner, name) for owner, name in slots]
        if isinstance(value, type):
            # Other metaclasses, such as pydantic's, finish their classes at first use.
            is_plain = type(value) in (type, ABCMeta) and home != "builtins"
            return self._watch_table(value, vars(value), home) if is_plain else ()
        if type(value) is dict:
            return self._watch_table(value, value, home)
        if type(value) is list:
            self._lists.append((value, list(value)))
        if isinstance(value, list | tuple):
            return value
        if isinstance(value, partial):
            return value.func, value.args, value.keywords
        if _is_ours(type(value).__module__) and hasattr(value, "__dict__"):
            self._attributes.append((value, "__class__", type(value), home))
            self._attributes.append((value, "__dict__", vars(value), home))
            return self._watch_table(value, vars(value), home)
        return [getattr(value, "__wrapped__", None)] if callable(value) else ()

    def _watch_table(self, owner: Any, table: Any, home: str) -> list[Any]:
        self._tables.append((owner, table, dict(table), home))
        return [value for key, value in table.items() if key != "__dataclass_fields__"]


def _holds_code(cell: Any) -> bool:
    try:
        return _is_code(cell.cell_contents)
    except ValueError:  # not filled yet
        return False


def _repair(owner: Any, table: Any, saved: dict[Any, Any], with_data: bool) -> bool:
    """True if any code had been changed."""
    changed = False
    for key in {*table, *saved}:
        old, new = saved.get(key, MISSING), table.get(key, MISSING)
        is_added = old is MISSING
        if old is new or (is_added and isinstance(new, ModuleType) and key not in BUILT_INS):
            continue  # importing a submodule adds it to its package
        overrides = key in BUILT_INS or (isinstance(owner, type) and _is_code(new))
        is_code = overrides if is_added else _is_code(old)
        changed |= is_code
        if is_code or with_data:
            _put_back(owner, table, key, old)
    return changed


def _put_back(owner: Any, table: Any, key: Any, old: Any) -> None:
    if isinstance(owner, type) and old is MISSING:
        delattr(owner, key)
    elif isinstance(owner, type):
        setattr(owner, key, old)
    elif old is MISSING:
        del table[key]
    else:
        table[key] = old
