"""Reads a lesson's review.toml, which holds its quiz and its flashcards."""

import tomllib
from typing import Any

from course.errors import CourseError
from course.lessons import files_named


def entries(lesson: str, kind: str) -> list[dict[str, Any]]:
    reviews = files_named("review.toml")
    path = reviews.get(str(lesson).zfill(2))
    if path is None:
        raise CourseError(f"There is no review for lesson {lesson!r}. Try: {', '.join(reviews)}.")
    entries: list[dict[str, Any]] = tomllib.loads(path.read_text("utf-8-sig")).get(kind, [])
    if not entries:
        raise CourseError(f"{path} has no [[{kind}]] entries.")
    return entries
