"""A replica of Colab: its Python, its package versions, and one notebook in an empty folder.

It has neither Colab's front end nor its `google.colab` package, of which the upload is imitated.
"""

import json
import os
from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import run_kernel

from autograder.authoring.address import Address, set_up_cell
from autograder.authoring.release import release
from tests.delivery.environments import install, new_environment, run
from tests.delivery.kernels import code_of, execute
from tests.delivery.samples import ROOT, publish
from tests.lessons.running import LESSONS, exercises, run_in_kernel

pytestmark = [pytest.mark.install, pytest.mark.model]

PINS = Path(__file__).with_name("colab-pins.txt")
HELD = {"ipython", "ipykernel", "ipywidgets", "tornado", "opentelemetry-api", "pydantic", "numpy"}
GOOGLE_COLAB = """
import os, shutil

class files:
    def upload():
        return {{os.path.basename(shutil.copy({wheel!r}, ".")): b""}}
"""
LOADED_PACKAGES = """
import importlib.metadata, json, sys
owners = importlib.metadata.packages_distributions()
print(json.dumps([owner for module in list(sys.modules) for owner in owners.get(module, [])]))
"""


class Runtime:
    """An environment, and a kernel that has loaded `google.colab` and has no real stderr."""

    def __init__(self, folder, wheel=None):
        self.folder, self.programs = folder, new_environment(folder / "environment", "3.13")
        install(self.programs, "--no-deps", "-r", PINS)
        (folder / "site/google").mkdir(parents=True)
        (folder / "site/google/colab.py").write_text(GOOGLE_COLAB.format(wheel=str(wheel)))
        kernel = {
            "display_name": "Colab replica",
            "language": "python",
            "argv": [
                str(self.programs / "python"),
                *("-m", "ipykernel", "-f", "{connection_file}"),
                "--IPKernelApp.capture_fd_output=False",
                "--IPKernelApp.exec_lines=__import__('google.colab');",
            ],
            "env": {
                "PATH": f"{self.programs}{os.pathsep}${{PATH}}",
                "PYTHONPATH": str(folder / "site"),
            },
        }
        (folder / "kernels/colab").mkdir(parents=True)
        (folder / "kernels/colab/kernel.json").write_text(json.dumps(kernel))

    def versions(self):
        listed = json.loads(run(self.programs / "python", "-m", "pip", "list", "--format=json"))
        return {each["name"]: each["version"] for each in listed}

    def set_up(self, cell):
        """Run a first cell, and show that the same kernel can go on with no restart."""
        before = self.versions()
        (content := self.folder / "content").mkdir()
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("JUPYTER_PATH", str(self.folder))
            with run_kernel(kernel_name="colab", cwd=content) as kernel:
                loaded = set(json.loads(execute(kernel, LOADED_PACKAGES)))
                said = execute(kernel, cell)
                assert "ERROR" not in said, said
                execute(kernel, "import course, mcp, pydantic_ai; course.connect()")
                assert execute(kernel, cell) == "", "a second run has nothing to do"
        after = self.versions()
        changed = {name for name in before if after[name] != before[name]}
        print("Upgraded:", *sorted(changed))
        assert "ipykernel" in loaded and not changed & (HELD | loaded)
        assert not {"nbgrader", "jupyterlab", "torch"} & after.keys()


@pytest.fixture(scope="module")
def runtime(tmp_path_factory, wheel):
    runtime = Runtime(tmp_path_factory.mktemp("colab"), wheel)
    runtime.set_up(set_up_cell(None))
    return runtime


def test_a_published_edition_installs_from_its_address(tmp_path):
    edition = tmp_path / "edition"
    release(ROOT, edition, Address.parse(edition.as_uri()))
    publish(edition)
    lesson = nbformat.read(edition / f"notebooks/{LESSONS[0]}.ipynb", 4)
    Runtime(tmp_path).set_up(code_of(lesson)[0])


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_solution_runs_alone_in_an_empty_folder(runtime, lesson, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_PATH", str(runtime.folder))
    notebook = run_in_kernel(lesson, tmp_path, kernel_name="colab")
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    printed = "".join(output.get("text", "") for output in outputs)
    assert all(f"✓ {name} " in printed for name in exercises(lesson))
    assert any("application/vnd.jupyter.widget-view+json" in o.get("data", {}) for o in outputs)
    complaints = (output.text for output in outputs if output.get("name") == "stderr")
    # The MCP lessons show a server's log on purpose.
    assert [text for text in complaints if not text.startswith("log: ")] == []
