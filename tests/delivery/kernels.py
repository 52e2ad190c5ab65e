"""Run cells in a kernel that belongs to another environment."""

import nbformat

from tests.delivery.samples import ROOT

CELL_SECONDS = 600
LESSONS = sorted(ROOT.glob("solutions/*.ipynb"))[1:]


def execute(kernel, source):
    """Run a cell that must succeed, and return the messages that it sent."""
    sent = []
    reply = kernel.execute_interactive(
        source, timeout=CELL_SECONDS, output_hook=sent.append, allow_stdin=False
    )["content"]
    assert reply["status"] == "ok", "\n".join([source, *reply.get("traceback", [])])
    errors = [each["content"] for each in sent if each["msg_type"] == "error"]
    assert not errors, f"{source}\n{errors}"
    return sent


def printed(sent, stream="stdout"):
    streams = (each["content"] for each in sent if each["msg_type"] == "stream")
    return "".join(each["text"] for each in streams if each["name"] == stream)


def run_lesson(kernel, path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    return [message for cell in cells for message in execute(kernel, cell.source)]
