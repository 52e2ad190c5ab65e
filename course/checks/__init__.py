"""Checks and hints for the exercises. They need no model and no network."""

from course.checks.core import CheckFailed, check, check_hidden, find, hint, seeded

__all__ = ["CheckFailed", "check", "check_hidden", "find", "hint", "seeded"]
