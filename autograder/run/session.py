"""What the supervisor needs of a process that runs student code."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from autograder.run.messages import Reply, Request
from course.errors import CourseError

# Within a session's folder: where student code may write, and which statement it has reached.
SCRATCH, PROGRESS = "scratch", "progress"
ENVIRONMENT = {
    "COURSE_GRADING": "1",
    "NBGRADER_EXECUTION": "autograde",
    "PYDANTIC_AI_NO_BANNER": "1",
    "PYDANTIC_AI_NO_VERSION_CHECK": "1",
    "PYTHONBREAKPOINT": "0",
    "PYTHONHASHSEED": "0",  # sets come out in the same order at every regrading
    "PYTHONUTF8": "1",
}


@dataclass(frozen=True)
class Limits:
    timeout: float = 30  # on the clock, for a cell
    cpu_seconds: float = 10  # for a cell
    memory_mb: int = 1024
    threads: int = 200
    scratch_mb: int = 64
    scratch_files: int = 2000

    @property
    def notebook_timeout(self) -> float:
        return 20 * self.timeout


class Stopped(Exception):
    """The process passed a limit or ended. The message finishes the sentence "The code ..."."""


class TimedOut(Stopped):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"was still running after {seconds:g} s")


class Crashed(Stopped):
    def __init__(self) -> None:
        super().__init__("ended the Python process")


class GraderTrouble(CourseError):
    """Something went wrong that says nothing about the student's work."""


class Session(Protocol):
    def ask(self, request: Request) -> Iterator[Reply]:
        """Run one step. Gives any reports of tampering, and last the step's reply."""


class Backend(Protocol):
    folder: Path  # where sessions' folders go

    def start(
        self, folder: Path, libraries: list[str], limits: Limits
    ) -> AbstractContextManager[Session]: ...

    def close(self) -> None: ...
