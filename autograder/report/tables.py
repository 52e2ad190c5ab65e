"""The instructor's spreadsheets: the marks, their history, and everything that was handed in."""

from autograder.class_folder import ClassFolder
from autograder.report.results import StudentResults
from autograder.report.sheets import FOR_EXCEL, Field, as_csv, points
from autograder.term.record import Change, Receipt, Told
from autograder.term.standing import Standing, entries


def shown(told: Told) -> str:
    if told.score is None:
        return told.status
    return points(told.score) + ("" if told.status == "graded" else f" ({told.status})")


def grades_csv(students: list[StudentResults]) -> str:
    rows: list[list[Field]] = [["student", "lesson", "score", "max_score", "status", "notes", "id"]]
    for student in students:
        for result in student.results:
            lesson, notes = result.lesson, [*result.remarks, *result.notes]
            if result.late_penalty:
                notes.append(f"Late penalty: {points(result.late_penalty)}.")
            marks: list[Field] = [lesson.name, result.score, lesson.max_score, result.status]
            rows.append([student.label, *marks, " ".join(notes + result.alarms), student.id])
    return FOR_EXCEL + as_csv(rows)


def changes_csv(changes: list[Change]) -> str:
    rows: list[list[Field]] = [["when", "student", "lesson", "from", "to", "why"]]
    rows += [[c.when, c.label, c.lesson, shown(c.old), shown(c.new), c.why] for c in changes]
    return FOR_EXCEL + as_csv(rows)


def copies_csv(class_folder: ClassFolder, standings: list[Standing]) -> str:
    rows: list[list[Field]] = [
        [
            "student",
            "lesson",
            "score",
            "counts",
            "download",
            "file",
            "handed_in",
            "taken_in",
            "kept_in",
        ]
    ]

    def add(each: Standing, score: float | None, digest: str, receipt: Receipt) -> None:
        counts = "yes" if each.shown and each.shown.copy.digest == digest else ""
        kept = class_folder.copy(digest).relative_to(class_folder.root).as_posix() if digest else ""
        came = [receipt.download, receipt.file, str(receipt.handed_in or ""), receipt.taken_in]
        rows.append([each.student.label, each.lesson.name, score, counts, *came, kept])

    for each in standings:
        scores = {c.copy.digest: c.score for c in each.candidates if not c.is_held}
        for entry in entries(class_folder, each.student, each.lesson):
            for receipt in entry.copy.receipts:
                add(each, scores.get(entry.copy.digest), entry.copy.digest, receipt)
        for problem in each.problems:
            add(each, None, problem.digest, problem.receipt)
    return FOR_EXCEL + as_csv(rows)
