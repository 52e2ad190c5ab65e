"""The instructor's commands. Each imports its machinery late, so that `--help` is instant."""

from __future__ import annotations

import argparse
import gc
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from autograder.authoring import commands as authoring
from course.errors import CourseError


def add_commands(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    authoring.add_commands(subparsers)

    init = subparsers.add_parser("init", help="make a folder a standard nbgrader course")
    init.add_argument("folder", type=Path, metavar="DIR")
    init.set_defaults(run=_init)

    grade = subparsers.add_parser("grade", help="grade a class's hand-ins")
    grade.add_argument(
        "hand_ins",
        type=Path,
        nargs="?",
        metavar="HANDINS",
        help="a folder with a subfolder for each student, or the download from Canvas, Moodle, "
        "Blackboard or Brightspace; without it, the reports are only brought up to date",
    )
    grade.add_argument(
        "--into", type=Path, required=True, metavar="DIR", help="the class folder, made if needed"
    )
    repeatable = partial(grade.add_argument, action="append", default=[])
    repeatable("--lesson", metavar="N", help="take in, grade and export this lesson only")
    repeatable("--roster", type=Path, metavar="FILE", help="a gradebook export, or a plain CSV")
    repeatable("--merge", nargs=2, metavar=("STUDENT", "OTHER"), help="the two are one: OTHER")
    repeatable("--drop", metavar="STUDENT", help="leave a student out from now on")
    repeatable("--restore", metavar="STUDENT", help="undo --drop or --merge")
    repeatable("--accept", metavar="STUDENT", help="give held work the marks that its tests gave")
    repeatable("--reject", metavar="STUDENT", help="give held work 0")
    grade.add_argument("--regrade", action="store_true", help="redo marks, which may lower them")
    grade.set_defaults(run=_grade)

    gradescope = subparsers.add_parser("gradescope", help="write a lesson's Gradescope autograder")
    gradescope.add_argument("lesson", metavar="N", help="the lesson's number")
    gradescope.add_argument("zip", type=Path, metavar="ZIP", help="the file to write")
    gradescope.set_defaults(run=_gradescope)

    for command in (grade, gradescope):
        command.add_argument(
            "--no-sandbox",
            action="store_true",
            help="run students' code with the grader's own rights, in nbgrader's executor",
        )


def _gradescope(args: argparse.Namespace) -> None:
    from autograder.files import solutions_folder
    from autograder.lesson import Role
    from autograder.platforms.gradescope import write_zip

    lesson = write_zip(args.zip, solutions_folder(), args.lesson, not args.no_sandbox)
    tests = [cell for cell in lesson.cells if cell.role is Role.TEST]
    points = sum(float(cell.node.metadata.nbgrader.points) for cell in tests)
    print(f"{args.zip} grades {lesson.name}. It holds the answers, so keep it from students.")
    print(f"In Gradescope, set the autograder's points to {points:g}.")
    if by_hand := lesson.max_score - points:
        print(f"Turn on manual grading there, for written answers worth {by_hand:g}.")


def _init(args: argparse.Namespace) -> None:
    from autograder.class_folder import ClassFolder
    from autograder.files import solutions_folder
    from autograder.install import install_lessons

    with ClassFolder(args.folder).opened() as class_folder:
        for line in install_lessons(class_folder, solutions_folder()):
            print(line)
    print(f"{args.folder} is an nbgrader course. For Formgrader, start `jupyter lab` there.")


def _grade(args: argparse.Namespace) -> None:
    from autograder.class_folder import ClassFolder
    from autograder.files import solutions_folder
    from autograder.intake.listing import listed
    from autograder.run.sandbox import start_backend

    class_folder, hand_ins, backend = ClassFolder(args.into), None, None
    with ExitStack() as stack:
        if args.hand_ins:
            class_folder.refuse_overlap_with(args.hand_ins)
            hand_ins = stack.enter_context(listed(args.hand_ins))
        elif not (args.roster or class_folder.config_file.exists()):
            raise CourseError(f"{args.into} is not a class folder. To start one, give HANDINS.")
        if hand_ins or args.regrade:
            secrets = [class_folder.root, *([hand_ins.path] if hand_ins else [])]
            backend = stack.enter_context(closing(start_backend(not args.no_sandbox, secrets)))
        stack.enter_context(class_folder.opened())
        gc.disable()  # imports make next to no garbage, and looking for it is a third of their time
        from autograder.grade import (
            Request,
            grade,
            marker,
        )  # nbgrader loads as the sandbox warms up

        gc.freeze()
        gc.enable()
        decisions = args.regrade, args.merge, args.drop, args.restore, args.accept, args.reject
        request = Request(hand_ins, args.roster, args.lesson, *decisions)
        mark = marker(backend, class_folder) if backend else None
        grade(request, class_folder, solutions_folder(), mark)
