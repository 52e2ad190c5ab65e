"""Say whose each file is: by Canvas's or Moodle's naming, or else by its folder."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.intake.listing import WHAT_TO_GIVE, File, listed
from autograder.platforms import MOODLE, PLATFORMS
from autograder.roster import Sender, tidy
from course.errors import CourseError

LESSON_NAME = re.compile(r"\d\d_[a-z]")


@dataclass
class HandIns:
    path: Path
    students: list[Sender]
    ownerless: list[File]

    def disown(self, lessons: set[str]) -> None:
        """A loose file or a folder that is named after a lesson names no student."""
        for student in [student for student in self.students if student.label in lessons]:
            self.students.remove(student)
            self.ownerless.append(File((student.label,), 0, (), bytes))
        if not self.students:
            raise CourseError(f"{self.path} is arranged by lesson, not by student. {WHAT_TO_GIVE}")


@contextmanager
def hand_ins_at(path: Path) -> Iterator[HandIns]:
    with listed(path) as files:
        students: dict[str, Sender] = {}
        ownerless = []
        inside = _without_wrapper(files, is_zip=path.is_file())
        lookalikes = _canvas_lookalikes(inside)
        for file in inside:
            owner = _on_platform(file)
            if owner is None or owner.key in lookalikes:
                owner = _by_folder(file)
            if owner:
                student = students.setdefault(owner.key, replace(owner, files=[], late=set()))
                student.files += owner.files
                student.late |= owner.late
            else:
                ownerless.append(file)
        if path.is_dir() and inside is files:  # an empty folder is a student too
            for folder in sorted(path.glob("[!._]*")):
                placeholder = File((folder.name, ""), 0, (), bytes)
                is_empty = folder.is_dir() and not any(folder.iterdir())
                if is_empty and (owner := _on_platform(placeholder) or _by_folder(placeholder)):
                    students.setdefault(owner.key, replace(owner, files=[]))
        if not students:
            found = f" {ownerless[0].path} belongs to no student." if ownerless else ""
            raise CourseError(f"There are no hand-ins in {path}.{found} {WHAT_TO_GIVE}")
        yield HandIns(path.resolve(), list(students.values()), ownerless)


def _without_wrapper(files: list[File], is_zip: bool) -> list[File]:
    """Zipping or unzipping a class often puts one more folder around it."""
    usable = [file for file in files if not file.refusal]
    tops = {file.parts[0] for file in usable}
    if len(tops) != 1 or MOODLE.sender(usable[0]) or any(len(file.parts) < 2 for file in usable):
        return files
    inside = [replace(file, parts=file.parts[1:] or file.parts) for file in files]
    from_platform = any(_on_platform(file) for file in inside)
    folders = {file.parts[0] for file in inside if len(file.parts) > 1}
    is_one_student = len(folders) < 2 or any(map(LESSON_NAME.match, folders))
    is_one_student |= any(len(f.parts) == 1 and f.name.endswith(".ipynb") for f in inside)
    return inside if from_platform or (is_zip and not is_one_student) else files


def _canvas_lookalikes(files: list[File]) -> set[str]:
    """One number under two names is no Canvas ID: think of `ann_2026_1_x` and `bo_2026_1_x`."""
    names = {(owner.key, owner.name) for owner in map(_on_platform, files) if owner}
    return {key for key, count in Counter(key for key, _ in names).items() if count > 1}


def _by_folder(file: File) -> Sender | None:
    if len(file.parts) > 1:
        folder, file = file.parts[0], replace(file, parts=file.parts[1:])
    elif file.name.endswith(".ipynb") and not file.refusal:
        folder = file.name.removesuffix(".ipynb")
    else:
        return None
    name = tidy(folder)
    return Sender(f"folder {unicodedata.normalize('NFC', folder)}", name, name, files=[file])


def _on_platform(file: File) -> Sender | None:
    return next(filter(None, (platform.sender(file) for platform in PLATFORMS)), None)


def new_id(label: str, taken: set[str]) -> str:
    """An nbgrader student id. It ends up in paths, patterns and pages, none of them escaped."""
    plain = re.sub(r"[^\w.@-]+", "_", label).strip("._-@")[:50] or "student"
    folded = {name.casefold() for name in taken}  # not every file system tells Ann from ann
    candidates = (plain if n == 1 else f"{plain}-{n}" for n in range(1, len(taken) + 2))
    return next(name for name in candidates if name.casefold() not in folded)
