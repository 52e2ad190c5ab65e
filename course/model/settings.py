"""Which model the environment asks for."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from course.errors import CourseError

CLASSROOM = "classroom"


@dataclass(frozen=True)
class ClassroomModel:
    weights: Path | None = None  # a folder that holds the base weights, in place of the hub
    name: str = CLASSROOM


@dataclass(frozen=True)
class Gguf:
    name: str  # a file, or a name on the Hugging Face hub


@dataclass(frozen=True)
class Hosted:
    name: str

    @property
    def is_claude(self) -> bool:
        return self.name.startswith("claude")


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: str = field(repr=False)


def choose_model() -> ClassroomModel | Gguf | Hosted:
    name = _setting("COURSE_MODEL")
    if name in ("", CLASSROOM):
        return ClassroomModel()
    if Path(name).expanduser().is_dir():
        return ClassroomModel(Path(name).expanduser())
    # Hosted names may hold a slash too, so an endpoint that was set takes them.
    if name.lower().endswith(".gguf") or ("/" in name and not _setting("OPENAI_BASE_URL")):
        return Gguf(name)
    return Hosted(name)


def openai_endpoint(model: Hosted) -> Endpoint:
    url, key = _setting("OPENAI_BASE_URL"), _setting("OPENAI_API_KEY")
    if url:
        return Endpoint(url, key)
    if model.is_claude:
        anthropic = anthropic_endpoint(model)
        return Endpoint(anthropic.url.rstrip("/") + "/v1", anthropic.key)
    if not key:
        raise CourseError(
            f"COURSE_MODEL is {model.name!r}, which names a hosted model, but neither "
            "OPENAI_API_KEY nor OPENAI_BASE_URL is set.\n"
            "Set them, or unset COURSE_MODEL to use the classroom model."
        )
    return Endpoint("https://api.openai.com/v1", key)


def anthropic_endpoint(model: Hosted) -> Endpoint:
    if not (key := _setting("ANTHROPIC_API_KEY")):
        raise CourseError(
            f"COURSE_MODEL is {model.name!r}, but ANTHROPIC_API_KEY is not set.\n"
            "Set it, or unset COURSE_MODEL to use the classroom model."
        )
    return Endpoint(_setting("ANTHROPIC_BASE_URL") or "https://api.anthropic.com", key)


def is_grading() -> bool:
    return bool(_setting("COURSE_GRADING") or _setting("NBGRADER_EXECUTION"))


def _setting(name: str) -> str:
    return os.environ.get(name, "").strip()
