"""The course as people get it, in new environments. These tests need a package index."""

import csv
import json
import shutil
import sys
import zipfile
from urllib.request import urlopen

import pytest

from autograder.authoring.release import release
from course.start import INDEX
from tests.delivery.environments import UV, build_wheel, install, new_environment, run, started
from tests.delivery.samples import ROOT, copy_checkout, publish

pytestmark = pytest.mark.install

LESSON = "01_calculator_functions"
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
OLDEST, NEWEST = PYTHONS[0], PYTHONS[-1]
PLATFORMS = [
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
]
ASK = """
import course
question = [{"role": "user", "content": "Say hello."}]
reply = course.connect().chat.completions.create(model=course.MODEL, messages=question)
print(reply.choices[0].message.content)
"""


@pytest.mark.parametrize("version", PYTHONS)
@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_pins_are_complete_and_have_wheels(platform, version):
    pins = [ROOT / "requirements.txt", ROOT / "tests/requirements.txt"]
    target = ["--python-platform", platform, "--python-version", version, "--only-binary", ":all:"]
    project = [ROOT / "pyproject.toml", "--extra", "lab", "--extra", "teach"]
    resolved = run(*UV, "pip", "compile", *project, *pins, *target, "--no-annotate", "--no-header")
    assert set(resolved.split()) <= {word for path in pins for word in path.read_text().split()}


def work_as_a_student(programs, folder):
    with started([programs / "course", "start"], folder) as address:
        server, token = address.partition("/lab")[0], address.partition("?")[2]
        listing = json.load(urlopen(f"{server}/api/contents?{token}"))["content"]
    assert INDEX in address
    assert {each["name"] for each in listing} == {path.name for path in ROOT.glob("notebooks/*")}
    assert f"in {LESSON}.ipynb" in run(programs / "course", "status", cwd=folder)
    assert run(programs / "python", "-c", ASK, cwd=folder).strip()


@pytest.mark.model
@pytest.mark.parametrize("version", [OLDEST, NEWEST])
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_whole_course_installed(source, version, tmp_path):
    programs = new_environment(tmp_path / "environment", version)
    if source == "wheel":
        url = build_wheel(ROOT, tmp_path / "wheel").as_uri()
    else:
        url = f"git+{publish(copy_checkout(tmp_path / 'git'))}"
    install(programs, f"tool-calling-course[lab,teach] @ {url}")
    work_as_a_student(programs, tmp_path)

    for student, folder in (("right", ROOT / "solutions"), ("idle", tmp_path / "my-work")):
        (tmp_path / "in" / student).mkdir(parents=True)
        shutil.copy(folder / f"{LESSON}.ipynb", tmp_path / "in" / student)
    run(programs / "course", "grade", "in", "--into", "class", cwd=tmp_path)
    rows = csv.DictReader((tmp_path / "class/grades.csv").read_text("utf-8-sig").splitlines())
    marks = {
        row["student"]: float(row["score"]) / float(row["max_score"])
        for row in rows
        if row["lesson"] == LESSON
    }
    assert marks == {"right": 1, "idle": 0}

    run(programs / "course", "release", "edition", cwd=tmp_path)
    assert (tmp_path / "edition/notebooks" / INDEX).exists()


@pytest.mark.model
@pytest.mark.parametrize("version", [OLDEST, NEWEST])
def test_the_student_edition_installed_with_its_own_pins(version, tmp_path):
    release(ROOT, edition := tmp_path / "edition", None)
    programs = new_environment(tmp_path / "environment", version)
    install(programs, "--no-deps", "-r", edition / "requirements.txt", f"git+{publish(edition)}")
    run(*UV, "pip", "check", "--python", programs.parent)
    work_as_a_student(programs, tmp_path)
    assert "grade" not in run(programs / "course", "--help", cwd=tmp_path)


@pytest.mark.parametrize("place", ["checkout", "edition"])
def test_make_wheel_gives_the_students_wheel_wherever_it_is_run(place, tmp_path):
    folder = tmp_path / place
    copy_checkout(folder) if place == "checkout" else release(ROOT, folder, None)
    run("make", "wheel", f"PYTHON={sys.executable}", cwd=folder)
    (wheel,) = folder.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        assert b"BEGIN SOLUTION" not in b"".join(map(archive.read, names))
    assert f"course/lessons/lesson_{LESSON}/review.toml" in names
    assert not [name for name in names if "autograder" in name or "solutions" in name]


def test_the_editions_workflow_can_build_the_site(tmp_path):
    release(ROOT, edition := tmp_path / "edition", None)
    run("make", "site", f"PYTHON={sys.executable}", cwd=edition)
    pages = {path.stem for path in edition.glob("build/site/*.html")}
    assert {path.stem for path in ROOT.glob("notebooks/*") if path.name != INDEX} < pages
