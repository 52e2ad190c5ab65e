"""`course record`: run lessons on the classroom model, and keep what their cells showed."""

import copy
import json
import os
import re
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from markupsafe import Markup
from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

import course
from autograder.authoring.site.giveaways import Secrets
from autograder.files import digest
from autograder.source import cell_name, student_version
from course.errors import CourseError
from course.files import write_whole
from course.model.settings import ClassroomModel, choose_model
from course.paths import ASSETS
from course.widgets.panel import HOW_TO_WAKE

RECORDINGS = Path("docs/site/recordings")
CELL_SECONDS = 900
WITHHELD = '<p class="note">This output would give an answer away. Run the lesson to see yours.</p>'
PICTURE_NOTE = "This is a picture. In the notebook it has controls."
UNSEEN = re.compile(r"<style>.*?</style>|<!--.*?-->| tc-saved-\w+", re.DOTALL)
COLOURS = re.compile(r"\x1b\[[\d;]*m")


@dataclass(frozen=True)
class Recording:
    code: str  # a digest of the students' cells, which the outputs belong under
    inputs: str  # a digest of all that can change an output
    outputs: list[str]  # HTML, for each of `shown_code`

    @property
    def withheld(self) -> int:
        return self.outputs.count(WITHHELD)


def shown_code(notebook: NotebookNode) -> list[NotebookNode]:
    """The code cells, but for Colab's set-up, which differs from one edition to the next."""
    return [c for c in notebook.cells if c.cell_type == "code" and _grade_id(c) != "install"]


def stored(root: Path, name: str, student: NotebookNode) -> Recording | None:
    """The lesson's recording, unless the students' code has changed since."""
    if not (path := _path(root, name)).exists():
        return None
    recording = Recording(**json.loads(path.read_bytes()))
    return recording if recording.code == _code_digest(student) else None


def record(root: Path, name: str, source: NotebookNode) -> Recording | None:
    """None if the stored recording is up to date, and nothing was run."""
    if not isinstance(choose_model(), ClassroomModel):
        raise CourseError("The site shows the classroom model. Unset COURSE_MODEL to record it.")
    student = student_version(source, name)
    answered = _answered(student, source)
    inputs = digest(_code_digest(answered), _surroundings(name))
    if (earlier := stored(root, name, student)) and earlier.inputs == inputs:
        return None
    secrets = Secrets.of(source, student)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        _run(answered, name, folder)
        places = {folder: "my-work", sys.prefix: ".venv", str(root): ".", f"{Path.home()}/": "~/"}
    outputs = [_published(cell, secrets, places) for cell in shown_code(answered)]
    recording = Recording(_code_digest(student), inputs, outputs)
    text = json.dumps(asdict(recording), indent=1, ensure_ascii=False)
    write_whole(_path(root, name), text + "\n")
    return recording


def _answered(student: NotebookNode, source: NotebookNode) -> NotebookNode:
    """The students' notebook with our answers typed in. It has no hidden test to run."""
    answers = {_grade_id(cell): cell.source for cell in source.cells if is_solution(cell)}
    notebook = copy.deepcopy(student)
    for cell in filter(is_solution, notebook.cells):
        cell.source = answers[_grade_id(cell)]
    return notebook


def _run(notebook: NotebookNode, name: str, folder: str) -> None:
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

    started: list[NotebookNode] = []
    client = NotebookClient(
        notebook,
        timeout=CELL_SECONDS,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": folder}},
        on_cell_execute=lambda cell, cell_index: started.append(cell),
    )
    try:
        client.execute()
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        why = f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else error
        raise CourseError(f"{name} fails in {cell_name(started[-1])}. {why}") from None


def _published(cell: NotebookNode, secrets: Secrets, places: dict[str, str]) -> str:
    if is_solution(cell) or is_grade(cell):
        return ""  # the page shows a stub, which earns no ✓
    html = "".join(map(_html, cell.outputs))
    for place, stand_in in places.items():
        html = html.replace(place, stand_in)
    return WITHHELD if secrets.are_in(Markup(html.replace("<", " <")).striptags()) else html


def _html(output: NotebookNode) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return UNSEEN.sub("", data["text/html"]).replace(HOW_TO_WAKE, PICTURE_NOTE)
    if output.output_type == "error":  # its traceback may pass through an answer
        text = f"{output.ename}: {output.evalue}"
    else:
        text = output.get("text") or data.get("text/plain", "")
    text = COLOURS.sub("", text).rstrip()
    return str(Markup('<pre class="printed">{}</pre>').format(text)) if text else ""


def _surroundings(name: str) -> str:
    """A digest of the model, the data and the course's code, leaving out other lessons'."""
    package = Path(course.__file__).parent
    own = f"lesson_{Path(name).stem}"
    code = [
        path
        for path in sorted([*package.rglob("*.py"), *package.rglob("*.toml")])
        if all(part == own or not re.match(r"lesson_\d", part) for part in path.parts)
    ]
    adapter = Path(os.environ.get("COURSE_ADAPTER") or ASSETS / "adapter")
    data = [adapter / "adapter_model.safetensors", *sorted(ASSETS.glob("*.jinja"))]
    data += sorted(filter(Path.is_file, ASSETS.glob("company/**/*")))
    return digest(*(path.read_bytes() for path in code + data))


def _code_digest(notebook: NotebookNode) -> str:
    return digest(*(cell.source for cell in shown_code(notebook)))


def _grade_id(cell: NotebookNode) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def _path(root: Path, name: str) -> Path:
    return root / RECORDINGS / f"{Path(name).stem}.json"
