"""Without a sandbox: the same runner, in a Jupyter kernel driven by nbgrader's own executor."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.preprocessors import Execute

from autograder.run.messages import Reply, Request, read_reply
from autograder.run.session import (
    ENVIRONMENT,
    PROGRESS,
    SCRATCH,
    Crashed,
    GraderTrouble,
    Limits,
    TimedOut,
)

# What a Python process needs to start. Keys and tokens are left behind.
INHERITED = (
    "PATH HOME TMPDIR LD_LIBRARY_PATH USERPROFILE USERNAME APPDATA LOCALAPPDATA SYSTEMROOT TEMP"
)

SET_UP = """\
from autograder.run.preload import attach_to_kernel
attach_to_kernel({progress!r}, {reply!r})
"""


class Kernels:
    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="course-grading-"))

    @contextmanager
    def start(self, folder: Path, libraries: list[str], limits: Limits) -> Iterator["Kernel"]:
        executor = Execute(
            kernel_name="python3",
            timeout=300,
            interrupt_on_timeout=False,
            shutdown_kernel="immediate",
            extra_arguments=["--HistoryManager.enabled=False"],
        )
        executor.log.setLevel("CRITICAL")
        environment = {name: os.environ[name] for name in INHERITED.split() if name in os.environ}
        executor.nb = new_notebook(cells=[new_code_cell()])
        with executor.setup_kernel(
            cwd=str(folder / SCRATCH),
            env=environment | ENVIRONMENT,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ):
            reply = folder / "reply"
            reply.touch()
            code = SET_UP.format(progress=str(folder / PROGRESS), reply=str(reply))
            for output in executor.execute_cell(new_code_cell(code), 0).outputs:
                if output.output_type == "error":
                    raise GraderTrouble(f"the kernel could not be set up: {output.evalue}")
            executor.timeout = max(1, round(limits.timeout))
            yield Kernel(executor, reply)

    def close(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


class Kernel:
    def __init__(self, executor: Execute, reply: Path) -> None:
        self._executor, self._reply = executor, reply

    def ask(self, request: Request) -> Iterator[Reply]:
        self._reply.write_bytes(b"")
        cell = new_code_cell(f"await __grader__({request!r})")
        try:
            try:
                self._executor.execute_cell(cell, 0, store_history=False)
            finally:
                yield from map(read_reply, self._reply.read_bytes().splitlines())
        except CellTimeoutError:
            raise TimedOut(self._executor.timeout) from None
        except (DeadKernelError, OSError, ValueError, RecursionError):
            raise Crashed from None
