"""Remembers the checks as they were before any student code ran, and puts them back."""

import builtins
import sys
import threading
from abc import ABCMeta
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from functools import partial
from itertools import chain
from operator import is_
from random import Random
from types import FunctionType, ModuleType
from typing import Any

# The real built-ins are among the things that may need repair.
BUILT_INS = globals()["__builtins__"] = dict(vars(builtins))

MISSING = object()
flatten = chain.from_iterable
loaded = sys.modules


def _is_ours(name: object) -> bool:
    return isinstance(name, str) and f"{name}.".startswith("course.")


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType | property | classmethod)


class Guard:
    def __init__(self) -> None:
        self._modules = {name: module for name, module in loaded.items() if _is_ours(name)}
        self._tables: list[tuple[Any, Mapping[Any, Any], dict[Any, Any], bool]] = []
        self._lists: list[tuple[list[Any], list[Any]]] = []
        self._attributes: list[tuple[Any, str, Any]] = []
        self._seen: set[int] = set()
        self._libraries: dict[int, Any] = {id(builtins): builtins}
        for name, module in self._modules.items():
            if not name.startswith("course.widgets"):
                self._remember_module(module, with_data=name.startswith("course.checks"))
        self._borrowed = [
            (owner, name, value)
            for owner in (*self._libraries.values(), threading.Thread, Future, Random)
            for name, value in vars(owner).items()
            if callable(value) and getattr(owner, name, None) is value
        ]
        self._now = self._watcher()
        self._then = list(self._now())

    def restore(self) -> bool:
        """Undo every change. True if one was to the course's code, which nothing honest makes."""
        try:
            if all(map(is_, self._now(), self._then)):
                return False
        except (AttributeError, RuntimeError, ValueError):  # deleted, or changing as we look
            pass
        tampered = any(loaded.get(name) is not module for name, module in self._modules.items())
        loaded.update(self._modules)
        for owner, name, value in self._borrowed:
            if getattr(owner, name, None) is not value:
                setattr(owner, name, value)
        for owner, name, value in self._attributes:
            if getattr(owner, name, MISSING) is not value:
                object.__setattr__(owner, name, value)
                tampered |= name != "cell_contents" or _is_code(value)
        for items, saved_items in self._lists:
            items[:] = saved_items
        for owner, table, saved, with_data in self._tables:
            tampered |= self._repair(owner, table, saved, with_data)
        self._then = list(self._now())
        return tampered

    def _watcher(self) -> Any:
        """Everything watched as one stream, so that "nothing changed" is quick to confirm."""
        tables = [table for _, table, _, _ in self._tables]
        lists = [items for items, _ in self._lists]
        views = [table.values() for table in tables]
        owners, names, _ = zip(*self._attributes, *self._borrowed, strict=True)
        sizes = {n: n for n in map(len, (*tables, *lists))}  # equal sizes, as the same object
        return lambda: chain(
            map(sizes.get, map(len, chain(tables, lists))),
            map(loaded.get, self._modules),
            map(getattr, owners, names),
            flatten(views),
            flatten(lists),
        )

    @staticmethod
    def _repair(owner: Any, table: Any, saved: dict[Any, Any], with_data: bool) -> bool:
        tampered = False
        for key in {*table, *saved}:
            old, new = saved.get(key, MISSING), table.get(key, MISSING)
            if old is new or (old is MISSING and isinstance(new, ModuleType)):
                continue  # importing a submodule adds it to its package
            is_code = _is_code(old) or (old is MISSING and key in BUILT_INS)
            tampered |= is_code
            if not (is_code or with_data):
                continue
            if isinstance(owner, type):
                delattr(owner, key) if old is MISSING else setattr(owner, key, old)
            elif old is MISSING:
                del table[key]
            else:
                table[key] = old
        return tampered

    def _remember_module(self, module: ModuleType, with_data: bool) -> None:
        self._attributes.append((module, "__class__", type(module)))
        self._tables.append((module, vars(module), dict(vars(module)), with_data))
        for name, value in list(vars(module).items()):
            if isinstance(value, ModuleType):
                if with_data and not _is_ours(value.__name__) and value is not sys:
                    self._libraries[id(value)] = value
            elif not name.startswith("__") and (with_data or callable(value)):
                self._remember(value)

    def _remember(self, value: Any) -> None:
        if id(value) in self._seen:
            return
        self._seen.add(id(value))
        parts: Iterable[Any] = ()
        if type(value) is dict:
            parts = self._remember_table(value, value)
        elif type(value) is list:
            self._lists.append((value, list(value)))
            parts = value
        elif isinstance(value, tuple):
            parts = value
        elif isinstance(value, FunctionType):
            if _is_ours(value.__module__):
                parts = self._remember_function(value)
        elif isinstance(value, partial):
            parts = (value.func, value.args, value.keywords)
        elif isinstance(value, property):
            parts = (value.fget,)
        elif isinstance(value, type):
            # Other metaclasses, such as pydantic's, finish their classes at first use.
            if _is_ours(value.__module__) and type(value) in (type, ABCMeta):
                parts = self._remember_table(value, vars(value))
        elif _is_ours(type(value).__module__) and hasattr(value, "__dict__"):
            self._attributes += [(value, "__class__", type(value))]
            self._attributes += [(value, "__dict__", vars(value))]
            parts = self._remember_table(value, vars(value))
        elif callable(value) and hasattr(value, "__wrapped__"):
            parts = (value.__wrapped__,)
        for part in parts:
            self._remember(part)

    def _remember_table(self, owner: Any, table: Mapping[Any, Any]) -> list[Any]:
        self._tables.append((owner, table, dict(table), True))
        return [value for key, value in table.items() if key != "__dataclass_fields__"]

    def _remember_function(self, function: FunctionType) -> list[Any]:
        slots: list[tuple[Any, str]] = [(function, "__code__")]
        slots += [(function, n) for n in ("__defaults__", "__kwdefaults__") if getattr(function, n)]
        slots += [(cell, "cell_contents") for cell in function.__closure__ or ()]
        self._attributes += [(owner, name, getattr(owner, name)) for owner, name in slots]
        return [getattr(owner, name) for owner, name in slots]
