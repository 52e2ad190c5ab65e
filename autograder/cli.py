"""The instructor's commands. Each imports its machinery late, so that `--help` is instant."""

from __future__ import annotations

import argparse
import gc
from contextlib import closing
from pathlib import Path

from autograder.authoring import commands as authoring


def add_commands(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    authoring.add_commands(subparsers)

    init = subparsers.add_parser("init", help="make a folder a standard nbgrader course")
    init.add_argument("folder", type=Path, metavar="DIR")
    init.set_defaults(run=_init)

    grade = subparsers.add_parser("grade", help="grade a class's hand-ins")
    grade.add_argument(
        "hand_ins",
        type=Path,
        metavar="HANDINS",
        help="a folder with a subfolder for each student, or the zip from Canvas or Moodle",
    )
    grade.add_argument(
        "--into", type=Path, required=True, metavar="DIR", help="the class folder, made if needed"
    )
    grade.add_argument(
        "--no-sandbox",
        action="store_true",
        help="run students' code with your own rights, in nbgrader's executor",
    )
    grade.set_defaults(run=_grade)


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
    from autograder.intake.students import hand_ins_at
    from autograder.run.sandbox import start_backend

    class_folder = ClassFolder(args.into)
    class_folder.refuse_overlap_with(args.hand_ins)
    with (
        hand_ins_at(args.hand_ins) as hand_ins,
        closing(start_backend(not args.no_sandbox, [hand_ins.path, class_folder.root])) as backend,
        class_folder.opened(),
    ):
        gc.disable()  # imports make next to no garbage, and looking for it is a third of their time
        from autograder.grade import grade  # nbgrader loads while the sandbox warms up

        gc.freeze()
        gc.enable()
        grade(hand_ins, class_folder, solutions_folder(), backend)
