"""Find misspelt markers. nbgrader leaves their regions in place, for students to read."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode
from rapidfuzz import fuzz

from autograder.source import STARTER, cell_name
from course.errors import CourseError

REGIONS = ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
MARKER = re.compile(rf"(BEGIN|END) ({'|'.join(REGIONS)})")
# Only hidden tests have a use for these, so they show a region whose markers are gone altogether.
HIDDEN_CODE = re.compile(r"\b(check_hidden|seeded)\(")


def refuse_misspelt_markers(source: NotebookNode, lesson: str) -> None:
    for cell in source.cells:
        for problem in _problems(cell):
            raise CourseError(
                f"{lesson} would give an answer or a test away. In {cell_name(cell)}, "
                f"{problem}. The markers are ### BEGIN SOLUTION, ### BEGIN HIDDEN TESTS, the same "
                "with END, and ### STARTER:."
            )


def _problems(cell: NotebookNode) -> Iterator[str]:
    is_code, region = cell.cell_type == "code", None
    for line in cell.source.splitlines():
        if marker := MARKER.search(line):
            if region != (marker[2] if marker[1] == "END" else None):
                yield f"{line.strip()!r} has no partner"
            region = marker[2] if marker[1] == "BEGIN" else None
        elif _resembles_marker(line) or (is_code and _resembles_starter(line)):
            yield f"nbgrader does not know the marker {line.strip()!r}"
        elif is_code and not region and HIDDEN_CODE.search(line):
            yield f"{line.strip()!r} stands outside the hidden tests"
    if region:
        yield f"BEGIN {region} has no partner"


def _resembles_marker(line: str) -> bool:
    if not re.match(r"\s*(#|==)", line):
        return False
    words = " ".join(re.findall("[A-Z]+", line.upper()))
    spellings = (f"{end} {region}" for end in ("BEGIN", "START", "END") for region in REGIONS)
    return any(fuzz.ratio(words, spelling) >= 80 for spelling in spellings)


def _resembles_starter(line: str) -> bool:
    word = re.search(r"(?:##\s*|#\s*(?=\w+:))(\w+)", line)
    return bool(word and fuzz.ratio(word[1].upper(), "STARTER") >= 85 and not STARTER.search(line))
