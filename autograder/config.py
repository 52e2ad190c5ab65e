"""What a class folder's nbgrader_config.py sets: nbgrader's pipeline, with our steps in it."""

from pathlib import Path

from traitlets.config import Config, PyFileConfigLoader

from autograder.build import GENERATE_ASSIGNMENT
from autograder.classroom import Classroom
from course.errors import CourseError


def configure(c: Config, root: Path) -> None:
    root = root.resolve()
    c.CourseDirectory.root = str(root)
    c.CourseDirectory.course_id = "tool-calling"
    c.Exchange.root = str(root / "exchange")
    c.GenerateAssignment.preprocessors = GENERATE_ASSIGNMENT
    c.Execute.skip_cells_with_tag = "live"


def load_config(classroom: Classroom) -> Config:
    try:
        return PyFileConfigLoader(str(classroom.config_file)).load_config()
    except Exception as error:  # the file is the instructor's own Python
        raise CourseError(f"{classroom.config_file} has a mistake: {error!r}") from error
