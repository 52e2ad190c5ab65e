"""Open a class folder of format 1, which kept one copy of each lesson and no record of a term.

Nothing of the old folder is changed here, and the record is then saved in one write. Its marks,
marks by hand and comments are taken in as nbgrader's own are, by `Formgrader`.
"""

import csv
from collections import Counter
from typing import Any

from autograder.class_folder import ClassFolder
from autograder.intake.recognise import Recogniser
from autograder.platforms.canvas import canvas_account
from autograder.platforms.folders import folder_account
from autograder.platforms.moodle import moodle_account
from autograder.term.record import Account, Change, Problem, Receipt, Term, Told
from autograder.term.submitted import copies_in


def first_record(class_folder: ClassFolder, recogniser: Recogniser) -> Term:
    """The record of a folder that has none: an empty one, unless the folder is of format 1."""
    term, students = Term(), class_folder.recall("students")
    hand_ins = (pair for old in students.values() for pair in old["lessons"].items())
    counts = Counter(lesson for lesson, hand_in in hand_ins if "guessed_from" not in hand_in)
    for student, old in students.items():
        # They were separate rows, and only the instructor or a roster may make two of them one.
        account = term.enter(_account(old), "format 1")
        account.label = old["label"]
        term.student_ids.setdefault(account.key, student)
        blamed = [lesson for lesson, hand_in in old["lessons"].items() if "guessed_from" in hand_in]
        for lesson, hand_in in old["lessons"].items():
            # One stray file stood for all of these, and now stands for the likeliest.
            if lesson in blamed and lesson != max(blamed, key=lambda name: (counts[name], name)):
                hand_in = {}
            _carry_over(class_folder, student, account, lesson, hand_in, recogniser)
    if students:
        term.uploads = ["canvas.csv"]
        _recall_marks(class_folder, term)
    return term


def _account(old: dict[str, Any]) -> Account:
    kind, _, rest = old["key"].partition(" ")
    if kind == "moodle":
        return moodle_account(old["name"], rest.partition(" ")[0])
    return folder_account(rest) if kind == "folder" else canvas_account(old["name"], rest, kind)


def _carry_over(
    class_folder: ClassFolder,
    student: str,
    account: Account,
    lesson: str,
    hand_in: dict[str, Any],
    recogniser: Recogniser,
) -> None:
    file = hand_in.get("file", f"{lesson}.ipynb")
    came = {
        "download": hand_in.get("origin", "").removesuffix(f"/{file}"),
        "file": file,
        "saved": (),
        "is_flagged_late": "Canvas marks this hand-in as late." in hand_in.get("notes", []),
    }
    if "unreadable" in hand_in:
        text, receipt = hand_in["unreadable"], Receipt(**came)
        account.problems.append(Problem(lesson=lesson, text=text, digest="", receipt=receipt))
    folder = class_folder.submitted(student, lesson).parent
    if lesson in recogniser.lessons and folder.is_dir():
        for _, copy in copies_in(class_folder, folder, [account], recogniser):
            copy.receipts = [receipt.model_copy(update=came) for receipt in copy.receipts]


def _recall_marks(class_folder: ClassFolder, term: Term) -> None:
    """So that the first run tells only of real changes, and knows which marks were ours."""
    path = class_folder.root / "grades.csv"
    lines = path.read_text("utf-8-sig", "replace").splitlines() if path.exists() else []
    for row in csv.DictReader(lines):
        try:
            score = float(row["score"]) if row["score"] else None
            told = Told(score=score, status=row["status"].partition(":")[0])
            where = {"student": row["id"], "label": row["student"], "lesson": row["lesson"]}
        except (KeyError, ValueError, AttributeError):  # the instructor has reworked the file
            continue
        term.told.setdefault(row["id"], {})[row["lesson"]] = told
        if told.score is not None:
            why = "given before the class folder was upgraded"
            term.changes.append(Change(when="", old=Told(), new=told, why=why, **where))
