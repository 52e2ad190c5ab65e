"""Write the reports. They are made afresh on every run, so marks given by hand show up."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime

from autograder.class_folder import ClassFolder
from autograder.lesson import Lesson
from autograder.platforms.known import PLATFORMS
from autograder.platforms.marks import Marks
from autograder.report.overview import Concern, Overview
from autograder.report.pages import render
from autograder.report.results import StudentResults, result_of
from autograder.report.tables import changes_csv, copies_csv, grades_csv, shown
from autograder.term.record import Change, Export, Term
from autograder.term.standing import FINAL, Standing
from autograder.term.students import Student
from course.files import write_whole


def write_reports(
    class_folder: ClassFolder,
    term: Term,
    standings: list[Standing],
    changes: list[Change],
    lessons: list[Lesson],
    fresh: list[Export],
    due: dict[str, datetime | None],
) -> str:
    """`lessons` limits the files for the platforms. Returns a few lines for the terminal."""
    root, were_set = class_folder.root, _lessons_set(term, standings, due)
    by_student: dict[Student, list[Standing]] = defaultdict(list)
    for standing in standings:
        by_student[standing.student].append(standing)
    begun = were_set | {s.lesson.name for s in standings if s.status not in ("missing", "blank")}
    columns = {standing.lesson for standing in standings if standing.lesson.name in begun}
    overview = Overview(sorted(columns, key=lambda lesson: lesson.name))
    for student, own in by_student.items():  # one at a time, so that memory stays flat
        results = _results(student, own, term)
        page = render("student.html", student=results, were_set=were_set)
        write_whole(root / "feedback" / student.id / "index.html", page)
        overview.add(results)
    for former in set(term.student_ids.values()) - {student.id for student in by_student}:
        _remove_page(class_folder, former)
    notes = _write_uploads(class_folder, term, by_student, lessons, fresh, were_set)
    notes[:0] = [f"Not graded: {text}." for account, text in term.strays if not account]
    overview.concerns += [Concern(None, None, note) for note in notes]
    write_whole(root / "grades.csv", grades_csv(overview.students))
    write_whole(root / "changes.csv", changes_csv(term.changes))
    write_whole(root / "copies.csv", copies_csv(class_folder, standings))
    page = render("class.html", overview=overview, changes=changes, root=root)
    write_whole(root / "class.html", page)
    lines = [
        *_told(changes),
        *_edited_since(standings),
        f"Students: {len(by_student)}. To look at: {len(overview.concerns)}. "
        f"To mark by hand: {overview.to_mark.total()}.",
        f"  Class page  {root / 'class.html'}",
        f"  Marks       {root / 'grades.csv'}",
        f"  Feedback    {root / 'feedback'}",
        *(f"  To upload   {root / name}" for name in term.uploads),
    ]
    return "\n".join(lines)


def _results(student: Student, standings: list[Standing], term: Term) -> StudentResults:
    keys = {account.key for account in student.accounts}
    results = [result_of(standing) for standing in standings]
    told = " ".join(text for result in results for text in (result.status, *result.notes))
    strays = [text for account, text in term.strays if account in keys and text not in told]
    return StudentResults(student.id, student.label, student.name, student.doubt, strays, results)


def _lessons_set(
    term: Term, standings: list[Standing], due: dict[str, datetime | None]
) -> set[str]:
    """A due date decides. Without one: named with --lesson, or handed in by half of the class."""
    handed_in = [standing for standing in standings if standing.status != "missing"]
    active = len({standing.student for standing in handed_in})
    counts = Counter(standing.lesson.name for standing in handed_in)
    likely = term.lessons_set | {name for name, count in counts.items() if 2 * count >= active}
    now = datetime.now(UTC).replace(tzinfo=None)
    return {name for name, date in due.items() if (date < now if date else name in likely)}


def _remove_page(class_folder: ClassFolder, student: str) -> None:
    folder = class_folder.root / "feedback" / student
    (folder / "index.html").unlink(missing_ok=True)
    if folder.is_dir() and not any(folder.iterdir()):
        folder.rmdir()


def _write_uploads(
    class_folder: ClassFolder,
    term: Term,
    by_student: dict[Student, list[Standing]],
    lessons: list[Lesson],
    fresh: list[Export],
    were_set: set[str],
) -> list[str]:
    """Returns what the instructor should know of them."""

    def feedback(student: Student, wanted: list[Lesson]) -> str | None:
        own = [standing for standing in by_student[student] if standing.lesson in wanted]
        if any(standing.shown and standing.shown.waits for standing in own) or student.is_unclear:
            return None
        names = {lesson.name for lesson in wanted}
        return render("student.html", student=_results(student, own, term), were_set=names)

    scores = {
        (student, standing.lesson.name): standing.score
        for student, own in by_student.items()
        for standing in own
        if standing.score is not None
        and standing.status in (FINAL if standing.lesson.name in were_set else ["graded"])
    }
    marks = Marks(term, list(by_student), lessons, scores, feedback, fresh)
    files = dict(each for platform in PLATFORMS for each in platform.uploads(marks))
    for name in set(term.uploads) - files.keys():  # or an old file might be imported
        (class_folder.root / name).unlink(missing_ok=True)
    for name, content in files.items():
        write_whole(class_folder.root / name, content)
    term.uploads = list(files)
    return marks.notes


def _told(changes: list[Change]) -> Iterator[str]:
    changed = [change for change in changes if change.old.status != "missing"]
    yield f"New marks: {len(changes) - len(changed)}. Changed: {len(changed)}."
    for c in changed:
        yield f"  {c.label}, {c.lesson}: {shown(c.old)} -> {shown(c.new)}: {c.why}"


def _edited_since(standings: list[Standing]) -> Iterator[str]:
    stale = {
        standing.lesson.number
        for standing in standings
        if standing.shown and standing.shown.run.lesson_version != standing.lesson.version
    }
    if stale:
        numbers = ", ".join(sorted(stale, key=lambda number: (len(number), number)))
        yield f"Marks given under an earlier version stand until you --regrade: lesson {numbers}."
