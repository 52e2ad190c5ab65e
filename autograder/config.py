"""What a class folder's nbgrader_config.py sets: nbgrader's pipeline, with our steps in it."""

from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import AssignLatePenalties, CheckCellMetadata, SaveAutoGrades
from traitlets.config.loader import Config, PyFileConfigLoader

from autograder.class_folder import ClassFolder
from autograder.preprocessors import HandInReader, RunTests, aim_at_lesson
from autograder.source import GENERATE_ASSIGNMENT
from course.errors import CourseError

PAGES = ["*.*[hH][tT][mM]*", "*.[sS][vV][gG]*", "*.[xX][mM][lL]", "*.[xX][hH][tT]"]


def configure(c: Config, root: Path) -> None:
    root = root.resolve()
    c.CourseDirectory.root = str(root)
    c.CourseDirectory.course_id = "tool-calling"
    c.Exchange.root = str(root / "exchange")
    c.GenerateAssignment.preprocessors = GENERATE_ASSIGNMENT
    c.Autograde.pre_convert_hook = aim_at_lesson
    c.Autograde.exporter_class = HandInReader
    c.Autograde.sanitize_preprocessors = [RunTests]
    c.Autograde.autograde_preprocessors = [SaveAutoGrades, AssignLatePenalties, CheckCellMetadata]
    # nbgrader copies a hand-in's other files to where Formgrader serves them, and into feedback/.
    c.CourseDirectory.ignore = [*CourseDirectory.ignore.default(), *PAGES]
    c.Execute.skip_cells_with_tag = "live"  # for `nbgrader validate`


def load_config(class_folder: ClassFolder) -> Config:
    try:
        return PyFileConfigLoader(str(class_folder.config_file)).load_config()
    except Exception as error:  # the file is the instructor's own Python
        raise CourseError(f"{class_folder.config_file} has a mistake: {error!r}") from error
