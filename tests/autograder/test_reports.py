"""Reports are safe to open, and nbgrader's own commands get the same protections."""

import codecs
import csv
import json

import pytest
from nbgrader.api import Gradebook

from autograder.class_folder import ClassFolder
from tests.autograder.sample import (
    FULL,
    RIGHT,
    SECRET,
    SUMS,
    WORDS,
    Work,
    feedback,
    hand_in,
    rows,
    solved,
)
from tests.browser.driver import find_chromium, serve

ATTACK = "</pre></textarea><script>window.hit=1</script><img id=hit src=x onerror='window.hit=1'>"
HOSTILE_NAME = "<img id=hit src=x onerror=window.hit=1>"
NAMES = ["Lee, Zoë", "=1+1", "@ann", "-2+3", 'Bo "B" O\'Neill', HOSTILE_NAME]


def hostile():
    code = (
        f"from IPython.display import HTML, Javascript, display\nprint({ATTACK!r})\n"
        f"display(HTML({ATTACK!r}), Javascript('window.hit=1'))\nraise ValueError({ATTACK!r})"
    )
    sums = solved(add=f"def add(a, b):\n    return {ATTACK!r}\n{code}", title=ATTACK)
    sums.before("end", f"```\n\n{ATTACK}\n\n$$ $$ [x](javascript:window.hit=1)", "markdown")
    sums.before("end", ATTACK, "raw")
    return {"a.ipynb": sums, "b.ipynb": Work(WORDS, why=ATTACK), f"{HOSTILE_NAME}.pdf": b"%PDF"}


@pytest.fixture(scope="module")
def folder(grade_class):
    wrong = solved(multiply=RIGHT["multiply"].replace("*", "+"))
    return grade_class(dict.fromkeys(NAMES, wrong) | {HOSTILE_NAME: hostile(), "blank": Work()})


def test_grades_csv_has_a_row_for_each_student_and_lesson(folder):
    lines = (folder / "grades.csv").read_text("utf-8-sig").splitlines()
    assert lines[0].startswith("student,lesson,score,max_score,status")
    assert len(lines) == 1 + 2 * (len(NAMES) + 1)


def test_names_stay_text_in_spreadsheets(folder):
    expected = {"Lee, Zoë", "'=1+1", "'@ann", "'-2+3", 'Bo "B" O\'Neill', HOSTILE_NAME, "blank"}
    assert set(rows(folder)) == expected
    sheets = [path.read_text("utf-8").splitlines() for path in folder.glob("canvas*.csv")]
    names = {row["Student"] for lines in sheets for row in csv.DictReader(lines)}
    assert names == {"Points Possible", *expected}


def test_the_class_page_finds_the_hardest_exercise_and_commonest_mistake(folder):
    hardest, commonest = (folder / "class.html").read_text().split("Commonest mistakes")
    assert hardest.split("Hardest exercises")[1].count("<code>") == 3  # divide was always solved
    assert "1 of 6" in hardest
    first_row = commonest.split("</tr>")[0]
    assert "<code>multiply</code>: the result is the wrong number." in first_row
    assert "<b>5</b>" in first_row


def test_feedback_is_one_students_own(folder):
    page = feedback(folder, "Lee, Zoë")
    assert "multiply(15, 7)" in page
    assert "Neill" not in page


@pytest.mark.browser
def test_students_markup_is_inert_in_every_page(folder, program):
    chromium = find_chromium()
    if chromium is None:
        pytest.skip("no Chromium on PATH")
    from playwright.sync_api import sync_playwright

    student = rows(folder)[HOSTILE_NAME]["id"]
    program("nbgrader", "generate_feedback", "*", "--student", student, cwd=folder)
    with Gradebook(f"sqlite:///{folder}/gradebook.db") as book:
        sums, words = (book.find_submission_notebook(x, x, student).id for x in (SUMS, WORDS))
    files = [folder / "class.html", *(folder / "feedback" / student).rglob("*.html")]
    assert len(files) == 4
    with serve(folder, for_student=False) as (url, token), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.route(lambda address: not address.startswith((url, "file:")), lambda r: r.abort())
        views = ["manage_students", f"gradebook/{SUMS}/{SUMS}", f"submissions/{sums}/"]
        views = [f"{url}formgrader/{v}?token={token}" for v in (*views, f"submissions/{words}/")]
        for address in (*(file.as_uri() for file in files), *views):
            page.goto(address, wait_until="networkidle")
            assert "window.hit" in page.locator("body").text_content(), address
            assert page.evaluate("window.hit") is None, address
            assert page.locator("#hit, a[href^=javascript]:text('x')").count() == 0, address
        assert page.locator("#schema_test").get_attribute("placeholder") == "0"
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator("button.full-credit").last.click()
        marked = ClassFolder(folder).autograded(student, SUMS)
        marked.unlink()
        page.goto(f"{url}formgrader/manage_submissions/{SUMS}", wait_until="networkidle")
        with page.expect_response(lambda r: r.url.endswith("autograde"), timeout=120_000) as done:
            page.locator("tr", has_text=student).locator("td.autograde a").click()
        assert done.value.json()["success"]
        assert "<script>" not in json.loads(marked.read_bytes())["cells"][0]["source"][0]
    with Gradebook(f"sqlite:///{folder}/gradebook.db") as book:
        assert book.find_grade("why", WORDS, WORDS, student).manual_score == 2


def test_nbgrader_autograde_has_the_same_protections(new_class, program, sandbox, tmp_path):
    folder, target = new_class(), tmp_path / "escaped"
    awkward = solved().duplicate("add").delete("setup").before("add", f"open({str(target)!r}, 'w')")
    students = {
        f"ann/{SUMS}": {
            "Copy (1).ipynb": codecs.BOM_UTF8 + bytes(awkward.stripped()),
            "z.ipynb": Work(),
            "page.HTML": ATTACK.encode(),
        },
        f"bo/{SUMS}": Work().tag(["skip-execution", "live"], "add_test", "divide_test"),
        f"cy/{SUMS}": bytes(solved())[:-99],
    }
    hand_in(folder / "submitted", students)
    done = program("nbgrader", "autograde", SUMS, cwd=folder, check=False)
    assert "truncated" in done.stderr
    with Gradebook(f"sqlite:///{folder}/gradebook.db") as book:
        assert [book.find_submission(SUMS, name).score for name in ("ann", "bo")] == [FULL, 0]
    marked = ClassFolder(folder).autograded("ann", SUMS)
    assert list(marked.parent.iterdir()) == [marked]
    assert SECRET not in marked.read_text()
    assert not ClassFolder(folder).autograded("cy", SUMS).exists()
    assert not target.exists()
