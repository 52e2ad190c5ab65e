"""What a lesson imports: `course.connect()` gives a real client, `course.MODEL` the name to pass."""

import os

from course.model.clients import connect, connect_anthropic, connect_async
from course.model.settings import choose_model

__all__ = ["connect", "connect_anthropic", "connect_async"]

# pydantic-ai would otherwise print a banner into a cell and look online for a newer version.
os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")
os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")


def __getattr__(name: str) -> str:
    # Read on each use, so that setting COURSE_MODEL in a cell needs no restart.
    if name == "MODEL":
        return choose_model().name
    raise AttributeError(f"module 'course' has no attribute {name!r}")
