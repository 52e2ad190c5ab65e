"""Every copy that was handed in, kept by its content, and what came of running it."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader import utils
from pydantic import BaseModel

from autograder.class_folder import ClassFolder
from autograder.files import digest
from autograder.intake.notebook import Notebook, read_notebook
from autograder.lesson import Lesson, squeeze
from autograder.term.record import Account, Copy, Receipt
from course.files import write_whole


class Scored(BaseModel):
    points: float
    auto: float | None  # None for a written answer
    attempted: bool


class Run(BaseModel):
    """As much of a marked notebook as it takes to choose between copies."""

    digest: str
    lesson_version: str
    scores: dict[str, Scored]  # by graded cell
    answers: dict[str, str]  # by graded or answer cell, a digest of the answer that it is about
    unanswered: list[str]
    is_blank: bool
    held: str  # why the instructor must decide, if they must


def digest_of(files: dict[str, bytes]) -> str:
    return digest(*(part for item in sorted(files.items()) for part in item))[:20]


def files_of(lesson: str, content: bytes, modules: dict[str, str]) -> dict[str, bytes]:
    return {f"{lesson}.ipynb": content} | {name: text.encode() for name, text in modules.items()}


def keep(class_folder: ClassFolder, files: dict[str, bytes]) -> str:
    """Store files under the digest of their content, which is returned."""
    name = digest_of(files)
    for file, content in files.items():
        write_whole(class_folder.copy(name) / file, content)
    return name


def keep_copy(
    class_folder: ClassFolder,
    account: Account,
    lesson: str,
    content: bytes,
    modules: dict[str, str],
    receipt: Receipt,
) -> Copy:
    name = keep(class_folder, files_of(lesson, content, modules))
    copy = account.copies.setdefault(name, Copy(lesson=lesson, digest=name))
    if receipt not in (r.model_copy(update={"taken_in": receipt.taken_in}) for r in copy.receipts):
        copy.receipts.append(receipt)
    return copy


def kept_files(class_folder: ClassFolder, copy: Copy) -> dict[str, bytes]:
    paths = class_folder.copy(copy.digest).glob("[!.]*")
    return {path.name: path.read_bytes() for path in sorted(paths)}


def load_copy(class_folder: ClassFolder, copy: Copy) -> Notebook:
    files, name = kept_files(class_folder, copy), f"{copy.lesson}.ipynb"
    notebook = read_notebook((class_folder.copy(copy.digest) / name).read_bytes(), ".ipynb")
    return replace(notebook, modules={n: text.decode() for n, text in files.items() if n != name})


def run_file(class_folder: ClassFolder, account: str, copy: Copy) -> Path:
    """Two lines, so that one write stores both: the summary, and then the marked notebook."""
    return class_folder.records / "runs" / f"{copy.digest}-{digest(account)[:12]}.jsonl"


def save_run(path: Path, marked: NotebookNode, lesson_version: str) -> None:
    text = json.dumps(marked, ensure_ascii=False)
    run = summarise(marked, digest(text), lesson_version)
    if run.held:  # a decision on this copy settles no other
        run.answers = {name: digest(answer, path.name)[:20] for name, answer in run.answers.items()}
    write_whole(path, f"{run.model_dump_json()}\n{text}")


def summarise(marked: NotebookNode, its_digest: str, lesson_version: str) -> Run:
    record = marked.metadata.get("grading", {})
    scores, answers, unanswered = {}, {}, []
    for cell, answer_cells in exercises(marked):
        answer = _answer_digest(marked, cell, answer_cells)
        for each in (*answer_cells, cell):
            answers[each.metadata.nbgrader.grade_id] = answer
        unanswered += [
            each.metadata.nbgrader.grade_id
            for each in answer_cells
            if _is_as_released(each) and not utils.is_task(each)
        ]
        if utils.is_grade(cell) or utils.is_task(cell):
            auto = utils.determine_grade(cell)[0] if utils.is_grade(cell) else None
            attempted = auto != 0 if cell in answer_cells else _ours(cell).get("attempted", True)
            info = cell.metadata.nbgrader
            scores[info.grade_id] = Scored(points=info.points, auto=auto, attempted=attempted)
    return Run(
        digest=its_digest,
        lesson_version=lesson_version,
        scores=scores,
        answers=answers,
        unanswered=unanswered,
        is_blank=record.get("attempted") == 0,
        held=record.get("held", ""),
    )


def load_run(path: Path, lesson: Lesson) -> Run | None:
    """None if the copy was never run, or not with these exercises."""
    if not path.exists():
        return None
    with path.open("rb") as file:
        run = Run.model_validate_json(file.readline())
    nodes = (cell.node for cell in lesson.cells)
    graded = {n.metadata.nbgrader.grade_id for n in nodes if utils.is_grade(n) or utils.is_task(n)}
    return run if graded == run.scores.keys() else None


def marked_bytes(path: Path) -> bytes:
    return path.read_bytes().partition(b"\n")[2]


def exercises(marked: NotebookNode) -> Iterator[tuple[NotebookNode, list[NotebookNode]]]:
    """Each graded cell with the answers before it. Answers after the last one come last."""
    answers = []
    for cell in marked.cells:
        if utils.is_solution(cell) or utils.is_task(cell):
            answers.append(cell)
        if utils.is_grade(cell) or utils.is_task(cell):
            yield cell, answers
            answers = []
    if answers:
        yield answers[-1], answers


def answer_text(cell: NotebookNode) -> str:
    return str(_ours(cell).get("text") or cell.source)


def errors_in(cell: NotebookNode) -> str:
    return "\n".join(line for out in cell.get("outputs", []) for line in out.get("traceback", []))


def _answer_digest(marked: NotebookNode, cell: NotebookNode, answers: list[NotebookNode]) -> str:
    if utils.is_task(cell):
        answers = marked.cells
    elif all(map(_is_as_released, answers)) and _ours(cell).get("attempted"):
        answers = [each for each in marked.cells if each.cell_type == "code"]  # it is elsewhere
    return digest(*(squeeze(answer_text(each)) for each in answers))[:20]


def _is_as_released(cell: NotebookNode) -> bool:
    return bool(cell.metadata.nbgrader.get("checksum") == utils.compute_checksum(cell))


def _ours(cell: NotebookNode) -> dict[str, Any]:
    return dict(cell.metadata.get("course", {}))
