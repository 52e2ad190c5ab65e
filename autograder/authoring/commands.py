"""The author's commands: `course build`, `course record`, `course release` and `course address`."""

from __future__ import annotations

import argparse
from pathlib import Path

from course.errors import CourseError


def add_commands(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    build = subparsers.add_parser(
        "build", help="prove the lessons, and write all that derives from them"
    )
    build.set_defaults(run=_build)

    record = subparsers.add_parser("record", help="run the lessons on the model, for the site")
    record.add_argument("lessons", type=int, nargs="*", metavar="N", help="default: all lessons")
    record.set_defaults(run=_record)

    release = subparsers.add_parser("release", help="write the student edition, with no answers")
    release.add_argument("folder", type=Path, metavar="DIR")
    release.add_argument("--repo", metavar="URL", help="where you will publish the edition")
    release.set_defaults(run=_release)

    address = subparsers.add_parser("address", help="stamp this repository's address into links")
    choice = address.add_mutually_exclusive_group()
    choice.add_argument("url", nargs="?", metavar="URL", help="default: the one in pyproject.toml")
    choice.add_argument("--clear", action="store_true", help="go back to having no address")
    address.set_defaults(run=_address)


def _build(args: argparse.Namespace) -> None:
    from autograder.authoring.build import build
    from autograder.files import solutions_folder

    changed = build(solutions_folder().parent)
    print("Each lesson's own answers pass its tests, and its blanks fail them.")
    print(f"Rewrote {', '.join(changed)}." if changed else "Everything was up to date.")


def _record(args: argparse.Namespace) -> None:
    from autograder.authoring.build import tidy_sources
    from autograder.authoring.site.recording import record
    from autograder.files import solutions_folder
    from course.start import INDEX

    root = solutions_folder().parent
    sources = {name: each for name, each in tidy_sources(root).items() if name != INDEX}
    if unknown := set(args.lessons) - {int(name[:2]) for name in sources}:
        raise CourseError(f"There is no lesson {min(unknown)}.")
    failures = []
    for name, source in sources.items():
        if not args.lessons or int(name[:2]) in args.lessons:
            print(f"{name}: ", end="", flush=True)
            try:
                made = record(root, name, source)
                print(f"recorded; outputs withheld: {made.withheld}" if made else "unchanged")
            except CourseError as error:
                print("failed")
                failures.append(str(error))
    if failures:
        raise CourseError("\n\n".join(dict.fromkeys(failures)))


def _release(args: argparse.Namespace) -> None:
    from autograder.authoring.address import Address, stored_address
    from autograder.authoring.release import release
    from autograder.authoring.site.pages import without_outputs
    from autograder.files import solutions_folder

    # Never this repository's own address: it leads to the answers.
    address = Address.parse(args.repo) if args.repo else stored_address(args.folder)
    for name in release(solutions_folder().parent, args.folder, address):
        print(f"Kept {name}, which was edited there. Delete it to take the course's version.")
    print(f"The student edition is in {args.folder}.")
    if bare := without_outputs(args.folder):
        print(f"Its site has no outputs for {', '.join(bare)}. `course record` makes them.")
    if address:
        print(f"Publish it at {address.repository}, on the branch {address.branch or 'main'}.")
    else:
        print("Without --repo it has no Binder or Colab links, and Colab will ask for its wheel.")


def _address(args: argparse.Namespace) -> None:
    from autograder.authoring.address import Address, stamp_checkout, stored_address
    from autograder.files import solutions_folder

    root = solutions_folder().parent
    if not (root / "README.md").exists():
        raise CourseError("`course address` edits a checkout, and this is an installed package.")
    address = Address.parse(args.url) if args.url else None if args.clear else stored_address(root)
    stamp_checkout(root, address)
    if address:
        print(f"README.md, solutions/ and notebooks/ now point to {address.url}.")
    else:
        print("No address is set: there are no launch links, and Colab asks for the wheel.")
