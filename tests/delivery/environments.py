"""New Python environments outside the checkout, and JupyterLab as `course start` runs it."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from tests.browser.driver import PATIENCE

UV = [sys.executable, "-m", "uv", "--quiet", "--no-config"]


def run(*command, **options):
    """Run a command that must succeed, and return what it printed."""
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def build_wheel(project, folder):
    run(*UV, "build", "--wheel", "--out-dir", folder, project)
    (wheel,) = folder.glob("*.whl")
    return wheel


def new_environment(folder, version):
    """Returns the environment's folder of programs."""
    found = subprocess.run([*UV, "python", "find", version], capture_output=True)
    if found.returncode:
        pytest.skip(f"no Python {version} on PATH")
    run(*UV, "venv", "--no-project", "--python", version, folder)
    return folder / ("Scripts" if os.name == "nt" else "bin")


def install(programs, *arguments):
    run(*UV, "pip", "install", "--python", programs.parent, *arguments)


@contextmanager
def started(command, folder, **environment):
    """Run a command that starts JupyterLab, and yield the address that it prints."""
    log = folder / "jupyterlab.log"
    places = {
        f"JUPYTER_{name}_DIR": str(folder / ".jupyter" / name)
        for name in ("CONFIG", "DATA", "RUNTIME")
    }
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, "--no-browser", "--port=0"],
            cwd=folder,
            env=os.environ | places | environment,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while not (address := re.search(r"(http://127\.0\.0\.1:\S+)\s", log.read_text())):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield address[1]
    finally:
        process.terminate()
        process.wait(PATIENCE)
