"""Take all your work home in one step. Binder keeps nothing once you leave."""

import io
import os
import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from course.errors import CourseError
from course.files import write_whole

if TYPE_CHECKING:
    from IPython.display import HTML

ARCHIVE = "my-work.zip"
PACKED_ON_CLICK = "COURSE_WORK_FOLDER"  # course/download_handler.py names its folder here


def download() -> "HTML":
    """Show a link to a zip of the folder that this notebook is in."""
    from IPython.display import HTML

    from course.start import INDEX

    if "google.colab" in sys.modules:
        raise CourseError("On Colab, choose File > Download > Download .ipynb in each lesson.")
    folder = Path.cwd().resolve()
    if not (folder / INDEX).exists():
        raise CourseError(f"{folder} is not the folder with your lessons: it has no {INDEX}.")
    write_whole(folder / ARCHIVE, pack(folder))
    link = f'<a href="{ARCHIVE}" download="{ARCHIVE}"><b>Download {ARCHIVE}</b></a>'
    if os.environ.get(PACKED_ON_CLICK) == str(folder):
        return HTML(
            f"Choose File &gt; Save All, then: {link}. Each click packs your work afresh. "
            "If no download starts, run this cell again."
        )
    now = f"{datetime.now().astimezone():%d %B at %H:%M %Z}"
    return HTML(
        f"{link}, with your work as it was saved on {now}. <b>It holds nothing later.</b> "
        "For later work, choose File &gt; Save All and run this cell again."
    )


def pack(folder: Path) -> bytes:
    """A zip of `folder`, without hidden files, which may hold keys."""
    from zipfile import ZIP_DEFLATED, ZipFile

    files = [
        path
        for path in sorted(each.relative_to(folder) for each in folder.rglob("*") if each.is_file())
        if path != Path(ARCHIVE)
        and not any(part.startswith(".") or part == "__pycache__" for part in path.parts)
    ]
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in files:
            archive.write(folder / path, path)
    return content.getvalue()
