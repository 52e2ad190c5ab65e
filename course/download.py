"""Take all your work home in one step. Binder keeps nothing once you leave."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from course.errors import CourseError

if TYPE_CHECKING:
    from IPython.display import HTML

ARCHIVE = "my-work.zip"


def download() -> "HTML":
    """Zip the folder that this notebook is in, as last saved, and show a link to the zip."""
    from IPython.display import HTML

    if "google.colab" in sys.modules:
        raise CourseError("On Colab, choose File > Download > Download .ipynb in each lesson.")
    notebooks = sum(path.suffix == ".ipynb" for path in pack(Path.cwd()))
    return HTML(
        f'<a href="{ARCHIVE}" download="{ARCHIVE}"><b>Download {ARCHIVE}</b></a>, with '
        f"{notebooks} notebooks as last saved. If a lesson shows a dot in its tab, choose "
        "File &gt; Save All and run this cell again."
    )


def pack(folder: Path) -> list[Path]:
    """Write the zip into `folder`, and return what is in it. Hidden files may hold keys."""
    from zipfile import ZIP_DEFLATED, ZipFile

    from course.start import INDEX

    if not (folder / INDEX).exists():
        raise CourseError(f"{folder} is not the folder with your lessons: it has no {INDEX}.")
    files = [
        path
        for path in sorted(each.relative_to(folder) for each in folder.rglob("*") if each.is_file())
        if path != Path(ARCHIVE)
        and not any(part.startswith(".") or part == "__pycache__" for part in path.parts)
    ]
    with ZipFile(folder / ARCHIVE, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in files:
            archive.write(folder / path, path)
    return files
