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
from course.model.activity import working
from course.model.settings import Classroom, Gguf
from course.model.weights import cache_folder, model_file


@dataclass(frozen=True)
class Server:
    url: str
    process: str
    key: str = field(repr=False)


def running(choice: Classroom | Gguf) -> Server:
    """The server for this model. It lives for as long as any process that has asked for it."""
    model = model_file(choice)
    # A home folder may be shared between computers, and a server is not.
    place = hashlib.sha256(f"{socket.gethostname()} {model}".encode()).hexdigest()[:12]
    folder = cache_folder() / f"server-{place}"
    folder.mkdir(exist_ok=True, mode=0o700)
    with FileLock(folder / "lock"):
        (folder / f"{identity(os.getpid())}.user").touch()
        record = folder / "server.json"
        if record.exists():
            server = Server(**json.loads(record.read_bytes()))
            if is_alive(server.process):
                return server
        with working("Starting the model…"):
            server = _start(model, folder, isinstance(choice, Classroom))
        unfinished = record.with_suffix(".part")
        unfinished.write_text(json.dumps(asdict(server)), encoding="utf-8")
        unfinished.replace(record)
        return server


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
            [sys.executable, "-P", "-m", "course.model.server"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            cwd=folder,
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
        raise CourseError(f"llama.cpp could not load {model}. Its own account is in {log}.")
    return Server(url=ready[1], process=ready[2], key=key)
