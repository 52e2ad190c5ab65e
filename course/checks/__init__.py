"""Runs the checks and hints in course/lessons/. They need no model and no network."""

from course.checks.core import check, check_hidden, checked_in, find, hint, seeded
from course.checks.failure import CheckFailed

__all__ = ["CheckFailed", "check", "check_hidden", "checked_in", "find", "hint", "seeded"]
