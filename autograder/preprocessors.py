"""Where our grading plugs into `nbgrader autograde` and Formgrader's Autograde button."""

import atexit
from functools import cache
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbformat.v4 import new_notebook
from nbgrader.converters import NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import Bool, Float, Integer

from autograder.class_folder import ClassFolder
from autograder.examiner import Examiner
from autograder.intake.listing import Unreadable, files_in_folder
from autograder.intake.notebook import Notebook, read_notebook
from autograder.intake.recognise import Recogniser, work_in
from autograder.lesson import Lesson, load_lesson
from autograder.marked import marked_notebook
from autograder.run.sandbox import start_backend
from autograder.run.session import GraderTrouble, Limits

Resources = dict[str, Any]


def aim_at_lesson(notebooks: list[str], **_: Any) -> None:
    """nbgrader's pre-convert hook. Left alone, it would skip a file under any other name."""
    folder = Path(notebooks[0]).parent
    sources = (folder.parents[2] / "source" / folder.name).glob("*.ipynb")
    if [source.stem for source in sources] == [folder.name]:
        notebooks[:] = [str(folder / f"{folder.name}.ipynb")]


def choose_submitted(folder: Path, lesson: Lesson, recogniser: Recogniser) -> Notebook:
    """nbgrader grades one notebook in a folder: the one with the most answers attempted."""
    found = recogniser.sort(files_in_folder(folder))
    copies = found.lessons.get(lesson.name) or found.strays
    if not copies:
        raise Unreadable(f"no file is a copy of {lesson.name}")
    best = max(copies, key=lambda c: (work_in(c, lesson), bool(c.problem), c.file.saved))
    if best.notebook is None:
        raise Unreadable(best.problem)
    return best.notebook


class HandInReader(NotebookExporter):
    """Leaves the reading of a hand-in to RunTests, since nbformat would refuse too many."""

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        if not any(isinstance(step, RunTests) for step in self._preprocessors):
            return super().from_filename(filename, resources, **kw)
        return self.from_notebook_node(new_notebook(), {**resources, "hand_in": filename}, **kw)


class RunTests(NbGraderPreprocessor):
    """Restores a hand-in and runs it. nbgrader's own preprocessors then score the result."""

    timeout = Float(Limits.timeout, help="Seconds on the clock for a cell.").tag(config=True)
    cpu_seconds = Float(Limits.cpu_seconds, help="Seconds of CPU for a cell.").tag(config=True)
    memory_mb = Integer(Limits.memory_mb, help="Memory for a notebook.").tag(config=True)
    sandbox = Bool(True, help="If False, students' code runs with your rights.").tag(config=True)

    @property
    def limits(self) -> Limits:
        return Limits(self.timeout, self.cpu_seconds, self.memory_mb)

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        class_folder = ClassFolder(Path(CourseDirectory(config=self.config).root))
        path, names = Path(resources["hand_in"]), resources["nbgrader"]
        source = class_folder.source(names["assignment"])
        lesson = load_lesson(source.with_stem(names["notebook"]))
        try:
            if lesson.path == source:
                lessons = map(load_lesson, map(class_folder.source, class_folder.lesson_names()))
                notebook = choose_submitted(path.parent, lesson, Recogniser(lessons))
            else:  # an assignment of the instructor's own, with several notebooks
                notebook = read_notebook(path.read_bytes(), path.suffix)
        except Unreadable as problem:
            raise NbGraderException(f"{path.parent}: {problem}") from None
        examiner = _examiner(class_folder.root, self.sandbox, self.limits, class_folder.seed)
        prepared = examiner.prepare(notebook, lesson, names["student"])
        try:
            outcomes = examiner.run(prepared)
        except (GraderTrouble, OSError):
            _examiner.cache_clear()  # the next hand-in gets a new fork server
            raise
        marked = marked_notebook(prepared, outcomes)
        if reason := marked.metadata.grading.held:  # nbgrader has no way to withhold a score
            root = class_folder.root
            advice = f"To decide, first run: course grade {root / 'submitted'} --into {root}"
            raise NbGraderException(f"{path.parent} is held. {reason} {advice}")
        return marked, resources


@cache  # nbgrader makes its preprocessors anew for each notebook
def _examiner(root: Path, sandbox: bool, limits: Limits, seed: str) -> Examiner:
    backend = start_backend(sandbox, secrets=[root])
    atexit.register(backend.close)
    return Examiner(backend, limits, seed)
