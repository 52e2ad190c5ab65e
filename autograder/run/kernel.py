"""Without a sandbox: the same runner, in a Jupyter kernel driven by nbgrader's own executor."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.preprocessors import Execute

from autograder.run.session import (
    ENVIRONMENT,
    PROGRESS,
    SCRATCH,
    Crashed,
    GraderTrouble,
    Limits,
    Message,
    Stopped,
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

    def ask(self, request: Message) -> Any:
        self._reply.unlink(missing_ok=True)
        cell = new_code_cell(f"await __grader__({request!r})")
        try:
            self._executor.execute_cell(cell, 0, store_history=False)
            return json.loads(self._reply.read_bytes())
        except CellTimeoutError:
            raise Stopped(f"was still running after {self._executor.timeout} s") from None
        except (DeadKernelError, OSError, ValueError):
            raise Crashed from None
