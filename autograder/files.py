"""Where the lessons are, and how files are written."""

import hashlib
from pathlib import Path

from course.paths import bundled


def solutions_folder() -> Path:
    return bundled(__file__, "solutions")


def write_whole(path: Path, content: str | bytes) -> bool:
    """Replace a file in one step, so that a kill leaves the old or the new. True if it changed."""
    data = content.encode() if isinstance(content, str) else content
    if path.is_file() and path.read_bytes() == data:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(data)
    partial.replace(path)
    return True


def digest(*parts: str | bytes) -> str:
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return whole.hexdigest()
