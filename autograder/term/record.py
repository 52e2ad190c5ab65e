"""What a class folder remembers of its term, in `.course/term.json`."""

from datetime import datetime
from typing import Self

from pydantic import BaseModel, ValidationError

from autograder.class_folder import ClassFolder
from course.errors import CourseError
from course.files import write_whole

FORMAT = 2


class Receipt(BaseModel, frozen=True):
    """Where and when a file came."""

    download: str
    file: str
    handed_in: datetime | None = None  # from nbgrader's timestamp.txt; it decides lateness
    saved: tuple[int, ...] = ()  # tells the later of two files, and no more
    is_flagged_late: bool = False  # by the platform
    taken_in: str = ""  # the day of the run; nothing depends on it


class Copy(BaseModel):
    """A notebook and its helpers. The same bytes make the same copy, however often they come."""

    lesson: str
    digest: str
    receipts: list[Receipt] = []

    @property
    def handed_in(self) -> datetime | None:
        """The earliest time. Work that once came with no time cannot be called late."""
        times = [receipt.handed_in for receipt in self.receipts]
        return min(filter(None, times)) if all(times) else None

    @property
    def first(self) -> Receipt:
        return min(self.receipts, key=lambda r: (not r.saved, r.saved, r.file, r.download))


class Problem(BaseModel):
    """A file that could not be graded."""

    lesson: str  # empty if nothing says which it was meant for
    text: str
    digest: str
    receipt: Receipt
    is_export: bool = False  # a PDF or a script, which needs no mention beside the notebook


class ByHand(BaseModel):
    """What the instructor entered in Formgrader for one answer."""

    score: float | None = None
    extra_credit: float | None = None
    comment: str | None = None
    is_decided: bool = False  # with no score, this accepts the automatic one
    lowers: bool = False
    turn: int = 0  # of two entries for one answer, the later stands


class Account(BaseModel):
    """One way in which a student is known: a platform's user, a folder, or a row of a roster."""

    key: str
    label: str
    name: str = ""
    number: str = ""  # tells namesakes apart in the reports
    ids: set[str] = set()  # such as "canvas 12". Accounts that share one are one student
    aliases: set[str] = set()  # the same, unless there are namesakes
    loose_aliases: set[str] = set()  # tried last: other orders and spellings of the name
    lists: set[str] = set()  # the downloads and rosters that it was in, each a list of people
    is_on_roster: bool = False
    copies: dict[str, Copy] = {}  # by digest
    problems: list[Problem] = []
    by_hand: dict[str, dict[str, dict[str, ByHand]]] = {}  # by lesson, cell and answer


class Export(BaseModel):
    """A platform's own gradebook, kept to be filled in."""

    platform: str
    name: str
    header: list[str]
    points: list[str] = []  # Canvas's row of points possible
    rows: dict[str, list[str]] = {}  # by account


class Told(BaseModel):
    """A mark as it was last reported, with what it rested on."""

    score: float | None = None
    status: str = "missing"
    copy_digest: str = ""
    run: str = ""
    last_turn: int = 0  # of the marks by hand
    penalty: float = 0


class Change(BaseModel):
    when: str
    student: str  # nbgrader's id
    label: str
    lesson: str
    old: Told
    new: Told
    why: str


class Term(BaseModel):
    format: int = FORMAT
    accounts: dict[str, Account] = {}
    student_ids: dict[str, str] = {}  # nbgrader's, by the account that first had each
    merged: dict[str, str] = {}  # the instructor's word: this account belongs with that one
    dropped: set[str] = set()
    lessons_set: set[str] = set()  # those that the instructor has named with --lesson
    assignments: dict[str, list[str]] = {}  # the lessons of a Moodle participant's assignment
    exports: list[Export] = []
    uploads: list[str] = []  # the files for the platforms that the last run wrote
    strays: list[tuple[str, str]] = []  # of the last download: an account or "", and what it was
    turns: int = 0
    told: dict[str, dict[str, Told]] = {}  # by nbgrader's id, then by lesson
    changes: list[Change] = []

    @classmethod
    def load(cls, class_folder: ClassFolder) -> Self:
        path = class_folder.term_file
        try:
            term = cls.model_validate_json(path.read_bytes())
        except ValidationError:
            raise CourseError(f"{path} is damaged. Put it back from a backup.") from None
        if term.format > FORMAT:
            raise CourseError(f"{class_folder.root} was made by a newer version of the course.")
        return term

    def save(self, class_folder: ClassFolder) -> None:
        write_whole(class_folder.term_file, self.model_dump_json())

    def enter(self, account: Account, among: str) -> Account:
        """Record that an account was on a list of people, and return the one that is kept."""
        kept = self.accounts.setdefault(account.key, account)
        kept.name = account.name or kept.name
        kept.ids |= account.ids
        kept.aliases |= account.aliases
        kept.loose_aliases |= account.loose_aliases
        kept.lists.add(among)
        if account.is_on_roster:
            kept.label = account.label
        return kept
