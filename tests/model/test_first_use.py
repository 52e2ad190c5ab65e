"""Getting the weights, and the life of the server process."""

import json
import os
import subprocess
import sys
import time

import psutil
import pytest

from course.errors import CourseError
from course.model import launcher, settings, weights
from course.model.server import thread_count

SAY = "from course.toolkit import converse; print(len(converse('Hi', max_tokens=2)), flush=True)"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def python(code, **env):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-c", code], env=os.environ | env, text=True, **pipes)


def server_in(cache):
    (record,) = cache.glob("server-*/server.json")
    return json.loads(record.read_bytes())["process"]


def wait_for_exit(process):
    deadline = time.monotonic() + 60
    while launcher.is_alive(process):
        assert time.monotonic() < deadline, "the server is still running"
        time.sleep(0.1)


def test_with_no_network_the_message_says_what_to_do(cache, tmp_path):
    _, errors = python(
        SAY, HF_HUB_OFFLINE="1", HF_HOME=str(tmp_path), HF_HUB_CACHE=str(tmp_path)
    ).communicate()
    assert "set COURSE_MODEL to that folder" in errors
    assert not list(cache.glob("*.gguf"))


def test_wrong_weights_are_refused(cache, tmp_path):
    with pytest.raises(CourseError, match=r"has no model\.safetensors"):
        weights.model_file(settings.Classroom(tmp_path))
    (tmp_path / "model.safetensors").write_bytes(b"half a download")
    with pytest.raises(CourseError, match="SHA-256"):
        weights.model_file(settings.Classroom(tmp_path))


def test_a_file_that_is_no_model_is_explained(cache, tmp_path):
    (tmp_path / "model.gguf").write_text("Not a model.")
    with pytest.raises(CourseError, match="could not load"):
        launcher.running(settings.Gguf(str(tmp_path / "model.gguf")))


@pytest.mark.model
def test_two_kernels_start_at_once_offline_from_a_folder_and_leave_nothing_behind(cache):
    folder = weights.base_weights(None).parent
    code = f"{SAY}; input(); {SAY}; input()"
    kernels = [python(code, COURSE_MODEL=str(folder), HF_HUB_OFFLINE="1") for _ in range(2)]
    assert [kernel.stdout.readline() for kernel in kernels] == ["2\n", "2\n"]
    assert [path.suffix for path in cache.glob("classroom-*")] == [".gguf"]

    crashed = server_in(cache)
    psutil.Process(int(crashed.split("-")[0])).kill()
    wait_for_exit(crashed)
    print(file=kernels[0].stdin, flush=True)
    assert kernels[0].stdout.readline() == "2\n"

    restarted = server_in(cache)
    for kernel in kernels:
        kernel.kill()
        assert kernel.communicate()[1] == ""
    wait_for_exit(restarted)


@pytest.mark.parametrize(
    "files",
    [
        {"cpu.max": "100000 100000"},
        {"cpu.max": "50000 100000"},
        {"cpu/cpu.cfs_quota_us": "150000", "cpu/cpu.cfs_period_us": "100000"},
    ],
)
def test_threads_keep_within_the_quota(tmp_path, monkeypatch, files):
    monkeypatch.setattr(psutil, "cpu_count", lambda logical: 4)
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(range(8)), raising=False)
    (tmp_path / "cpu").mkdir()
    (tmp_path / "cpu.max").write_text("max 100000\n")
    assert thread_count(tmp_path) == 4
    for name, text in files.items():
        (tmp_path / name).write_text(text + "\n")
    assert thread_count(tmp_path) == 1
