"""What students get of each lesson, besides its notebook.

The folder of solutions/NAME.ipynb is lesson_NAME. In it, checks.py has the visible cases, the
diagnoses and the hints, and review.toml has the quiz and the flashcards.
"""

import importlib
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType


def files_named(name: str) -> dict[str, Path]:
    """Each lesson's file of this name, by the lesson's number, such as "03"."""
    paths = sorted(Path(__file__).parent.glob(f"lesson_*/{name}"))
    return {path.parent.name.split("_")[1]: path for path in paths}


def import_checks() -> Iterator[ModuleType]:
    """Import one lesson's checks after another, which registers its exercises."""
    for path in files_named("checks.py").values():
        yield importlib.import_module(f"{__name__}.{path.parent.name}.checks")
