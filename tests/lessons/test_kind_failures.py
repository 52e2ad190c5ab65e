"""What a student reads when a cell stops."""

import json
import os
import re
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from tests.lessons.running import LESSONS, SOLUTIONS, graded_code

pytestmark = pytest.mark.xdist_group("kind failures")


@pytest.fixture(scope="module")
def untouched(request, tmp_path_factory):
    here = [item for item in request.session.items if item.path == request.path]
    lessons = [item.callspec.params["lesson"] for item in here if "untouched" in item.fixturenames]
    folder = tmp_path_factory.mktemp("untouched")
    environment = os.environ | {"PYTHONPATH": str(SOLUTIONS.parent), "IPYTHONDIR": str(folder)}
    command = [sys.executable, "-m", "tests.lessons.untouched", *lessons]
    subprocess.run(command, cwd=folder, env=environment, check=True)
    return json.loads((folder / "failures.json").read_text("utf-8"))


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_cell_that_rests_on_a_blank_says_so_in_one_line(untouched, lesson):
    written_by_students = set(re.findall(r"\w+", " ".join(graded_code(lesson))))
    assert untouched[lesson]
    for failure in untouched[lesson]:
        if failure["kind"] == "CheckFailed":
            assert failure["cell"].endswith("_test"), failure
            continue
        assert failure["kind"] == "CourseError", failure
        assert "\n" not in failure["text"], failure
        names_it = written_by_students & set(re.findall(r"\w+", failure["text"]))
        assert names_it or failure["cell"] in graded_code(lesson), failure


SET_UP = """
import sys, mcp, course
from course.servers import stdio
from course.errors import CourseError
from course.model.local import launcher

def stopped(choice):
    raise CourseError("The model stopped.")
launcher.running = stopped

async def connect_to(program):
    async with mcp.Client(stdio(mcp.StdioServerParameters(command=sys.executable, args=["-c", program]))):
        pass

def ask(client, role="user"):
    return client.chat.completions.create(model=course.MODEL, messages=[{"role": role, "content": "Hi"}])
"""  # noqa: E501
FIRST_LINES = {
    "await connect_to('pass')": "Does its file end with server.run()?",
    "await connect_to('import nothing_here')": "No module named 'nothing_here'",
    "ask(course.connect())": "The model stopped.",
    "await ask(course.connect_async())": "The model stopped.",
    "ask(course.connect(), 'boss')": "BadRequestError (400)",
    "import os, signal, time; os.kill(os.getpid(), signal.SIGINT); time.sleep(9)": "interrupted",
}


@pytest.mark.skipif(sys.platform == "win32", reason="it interrupts itself with a signal")
def test_in_a_kernel_the_cause_comes_first_and_other_errors_keep_their_traceback(tmp_path):
    sources = [SET_UP, *FIRST_LINES, "%tb", "{}['key']", "raise ExceptionGroup('', [OSError(7)])"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(
        notebook, allow_errors=True, resources={"metadata": {"path": tmp_path}}
    ).execute()
    *short, whole, own, wrapped = (cell.outputs[-1] for cell in notebook.cells[1:])
    for output, words in zip(short, FIRST_LINES.values(), strict=True):
        assert words in output.traceback[0]
        assert len(output.traceback) < 12
    assert (whole.ename, own.ename, wrapped.ename) == ("KeyboardInterrupt", "KeyError", "OSError")
    assert "Traceback" in "".join(own.traceback)
