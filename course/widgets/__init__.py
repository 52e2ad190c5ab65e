"""The course's widgets. docs/widgets.md describes each one."""

from course.widgets.be_the_code import be_the_code
from course.widgets.be_the_model import be_the_model
from course.widgets.connections import connections
from course.widgets.context_meter import context_meter
from course.widgets.evaluation_board import evaluation_board
from course.widgets.flashcards import flashcards
from course.widgets.form import form
from course.widgets.quiz import quiz
from course.widgets.schema_lab import schema_lab
from course.widgets.timeline import Timeline
from course.widgets.token_budget import token_budget
from course.widgets.waterfall import waterfall
from course.widgets.wheel import wheel
from course.widgets.wiretap import Wiretap

__all__ = [
    "Timeline",
    "Wiretap",
    "be_the_code",
    "be_the_model",
    "connections",
    "context_meter",
    "evaluation_board",
    "flashcards",
    "form",
    "quiz",
    "schema_lab",
    "token_budget",
    "waterfall",
    "wheel",
]
