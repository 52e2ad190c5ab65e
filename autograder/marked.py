"""The notebook that goes into autograded/: the student's work, with what became of each cell.

nbgrader scores it, and shows it in Formgrader and in its feedback. It holds no hidden test, no
output but plain text, and no markup of the student's, so it is safe wherever it is shown.
"""

import copy
import html
import re
from typing import Any

from nbformat import NotebookNode, from_dict
from nbgrader.utils import is_locked

from autograder.examiner import PreparedNotebook
from autograder.lesson import Role
from autograder.restore import RestoredCell, attempted, attempted_tests
from autograder.run.supervisor import Outcome

RAW_MEMORY = re.compile(r"\bctypes\b")  # the guard cannot see what is done with it
NEW_PROCESSES = re.compile(r"\b(multiprocessing|subprocess|ProcessPoolExecutor)\b")


def marked_notebook(
    prepared: PreparedNotebook, outcomes: dict[int, Outcome], **record: Any
) -> NotebookNode:
    placed, lesson = prepared.placed, prepared.lesson
    cells, tried = [], attempted_tests(placed)
    for index, cell in enumerate(placed):
        node = _node(cell, f"cell-{index + 1}")
        if cell.role is Role.TEST:
            outcome = outcomes[index]
            node["outputs"] = _test_outputs(outcome, node["metadata"]["nbgrader"]["points"])
            node["metadata"]["course"] = {"headline": outcome.headline, "attempted": index in tried}
        elif index in outcomes:
            node["outputs"] = _printed(outcomes[index]) + _error(outcomes[index].error)
        cells.append(node)
    record |= {"attempted": attempted(placed), "alarms": _alarms(prepared, outcomes)}
    reasons = _reasons_to_hold(placed, outcomes)
    record |= {"held": " ".join(reasons), "alarms": [*reasons, *record["alarms"]]}
    record["notes"] = [*record.get("notes", []), *_notes(placed)]
    metadata = {**copy.deepcopy(lesson.metadata), "grading": record}
    document = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    notebook: NotebookNode = from_dict(document)
    return notebook


def _node(cell: RestoredCell, cell_id: str) -> dict[str, Any]:
    original = cell.original
    metadata = copy.deepcopy(dict(original.node.metadata)) if original else {}
    source = cell.source
    if original and (is_locked(original.node) or cell.is_untouched):
        source = original.source
    elif cell.kind != "code":
        metadata["course"] = {"text": source}
        source = _as_plain_text(source)
    node = {"id": cell_id, "cell_type": cell.kind, "metadata": metadata, "source": source}
    if original and cell.is_untouched and "attachments" in original.node:
        node["attachments"] = original.node.attachments
    return node | {"outputs": [], "execution_count": None} if cell.kind == "code" else node


def _as_plain_text(text: str) -> str:
    """One line of HTML, in which neither Markdown nor MathJax finds anything to act on."""
    escaped = re.sub(r"[\n\r$\\`]", lambda match: f"&#{ord(match[0])};", html.escape(text))
    return f'<pre style="white-space: pre-wrap; font: inherit; margin: 0">{escaped}</pre>'


def _test_outputs(outcome: Outcome, points: float) -> list[dict[str, Any]]:
    """nbgrader gives the points unless it finds an error, so all but a proven pass gets one."""
    if not outcome.passed:
        return _printed(outcome) + _error(outcome.error or "The test did not finish.")
    if outcome.credit is None or not 0 <= outcome.credit < points:
        return _printed(outcome)
    result = {"data": {"text/plain": repr(outcome.credit)}, "metadata": {}, "execution_count": None}
    return [*_printed(outcome), {"output_type": "execute_result", **result}]


def _printed(outcome: Outcome) -> list[dict[str, Any]]:
    stream = {"output_type": "stream", "name": "stdout", "text": outcome.printed}
    return [stream] if outcome.printed else []


def _error(text: str) -> list[dict[str, Any]]:
    error = {"output_type": "error", "ename": "Error", "evalue": "", "traceback": [text]}
    return [error] if text else []


def _notes(placed: list[RestoredCell]) -> list[str]:
    tracked = [(cell.original.grade_id, cell) for cell in placed if cell.original]
    notes = []
    if restored := [str(name) for name, cell in tracked if cell.restored]:
        notes.append(f"Missing cells were put back: {', '.join(restored)}.")
    if copied := [str(name) for name, cell in tracked if cell.is_copy]:
        notes.append(f"Some cells appear twice, and ran in order: {', '.join(copied)}.")
    return notes


def _place(placed: list[RestoredCell], index: int) -> str:
    original = placed[index].original
    return (original and original.grade_id) or f"cell {index + 1}"


def _reasons_to_hold(placed: list[RestoredCell], outcomes: dict[int, Outcome]) -> list[str]:
    """Each kind of tampering, with the first cell at which it was seen."""
    first: dict[str, int] = {}
    for index, outcome in sorted(outcomes.items()):
        if outcome.tampering:
            first.setdefault(outcome.tampering, index)
    return [f"In or above {_place(placed, at)}, the code {did}." for did, at in first.items()]


def _alarms(prepared: PreparedNotebook, outcomes: dict[int, Outcome]) -> list[str]:
    """Reasons for the instructor to look, which change no marks."""
    placed, alarms = prepared.placed, []
    for index, outcome in sorted(outcomes.items()):
        if outcome.alarm:
            alarms.append(f"In {_place(placed, index)}, the code {outcome.alarm}.")

    def mentions(pattern: re.Pattern[str]) -> str:
        words = set(pattern.findall("\n".join(prepared.plan.modules.values())))
        for cell in placed:
            if cell.kind == "code" and not cell.is_untouched:
                given = pattern.findall(cell.original.source) if cell.original else []
                words |= set(pattern.findall(cell.source)).difference(given)
        return ", ".join(sorted(words))

    if words := mentions(RAW_MEMORY):
        alarms.append(f"The code can reach into the interpreter ({words}).")
    failed = any(cell.role is Role.TEST and not outcomes[i].passed for i, cell in enumerate(placed))
    if failed and (words := mentions(NEW_PROCESSES)):
        alarms.append(f"The code starts processes ({words}), which the sandbox does not allow.")
    return alarms
