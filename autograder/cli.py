"""The instructor's commands. Each imports its machinery late, so that `--help` is instant."""

from __future__ import annotations

import argparse
from pathlib import Path


def add_commands(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    build = subparsers.add_parser("build", help="regenerate notebooks/ from solutions/")
    build.set_defaults(run=_build)

    init = subparsers.add_parser("init", help="make a folder a standard nbgrader course")
    init.add_argument("folder", type=Path, metavar="DIR")
    init.set_defaults(run=_init)


def _build(args: argparse.Namespace) -> None:
    from autograder.build import build
    from autograder.files import solutions_folder

    target = solutions_folder().with_name("notebooks")
    changed = build(solutions_folder(), target)
    print(f"Rebuilt {', '.join(changed)} in {target}" if changed else f"{target} is up to date.")


def _init(args: argparse.Namespace) -> None:
    from autograder.classroom import Classroom
    from autograder.files import solutions_folder
    from autograder.install import install_lessons

    with Classroom(args.folder).opened() as classroom:
        for line in install_lessons(classroom, solutions_folder()):
            print(line)
    print(f"{args.folder} is an nbgrader course. For Formgrader, start `jupyter lab` there.")
