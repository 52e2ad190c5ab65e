"""What every platform does: name the sender of a file, read its own gradebook, take marks back."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field

from autograder.intake.listing import File
from autograder.intake.table import Table
from autograder.platforms.marks import Marks
from autograder.term.record import Account, Export, Term


@dataclass
class Sender:
    """Someone in one download, with their files under the names that they gave them."""

    account: Account
    files: list[File]
    late: set[str] = field(default_factory=set)  # the paths that the platform calls late
    has_timestamps: bool = False  # on a platform, a timestamp.txt could only be the student's own


Claims = dict[tuple[str, ...], Sender]  # by the path in the download; each has that one file


class Platform(ABC):
    name: str

    @abstractmethod
    def claims(self, files: list[File], term: Term) -> Claims:
        """The files that are named as this platform names them."""

    @abstractmethod
    def read_export(self, table: Table) -> tuple[Export, list[Account]] | None:
        """None, unless the table is this platform's own gradebook."""

    @abstractmethod
    def uploads(self, marks: Marks) -> Iterator[tuple[str, str | bytes]]:
        """The name and the content of each file to import."""
