"""A replica of Colab: its Python, its package versions, and one notebook in an empty folder.

It has neither Colab's front end nor its `google.colab` package, of which the upload is imitated.
"""

import json
import os
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec

from autograder.address import Address, set_up_cell
from autograder.release import release
from course.status import exercises_of
from tests.delivery.environments import install, new_environment, run
from tests.delivery.kernels import LESSONS, execute, printed, run_lesson
from tests.delivery.samples import ROOT, publish

pytestmark = [pytest.mark.install, pytest.mark.model]

PINS = Path(__file__).with_name("colab-pins.txt")
HELD = {"ipython", "ipykernel", "ipywidgets", "tornado", "opentelemetry-api", "pydantic", "numpy"}
GOOGLE_COLAB = """
import os, shutil, sys, types

def upload():
    return {{os.path.basename(shutil.copy({wheel!r}, ".")): b""}}

sys.modules["google"] = types.ModuleType("google")
sys.modules["google.colab"] = types.ModuleType("google.colab")
sys.modules["google.colab"].files = types.SimpleNamespace(upload=upload)
"""
LOADED_PACKAGES = """
import importlib.metadata, json, sys
owners = importlib.metadata.packages_distributions()
print(json.dumps([owner for module in list(sys.modules) for owner in owners.get(module, [])]))
"""


def new_runtime(folder):
    programs = new_environment(folder, "3.13")
    install(programs, "--no-deps", "-r", PINS)
    return programs


@contextmanager
def colab(programs, folder, wheel=None):
    """A kernel as Colab's: `google.colab` is loaded, and its streams have no file behind them."""
    manager = KernelManager()
    launch = ["-m", "ipykernel", "--IPKernelApp.capture_fd_output=False", "-f", "{connection_file}"]
    manager._kernel_spec = KernelSpec(argv=[str(programs / "python"), *launch])
    manager.start_kernel(cwd=folder, env=os.environ | {"PATH": f"{programs}:{os.environ['PATH']}"})
    kernel = manager.blocking_client()
    try:
        kernel.start_channels()
        kernel.wait_for_ready()
        execute(kernel, f"exec({GOOGLE_COLAB.format(wheel=str(wheel))!r}, {{}})")
        yield kernel
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel()


def versions(programs):
    listed = json.loads(run(programs / "python", "-m", "pip", "list", "--format=json"))
    return {each["name"]: each["version"] for each in listed}


def set_up(programs, folder, cell, wheel=None):
    """Run a first cell, and show that the same kernel can go on with no restart."""
    before = versions(programs)
    with colab(programs, folder, wheel) as kernel:
        loaded = set(json.loads(printed(execute(kernel, LOADED_PACKAGES))))
        said = printed(execute(kernel, cell))
        assert "ERROR" not in said, said
        after = versions(programs)
        changed = {name for name in before if after[name] != before[name]}
        assert loaded & HELD and not changed & (HELD | loaded)
        assert not {"nbgrader", "jupyterlab", "torch"} & after.keys()
        execute(kernel, "import course, mcp, pydantic_ai; course.connect()")
        assert printed(execute(kernel, cell)) == "", "a second run has nothing to do"


@pytest.fixture(scope="module")
def runtime(tmp_path_factory, wheel):
    programs = new_runtime(tmp_path_factory.mktemp("colab") / "environment")
    set_up(programs, tmp_path_factory.mktemp("content"), set_up_cell(None), wheel)
    return programs


def test_a_published_edition_installs_from_its_address(tmp_path):
    edition = tmp_path / "edition"
    release(ROOT, edition, Address.parse(edition.as_uri()))
    publish(edition)
    first_cell = nbformat.read(edition / "notebooks" / LESSONS[0].name, 4).cells[0].source
    set_up(new_runtime(tmp_path / "environment"), tmp_path, first_cell)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_solution_runs_alone_in_an_empty_folder(runtime, lesson, tmp_path):
    with colab(runtime, tmp_path) as kernel:
        sent = run_lesson(kernel, lesson)
    for exercise in exercises_of(lesson):
        assert f"✓ {exercise.name} " in printed(sent)
    shown = [each["content"]["data"] for each in sent if "data" in each["content"]]
    assert any("application/vnd.jupyter.widget-view+json" in data for data in shown)
    assert printed(sent, "stderr") == ""
