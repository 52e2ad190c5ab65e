"""The llama.cpp process. It serves on loopback, and exits when its last user has gone."""

import json
import os
import sys
import time
from pathlib import Path

import psutil
from filelock import FileLock

from course.model.launcher import identity, is_alive
from course.model.prompt import TEMPLATE

CONTEXT_TOKENS = 4096
IDLE_SECONDS = 300
MOST_THREADS = 8


def thread_count(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """llama.cpp slows sharply with more threads than cores, and a container sees all the host's."""
    limits = [MOST_THREADS, psutil.cpu_count(logical=False) or 1]
    if hasattr(os, "sched_getaffinity"):
        limits.append(len(os.sched_getaffinity(0)))
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        files = [cgroup / name for name in names]
        if all(file.exists() for file in files):
            quota, period = " ".join(file.read_text() for file in files).split()
            if quota.isdigit():
                limits.append(int(quota) // int(period))
    if binder_limit := os.environ.get("CPU_LIMIT"):
        limits.append(int(float(binder_limit)))
    return max(1, min(limits))


def serve(model: str, key: str, classroom: bool) -> None:
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = model
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [key]
    params.ui = False
    params.use_jinja = True
    if classroom:
        params.chat_template = TEMPLATE.read_text(encoding="utf-8")
    params.n_ctx = CONTEXT_TOKENS if classroom else 2 * CONTEXT_TOKENS
    params.n_parallel = 1
    params.n_ubatch = 128  # larger batches cost memory and are no faster on a CPU
    params.cache_ram_mib = 96
    params.sleep_idle_seconds = IDLE_SECONDS
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = thread_count()
    params.warmup = False
    params.verbosity = 1
    server = xllamacpp.Server(params)
    print("\nready", server.listening_address, identity(os.getpid()), flush=True)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    _exit_when_unused(Path.cwd())


def _exit_when_unused(folder: Path) -> None:
    record = folder / "server.json"
    while folder.exists():
        time.sleep(0.5)
        with FileLock(folder / "lock"):
            for user in folder.glob("*.user"):
                if not is_alive(user.stem):
                    user.unlink()
            # A start that was interrupted leaves a server that nobody can find.
            if not record.exists() or not json.loads(record.read_bytes())["process"].startswith(
                f"{os.getpid()}-"
            ):
                break
            if not any(folder.glob("*.user")):
                record.unlink()
                break
    os._exit(0)


if __name__ == "__main__":
    serve(**json.load(sys.stdin))
