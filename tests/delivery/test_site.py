"""The site, from a lesson's source to its page in a browser. This lesson needs no model."""

import shutil
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.authoring.build import tidy_sources
from autograder.authoring.release import release
from autograder.authoring.site.giveaways import Secrets
from autograder.authoring.site.pages import without_outputs
from autograder.authoring.site.recording import WITHHELD, record
from autograder.source import student_version
from course.errors import CourseError
from tests.delivery.environments import run
from tests.delivery.samples import KERNEL, ROOT, copy_checkout, graded, write_solutions

NAME = "21_tripling.ipynb"
ANSWER = """\
def triple(x):
    ### BEGIN SOLUTION
    if x is None:
        return "Give me a number to triple."
    return sum([x, x, x]) + 0b0
    ### END SOLUTION


### BEGIN SOLUTION
description = "Multiplies any number by three, and never rounds what comes of it."
allowed = ["read_ticket", "list_tickets", "search"]
### END SOLUTION"""
HIDDEN = "### BEGIN HIDDEN TESTS\nprint('hidden', 4711)\n### END HIDDEN TESTS"


def lesson(*code):
    return new_notebook(
        metadata=KERNEL,
        cells=[
            new_markdown_cell("# 21. Tripling\n\nSee [doubling](01_doubling.ipynb#Doubling)."),
            graded(ANSWER, "triple", solution=True),
            graded(f"print('✓', 'tri' + 'pled')\n{HIDDEN}", "triple_test", points=1),
            *map(new_code_cell, code),
        ],
    )


LESSON = lesson(
    "print(triple(1234), triple(None), '<b>```')",
    "import inspect, os\nprint(inspect.getsource(triple))",
    "description",
    "os.getcwd()",
    "from course.widgets import form\nform([{'role': 'user', 'content': 'A zeb' + 'rawood desk'}])",
)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = copy_checkout(tmp_path_factory.mktemp("site") / "checkout")
    shutil.rmtree(root / "solutions")
    write_solutions(root / "solutions")
    nbformat.write(LESSON, root / "solutions" / NAME)
    assert record(root, NAME, LESSON)
    return root


@pytest.mark.browser
def test_the_edition_builds_a_site_with_outputs_and_no_answers(root, tmp_path, page):
    release(root, edition := tmp_path / "edition", None)
    assert without_outputs(edition) == ["01_doubling", "02_again"]
    assert "make site" in (edition / ".github/workflows/publish.yml").read_text()
    site = tmp_path / "site"
    run(sys.executable, "-m", "sphinx", "--fail-on-warning", edition / "website", site)
    for path in [*site.rglob("*.*"), *edition.glob("website/*.md")]:
        for secret in ("0b0", "4711", "never rounds", "tripled"):
            assert path.suffix not in (".html", ".md") or secret not in path.read_text("utf-8")

    page.goto(f"{(site / 'search.html').as_uri()}?q=zebrawood")
    page.locator("#search-results").get_by_role("link", name="21. Tripling").click()
    assert page.locator(".tc").evaluate("form => getComputedStyle(form).borderRadius") == "16px"
    assert "YOUR CODE HERE" in page.locator(".stub").inner_text()
    printed = page.locator(".printed").all_inner_texts()
    assert printed == ["3702 Give me a number to triple. <b>```", "'my-work'"]
    assert page.content().count(WITHHELD) == 2
    page.locator("article").get_by_role("link", name="doubling").click()
    page.get_by_text("This page has no outputs").wait_for()


def test_only_a_changed_lesson_is_run_again_and_a_failure_keeps_the_last_recording(root):
    reworded = nbformat.from_dict(LESSON | {"cells": [new_markdown_cell("New"), *LESSON.cells]})
    assert not record(root, NAME, reworded)
    with pytest.raises(CourseError, match=r"fails in the cell that begins '1 / 0'.*ZeroDivision"):
        record(root, NAME, lesson("1 / 0"))
    assert not record(root, NAME, LESSON)


def test_outputs_are_never_shown_under_other_code(root, tmp_path):
    changed = copy_checkout(tmp_path / "checkout")
    shutil.copytree(root / "docs/site", changed / "docs/site", dirs_exist_ok=True)
    nbformat.write(lesson(*["print(1)"] * 5), changed / "solutions" / NAME)
    release(changed, tmp_path / "edition", None)
    assert "21_tripling" in without_outputs(tmp_path / "edition")


def test_a_hosted_model_is_not_recorded(root, monkeypatch):
    monkeypatch.setenv("COURSE_MODEL", "gpt-paid")
    with pytest.raises(CourseError, match="Unset COURSE_MODEL"):
        record(root, NAME, LESSON)


@pytest.mark.parametrize(
    ("output", "gives_away"),
    [
        ("----> 5     return sum([x, x, x]) + 0b0", True),
        ('{"description": "Multiplies any number by three, and nev…', True),
        ("['read_ticket', 'list_tickets', 'search']", True),
        ("Give me a number to triple.", False),
        ("def triple(x): called read_ticket", False),
    ],
)
def test_what_gives_an_answer_away(output, gives_away):
    assert Secrets.of(LESSON, student_version(LESSON, NAME)).are_in(output) == gives_away


def test_each_real_lessons_answers_would_be_withheld():
    for name, source in tidy_sources(ROOT).items():
        answers = "\n".join(cell.source for cell in source.cells if "BEGIN SOLUTION" in cell.source)
        student = student_version(source, name)
        secrets = Secrets.of(source, student)
        assert secrets.are_in(answers) == bool(answers), name
        assert not secrets.are_in("\n".join(cell.source for cell in student.cells)), name
