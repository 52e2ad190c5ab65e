"""Give a student their own copy of the lessons, and open JupyterLab on it."""

import os
import signal
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from course.errors import CourseError
from course.files import write_whole
from course.paths import NOTEBOOKS

INDEX = "00_index.ipynb"
NBGRADER_PAGES = ("assignment_list", "course_list", "formgrader", "validate_assignment")
HIDDEN_PLUGINS = ("@jupyter/nbgrader", "@jupyterlab/apputils-extension:announcements")


def copy_lessons(folder: Path) -> list[str]:
    """Copy the lessons that `folder` lacks, and touch no other file. Returns their names."""
    if folder.resolve() in (NOTEBOOKS, NOTEBOOKS.parent, NOTEBOOKS.with_name("solutions")):
        raise CourseError(f"{folder} holds the course's own files. Work in another folder.")
    if folder.is_file():
        raise CourseError(f"{folder} is a file. Name a folder to work in.")
    folder.mkdir(parents=True, exist_ok=True)
    copied = []
    for lesson in sorted(NOTEBOOKS.glob("*.ipynb")):
        if not os.path.lexists(target := folder / lesson.name):
            write_whole(target, lesson.read_bytes())
            copied.append(lesson.name)
    return copied


def write_settings(config_folder: Path, folder: Path) -> None:
    """Have JupyterLab show `folder` alone, open the index, and leave out nbgrader's menus."""
    from jupyter_server.config_manager import BaseJSONConfigManager

    from course.widgets.markup import every_style

    settings = BaseJSONConfigManager(config_dir=str(config_folder), read_directory=False)
    extensions = {f"nbgrader.server_extensions.{page}": False for page in NBGRADER_PAGES}
    extensions["course.download_handler"] = True
    settings.update(
        "jupyter_server_config",
        {
            "ServerApp": {"root_dir": str(folder.resolve()), "jpserver_extensions": extensions},
            "LabApp": {"default_url": f"/lab/tree/{INDEX}", "custom_css": True},
        },
    )
    # JupyterLab strips the styles from a notebook that was saved elsewhere, as in an earlier
    # Binder session. The classes stay, so the page can carry the styles.
    write_whole(config_folder / "custom" / "custom.css", every_style())
    labconfig = BaseJSONConfigManager(config_dir=str(config_folder / "labconfig"))
    labconfig.update("page_config", {"disabledExtensions": dict.fromkeys(HIDDEN_PLUGINS, True)})


def open_lab(folder: Path, browser: bool = True, port: int | None = None) -> int:
    """Run JupyterLab until it is shut down, and return its exit code."""
    # -P, or a student's own json.py would stand in for Python's.
    command = [sys.executable, "-P", "-m", "jupyterlab", "--allow-root"]
    # On the command line, this wins over whatever the student once set for other work.
    command += [f"--ServerApp.root_dir={folder.resolve()}"]
    command += [] if browser else ["--no-browser"]
    command += [] if port is None else [f"--port={port}"]
    with tempfile.TemporaryDirectory() as config_folder:
        write_settings(Path(config_folder), folder)
        environment = os.environ | {
            "JUPYTER_CONFIG_PATH": _put_first(config_folder, "JUPYTER_CONFIG_PATH"),
            "JUPYTER_PREFER_ENV_PATH": "1",  # the kernel that has the course installed
            "PATH": _put_first(sysconfig.get_path("scripts"), "PATH"),
        }
        lab = subprocess.Popen(command, cwd=folder, env=environment)
        # Ctrl+C reaches JupyterLab too, which asks before it stops.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: lab.terminate())
        return lab.wait()


def _put_first(entry: str, variable: str) -> str:
    return os.pathsep.join(filter(None, [entry, os.environ.get(variable)]))
