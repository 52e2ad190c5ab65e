"""Add a download or a roster to the term's record. Nothing in the record is replaced."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path

from dateutil import tz

from autograder.class_folder import ClassFolder
from autograder.files import digest
from autograder.intake.download import Batch, read_download
from autograder.intake.listing import File, Listing, Unreadable
from autograder.intake.recognise import UNMARKED, Found, Recogniser
from autograder.intake.roster import plain_roster
from autograder.intake.table import readings
from autograder.platforms.known import PLATFORMS
from autograder.platforms.platform import Sender
from autograder.term.copies import digest_of, files_of, keep, keep_copy
from autograder.term.record import Account, Copy, Export, Problem, Receipt, Term
from course.errors import CourseError

TIMESTAMP = "timestamp.txt"
TIME = re.compile(r"(?P<time>\d{4}-\d\d-\d\d[^/]*?)(?: +(?P<zone>[A-Z][\w/+-]*))?")


def collect_roster(path: Path, term: Term, lessons: list[str]) -> Export | None:
    """Returns the file as an export to fill in, if it is a platform's own."""
    export, accounts = _read_roster(path)
    kind = f"{export.platform}'s export" if export else "a plain list, with no marks to fill in"
    print(f"Read {path.name} as {kind}. Students in it: {len(accounts)}.")
    people = digest(*sorted(account.key for account in accounts))[:12]
    for account in accounts:
        term.enter(account, people)
    if export:
        is_whole = export.platform != "Moodle"  # which has a worksheet for each assignment
        term.exports = [
            other
            for other in term.exports
            if other.platform != export.platform
            or not (is_whole or other.rows.keys() & export.rows.keys())
        ] + [export]
        if lessons and not term.assignments.keys() & _participants(accounts):
            term.assignments |= dict.fromkeys(_participants(accounts), lessons)
    return export


def _read_roster(path: Path) -> tuple[Export | None, list[Account]]:
    for table in readings(path):
        exports = (platform.read_export(table) for platform in PLATFORMS)
        export, accounts = next(filter(None, exports), None) or (None, plain_roster(table))
        if accounts:
            return export, accounts
    raise CourseError(
        f"{path} lists no students. Give your platform's gradebook export, or a CSV file with a "
        "header such as: name,email,username"
    )


def collect(
    hand_ins: Listing,
    class_folder: ClassFolder,
    term: Term,
    recogniser: Recogniser,
    only: list[str],
) -> None:
    """`only` names the lessons to take, or is empty for all."""
    batches = read_download(hand_ins.path, hand_ins.files, term, {*recogniser.lessons, *UNMARKED})
    term.strays = [("", text) for batch in batches for text in batch.ownerless]
    for batch in batches:
        _collect(
            batch,
            f"{hand_ins.path}/{batch.folder}".rstrip("/"),
            class_folder,
            term,
            recogniser,
            only,
        )


def _collect(
    batch: Batch,
    download: str,
    class_folder: ClassFolder,
    term: Term,
    recogniser: Recogniser,
    only: list[str],
) -> None:
    people, counts, workers = batch.digest, Counter[str](), 0
    strays: list[tuple[Sender, set[str], list[Found]]] = []
    for sender in batch.senders:
        account, found = term.enter(sender.account, people), recogniser.sort(sender.files)
        wanted = {name: each for name, each in found.lessons.items() if name in only or not only}
        take(class_folder, account, sender, wanted, download)
        for name in sorted(found.lessons.keys() - wanted.keys()):
            texts = _left_out(class_folder, name, found.lessons[name], is_all=not wanted)
            term.strays += [(account.key, text) for text in texts]
        counts.update(found.lessons.keys())
        workers += bool(found.lessons)
        strays.append((sender, set(found.lessons), found.strays))
    common = sorted(name for name, count in counts.items() if 2 * count >= workers)
    for sender, lessons, files in strays:
        account = term.accounts[sender.account.key]
        term.strays += [(account.key, stray.problem) for stray in files]
        # A file that names no lesson stands for the one that the class was handing in, if any.
        due = max(only or common, key=lambda name: (counts[name], name), default="")
        take(class_folder, account, sender, {"" if lessons else due: files}, download)
    participants = _participants([sender.account for sender in batch.senders])
    if only or (len(common) == 1 and not term.assignments.keys() & participants):
        term.assignments |= dict.fromkeys(participants, only or common)


def _left_out(
    class_folder: ClassFolder, lesson: str, copies: list[Found], is_all: bool
) -> Iterator[str]:
    """What --lesson passes over is told if it is new, or if the student sent nothing else."""
    for found in copies:
        if found.notebook:
            name = digest_of(files_of(lesson, found.file.read(), found.notebook.modules))
            if is_all or not class_folder.copy(name).exists():
                yield f"{found.file.path} is a copy of {lesson}, which was not being collected"


def _participants(accounts: list[Account]) -> set[str]:
    return {each for a in accounts for each in a.ids if each.startswith("participant ")}


def take(
    class_folder: ClassFolder,
    account: Account,
    sender: Sender,
    lessons: dict[str, list[Found]],
    download: str,
) -> list[Copy]:
    copies = []
    for lesson, found in ((name, each) for name in lessons for each in lessons[name]):
        file = found.file
        receipt = Receipt(
            download=download,
            file=file.path,
            handed_in=_time_of(file, sender),
            saved=file.saved,
            taken_in=date.today().isoformat(),
            is_flagged_late=any(file.path.startswith(path) for path in sender.late),
        )
        if found.notebook:
            modules = found.notebook.modules
            copies.append(keep_copy(class_folder, account, lesson, file.read(), modules, receipt))
            continue
        name = ""
        with suppress(Unreadable):  # under a name that nothing will open or run
            name = keep(class_folder, {"unreadable": file.read()})
        problem = Problem(lesson=lesson, text=found.problem, digest=name, receipt=receipt)
        problem.is_export = found.is_export
        if not any(
            (p.lesson, p.text, p.digest) == (lesson, problem.text, name) for p in account.problems
        ):
            account.problems.append(problem)
    return copies


def _time_of(notebook: File, sender: Sender) -> datetime | None:
    """From the nearest timestamp.txt, which is nbgrader's record of when work came in."""
    stamps = [
        file
        for file in sender.files
        if file.name == TIMESTAMP and notebook.parts[: len(file.parts) - 1] == file.parts[:-1]
    ]
    if not (stamps and sender.has_timestamps):
        return None
    stamp = max(stamps, key=lambda file: len(file.parts))
    with suppress(Unreadable):
        if when := read_time(stamp.read()):
            return when
    # Once taken in with no time, the work could never be called late.
    raise CourseError(
        f"{sender.account.label}'s {stamp.path} holds no date and time that can be read in only "
        "one way. Write one such as 2027-01-10 12:00:00 UTC, or delete the file."
    )


def read_time(content: bytes) -> datetime | None:
    """In UTC. nbgrader alone would guess at 01/02/2027, and pass over a zone that it lacks."""
    match = TIME.fullmatch(content.decode("utf-8-sig", "replace").strip())
    zone = match and tz.gettz(match["zone"] or "UTC")
    if not (match and zone):
        return None
    try:
        when = datetime.fromisoformat(match["time"])
        return when.replace(tzinfo=when.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return None
