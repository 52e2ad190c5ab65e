"""A class folder: a standard nbgrader course, plus our few records in `.course/`."""

import errno
import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from course.errors import CourseError
from course.files import write_whole

CONFIG = """\
from pathlib import Path

from autograder.config import configure

c = get_config()  # noqa: F821
configure(c, Path(__file__).parent)

# Your own settings go below. `course grade`, `nbgrader` and Formgrader all read them.
# c.LateSubmissionPlugin.penalty_method = "zero"
# c.RunTests.timeout = 30
# c.RunTests.cpu_seconds = 10
# c.RunTests.memory_mb = 1024
"""
DISK_FULL = "is full: make room, and run the command again."
MANAGED = ("source", "release", "submitted", "autograded", "feedback")
REPORTS = ("grades.csv", "changes.csv", "copies.csv", "canvas.csv", "class.html")


class ClassFolder:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.config_file = self.root / "nbgrader_config.py"
        self.records = self.root / ".course"
        self.term_file = self.records / "term.json"

    @contextmanager
    def opened(self) -> Iterator[Self]:
        """Make the folder if need be, and keep other `course` commands out of it meanwhile."""
        self._refuse_other_peoples_files()
        try:
            self.records.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.records / "lock").acquire(timeout=0)
        except Timeout:
            raise CourseError(f"Another `course` command is at work in {self.root}.") from None
        except OSError as error:
            raise CourseError(f"Cannot write to {self.root}: {error.strerror}.") from error
        try:
            with lock:
                if not (self.records / "seed").exists():
                    write_whole(self.records / "seed", secrets.token_hex(16))
                if not self.config_file.exists():
                    write_whole(self.config_file, CONFIG)
                (self.root / "exchange").mkdir(exist_ok=True)
                yield self
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise CourseError(f"The disk that holds {self.root} {DISK_FULL}") from error

    def _refuse_other_peoples_files(self) -> None:
        if self.config_file.exists():
            if b"autograder.config" not in self.config_file.read_bytes():
                raise CourseError(
                    f"{self.root} is an nbgrader course with settings of its own, which would "
                    "grade without a sandbox. Choose a new folder."
                )
            if (self.root / "gradebook.db").exists() and not (self.records / "seed").exists():
                raise CourseError(
                    f"{self.root} has lost its hidden folder .course/, which holds the hand-ins "
                    "and the seed: put it back from the original or a backup."
                )
        elif not self.records.exists():
            for name in (*MANAGED, *REPORTS, "gradebook.db"):
                if (self.root / name).exists():
                    raise CourseError(f"{self.root} already holds {name}. Choose a new folder.")

    def refuse_overlap_with(self, hand_ins: Path) -> None:
        """Hand-ins are never altered, so they cannot be where we write."""
        path = hand_ins.resolve()
        if self.root.is_relative_to(path):
            raise CourseError(f"{self.root} is inside the hand-ins. Choose a folder beside them.")
        is_managed = any(path.is_relative_to(self.root / name) for name in MANAGED)
        if is_managed and path != self.root / "submitted":
            raise CourseError(f"Grading writes to {hand_ins}. Move the hand-ins out of it.")

    @property
    def seed(self) -> str:
        return (self.records / "seed").read_text().strip()

    def source(self, lesson: str) -> Path:
        return self.root / "source" / lesson / f"{lesson}.ipynb"

    def lesson_names(self) -> list[str]:
        folders = sorted(self.root.glob("source/*"))
        return [folder.name for folder in folders if self.source(folder.name).is_file()]

    def submitted(self, student: str, lesson: str) -> Path:
        return self.root / "submitted" / student / lesson / f"{lesson}.ipynb"

    def autograded(self, student: str, lesson: str) -> Path:
        return self.root / "autograded" / student / lesson / f"{lesson}.ipynb"

    def copy(self, digest: str) -> Path:
        return self.records / "copies" / digest

    def recall(self, name: str) -> dict[str, Any]:
        path = self.records / f"{name}.json"
        return dict(json.loads(path.read_bytes())) if path.exists() else {}

    def remember(self, name: str, record: dict[str, Any]) -> None:
        write_whole(self.records / f"{name}.json", json.dumps(record, indent=1, sort_keys=True))
