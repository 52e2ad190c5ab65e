"""What a confined process has taken, as seen from outside it."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from autograder.run.session import Limits


def is_overfull(pid: int, scratch: Path, limits: Limits) -> bool:
    """Files that were deleted while open still take room, so they count too."""
    size = 0
    try:
        for count, file in enumerate(_files(pid, scratch), 1):
            size += file.st_size
            if size > limits.scratch_mb << 20 or count > limits.scratch_files:
                return True
    except OSError:  # a folder made so that we cannot look into it
        return True
    return False


def hides_a_file(pid: int, scratch: Path) -> bool:
    """A mapping keeps a file that is deleted and closed, and nothing tells that file's size."""
    is_open = {file.st_ino for file in _deleted(pid)}
    maps = Path(f"/proc/{pid}/maps").read_bytes()
    if b"(deleted)" not in maps:
        return False
    folder, lines = os.fsencode(scratch.resolve()), maps.splitlines()
    mapped = {
        int(line.split()[4]) for line in lines if folder in line and line.endswith(b"(deleted)")
    }
    return bool(mapped - is_open - {file.st_ino for file in _deleted(pid)})


def _files(pid: int, scratch: Path) -> Iterator[os.stat_result]:
    yield from _deleted(pid)
    pending = [str(scratch)]
    while pending:
        # Whatever is missing was removed while we looked.
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                yield entry.stat(follow_symlinks=False)
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)


def _deleted(pid: int) -> list[os.stat_result]:
    files = {}
    # The process may have ended, and an ended one's descriptors belong to root.
    gone = suppress(FileNotFoundError, ProcessLookupError, PermissionError)
    with gone, os.scandir(f"/proc/{pid}/fd") as entries:
        for entry in entries:
            with gone:
                if stat.S_ISREG((file := entry.stat()).st_mode) and not file.st_nlink:
                    files[file.st_ino] = file
    return list(files.values())
