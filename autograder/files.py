"""Where the lessons are, and how contents are told apart."""

import hashlib
from pathlib import Path

from course.paths import bundled


def solutions_folder() -> Path:
    return bundled(__file__, "solutions")


def digest(*parts: str | bytes) -> str:
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return whole.hexdigest()
