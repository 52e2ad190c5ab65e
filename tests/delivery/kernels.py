"""Run cells in a kernel that belongs to another environment."""

CELL_SECONDS = 600


def execute(kernel, source):
    """Run a cell that must succeed, and return what it printed."""
    sent = []
    reply = kernel.execute_interactive(
        source, timeout=CELL_SECONDS, output_hook=sent.append, allow_stdin=False
    )["content"]
    assert reply["status"] == "ok", "\n".join([source, *reply.get("traceback", [])])
    return "".join(each["content"]["text"] for each in sent if each["msg_type"] == "stream")


def code_of(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]
