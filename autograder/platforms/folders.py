"""No platform: a folder, a git clone or a loose notebook for each student."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from autograder.intake.listing import File
from autograder.platforms.platform import Sender
from autograder.term.names import aliases, letters, tidy
from autograder.term.record import Account
from course.errors import CourseError

# Folders that instructors sort students into, and folders that students sort their work into.
BATCH = re.compile(
    r"(week|wk|late|on.?time|hw|homework|lab|assignment|lesson|section|batch|extensions?"
    r"|(re)?submissions?|hand.?ins?)[\W_]*\d*",
    re.IGNORECASE,
)
WORK = re.compile(
    r"^\d\d_[a-z]|work|notebook|lesson|course|tool.?calling|project|download|draft|final|backup"
    r"|copy|untitled|^(old|new|src|code|v\d+)$",
    re.IGNORECASE,
)
# In a clone of the course, these are ours. solutions/ would earn full marks.
OURS = {"course", "autograder", "solutions", "assets", "docs", "tests", "training", "benchmarks"}


def folder_account(folder: str) -> Account:
    name = tidy(folder) or "student"
    return Account(key=f"folder {name}", label=name, name=name, aliases=aliases(name))


def sender(file: File) -> Sender | None:
    if len(file.parts) > 1:
        folder, file = file.parts[0], replace(file, parts=file.parts[1:])
    elif file.name.endswith(".ipynb") and not file.refusal:
        folder = file.name.removesuffix(".ipynb")
    else:
        return None
    account = folder_account(folder)
    # GitHub Classroom calls a clone `{assignment}-{username}`.
    account.loose_aliases = {f"@{letters(folder[m.end() :])}" for m in re.finditer("-", folder)}
    return Sender(account, [file] if file.parts[-1] else [], has_timestamps=True)


def without_the_course(files: list[File]) -> list[File]:
    """Of a clone or a copy of the course, only what the student may have written."""
    roots = {f.parts[:-2] for f in files if f.parts[-2:] == ("course", "__init__.py")}

    def is_ours(parts: tuple[str, ...]) -> bool:
        inside = (parts[n:] for n in range(len(parts)) if parts[:n] in roots)
        return any(
            rest[0] in OURS or (len(rest) == 1 and not rest[0].endswith((".ipynb", ".py", ".zip")))
            for rest in inside
            if rest != ("timestamp.txt",)
        )

    return [file for file in files if not is_ours(file.parts)] if roots else files


def batches(files: list[File], known: set[str], is_zip: bool) -> set[str]:
    """The top folders that hold students, as week1/ann/ does, and are not students themselves."""
    inside: dict[str, set[str]] = defaultdict(set)  # "" for work that is right in the folder
    for file in files:
        if len(file.parts) > 1 and file.name.endswith((".ipynb", ".zip")) and not file.refusal:
            inside[file.parts[0]].add(file.parts[1] if len(file.parts) > 2 else "")
    if is_zip and len(inside) == 1 and _holds_loose_notebooks(min(inside), files, known):
        return set(inside)
    people = {
        top: {name for name in names if name and not (WORK.search(name) or BATCH.fullmatch(name))}
        for top, names in inside.items()
        if not aliases(top) & known
    }
    found = {
        top
        for top, names in people.items()
        if BATCH.fullmatch(top)
        or aliases(*names) & known
        or (is_zip and len(inside) == 1 and len(inside[top]) > 1 and names == inside[top])
    }
    counts = Counter(name for names in people.values() for name in names)
    for top in sorted(people.keys() - found):
        names = people[top]
        if "" not in inside[top] and (len(names) > 1 or any(counts[name] > 1 for name in names)):
            raise _unclear(top, min(names), f"{min(names)}/")
    return found


def _holds_loose_notebooks(top: str, files: list[File], known: set[str]) -> bool:
    """Whether a zip's only folder has a notebook for each student, and is no student itself."""
    stems = {f.name[:-6] for f in files if len(f.parts) == 2 and f.name.endswith(".ipynb")}
    names = {stem for stem in stems if not WORK.search(stem)}
    if aliases(top) & known:
        return False
    if BATCH.fullmatch(top) or aliases(*names) & known:
        return True
    if len(names) > 2:
        raise _unclear(top, min(names), f"{min(names)}.ipynb")
    return False


def _unclear(top: str, name: str, path: str) -> CourseError:
    return CourseError(
        f"It is unclear who the student is in {top}/{path}. If it is {name}, grade the folder "
        f"{top} by itself. If it is {top}, give a --roster that says so."
    )
