"""`course build`: all that derives from solutions/."""

from pathlib import Path

import nbformat

from autograder.source import read_source, student_version
from course.errors import CourseError
from course.files import write_whole


def build(solutions: Path, target: Path) -> list[str]:
    """Make `target` hold the student version of each source. Returns the names that changed."""
    built = {
        path.name: nbformat.writes(student_version(read_source(path), path.name)) + "\n"
        for path in sorted(solutions.glob("*.ipynb"))
    }
    if not built:
        raise CourseError(f"There are no notebooks in {solutions}.")
    changed = [name for name, text in built.items() if write_whole(target / name, text)]
    for path in sorted(target.glob("[0-9][0-9]_*.ipynb")):
        if path.name not in built:
            path.unlink()
            changed.append(path.name)
    return changed
