"""Time `course grade` beside stock nbgrader on the same class, and print a Markdown table.

Every student hands in part one. Of each five copies two are solved, two partly solved and one
blank. Both sides set up all lessons, skip the same cells, and must agree on every mark. Stock
nbgrader gets its quickest form: one `generate_assignment`, one `autograde` and one
`generate_feedback` for all lessons.
"""

import argparse
import copy
import os
import resource
import shutil
import subprocess
import sysconfig
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
import psutil
from nbgrader.api import Grade, Gradebook

from autograder.files import solutions_folder
from autograder.lesson import Lesson, Role, load_lesson
from course.files import write_whole

SCRIPTS = Path(sysconfig.get_path("scripts"))
STOCK_CONFIG = 'c = get_config()\nc.Execute.skip_cells_with_tag = "live"\n'


@dataclass
class Measurement:
    seconds: float
    cpu_seconds: float
    peak_mb: float


def student_copy(lesson: Lesson, student: int, lesson_number: int) -> str:
    answers = [cell for cell in lesson.cells if cell.role in (Role.ANSWER, Role.WRITTEN_ANSWER)]
    share = [1, 0.5, 0, 1, 0.75][(student + lesson_number) % 5]
    done = answers[: round(share * len(answers))]
    cells = [copy.deepcopy(cell.node) for cell in lesson.cells]
    for node, cell in zip(cells, lesson.cells, strict=True):
        if cell in done:  # with a line of the student's own, so that no two copies are alike
            node.source = f"{cell.full_source}\n# student {student}"
        if cell.role is Role.SHOW:  # stock nbgrader can skip one tag only
            node.metadata.tags = ["live"]
    return str(nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata=lesson.metadata)))


def write_hand_ins(folder: Path, lessons: list[Lesson], students: int) -> Path:
    for student in range(students):
        for number, lesson in enumerate(lessons):
            path = folder / f"student{student:03}" / lesson.name / lesson.path.name
            write_whole(path, student_copy(lesson, student, number))
    return folder


def measure(commands: list[list[str]], folder: Path, **environment: str) -> Measurement:
    """Memory is the proportional set size of all processes, which counts shared pages once."""
    started, cpu_before, peak = time.perf_counter(), _cpu_of_children(), 0
    for program, *arguments in commands:
        with tempfile.TemporaryFile("w+") as log:
            process = subprocess.Popen(
                [SCRIPTS / program, *arguments],
                cwd=folder,
                env=os.environ | environment,
                stdout=log,
                stderr=log,
            )
            while process.returncode is None:
                peak = max(peak, _memory(process.pid))
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.5)
            if process.returncode:
                log.seek(0)
                raise SystemExit(f"{program} failed:\n{log.read()[-3000:]}")
    return Measurement(time.perf_counter() - started, _cpu_of_children() - cpu_before, peak / 2**20)


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _memory(pid: int) -> int:
    total = 0
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total


def marks(folder: Path) -> dict[tuple[str, str, str], float | None]:
    with Gradebook(f"sqlite:///{folder / 'gradebook.db'}") as gradebook:
        grades = gradebook.db.query(Grade)
        return {(g.student.id, g.assignment.name, g.name): g.auto_score for g in grades}


def run_ours(hand_ins: Path, folder: Path) -> Measurement:
    return measure([["course", "grade", str(hand_ins), "--into", str(folder)]], hand_ins.parent)


def run_stock(sources: Path, hand_ins: Path, folder: Path) -> Measurement:
    shutil.copytree(sources, folder / "source")
    shutil.copytree(hand_ins, folder / "submitted")
    (folder / "nbgrader_config.py").write_text(STOCK_CONFIG)
    steps = ("generate_assignment", "autograde", "generate_feedback")
    programs = os.pathsep.join([str(SCRIPTS), *os.get_exec_path()])  # nbgrader runs `alembic`
    return measure([["nbgrader", step, "*"] for step in steps], folder, PATH=programs)


def print_row(grader: str, students: int, lessons: int, run: Measurement) -> None:
    notebooks = students * lessons
    print(
        f"| {grader} | {students} | {notebooks:,} | {run.seconds:.1f} | {run.cpu_seconds:.1f} "
        f"| {notebooks / run.seconds:.2f} | {run.peak_mb:.0f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--students",
        type=int,
        nargs="+",
        default=[10, 50, 100],
        help="class sizes; stock nbgrader grades the first only (default: 10 50 100)",
    )
    parser.add_argument("--skip-stock", action="store_true", help="time `course grade` alone")
    parser.add_argument("--lessons", type=int, default=13, help="hand in the first so many")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        lessons = [load_lesson(path) for path in sorted(solutions_folder().glob("*.ipynb"))]
        lessons = [lesson for lesson in lessons if lesson.max_score][: args.lessons]
        print("| Grader | Students | Notebooks | Seconds | CPU seconds | Notebooks/s | Peak MB |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        comparison = ""
        for students in args.students:
            hand_ins = write_hand_ins(work / f"hand-ins-{students}", lessons, students)
            ours = run_ours(hand_ins, work / f"ours-{students}")
            if not (args.skip_stock or comparison):
                stock = run_stock(work / f"ours-{students}/source", hand_ins, work / "stock")
                print_row("Stock nbgrader", students, len(lessons), stock)
                our_marks, stock_marks = marks(work / f"ours-{students}"), marks(work / "stock")
                if different := sorted(map(str, our_marks.items() ^ stock_marks.items())):
                    raise SystemExit("\n".join(["The marks differ:", *different]))
                comparison = (
                    f"With {students} students, `course grade` has "
                    f"{stock.seconds / ours.seconds:.1f} times the throughput. The CPU ratio is "
                    f"{stock.cpu_seconds / ours.cpu_seconds:.1f}. "
                    f"All {len(our_marks):,} marks agree. "
                )
            print_row("`course grade`", students, len(lessons), ours)
    cores = len(os.sched_getaffinity(0))
    print(f"\n{comparison}Cores: {cores}.")


if __name__ == "__main__":
    main()
