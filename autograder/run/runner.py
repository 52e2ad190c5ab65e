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
import traceback
from inspect import CO_COROUTINE
from json.encoder import JSONEncoder
from marshal import loads
from os import lseek, read, write
from pathlib import Path
from sys import audit
from types import CodeType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from autograder.run.detached import call, call_answer, finish
from autograder.run.messages import LONGEST_TEXT, CellRequest, Reply, Request, TestRequest
from course.checks import CheckFailed
from course.checks.trial import Trial

BUILT_INS = globals()["__builtins__"] = dict(vars(builtins))
POSTPONED_ANNOTATIONS = __future__.annotations.compiler_flag


class Output(io.StringIO):
    """Keeps the start of what a cell prints."""

    encoding = "utf-8"

    def write(self, text: str) -> int:
        if (room := LONGEST_TEXT - self.tell()) > 0:
            super().write(text[:room])
        return len(text)

    def close(self) -> None:
        """Student code may close sys.stdout, and we still have to read it."""


class Runner:
    def __init__(self, shell: InteractiveShell) -> None:
        shell.system = _no_shell_commands  # type: ignore[method-assign]
        Trial.call = call_answer
        self._namespace = shell.user_ns
        self._given: dict[str, Any] = {}  # `check` and the like, as the set-up cells bound them
        self._places: dict[int, dict[str, Any]] = {}  # the namespace, as each test found it
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT

    def report_to(self, channel: int, progress: Path) -> None:
        """If the process dies, `progress` tells the supervisor which statement was running."""
        self._channel, self._progress = channel, os.open(progress, os.O_WRONLY)

    async def serve(self) -> None:
        channel, tell_guard, follows_a_cell = self._channel, audit, True
        write(channel, b".")
        while header := read(channel, 4):
            size, body = int.from_bytes(header), b""
            while len(body) < size:
                body += read(channel, size - len(body))
            request = loads(body)
            if follows_a_cell and "proof" in request:  # before anything that it may have replaced
                tell_guard("grader.before_test")
            follows_a_cell = "proof" not in request
            await self.answer(request)

    async def answer(self, request: Request) -> None:
        streams = sys.stdin, sys.stdout, sys.stderr
        sys.stdin = io.StringIO()
        sys.stdout = sys.stderr = output = Output()
        try:
            if "proof" in request:
                reply = await self._run_test(request)
            else:
                reply = await self._run_cell(request)
        except MemoryError:
            reply = Reply(out_of_memory=True)
        finally:
            sys.stdin, sys.stdout, sys.stderr = streams
        reply.printed = output.getvalue()
        line = JSONEncoder().encode(vars(reply)).encode() + b"\n"
        while line:
            line = line[write(self._channel, line) :]

    async def _run_cell(self, request: CellRequest) -> Reply:
        """Statement by statement, so that a leftover experiment does not cost the `def` below."""
        name, text = request["name"], request["text"]
        if request["gives"]:
            audit("grader.before_test")
            self._namespace["__builtins__"] = builtins
        linecache.cache[name] = (len(text), None, [*io.StringIO(text + "\n")], name)
        try:
            statements = ast.parse(text, name).body
        except Exception as error:
            return Reply(error=_describe(error))
        errors = []
        for index in request["statements"]:
            lseek(self._progress, 0, 0)
            write(self._progress, b"%8d" % index)
            try:
                await _run(self._compile(statements[index], name), self._namespace)
            except MemoryError:
                raise
            except BaseException as error:
                errors.append(_describe(error))
        self._given |= {n: self._namespace[n] for n in request["gives"] if n in self._namespace}
        return Reply(error=errors[0] if errors else "")

    async def _run_test(self, request: TestRequest) -> Reply:
        """The proof goes back only from the last line here, when every statement has finished."""
        then = self._places.setdefault(request["place"], dict(self._namespace))
        self._namespace.update(then)
        namespace = {
            name: value
            for name, value in then.items()
            if type(name) is str and (name not in BUILT_INS or name in request["shadows"])
        }
        namespace |= {**self._given, "__name__": "__main__", "__builtins__": builtins}
        os.environ["COURSE_SEED"] = request["seed"]
        value: Any = None
        tell_guard = audit
        try:
            for code in request["compiled"]:
                value = await _run(loads(code), namespace)
        except MemoryError:
            raise
        except BaseException as error:
            return _failure(error)
        finally:
            tell_guard("grader.after_test")
        return Reply(request["proof"], float(value) if type(value) in (int, float) else -1.0)

    def _compile(self, statement: ast.stmt, name: str) -> CodeType:
        module = ast.Module([statement], [])
        code: CodeType = compile(module, name, "exec", self._flags, dont_inherit=True)
        self._flags |= code.co_flags & POSTPONED_ANNOTATIONS
        return code


async def _run(code: CodeType, namespace: dict[str, Any]) -> Any:
    value = call(eval, code, namespace)
    return await finish(value) if code.co_flags & CO_COROUTINE else value


def _no_shell_commands(command: str) -> None:
    print("Shell commands are not run during grading.")


def _failure(error: BaseException) -> Reply:
    reply = Reply(undefined=isinstance(error, NameError))
    if isinstance(error, CheckFailed):
        reply.error, reply.headline, reply.advice = map(str, (error, error.headline, error.advice))
    else:
        reply.error = _describe(error)
    if type(error) is AssertionError and error.args and type(error.args[0]) is str:
        reply.headline = error.args[0]
    error.__traceback__ = None
    return reply


def _describe(error: BaseException) -> str:
    """The last line of the notebook that was reached, and the error."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f"line {f.lineno}: {f.line}\n" for f in frames if f.filename.startswith("<cell")]
    error.__traceback__ = None  # the student may have kept the error, and this leads to our frames
    return "".join([*lines[-1:], *traceback.format_exception_only(error)]).strip()[:LONGEST_TEXT]
