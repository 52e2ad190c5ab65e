"""`course grade`: take the hand-ins in, run the new copies, settle the marks, report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from traitlets.config import Config

from autograder.batch import Finished, Job, run_jobs
from autograder.class_folder import ClassFolder
from autograder.config import load_config
from autograder.examiner import Examiner
from autograder.gradebook import open_gradebook
from autograder.install import install_lessons
from autograder.intake.collect import collect, collect_roster
from autograder.intake.listing import Listing
from autograder.intake.recognise import Recogniser
from autograder.lesson import Lesson, find_lesson, load_lesson
from autograder.preprocessors import RunTests
from autograder.report.write import write_reports
from autograder.run.session import Backend, GraderTrouble
from autograder.term import students as who
from autograder.term.changes import note_changes
from autograder.term.copies import load_copy, load_run, save_run
from autograder.term.formgrader import Formgrader
from autograder.term.held import decide_held
from autograder.term.migrate import first_record
from autograder.term.record import Term
from autograder.term.standing import entries, standing
from course.errors import CourseError

Marker = Callable[[list[Job], Config], Finished]


@dataclass(frozen=True)
class Request:
    hand_ins: Listing | None = None
    rosters: Sequence[Path] = ()
    lessons: Sequence[str] = ()  # by number or name; none for all
    regrade: bool = False
    merge: Sequence[Sequence[str]] = ()
    drop: Sequence[str] = ()
    restore: Sequence[str] = ()
    accept: Sequence[str] = ()
    reject: Sequence[str] = ()


def marker(backend: Backend, class_folder: ClassFolder) -> Marker:
    def mark(jobs: list[Job], config: Config) -> Finished:
        return run_jobs(jobs, Examiner(backend, RunTests(config=config).limits, class_folder.seed))

    return mark


def grade(
    request: Request, class_folder: ClassFolder, solutions: Path, mark: Marker | None
) -> None:
    """With no `mark`, nothing is run."""
    for line in install_lessons(class_folder, solutions):
        print(line)
    config = load_config(class_folder)
    lessons = [load_lesson(class_folder.source(name)) for name in class_folder.lesson_names()]
    only = sorted({find_lesson(lessons, name).name for name in request.lessons})
    chosen = [lesson for lesson in lessons if lesson.name in only or not only]
    recogniser = Recogniser(lessons)
    with open_gradebook(config) as gradebook:
        formgrader = Formgrader(class_folder, gradebook, config, recogniser)
        term = _open_term(class_folder, formgrader, recogniser)
        formgrader.adopt(term)
        exports = [collect_roster(path, term, only) for path in request.rosters]
        if request.hand_ins and request.hand_ins.path != class_folder.root / "submitted":
            collect(request.hand_ins, class_folder, term, recogniser, only)
        _decide(request, term)
        term.lessons_set |= set(only)
        everyone = who.who_is_who(term)
        for name in (*request.accept, *request.reject):  # before any new copy is run
            student = who.find(everyone, name)
            theirs = [standing(class_folder, student, x, formgrader.penalty, {}) for x in chosen]
            decide_held(term, name, theirs, is_accepted=name in request.accept)
        term.save(class_folder)  # before anything is named after a student's id

        students = [student for student in everyone if not student.is_dropped]
        jobs = _jobs(class_folder, students, chosen, request.regrade) if mark else {}
        failures = _run(jobs, mark(list(jobs), config)) if mark and jobs else {}

        formgrader.read(term)
        term.save(class_folder)  # before the gradebook's marks by hand are moved
        standings = [
            standing(class_folder, student, lesson, formgrader.penalty, failures)
            for student in students
            for lesson in lessons
        ]
        formgrader.show(students, standings)
    changes = note_changes(term, everyone, standings)
    print(f"Graded {len(jobs) - len(failures)} notebooks.")
    fresh = [export for export in exports if export]
    print(write_reports(class_folder, term, standings, changes, chosen, fresh, formgrader.due))
    term.save(class_folder)  # last, so that a change is told again rather than never
    if failures:
        raise CourseError(
            f"{len(failures)} could not be graded, and no mark was given or changed for them. The "
            f"same command tries them again. The first was a {next(iter(failures.values()))}"
        )


def _open_term(class_folder: ClassFolder, formgrader: Formgrader, recogniser: Recogniser) -> Term:
    if class_folder.term_file.exists():
        return Term.load(class_folder)
    if formgrader.shown:
        raise CourseError(f"{class_folder.term_file} is missing. Put it back from a backup.")
    return first_record(class_folder, recogniser)


def _decide(request: Request, term: Term) -> None:
    for name in request.restore:
        who.restore(term, name)
    for name, into in request.merge:
        who.merge(term, name, into)
    for name in request.drop:
        who.drop(term, name)


def _jobs(
    class_folder: ClassFolder, students: list[who.Student], lessons: list[Lesson], regrade: bool
) -> dict[Job, list[Path]]:
    """A copy is run once. Only --regrade runs it again, since that may lower its mark."""
    return {
        Job(student.id, lesson, partial(load_copy, class_folder, entry.copy)): entry.run_files
        for lesson in lessons
        for student in students
        for entry in entries(class_folder, student, lesson)
        if regrade or not any(load_run(path, lesson) for path in entry.run_files)
    }


def _run(jobs: dict[Job, list[Path]], finished: Finished) -> dict[Path, str]:
    """Store each result as it comes. Returns our own trouble, which never becomes a zero."""
    failures = {}
    for job, result in finished:
        if isinstance(result, Exception):
            reason = result if isinstance(result, GraderTrouble) else repr(result)
            failures[jobs[job][0]] = f"grader error: {reason}"
        else:
            for path in jobs[job]:
                save_run(path, result, job.lesson.version)
    return failures
