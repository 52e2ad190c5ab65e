"""The `course` command. Each subcommand imports its machinery late, so `--help` is instant."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib.metadata import entry_points
from pathlib import Path

from course.errors import CourseError
from course.imports import skip_iri_grammar

WORK_FOLDER = Path("my-work")
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can show every file name
    skip_iri_grammar()
    parser = _parser()
    args = parser.parse_args(arguments)
    if "run" not in args:
        parser.print_help()
        return 0
    try:
        return args.run(args) or 0
    except (CourseError, OSError) as error:
        print(error, file=sys.stderr)
    except ModuleNotFoundError as error:
        print(
            f"`course {args.command}` needs {error.name}, which is not installed. In the course's "
            "folder, run: python -m pip install -r requirements.txt",
            file=sys.stderr,
        )
    except KeyboardInterrupt:
        return INTERRUPTED
    return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="course", description="A course on LLM tool calling.")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")

    start = commands.add_parser("start", help="copy the lessons to a folder and open JupyterLab")
    start.add_argument("--no-browser", action="store_true", help="only print JupyterLab's address")
    start.add_argument("--port", type=int, help="the port for JupyterLab")
    start.set_defaults(run=_start)

    status = commands.add_parser("status", help="show your progress, from your saved notebooks")
    status.set_defaults(run=_status)

    for command in (start, status):
        command.add_argument("folder", type=Path, nargs="?", metavar="DIR", help="default: my-work")
    # The instructor's commands. The student edition has none.
    for plugin in entry_points(group="course.commands", name="instructor"):
        plugin.load()(commands)
    return parser


def _work_folder(args: argparse.Namespace) -> Path:
    """In a terminal that JupyterLab opened, the work folder is the one we are already in."""
    from course.start import INDEX

    if args.folder:
        return Path(args.folder).expanduser()
    return Path() if Path(INDEX).exists() else WORK_FOLDER


def _start(args: argparse.Namespace) -> int:
    from course.start import copy_lessons, open_lab

    folder = _work_folder(args)
    copied = copy_lessons(folder)
    print(f"Your work is in {folder.resolve()}. New notebooks copied there: {len(copied)}.")
    print("Starting JupyterLab. To stop it, press Ctrl+C twice.", flush=True)
    return open_lab(folder, browser=not args.no_browser, port=args.port)


def _status(args: argparse.Namespace) -> None:
    from course.status import report

    print(report(_work_folder(args)))


if __name__ == "__main__":
    sys.exit(main())
