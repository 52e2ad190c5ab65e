"""Put the lessons into a class folder, and keep them in step with solutions/."""

from pathlib import Path

from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from tqdm import tqdm
from traitlets.config import Config

from autograder.class_folder import ClassFolder
from autograder.config import load_config
from autograder.files import digest
from autograder.gradebook import errors_only, open_gradebook
from autograder.source import class_copy, read_source, student_version
from course.errors import CourseError
from course.files import write_whole


def install_lessons(class_folder: ClassFolder, solutions: Path) -> list[str]:
    """Make an assignment of each lesson. Returns what the instructor should be told."""
    config = load_config(class_folder)
    record = class_folder.recall("lessons")
    copied, generated = record.setdefault("copied", {}), record.setdefault("generated", {})
    news = []
    with open_gradebook(config) as gradebook:
        for path in sorted(solutions.glob("*.ipynb")):
            content = class_copy(path)
            is_current = copied.get(path.stem) == digest(content)
            if not (is_current and class_folder.source(path.stem).exists()):
                news += _copy(path, content, class_folder, copied, gradebook)
                class_folder.remember("lessons", record)
        assignments = {assignment.name for assignment in gradebook.assignments}
        names = class_folder.lesson_names()
        for name in tqdm(names, "Setting up", unit=" lessons", delay=1, leave=False, disable=None):
            source = class_folder.source(name)
            version = digest(source.read_bytes())
            if generated.get(name) != version or name not in assignments:
                if not _fits(read_source(source), name, gradebook):
                    advice = "Undo that, or grade into a new folder."
                    raise CourseError(f"{source} {_NO_LONGER_FITS} {advice}")
                generated.pop(name, None)
                class_folder.remember("lessons", record)  # so that a half-made one is made again
                _generate(name, config)
                generated[name] = version
                class_folder.remember("lessons", record)
    return news


_NO_LONGER_FITS = (
    "adds or removes graded or locked cells, which nbgrader does not allow once work is graded."
)


def _copy(
    path: Path,
    content: bytes,
    class_folder: ClassFolder,
    copied: dict[str, str],
    gradebook: Gradebook,
) -> list[str]:
    name, source = path.stem, read_source(path)
    if not any(map(utils.is_grade, source.cells)):
        return []
    student_version(source, path.name)  # refuses a lesson that does not build
    target = class_folder.source(name)
    existed = target.exists()
    if existed and digest(target.read_bytes()) not in (copied.get(name), digest(content)):
        return [f"Kept {target}, which you edited. Delete it to take the new {path}."]
    if not _fits(source, name, gradebook):
        return [f"Kept the earlier {name}, and will grade by it: {path} {_NO_LONGER_FITS}"]
    changed = write_whole(target, content)
    copied[name] = digest(content)
    return [f"Updated {name} from {path}."] if existed and changed else []


def _fits(source: NotebookNode, name: str, gradebook: Gradebook) -> bool:
    """Whether this version of a lesson can take over the marks already given."""
    try:
        notebook = gradebook.find_notebook(name, name)
    except MissingEntry:
        return True
    kinds = (utils.is_grade, utils.is_solution, utils.is_locked, utils.is_task)
    cells = {c.metadata.nbgrader.grade_id for c in source.cells if any(is_(c) for is_ in kinds)}
    return not notebook.submissions or cells == {cell.name for cell in notebook.source_cells}


def _generate(name: str, config: Config) -> None:
    course = CourseDirectory(config=config, assignment_id=name)
    converter = GenerateAssignment(coursedir=course, config=config, log=errors_only(), force=True)
    try:
        converter.start()
    except NbGraderException as error:
        raise CourseError(f"nbgrader could not make an assignment of {name}.") from error
