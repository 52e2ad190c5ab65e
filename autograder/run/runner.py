"""Runs cells, in the same process as the student's code. It is told of one cell at a time.

Student code can replace whatever it can import. So this module binds what it needs before any
of that code runs, and keeps its own copy of the built-ins.
"""

import __future__

import ast
import builtins
import io
import linecache
import os
import sys
import threading
import traceback
from inspect import CO_COROUTINE
from json import JSONEncoder
from marshal import loads
from os import lseek, read, write
from pathlib import Path
from sys import setprofile, settrace
from types import CodeType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from autograder.run.guard import BUILT_INS, Guard
from autograder.run.session import Message
from course.checks import CheckFailed

globals()["__builtins__"] = BUILT_INS

LONGEST_OUTPUT = 10_000
POSTPONED_ANNOTATIONS = __future__.annotations.compiler_flag


class ChecksReplaced(Exception):
    pass


class Output(io.StringIO):
    """Keeps the start of what a cell prints."""

    encoding = "utf-8"

    def write(self, text: str) -> int:
        if (room := LONGEST_OUTPUT - self.tell()) > 0:
            super().write(text[:room])
        return len(text)

    def close(self) -> None:
        """Student code may close sys.stdout, and we still have to read it."""


class Runner:
    def __init__(self, shell: InteractiveShell) -> None:
        shell.system = _no_shell_commands  # type: ignore[method-assign]
        self._namespace = shell.user_ns
        self._given: dict[str, Any] = {}  # `check` and the like, as the set-up cells bound them
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._guard = Guard()

    def report_progress_to(self, path: Path) -> None:
        """If the process dies, this file tells the supervisor which statement was running."""
        self._progress = os.open(path, os.O_WRONLY)

    async def serve(self, channel: int) -> None:
        write(channel, b".")
        while header := read(channel, 4):
            size, body = int.from_bytes(header), b""
            while len(body) < size:
                body += read(channel, size - len(body))
            reply = await self.answer(loads(body))
            while reply:
                reply = reply[write(channel, reply) :]

    async def answer(self, step: Message) -> bytes:
        streams = sys.stdin, sys.stdout, sys.stderr
        sys.stdin = io.StringIO()
        sys.stdout = sys.stderr = output = Output()
        try:
            reply = await (self._run_test(step) if "proof" in step else self._run_cell(step))
        finally:
            sys.stdin, sys.stdout, sys.stderr = streams
        return JSONEncoder().encode({**reply, "printed": output.getvalue()}).encode() + b"\n"

    async def _run_cell(self, step: Message) -> Message:
        """Statement by statement, so that a leftover experiment does not cost the `def` below."""
        if step["gives"]:
            self._guard.restore()
            self._namespace["__builtins__"] = builtins
        try:
            statements = self._parse(step)
        except Exception as error:
            return {"error": _describe(error)}
        errors = []
        for index in step["statements"]:
            lseek(self._progress, 0, 0)
            write(self._progress, b"%8d" % index)
            try:
                await _run(self._compile(statements[index], step["name"]), self._namespace)
            except MemoryError:
                return {"out_of_memory": True}
            except BaseException as error:
                errors.append(_describe(error))
        self._given |= {n: self._namespace[n] for n in step["gives"] if n in self._namespace}
        return {"error": errors[0]} if errors else {}

    async def _run_test(self, step: Message) -> Message:
        """The proof goes back only from the last line here, when every statement has finished."""
        namespace = {
            name: value
            for name, value in self._namespace.items()
            if type(name) is str and (name not in BUILT_INS or name in step["shadows"])
        }
        namespace |= {**self._given, "__name__": "__main__", "__builtins__": builtins}
        value = None
        self._guard.restore()
        if "seed" in step:
            os.environ["COURSE_SEED"] = step["seed"]
        try:
            for code in step["compiled"]:
                settrace(None)  # a trace function can jump over lines
                setprofile(None)
                value = await _run(loads(code), namespace)
                if self._guard.restore():
                    raise ChecksReplaced
        except MemoryError:
            return {"out_of_memory": True}
        except BaseException as error:
            # A check gives up on an answer that hangs, but cannot stop its thread.
            return {**_failure(error), "spoiled": threading.active_count() > 1 or _ran_out(error)}
        return {"proof": step["proof"], "credit": value if type(value) in (int, float) else None}

    def _parse(self, step: Message) -> list[ast.stmt]:
        name, text = step["name"], step["text"]
        linecache.cache[name] = (len(text), None, [*io.StringIO(text + "\n")], name)
        return list(ast.parse(text, name).body)

    def _compile(self, statement: ast.stmt, name: str) -> CodeType:
        module = ast.Module([statement], [])
        code: CodeType = compile(module, name, "exec", self._flags, dont_inherit=True)
        self._flags |= code.co_flags & POSTPONED_ANNOTATIONS
        return code


async def _run(code: CodeType, namespace: dict[str, Any]) -> Any:
    value = eval(code, namespace)
    return await value if code.co_flags & CO_COROUTINE else value


def _no_shell_commands(command: str) -> None:
    print("Shell commands are not run during grading.")


def _ran_out(error: BaseException) -> bool:
    return isinstance(error.__cause__ or error.__context__, MemoryError)


def _failure(error: BaseException) -> Message:
    if isinstance(error, CheckFailed):
        return {"error": str(error), "headline": error.headline, "advice": error.advice}
    if isinstance(error, ChecksReplaced):
        return {"error": "The answer changed the checks while they ran.", "tampered": True}
    return {"error": _describe(error), "undefined": isinstance(error, NameError)}


def _describe(error: BaseException) -> str:
    """The last line of the notebook that was reached, and the error."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f"line {f.lineno}: {f.line}\n" for f in frames if f.filename.startswith("<cell")]
    return "".join([*lines[-1:], *traceback.format_exception_only(error)]).strip()[:LONGEST_OUTPUT]
