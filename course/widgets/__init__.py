"""The course's widgets. docs/widgets.md describes each one."""

from course.widgets.board import evaluation_board
from course.widgets.budget import token_budget
from course.widgets.lab import schema_lab
from course.widgets.plugs import connections
from course.widgets.review import flashcards, quiz
from course.widgets.roleplay import be_the_code, be_the_model
from course.widgets.spinner import wheel
from course.widgets.stepper import form
from course.widgets.timeline import Timeline
from course.widgets.wiretap import Wiretap

__all__ = [
    "Timeline",
    "Wiretap",
    "be_the_code",
    "be_the_model",
    "connections",
    "evaluation_board",
    "flashcards",
    "form",
    "quiz",
    "schema_lab",
    "token_budget",
    "wheel",
]
