"""Run many notebooks side by side."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

from nbformat import NotebookNode
from tqdm import tqdm

from autograder.examiner import Examiner, PreparedNotebook
from autograder.intake.notebook import Notebook
from autograder.lesson import Lesson
from autograder.marked import marked_notebook
from autograder.run.supervisor import Outcome
from course.cores import usable_cores


@dataclass(frozen=True, eq=False)
class Job:
    student: str  # nbgrader's id
    lesson: Lesson
    load: Callable[[], Notebook]


# All that a term knows of running: each job comes back as a marked notebook, or as our trouble.
Finished = Iterator[tuple[Job, NotebookNode | Exception]]


def run_jobs(jobs: list[Job], examiner: Examiner) -> Finished:
    """One hand-in never stops the class."""
    workers = usable_cores() + 1  # a core would stand idle whenever its notebook waits
    sys.setswitchinterval(0.0005)  # a waiting fork should not have to sit out our turn
    running: dict[Future[dict[int, Outcome]], tuple[Job, PreparedNotebook]] = {}
    pause = 0.1 if sys.stderr.isatty() else 10  # a log needs few lines
    pool = ThreadPoolExecutor(workers)
    bar = tqdm(total=len(jobs), desc="Grading", unit=" notebooks", mininterval=pause)

    def finish_some() -> Finished:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            job, prepared = running.pop(future)
            try:
                yield job, marked_notebook(prepared, future.result())
            except Exception as error:
                yield job, error
            bar.update()

    try:
        for job in jobs:
            try:
                prepared = examiner.prepare(job.load(), job.lesson, job.student)
                running[pool.submit(examiner.run, prepared)] = job, prepared
            except Exception as error:
                yield job, error
            if len(running) > 2 * workers:  # enough to keep busy, and memory stays flat
                yield from finish_some()
        while running:
            yield from finish_some()
    finally:
        bar.close()
        pool.shutdown(wait=False, cancel_futures=True)
