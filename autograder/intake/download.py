"""Say whose each file is, from the download as a whole."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.files import digest
from autograder.intake.listing import WHAT_TO_GIVE, File
from autograder.platforms import folders
from autograder.platforms.known import CANVAS, DISTINCTIVE
from autograder.platforms.platform import Claims, Sender
from autograder.term.record import Term
from course.errors import CourseError


@dataclass
class Batch:
    """People who handed in side by side, and so are all different people."""

    folder: str  # within the download
    senders: list[Sender] = field(default_factory=list)
    ownerless: list[str] = field(default_factory=list)

    @property
    def digest(self) -> str:
        return digest(*sorted(sender.account.key for sender in self.senders))[:12]


def read_download(path: Path, files: list[File], term: Term, lessons: set[str]) -> list[Batch]:
    batches = _batches(folders.without_the_course(files), "", term, path.is_file())
    is_by_lesson = False
    for batch in batches:
        for sender in [each for each in batch.senders if each.account.label in lessons]:
            batch.senders.remove(sender)
            batch.ownerless.append(f"{sender.account.label} belongs to no student")
            is_by_lesson = True
    if not any(batch.senders for batch in batches):
        if is_by_lesson:
            raise CourseError(f"{path} is arranged by lesson, not by student. {WHAT_TO_GIVE}")
        found = "".join(f" {text}." for batch in batches for text in batch.ownerless[:1])
        raise CourseError(f"There are no hand-ins in {path}.{found} {WHAT_TO_GIVE}")
    return batches


def _batches(files: list[File], folder: str, term: Term, is_zip: bool) -> list[Batch]:
    claims = _claims(files, term)
    rest = [file for file in files if file.parts not in claims]
    tops: dict[str, list[File]] = {}
    for file in rest:
        if len(file.parts) > 1:
            tops.setdefault(file.parts[0], []).append(replace(file, parts=file.parts[1:]))
    known = {alias for account in term.accounts.values() for alias in account.aliases}
    inner = {top for top, inside in tops.items() if _is_from_a_platform(inside, len(tops), term)}
    inner |= folders.batches([f for f in rest if f.parts[0] not in inner], known, is_zip)
    batch, senders = Batch(folder), dict[str, Sender]()
    for file in files:
        if len(file.parts) > 1 and file.parts[0] in inner:
            continue
        # Among a platform's files, a loose one that it did not name is nobody's.
        is_loose = bool(claims) and len(file.parts) == 1
        if owner := claims.get(file.parts) or (None if is_loose else folders.sender(file)):
            sender = senders.setdefault(owner.account.key, replace(owner, files=[], late=set()))
            sender.files += owner.files
            sender.late |= owner.late
        elif file.name and not (claims and file.name == "index.html"):
            batch.ownerless.append(f"{folder}{file.path} {file.refusal or 'belongs to no student'}")
    batch.senders = list(senders.values())
    inside = (_batches(tops[top], f"{folder}{top}/", term, is_zip) for top in sorted(inner))
    return [batch, *(each for found in inside for each in found)]


def _claims(files: list[File], term: Term) -> Claims:
    usable = [file for file in files if not file.refusal.startswith("has a path")]
    found = {p.name: claims for p in DISTINCTIVE if (claims := p.claims(usable, term))}
    if len(found) > 1:
        examples = " and ".join(f"{name}'s ({min(claims)[0]})" for name, claims in found.items())
        raise CourseError(f"The hand-ins mix {examples}. Grade each download by itself.")
    return next(iter(found.values()), None) or CANVAS.claims(usable, term)


def _is_from_a_platform(files: list[File], tops: int, term: Term) -> bool:
    """Unzipping puts a folder around a download. A student's own file may look like Canvas's."""
    if any(platform.claims(files, term) for platform in DISTINCTIVE):
        return True
    try:
        users = {sender.account.key for sender in CANVAS.claims(files, term).values()}
    except CourseError:
        return tops == 1
    return len(users) > 1 or (len(users) == 1 and tops == 1)
