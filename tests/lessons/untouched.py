"""Run student notebooks as they come, past every failure, and print each failure as JSON.

It is a program of its own, since an IPython shell takes over its process. A fixed rule stands in
for the model.
"""

import json
import sys
from pathlib import Path

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from course.model.local import client
from course.paths import NOTEBOOKS
from course.tracebacks import shorten_tracebacks
from tests.lessons.stand_ins import fixed_rule


def failures(shell, lesson):
    shown = []
    shell.reset()
    shell._showtraceback = lambda kind, error, lines: shown.append((kind.__name__, lines))
    for cell in nbformat.read(NOTEBOOKS / f"{lesson}.ipynb", as_version=4).cells:
        if cell.cell_type == "code" and not cell.source.startswith("!"):
            with capture_output() as output:
                shell.run_cell(cell.source, store_history=True)
            for kind, lines in shown:
                yield {"cell": cell.id, "kind": kind, "text": "\n".join(lines)}
            if "NotImplementedError" in output.stdout + output.stderr:
                yield {"cell": cell.id, "kind": "printed", "text": output.stdout + output.stderr}
            shown.clear()


if __name__ == "__main__":
    client.LocalModel.__call__ = staticmethod(fixed_rule)
    client.next_tokens = lambda *args, **more: [("a", 1.0)]
    shell = InteractiveShell.instance()
    shorten_tracebacks(shell)
    found = {lesson: list(failures(shell, lesson)) for lesson in sys.argv[1:]}
    Path("failures.json").write_text(json.dumps(found), "utf-8")
