"""The company's files. Whatever a lesson may change or delete is a copy in a scratch folder."""

import atexit
import shutil
import tempfile
from pathlib import Path

from course.paths import ASSETS

COMPANY = ASSETS / "company"
DATA_FOLDER = COMPANY / "data"


def scratch_folder() -> Path:
    """A new empty folder, removed when Python exits."""
    folder = Path(tempfile.mkdtemp(prefix="juniper-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def scratch_office() -> Path:
    """A fresh copy of the data folder, with a private file lying beside it. Returns the copy."""
    office = scratch_folder()
    (office / "salaries.csv").write_text("name,salary_usd\nInes Duarte,98000\n", encoding="utf-8")
    (office / "data").mkdir()
    for file in DATA_FOLDER.iterdir():
        shutil.copyfile(file, office / "data" / file.name)
    return office / "data"
