"""A real JupyterLab on loopback, driven by Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import nbformat
import psutil

from course.start import write_settings

PATIENCE = 120  # seconds; a busy two-core machine is slow to start a kernel
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")


def find_chromium():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


@contextmanager
def open_lab(folder, chromium, pixel_ratio=1):
    from playwright.sync_api import sync_playwright

    with ExitStack() as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 1400, "height": 1600}, device_scale_factor=pixel_ratio
        )
        yield Lab(page, folder, server)


@contextmanager
def serve(folder, for_student=True):
    """JupyterLab with the course's settings and none of the user's. Yields (url, token)."""
    home, token = folder / ".jupyter", secrets.token_hex(16)
    places = {f"JUPYTER_{name}_DIR": str(home / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    quiet = home / "CONFIG/lab/user-settings/@jupyterlab/apputils-extension"
    quiet.mkdir(parents=True, exist_ok=True)
    if for_student:  # whose settings turn Formgrader off
        write_settings(home / "CONFIG", folder)
    (quiet / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    # Every cell is drawn, in view or not.
    (notebook := quiet.with_name("notebook-extension")).mkdir(exist_ok=True)
    (notebook / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    log = folder / "jupyterlab.log"
    with log.open("w") as output:
        server = psutil.Popen(
            [sys.executable, "-m", "jupyterlab", *options],
            cwd=folder,
            env=os.environ | places | {"JUPYTER_TOKEN": token},
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while "is running at" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        (details,) = (home / "RUNTIME").glob("jpserver-*.json")
        yield json.loads(details.read_text())["url"], token
    finally:
        server.terminate()  # it shuts its kernels down first
        server.wait(PATIENCE)


class Lab:
    def __init__(self, page, folder, server):
        self.page, self.folder, self._server = page, folder, server
        page.set_default_timeout(PATIENCE * 1000)
        self.restart()

    def restart(self):
        """Stop the server and its kernels, and start another."""
        self.page.goto("about:blank")
        self._server.close()
        self._url, self._token = self._server.enter_context(serve(self.folder))

    def run(self, *sources):
        """Make a notebook of these code cells, open it and run it. Returns its name."""
        name = f"{secrets.token_hex(4)}.ipynb"
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.folder / name)
        self.open(name)
        self.command("notebook:run-all-cells")
        return name

    def open(self, name):
        """Open a notebook that is in `folder`, and wait for its kernel."""
        self.page.goto(f"{self._url}doc/tree/{name}?token={self._token}&reset")
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def theme(self, name):
        """Switch to "Light" or "Dark"."""
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.wait_for_selector(
            f"body[data-jp-theme-name='JupyterLab {name}']", state="attached"
        )
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def widget(self, cell):
        """The course widget under code cell number `cell`, counting from 0."""
        return self.page.locator(".jp-CodeCell").nth(cell).locator(".tc:visible")
