"""The llama.cpp process. It serves on loopback, and exits when its last user has gone."""

import json
import os
import sys
import time
from pathlib import Path

from filelock import FileLock

from course.cores import usable_cores
from course.model.local.launcher import RECORD, identity, is_alive, recorded
from course.model.prompt import CONTEXT_TOKENS, TEMPLATE

IDLE_SECONDS = 300
MOST_THREADS = 8


def serve(model: str, key: str, classroom: bool) -> None:
    import xllamacpp

    threads = min(usable_cores(physical=True), MOST_THREADS)
    params = xllamacpp.CommonParams()
    params.model.path = model
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [key]
    params.ui = False
    params.use_jinja = True
    if classroom:
        params.chat_template = TEMPLATE.read_text(encoding="utf-8")
    params.n_ctx = CONTEXT_TOKENS
    params.n_parallel = 1
    params.n_ubatch = 128  # larger batches cost memory and are no faster on a CPU
    params.cache_ram_mib = 64
    params.sleep_idle_seconds = IDLE_SECONDS
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    params.warmup = False
    params.verbosity = 1
    server = xllamacpp.Server(params)
    print("\nready", server.listening_address, identity(os.getpid()), flush=True)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    _exit_when_unused(Path.cwd())


def _exit_when_unused(folder: Path) -> None:
    while folder.exists():
        time.sleep(0.5)
        with FileLock(folder / "lock"):
            for user in folder.glob("*.user"):
                if not is_alive(user.stem):
                    user.unlink()
            # A start that was interrupted leaves a server that nobody can find.
            server = recorded(folder)
            if not server or not server.process.startswith(f"{os.getpid()}-"):
                break
            if not any(folder.glob("*.user")):
                (folder / RECORD).unlink()
                break
    os._exit(0)


if __name__ == "__main__":
    serve(**json.load(sys.stdin))
