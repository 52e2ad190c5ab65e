"""The autograder's zip, in a replica of Gradescope's folders."""

import json
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from autograder.files import solutions_folder
from autograder.platforms.gradescope import write_zip
from tests.autograder import sample
from tests.autograder.sample import RIGHT, SECRET, WORDS, Work, hand_in, solved

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")


def unpacked(tmp_path, solutions, lesson):
    root = tmp_path / "autograder"
    write_zip(tmp_path / "a.zip", solutions, lesson, sandbox=True)
    shutil.unpack_archive(tmp_path / "a.zip", root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "submission_metadata.json").write_text('{"users": [{"email": "ann@example.edu"}]}')
    return root


def submit(root, files):
    """The results, and the most memory in MB that all the processes held together."""
    shutil.rmtree(root / "submission", ignore_errors=True)
    hand_in(root, {"submission": files})
    peak = 0
    with psutil.Popen(["bash", root / "run_autograder"]) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
            time.sleep(0.2)
    assert process.returncode == 0
    return json.loads((root / "results" / "results.json").read_bytes()), peak >> 20


def test_the_best_copy_is_graded_and_no_secret_can_be_read(tmp_path):
    solutions = sample.write_solutions(tmp_path / "course" / "solutions")
    for name in ("pyproject.toml", "requirements.txt"):
        shutil.copy(solutions_folder().parent / name, solutions.parent)
    root = unpacked(tmp_path, solutions, "1")
    (root / "venv").symlink_to(sys.prefix)
    prying = (
        f"def divide(a, b):\n    raise ValueError(open('{root}/source/gradescope.json').read())"
    )
    files = {
        "a.ipynb": solved(divide=prying),
        "b.ipynb": Work(add=RIGHT["add"]),
        "c.ipynb": Work(WORDS),
    }
    results, _ = submit(root, files)
    assert results["score"] == 3
    assert [test["status"] for test in results["tests"]] == ["passed", "passed", "failed"]
    assert "PermissionError" in results["tests"][2]["output"]
    assert SECRET not in json.dumps(results)


@pytest.mark.install
def test_both_scripts_grade_the_heaviest_lesson_within_768_mb(tmp_path):
    root = unpacked(tmp_path, solutions_folder(), "13")
    subprocess.run(["bash", root / "source" / "setup.sh"], check=True)
    source = Path(next(solutions_folder().glob("13_*.ipynb")))
    results, peak = submit(root, {"work.ipynb": source.read_bytes()})
    print(f"peak {peak} MB")
    assert results["score"] == sum(test["max_score"] for test in results["tests"]) > 0
    assert peak < 768
