"""`course grade`: take the hand-ins in, run those that changed, save the marks, report."""

import json
import sys
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from tqdm import tqdm
from traitlets.config import Config

import course
from autograder import gradebook as marks
from autograder.class_folder import ClassFolder
from autograder.config import load_config
from autograder.examiner import Examiner, PreparedNotebook
from autograder.files import digest
from autograder.install import install_lessons
from autograder.intake.choose import Recogniser
from autograder.intake.collect import collect
from autograder.intake.listing import Unreadable, files_in_folder
from autograder.intake.students import HandIns
from autograder.lesson import Lesson, load_lesson
from autograder.marked import marked_notebook
from autograder.preprocessors import RunTests, choose_submitted
from autograder.report.write import write_reports
from autograder.roster import HandIn, Student
from autograder.run.session import Backend, GraderTrouble
from autograder.run.supervisor import Outcome
from course.cores import usable_cores
from course.errors import CourseError
from course.files import write_whole

GRADER_ERROR = "grader error"


@dataclass(frozen=True)
class Job:
    student: str
    lesson: Lesson
    fingerprint: str  # of everything that the marks depend on


def grade(hand_ins: HandIns, class_folder: ClassFolder, solutions: Path, backend: Backend) -> None:
    for line in install_lessons(class_folder, solutions):
        print(line)
    config = load_config(class_folder)
    lessons = [load_lesson(class_folder.source(name)) for name in class_folder.lesson_names()]
    recogniser = Recogniser(lessons)
    if hand_ins.path != class_folder.root / "submitted":
        collect(hand_ins, class_folder, recogniser)
    examiner = Examiner(backend, RunTests(config=config).limits, class_folder.seed)
    with marks.open_gradebook(config) as gradebook:
        roster = class_folder.roster()
        marks.enrol(gradebook, {student: record.name for student, record in roster.items()})
        batch = Batch(class_folder, config, gradebook, recogniser, examiner)
        jobs = list(batch.changed())
        batch.run(jobs)
        marks.assign_late_penalties(gradebook, config)
        ownerless = [f"{f.path} {f.refusal or 'belongs to no student'}" for f in hand_ins.ownerless]
        summary = write_reports(class_folder, gradebook, lessons, batch.failures, ownerless)
    print(f"Graded {len(jobs) - len(batch.failures)} new or changed notebooks. {summary}")
    if trouble := [why for why in batch.failures.values() if why.startswith(GRADER_ERROR)]:
        raise CourseError(
            f"{len(trouble)} could not be graded, and have an empty score. The same command tries "
            f"them again. The first was a {trouble[0]}"
        )


class Batch:
    """Notebooks run side by side, one to a core. This thread alone writes to the class folder."""

    def __init__(
        self,
        class_folder: ClassFolder,
        config: Config,
        gradebook: Gradebook,
        recogniser: Recogniser,
        examiner: Examiner,
    ) -> None:
        self.class_folder, self.gradebook = class_folder, gradebook
        self.recogniser, self.examiner = recogniser, examiner
        self.course_directory = CourseDirectory(config=config)
        self.failures: dict[tuple[str, str], str] = {}  # a status, by student and lesson

    def changed(self) -> Iterator[Job]:
        examiner, roster = self.examiner, self.class_folder.roster()
        method = [examiner.seed, repr(examiner.limits), type(examiner.backend).__name__]
        conditions = digest(*method, *_our_code())
        saved = marks.submissions(self.gradebook)
        for name, lesson in self.recogniser.lessons.items():
            given = digest(conditions, *_contents(lesson.path.parent))
            for folder in sorted(self.class_folder.root.glob(f"submitted/*/{name}")):
                student = folder.parent.name
                if roster.get(student, Student()).lessons.get(name, HandIn()).unreadable:
                    continue
                job = Job(student, lesson, digest(given, *_contents(folder)))
                if (student, name) not in saved or self._last_fingerprint(job) != job.fingerprint:
                    yield job

    def _last_fingerprint(self, job: Job) -> str | None:
        try:
            notebook = self.class_folder.autograded(job.student, job.lesson.name).read_bytes()
            return str(json.loads(notebook)["metadata"]["grading"]["fingerprint"])
        except (FileNotFoundError, ValueError, KeyError):
            return None

    def run(self, jobs: list[Job]) -> None:
        cores = usable_cores()
        sys.setswitchinterval(0.0005)  # a waiting fork should not have to sit out our turn
        running: dict[Future[dict[int, Outcome]], tuple[Job, PreparedNotebook, list[str]]] = {}
        pause = 0.1 if sys.stderr.isatty() else 10  # a log needs few lines
        pool = ThreadPoolExecutor(cores)
        with tqdm(
            total=len(jobs), desc="Grading", unit=" notebooks", disable=not jobs, mininterval=pause
        ) as bar:

            def finish_some() -> None:
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    job, script, notes = running.pop(future)
                    with self._noting_failure(job):
                        self._save(job, script, future.result(), notes)
                    bar.update()

            try:
                for job in jobs:
                    with self._noting_failure(job):
                        script, notes = self._prepare(job)
                        running[pool.submit(self.examiner.run, script)] = job, script, notes
                    if len(running) > 2 * cores:  # enough to keep busy, and memory stays flat
                        finish_some()
                while running:
                    finish_some()
            finally:
                pool.shutdown(wait=False, cancel_futures=True)

    def _prepare(self, job: Job) -> tuple[PreparedNotebook, list[str]]:
        folder = self.class_folder.submitted(job.student, job.lesson.name).parent
        choice = choose_submitted(folder, job.lesson, self.recogniser)
        assert choice.notebook is not None
        return self.examiner.prepare(choice.notebook, job.lesson, job.student), choice.notes

    def _save(
        self, job: Job, script: PreparedNotebook, outcomes: dict[int, Outcome], notes: list[str]
    ) -> None:
        name = job.lesson.name
        notebook = marked_notebook(script, outcomes, fingerprint=job.fingerprint, notes=notes)
        target = self.class_folder.autograded(job.student, name)
        folder = self.class_folder.submitted(job.student, name).parent
        when = self.course_directory.get_existing_timestamp(str(folder))
        # The notebook goes first and comes back last, so it vouches for the marks after any kill.
        target.unlink(missing_ok=True)
        marks.save_marks(self.gradebook, notebook, job.student, name, when)
        if when:
            write_whole(target.with_name("timestamp.txt"), when.isoformat(" "))
        write_whole(target, json.dumps(notebook, ensure_ascii=False))

    @contextmanager
    def _noting_failure(self, job: Job) -> Iterator[None]:
        """One hand-in never stops the class, and our own trouble never becomes a zero."""
        key = job.student, job.lesson.name
        try:
            yield
        except Unreadable as problem:
            self.failures[key] = f"unreadable: {problem}"
        except Exception as error:
            reason = error if isinstance(error, GraderTrouble) else repr(error)
            self.failures[key] = f"{GRADER_ERROR}: {reason}"


def _contents(folder: Path) -> Iterator[str | bytes]:
    for file in files_in_folder(folder):
        yield file.path
        yield file.refusal or file.fetch()


def _our_code() -> Iterator[bytes]:
    """A corrected check should correct the marks."""
    for package in (Path(course.__file__).parent, Path(__file__).parent):
        yield from (path.read_bytes() for path in sorted(package.rglob("*.py")))
