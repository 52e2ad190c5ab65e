"""Getting the weights, and the life of the server process."""

import filecmp
import json
import os
import shutil
import subprocess
import sys
import time

import loky
import psutil
import pytest
from numpy._core._multiarray_umath import __cpu_features__

from course.cores import usable_cores
from course.errors import CourseError
from course.model import settings
from course.model.local import launcher, requirements, weights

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
        weights.model_file(settings.ClassroomModel(tmp_path))
    (tmp_path / "model.safetensors").write_bytes(b"half a download")
    with pytest.raises(CourseError, match="SHA-256"):
        weights.model_file(settings.ClassroomModel(tmp_path))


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
    assert sorted(path.suffix for path in cache.glob("*classroom-*")) == [".gguf", ".receipt"]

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


@pytest.mark.model
@pytest.mark.parametrize("damage", ["cut short", "overwritten"])
def test_a_damaged_cache_heals_itself(damage, tmp_path, monkeypatch):
    whole = weights.model_file(settings.ClassroomModel())
    for path in whole.parent.glob(f"{whole.stem}.*"):
        shutil.copy(path, tmp_path)
    with (tmp_path / whole.name).open("r+b") as file:
        file.truncate(10**6) if damage == "cut short" else file.write(bytes(1000))
    monkeypatch.setenv("COURSE_CACHE", str(tmp_path))
    # Converting is tested above, and takes far longer than this copy.
    convert = tmp_path / "convert"
    copy, run = f'cp "{whole}" "$6"', f'exec "{sys.executable}" "$@"'
    convert.write_text(f'#!/bin/sh\ncase "$3" in *convert) {copy};; *) {run};; esac')
    convert.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(convert))
    first = launcher.running(settings.ClassroomModel())
    assert filecmp.cmp(whole, tmp_path / whole.name, shallow=False)

    next(tmp_path.glob("server-*/server.json")).write_text("")
    second = launcher.running(settings.ClassroomModel())
    wait_for_exit(first.process)
    assert launcher.is_alive(second.process)
    psutil.Process(int(second.process.split("-")[0])).kill()


@pytest.mark.parametrize(
    ("complaint", "advice"),
    [
        ("libgomp.so.1: cannot open shared object file", "apt install libgomp1"),
        ("DLL load failed while importing xllamacpp", "Visual C"),
        ("something new", "something new"),
    ],
)
def test_a_missing_library_is_named_before_any_download(
    cache, tmp_path, monkeypatch, complaint, advice
):
    (tmp_path / "xllamacpp.py").write_text(f"raise ImportError({complaint!r})")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(weights, "base_weights", pytest.fail)
    with pytest.raises(CourseError, match=advice):
        weights.model_file(settings.ClassroomModel())


def test_a_processor_without_avx2_is_named_before_any_download(cache, monkeypatch):
    monkeypatch.setattr(requirements.platform, "machine", lambda: "AMD64")
    monkeypatch.setitem(__cpu_features__, "AVX2", False)
    monkeypatch.setattr(weights, "base_weights", pytest.fail)
    with pytest.raises(CourseError, match="processor with AVX2"):
        weights.model_file(settings.ClassroomModel())


@pytest.mark.parametrize(
    ("quota", "binder_limit", "cores"), [(8, "", 4), (2, "", 2), (8, "1.0", 1), (8, "0.5", 1)]
)
def test_threads_keep_to_real_cores_and_the_quota(monkeypatch, quota, binder_limit, cores):
    monkeypatch.setattr(psutil, "cpu_count", lambda logical: 4)
    monkeypatch.setattr(loky, "cpu_count", lambda: quota)
    monkeypatch.setenv("CPU_LIMIT", binder_limit)
    assert usable_cores(physical=True) == cores
