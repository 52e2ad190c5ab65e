"""What this run changed: each mark, from what to what, and why."""

from datetime import datetime

from autograder.term.record import Change, Term, Told
from autograder.term.standing import Standing
from autograder.term.students import Student


def note_changes(term: Term, students: list[Student], standings: list[Standing]) -> list[Change]:
    """Compare the marks with those last reported, and put the new ones in their place."""
    before, when = term.told, datetime.now().isoformat(" ", "seconds")
    term.told, changes = {}, []

    def compare(student: str, label: str, lesson: str, old: Told, new: Told, why: str) -> None:
        if (old.score, old.status) != (new.score, new.status):
            where = {"student": student, "label": label, "lesson": lesson}
            changes.append(Change(when=when, old=old, new=new, why=why, **where))

    for each in standings:
        student, lesson, new = each.student, each.lesson.name, _told(each)
        old = before.get(student.id, {}).get(lesson, Told())
        compare(student.id, student.label, lesson, old, new, _why(each, old, new))
        term.told.setdefault(student.id, {})[lesson] = new
    for student in students:
        why = "dropped" if student.is_dropped else f"the same student as {student.label}"
        former = {term.student_ids.get(account.key, "") for account in student.accounts}
        for name in sorted(former - term.told.keys()):
            for lesson, old in before.get(name, {}).items():
                compare(name, name, lesson, old, Told(), why)
    term.changes += changes
    return changes


def _told(standing: Standing) -> Told:
    score = None if standing.score is None else round(standing.score, 4)
    told = Told(score=score, status=standing.status.partition(":")[0])
    if shown := standing.shown:
        told.copy_digest, told.run = shown.copy.digest, shown.run.digest[:12]
        told.penalty = shown.penalty
        turns = [entry.turn for c in standing.candidates for entry in c.by_hand.values()]
        told.last_turn = max(turns, default=0)
    return told


def _why(standing: Standing, old: Told, new: Told) -> str:
    shown, reasons = standing.shown, []
    if shown is None:
        if (old.status, new.status) == ("unreadable", "missing"):
            return "the unreadable file names no lesson"
        about_whose = {
            "unclear whose": standing.student.doubt,
            "missing": "its copies are now under another name",
        }
        return about_whose.get(standing.status, standing.status)
    file = shown.copy.first.file
    if old.score is None and not old.copy_digest:
        return f"{file} was graded"
    if old.last_turn != new.last_turn:
        reasons.append("marked by hand")
    if old.copy_digest not in ("", new.copy_digest):
        reasons.append(f"another copy, {file}, {'waits for you' if shown.waits else 'counts'}")
    elif old.run not in ("", new.run):
        reasons.append("graded again")
    if old.penalty != new.penalty:
        reasons.append(f"the late penalty is now {new.penalty:g}")
    return "; ".join(reasons) or "the lesson's points, or the marks of another copy, changed"
