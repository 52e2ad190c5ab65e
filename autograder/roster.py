"""Who is in the class, and what each has handed in."""

import unicodedata
from dataclasses import dataclass, field

from pydantic import BaseModel, RootModel

from autograder.intake.listing import File, printable


@dataclass
class Sender:
    """Someone in one download."""

    key: str  # tells this student from all others, in this download and in later ones
    label: str  # the same for people to read
    name: str
    canvas_id: str = ""
    files: list[File] = field(default_factory=list)
    late: set[str] = field(default_factory=set)  # the files that Canvas calls late


class HandIn(BaseModel):
    file: str = ""
    origin: str = ""
    notes: list[str] = []
    unreadable: str = ""
    guessed_from: str = ""


class Student(BaseModel):
    key: str = "folder"
    label: str = ""
    name: str = ""
    canvas_id: str = ""
    strays: list[str] = []
    lessons: dict[str, HandIn] = {}


Roster = RootModel[dict[str, Student]]  # by nbgrader's student id


def tidy(name: str) -> str:
    return printable(unicodedata.normalize("NFC", name)) or "student"
