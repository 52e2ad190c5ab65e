"""The grader's end of the sandbox: start the fork server, and watch each of its forks."""

import json
import marshal
import os
import site
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, cast

import psutil

from autograder.files import solutions_folder
from autograder.run.messages import Reply, Request, read_reply
from autograder.run.session import (
    ENVIRONMENT,
    SCRATCH,
    Backend,
    Crashed,
    GraderTrouble,
    Limits,
    Stopped,
    TimedOut,
)
from autograder.run.usage import hides_a_file, is_overfull
from course.errors import CourseError

LONGEST_REPLY = 1 << 20
WATCH_EVERY = 0.05
START_TIMEOUT = 300


OTHER_SYSTEM = "grade in a Linux container or in WSL 2 (Linux 5.13 or later, with Landlock)"
OTHER_DISK = (
    "move this course, its Python environment and TMPDIR to Linux's own disk (under WSL, your\n"
    "home folder and not /mnt/c; under Docker Desktop, the image or a volume and not a bind mount)"
)


class NoSandbox(CourseError):
    def __init__(self, reason: str, remedy: str = OTHER_SYSTEM) -> None:
        super().__init__(
            f"Students' code cannot be contained here: {reason}.\nEither {remedy},\n"
            "or, if you trust every hand-in with your files, run `course grade` with --no-sandbox."
        )


def start_backend(sandbox: bool, secrets: Iterable[Path]) -> Backend:
    if sandbox:
        return Sandbox([*secrets, solutions_folder()])
    from autograder.run.kernel import Kernels

    return Kernels()


class Sandbox:
    program = "from autograder.run.fork_server import run; run()"

    def __init__(self, secrets: Iterable[Path]) -> None:
        if sys.platform != "linux":
            raise NoSandbox("the sandbox needs Linux")
        self.folder = Path(tempfile.mkdtemp(prefix="course-grading-"))
        self._lock = threading.Lock()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(START_TIMEOUT)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the sandbox)
        hidden = [path.resolve() for path in (*secrets, self.folder)]
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", self.program, str(theirs.fileno()), *hidden],
                pass_fds=[theirs.fileno()],
                cwd=self.folder,
                env=_environment(self.folder),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._log,
                start_new_session=True,  # no terminal to read, and it tidies up after Ctrl-C
            )
        if problem := self._receive():
            self.close()
            if path := problem.get("refused"):
                raise NoSandbox(f"Landlock's rules do not work on the disk of {path}", OTHER_DISK)
            raise NoSandbox(problem["unavailable"].rstrip("."))

    @contextmanager
    def start(self, folder: Path, libraries: list[str], limits: Limits) -> Iterator["Fork"]:
        order = {"folder": str(folder), "libraries": libraries, "limits": asdict(limits)}
        ours, theirs = socket.socketpair()
        with ours:
            with theirs, self._lock:
                socket.send_fds(self._control, [json.dumps(order).encode()], [theirs.fileno()])
                pid = self._receive()["pid"]
            ours.settimeout(START_TIMEOUT)
            if not ours.recv(1):  # sent from inside the sandbox, before any student code
                raise GraderTrouble("the sandbox could not be entered")
            process = psutil.Process(pid)
            try:
                yield Fork(process, ours, folder / SCRATCH, limits)
            finally:
                with suppress(psutil.NoSuchProcess):
                    process.kill()

    def _receive(self) -> dict[str, Any]:
        with suppress(OSError):
            if data := self._control.recv(1 << 16):
                return dict(json.loads(data))
        self._log.seek(0)
        last_words = self._log.read().decode(errors="replace").splitlines()[-1:]
        raise GraderTrouble(": ".join(["the fork server stopped", *last_words]))

    def close(self) -> None:
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        self._process.wait()
        self._control.close()
        self._log.close()


def _environment(home: Path) -> dict[str, str]:
    environment = {
        **ENVIRONMENT,
        "HOME": str(home),
        "TMPDIR": str(home),
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "PYTHONUSERBASE": site.getuserbase(),
        # A process with threads cannot be forked safely.
        "OPENBLAS_NUM_THREADS": "1",
        "TOKENIZERS_PARALLELISM": "false",
        "MALLOC_ARENA_MAX": "1",  # or each thread would reserve 64 MB of the memory limit
    }
    if "LD_LIBRARY_PATH" in os.environ:  # some Pythons cannot start without it
        environment["LD_LIBRARY_PATH"] = os.environ["LD_LIBRARY_PATH"]
    return environment


class Fork:
    def __init__(
        self, process: psutil.Process, channel: socket.socket, scratch: Path, limits: Limits
    ) -> None:
        self._process, self._channel = process, channel
        self._scratch, self._limits = scratch, limits
        self._maps_read_at, self._cpu_seconds = time.monotonic(), 0.0

    def ask(self, request: Request) -> Iterator[Reply]:
        body = marshal.dumps(cast(Any, request))
        try:
            self._channel.settimeout(self._limits.timeout)
            self._channel.sendall(len(body).to_bytes(4) + body)
            yield from self._replies()
        except (OSError, ValueError, RecursionError, psutil.NoSuchProcess):
            raise Crashed from None

    def _replies(self) -> Iterator[Reply]:
        limits, received, is_answered = self._limits, b"", False
        started, cpu_at_start = time.monotonic(), self._cpu_seconds
        self._channel.settimeout(WATCH_EVERY)
        while not is_answered:
            with suppress(TimeoutError):
                received += (chunk := self._channel.recv(1 << 16))
                if not chunk or len(received) > LONGEST_REPLY:
                    raise Crashed
            *lines, received = received.split(b"\n")
            for reply in map(read_reply, lines):
                is_answered |= not reply.tampering
                yield reply
            self._inspect()
            if self._cpu_seconds - cpu_at_start > limits.cpu_seconds:
                raise Stopped(f"was still running after {limits.cpu_seconds:g} s of computing")
            if not is_answered and time.monotonic() - started > limits.timeout:
                raise TimedOut(limits.timeout)

    def _inspect(self) -> None:
        """Raise if the process has taken too much room."""
        process, limits = self._process, self._limits
        is_due = time.monotonic() - self._maps_read_at > WATCH_EVERY  # they are long
        if is_overfull(process.pid, self._scratch, limits) or (
            is_due and hides_a_file(process.pid, self._scratch)
        ):
            raise Stopped(f"wrote more than {limits.scratch_mb} MB or {limits.scratch_files} files")
        if is_due:
            self._maps_read_at = time.monotonic()
        with process.oneshot():
            if process.status() == psutil.STATUS_ZOMBIE:  # other threads may run on, unseen
                raise Crashed
            if process.num_threads() > limits.threads:
                raise Stopped(f"started more than {limits.threads} threads")
            times = process.cpu_times()
        self._cpu_seconds = times.user + times.system
