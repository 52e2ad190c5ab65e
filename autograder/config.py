"""What a class folder's nbgrader_config.py sets: nbgrader's pipeline, with our steps in it."""

import glob
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import AssignLatePenalties, CheckCellMetadata, SaveAutoGrades
from traitlets.config.loader import Config, PyFileConfigLoader

from autograder.class_folder import ClassFolder
from autograder.gradebook import database_url
from autograder.preprocessors import HandInReader, RunTests, aim_at_lesson
from autograder.source import GENERATE_ASSIGNMENT
from course.errors import CourseError

PAGES = ["*.*[hH][tT][mM]*", "*.[sS][vV][gG]*", "*.[xX][mM][lL]", "*.[xX][hH][tT]"]


def configure(c: Config, root: Path) -> None:
    root = root.resolve()
    if glob.escape(str(root)) != str(root):
        _take_literally(str(root))
    c.CourseDirectory.root = str(root)
    c.CourseDirectory.course_id = "tool-calling"
    c.CourseDirectory.db_url = database_url(root / "gradebook.db")
    c.Exchange.root = str(root / "exchange")
    c.GenerateAssignment.preprocessors = GENERATE_ASSIGNMENT
    c.NotebookExporter.optimistic_validation = True  # after the last step, not after each
    c.Autograde.pre_convert_hook = aim_at_lesson
    c.Autograde.exporter_class = HandInReader
    c.Autograde.sanitize_preprocessors = [RunTests]
    c.Autograde.autograde_preprocessors = [SaveAutoGrades, AssignLatePenalties, CheckCellMetadata]
    # nbgrader copies a hand-in's other files to where Formgrader serves them, and into feedback/.
    c.CourseDirectory.ignore = [*CourseDirectory.ignore.default(), *PAGES]
    c.Execute.skip_cells_with_tag = "live"  # for `nbgrader validate`


def _take_literally(root: str) -> None:
    """nbgrader puts the folder's path into patterns, where `CS101 [spring]` matches nothing."""

    def find(pattern: str) -> list[str]:
        is_inside = pattern.startswith(root)
        return glob.glob(glob.escape(root) + pattern.removeprefix(root) if is_inside else pattern)

    for module in ("converters.base", "apps.api", "utils"):
        vars(import_module(f"nbgrader.{module}"))["glob"] = SimpleNamespace(glob=find)


def load_config(class_folder: ClassFolder) -> Config:
    try:
        return PyFileConfigLoader(str(class_folder.config_file)).load_config()
    except Exception as error:  # the file is the instructor's own Python
        raise CourseError(f"{class_folder.config_file} has a mistake: {error!r}") from error
