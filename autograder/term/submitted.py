"""nbgrader's `submitted/` and `autograded/`, which hold the copy that counts.

`nbgrader collect`, `nbgrader autograde` and format 1 write there too. What they left is taken into
the record first, so that putting another copy in its place loses nothing.
"""

import json
import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_solution

from autograder.class_folder import ClassFolder
from autograder.files import digest
from autograder.intake.collect import TIMESTAMP, read_time, take
from autograder.intake.listing import files_in_folder
from autograder.intake.recognise import Recogniser
from autograder.lesson import Lesson, squeeze
from autograder.platforms.platform import Sender
from autograder.restore import restore
from autograder.term.copies import answer_text, keep_copy, kept_files, load_copy, marked_bytes
from autograder.term.record import Account, Copy, Receipt
from autograder.term.standing import Candidate
from course.files import write_whole


def holds(class_folder: ClassFolder, folder: Path, copy: Copy, *times: datetime | None) -> bool:
    """Whether a folder in submitted/ has this copy, no other notebook, and one of these times."""
    files = kept_files(class_folder, copy)
    stamp = folder / TIMESTAMP
    return (
        all((folder / n).is_file() and (folder / n).read_bytes() == files[n] for n in files)
        and sum(file.name.endswith(".ipynb") for file in files_in_folder(folder)) == 1
        and (read_time(stamp.read_bytes()) if stamp.is_file() else None) in times
    )


def copies_in(
    class_folder: ClassFolder, folder: Path, accounts: list[Account], recogniser: Recogniser
) -> list[tuple[Account, Copy]]:
    """The copies in a folder of submitted/. Any that are new go to the first of the accounts."""
    for account in accounts:
        for copy in account.copies.values():
            times = (receipt.handed_in for receipt in copy.receipts)
            if copy.lesson == folder.name and holds(class_folder, folder, copy, *times):
                return [(account, copy)]
    sender = Sender(accounts[0], files_in_folder(folder), has_timestamps=True)
    found = recogniser.sort(sender.files)
    for stray in [] if found.lessons else found.strays:
        found.lessons.setdefault(folder.name, []).append(stray)
    download = folder.relative_to(class_folder.root).as_posix()
    copies = take(class_folder, accounts[0], sender, found.lessons, download)
    return [(accounts[0], copy) for copy in copies if copy.lesson == folder.name]


def read_marked(content: bytes) -> NotebookNode | None:
    with suppress(ValueError, KeyError, TypeError):
        marked: NotebookNode = nbformat.from_dict(json.loads(content))
        for cell in marked["cells"]:
            cell["source"] = "".join(cell["source"])
            for output in cell.get("outputs", []):
                if "text/plain" in output.get("data", {}):
                    output["data"]["text/plain"] = "".join(output["data"]["text/plain"])
        return marked
    return None


def copy_behind(
    class_folder: ClassFolder,
    marked: NotebookNode,
    lesson: Lesson,
    copies: list[tuple[Account, Copy]],
    account: Account,
) -> tuple[Account, Copy]:
    """The copy that a notebook in autograded/ was made from."""
    answers = {c.metadata.nbgrader.grade_id: answer_text(c) for c in marked.cells if is_solution(c)}
    for owner, copy in copies:
        placed = restore(load_copy(class_folder, copy).cells, lesson)
        given = {c.original.grade_id: c.source for c in placed if c.original and not c.restored}
        if all(squeeze(given.get(name, text)) == squeeze(text) for name, text in answers.items()):
            return owner, copy
    # That copy has since been replaced, so the marked notebook is all that is left of it.
    content = json.dumps(marked).encode()
    receipt = Receipt(download="autograded", file=f"{lesson.name}.ipynb")
    return account, keep_copy(class_folder, account, lesson.name, content, {}, receipt)


def clear(class_folder: ClassFolder, student: str, lesson: str, wanted: Candidate | None) -> None:
    """Take away whatever is not the wanted copy, before the gradebook is changed."""
    folder = class_folder.submitted(student, lesson).parent
    marked = class_folder.autograded(student, lesson)
    if marked.exists() and not (wanted and digest(marked.read_bytes()) == wanted.run.digest):
        marked.unlink()
    if wanted is None and marked.parent.exists():
        shutil.rmtree(marked.parent)
    if not folder.exists():
        return
    if wanted and holds(class_folder, folder, wanted.copy, wanted.copy.handed_in):
        return
    contents = (x for f in files_in_folder(folder) for x in (f.path, f.refusal or f.fetch()))
    aside = class_folder.records / "replaced" / digest(student, *contents)[:20]
    shutil.rmtree(aside, ignore_errors=True)  # it would hold the very same files
    aside.parent.mkdir(exist_ok=True)
    folder.rename(aside)


def fill(class_folder: ClassFolder, student: str, lesson: str, wanted: Candidate) -> None:
    """Put the copy in place, once the gradebook has its marks."""
    folder, when = class_folder.submitted(student, lesson).parent, wanted.copy.handed_in
    stamp = {TIMESTAMP: when.isoformat(" ").encode()} if when else {}
    if not folder.exists():  # made whole elsewhere, lest half of it pass for a new hand-in
        partial = class_folder.records / "partial"
        shutil.rmtree(partial, ignore_errors=True)
        for name, content in (kept_files(class_folder, wanted.copy) | stamp).items():
            write_whole(partial / name, content)
        folder.parent.mkdir(parents=True, exist_ok=True)
        partial.rename(folder)
    marked = class_folder.autograded(student, lesson)
    if stamp:
        write_whole(marked.with_name(TIMESTAMP), stamp[TIMESTAMP])
    else:
        marked.with_name(TIMESTAMP).unlink(missing_ok=True)
    if not marked.exists():
        write_whole(marked, marked_bytes(wanted.run_file))
