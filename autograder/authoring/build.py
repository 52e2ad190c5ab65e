"""`course build`: prove each lesson, and write all that derives from solutions/."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from autograder.authoring.diagrams import with_diagrams
from autograder.authoring.markers import refuse_misspelt_markers
from autograder.authoring.proof import prove
from autograder.authoring.summaries import with_tables, write_points
from autograder.lesson import load_lesson
from autograder.source import read_with_claims, student_version
from course.errors import CourseError
from course.files import write_whole
from course.start import INDEX

PAGES_WITH_TABLES = {"README.md": "notebooks/", "docs/teaching-guide.md": "../notebooks/"}


def build(root: Path) -> list[str]:
    """Returns the files that changed. If a lesson is unsound, none does."""
    files = derived_files(root)
    for path in sorted(root.glob("solutions/*.ipynb")):
        prove(load_lesson(path))
    return write_derived(root, files)


def tidy_sources(root: Path) -> dict[str, NotebookNode]:
    """Each source by its file's name, without outputs, and with its points and tables right."""
    sources = {path.name: read_with_claims(path) for path in sorted(root.glob("solutions/*.ipynb"))}
    if not sources:
        raise CourseError(f"There are no notebooks in {root / 'solutions'}.")
    for name, source in sources.items():
        refuse_misspelt_markers(source, name)
        write_points(source)
        source.metadata.pop("widgets", None)  # saved widget state is output too
        for cell in source.cells:
            cell.metadata.pop("execution", None)
            if cell.cell_type == "code":
                cell.update(outputs=[], execution_count=None)
                continue
            cell.source = with_diagrams(cell.source, root / "solutions/diagrams")
            if name == INDEX:
                cell.source = with_tables(cell.source, _lessons(sources))
    return sources


def derived_files(root: Path) -> dict[str, str]:
    """What each file that `course build` writes should hold, by its path from the root."""
    sources, files = tidy_sources(root), {}
    for name, source in sources.items():
        files[f"notebooks/{name}"] = nbformat.writes(student_version(source, name)) + "\n"
        files[f"solutions/{name}"] = nbformat.writes(source) + "\n"
    for name, folder in PAGES_WITH_TABLES.items():
        if (root / name).exists():
            text = (root / name).read_text("utf-8-sig")
            files[name] = with_tables(text, _lessons(sources), folder)
    return files


def write_derived(root: Path, files: dict[str, str]) -> list[str]:
    changed = [name for name, text in files.items() if write_whole(root / name, text)]
    for path in sorted(root.glob("notebooks/[0-9][0-9]_*.ipynb")):
        if (name := path.relative_to(root).as_posix()) not in files:
            path.unlink()
            changed.append(name)
    return changed


def _lessons(sources: dict[str, NotebookNode]) -> dict[str, NotebookNode]:
    return {name: source for name, source in sources.items() if name != INDEX}
