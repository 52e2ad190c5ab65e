"""Start llama.cpp when it is first needed. All of a user's notebooks share the one server."""

import hashlib
import json
import os
import secrets
import socket
import subprocess
import sys
import threading
from dataclasses import asdict, dataclass, field
from pathlib import Path

import psutil
from filelock import FileLock

from course.errors import CourseError
from course.files import write_whole
from course.model.local.requirements import require_llama_cpp
from course.model.local.status_line import status_line
from course.model.local.weights import cache_folder, discard_if_damaged, model_file
from course.model.settings import ClassroomModel, Gguf

RECORD = "server.json"
# An OpenMP thread that waits by spinning takes the core from the thread that it is waiting for.
# This lets it spin just long enough to cost nothing on an idle machine.
BRIEF_SPINNING = {"GOMP_SPINCOUNT": "1000"}


@dataclass(frozen=True)
class Server:
    url: str
    process: str
    key: str = field(repr=False)


class LoadFailed(CourseError):
    """llama.cpp ended before it was ready."""


def running(choice: ClassroomModel | Gguf) -> Server:
    """The server for this model. It lives for as long as any process that has asked for it."""
    model, classroom = model_file(choice), isinstance(choice, ClassroomModel)
    try:
        return _find_or_start(model, classroom)
    except LoadFailed:
        if classroom and discard_if_damaged(model):
            return _find_or_start(model_file(choice), classroom)
        require_llama_cpp()
        raise


def _find_or_start(model: Path, classroom: bool) -> Server:
    # A home folder may be shared between computers, and a server is not.
    place = hashlib.sha256(f"{socket.gethostname()} {model}".encode()).hexdigest()[:12]
    folder = cache_folder() / f"server-{place}"
    folder.mkdir(exist_ok=True, mode=0o700)
    with FileLock(folder / "lock"):
        (folder / f"{identity(os.getpid())}.user").touch()
        if (server := recorded(folder)) and is_alive(server.process):
            return server
        with status_line("Starting the model…"):
            server = _start(model, folder, classroom)
        write_whole(folder / RECORD, json.dumps(asdict(server)))
        return server


def recorded(folder: Path) -> Server | None:
    """The server that was last started here. A damaged record counts as none."""
    try:
        return Server(**json.loads((folder / RECORD).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return None


def identity(pid: int) -> str:
    """A process id with its start time, since ids are reused."""
    return f"{pid}-{round(psutil.Process(pid).create_time())}"


def is_alive(process: str) -> bool:
    pid, started = map(int, process.split("-"))
    try:
        found = psutil.Process(pid)
        return found.status() != psutil.STATUS_ZOMBIE and abs(found.create_time() - started) < 5
    except psutil.Error:
        return False


def _start(model: Path, folder: Path, classroom: bool) -> Server:
    key, log = secrets.token_urlsafe(24), folder / "llama.log"
    with log.open("wb") as errors:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "course.model.local.server"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            cwd=folder,
            env=BRIEF_SPINNING | dict(os.environ),
            text=True,
            # Interrupting one notebook must not stop the model of another.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    assert process.stdin and process.stdout
    with process.stdin as orders:  # on the command line, other users could read the key
        json.dump({"model": str(model), "key": key, "classroom": classroom}, orders)
    with process.stdout as lines:
        ready = next((line.split() for line in lines if line.startswith("ready ")), None)
    threading.Thread(target=process.wait, daemon=True).start()
    if not ready:
        raise LoadFailed(f"llama.cpp could not load {model}. Its own account is in {log}.")
    return Server(url=ready[1], process=ready[2], key=key)
