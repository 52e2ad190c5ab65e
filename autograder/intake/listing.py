"""List the files in a folder or a zip. Nothing is unpacked, so a zip can write nowhere."""

import io
import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from course.errors import CourseError

MOST_FILES = 20_000
MOST_MB = 2_000
LARGEST_FILE_MB = 20
WHAT_TO_GIVE = "Give a folder with a subfolder for each student, or a platform's download."
NAMES_ARE_UTF_8 = 0x800
CLUTTER = ("__MACOSX", "__pycache__", "node_modules", "venv", "Thumbs.db", "desktop.ini")


class Unreadable(Exception):
    """The message finishes a sentence that begins with the file's name."""


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    size: int
    saved: tuple[int, ...]  # when, for telling the later of two
    fetch: Callable[[], bytes]
    refusal: str = ""

    @property
    def name(self) -> str:
        return printable(self.parts[-1])

    @property
    def path(self) -> str:
        return printable("/".join(self.parts))

    def read(self) -> bytes:
        if self.refusal:
            raise Unreadable(self.refusal)
        if self.size > LARGEST_FILE_MB << 20:
            raise Unreadable(f"is larger than the limit of {LARGEST_FILE_MB} MB")
        try:
            return self.fetch()
        except Exception as error:  # each kind of compression fails in its own way
            raise Unreadable(f"could not be read ({type(error).__name__})") from error


@dataclass(frozen=True)
class Listing:
    path: Path
    files: list[File]  # an empty folder at the top has one, with no name


def printable(name: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in name).strip()


@contextmanager
def listed(path: Path) -> Iterator[Listing]:
    if path.is_dir():
        files = files_in_folder(path)
        empty = {
            each.name for each in path.iterdir() if each.is_dir() and not _is_clutter(each.name)
        }
        empty -= {file.parts[0] for file in files}
        yield Listing(path.resolve(), files + [File((x, ""), 0, (), bytes) for x in sorted(empty)])
        return
    if not path.exists():
        raise CourseError(f"There is no folder or zip at {path}.")
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise CourseError(f"{path} is neither a folder nor a whole zip. {WHAT_TO_GIVE}") from None
    with archive:
        try:
            files = _files_in_zip(archive, MOST_FILES, MOST_MB)
        except Unreadable as problem:
            raise CourseError(f"{path} {problem}. Grade it in parts.") from None
        yield Listing(path.resolve(), files)


def files_in_folder(folder: Path) -> list[File]:
    files = []
    for parent, folders, names in os.walk(folder, onerror=_cannot_list):
        links = [name for name in folders if Path(parent, name).is_symlink()]
        folders[:] = [name for name in folders if not _is_clutter(name)]
        for path in (Path(parent, name) for name in (*names, *links) if not _is_clutter(name)):
            status = path.lstat()
            is_plain = path.is_file() and not path.is_symlink()
            refusal = "" if is_plain else "is a link or a special file, which is never followed"
            changed = datetime.fromtimestamp(status.st_mtime)
            saved = (*changed.timetuple()[:6], changed.microsecond)
            parts = path.relative_to(folder).parts
            files.append(File(parts, status.st_size, saved, path.read_bytes, refusal))
    return sorted(files, key=lambda file: file.parts)


def files_in_upload(upload: File) -> list[File]:
    """The contents of a zip that a student handed in."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(upload.read()))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise Unreadable("is a damaged zip") from None
    return [
        File((*upload.parts, *file.parts), file.size, file.saved, file.fetch, file.refusal)
        for file in _files_in_zip(archive, most_files=500, most_mb=100)
    ]


def _files_in_zip(archive: zipfile.ZipFile, most_files: int, most_mb: int) -> list[File]:
    entries = archive.infolist()
    if len(entries) > most_files:
        raise Unreadable(f"holds {len(entries):,} files, and the limit is {most_files:,}")
    if (size := sum(entry.file_size for entry in entries)) > most_mb << 20:
        raise Unreadable(f"unpacks to {size >> 20:,} MB, and the limit is {most_mb:,} MB")
    files = []
    for entry in entries:
        steps = _name_of(entry).replace("\\", "/").split("/")
        parts = tuple(step for step in steps if step not in ("", ".", ".."))
        if not steps[-1] or not parts or any(map(_is_clutter, parts)):
            continue
        refusal = ""
        if ".." in steps or not steps[0]:
            # Listed by its name alone, so that it cannot pass for some student's work.
            parts, refusal = parts[-1:], "has a path that leads out of the zip"
        elif entry.flag_bits & 1:
            refusal = "is protected by a password"
        elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            refusal = "is compressed in an unusual way"  # which Python would unpack without limit
        fetch = partial(_unzip, archive, entry)
        files.append(File(parts, entry.file_size, entry.date_time, fetch, refusal))
    return sorted(files, key=lambda file: file.parts)


def _name_of(entry: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and Python reads them as code page 437."""
    if not entry.flag_bits & NAMES_ARE_UTF_8:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    with archive.open(entry) as stream:
        return stream.read(entry.file_size + 1)  # no further, should the stated size be a lie


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in CLUTTER


def _cannot_list(error: OSError) -> None:
    raise CourseError(f"Cannot read {error.filename}: {error.strerror}.")
