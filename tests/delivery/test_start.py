import sys
from zipfile import ZipFile

import nbformat
import pytest

from course.download import ARCHIVE, download
from course.errors import CourseError
from course.paths import NOTEBOOKS
from course.start import INDEX, copy_lessons
from tests.delivery.environments import started
from tests.delivery.samples import KERNEL, ROOT


def test_lessons_are_copied_once_and_never_over_work(tmp_path):
    folder = tmp_path / "my work é"
    index, first, *rest = copy_lessons(folder)
    assert [index, first, *rest] == sorted(path.name for path in NOTEBOOKS.glob("*.ipynb"))
    (folder / first).write_text("mine, even if damaged")
    (folder / index).unlink()
    assert copy_lessons(folder) == [INDEX]
    assert (folder / first).read_text() == "mine, even if damaged"


@pytest.mark.parametrize("name", [".", "solutions", "notebooks", "LICENSE"])
def test_the_courses_own_files_are_no_place_to_work(name):
    with pytest.raises(CourseError):
        copy_lessons(ROOT / name)


def test_the_zip_holds_work_but_no_hidden_file_or_earlier_zip(tmp_path, monkeypatch):
    for name in (INDEX, "servers/mine.py", ".env", ".ipynb_checkpoints/old.ipynb"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    monkeypatch.chdir(tmp_path)
    download()
    assert "It holds nothing later" in download().data  # no server of ours packs it again
    assert ZipFile(tmp_path / ARCHIVE).namelist() == [INDEX, "servers/mine.py"]


def test_another_folder_is_not_zipped(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CourseError, match="not the folder with your lessons"):
        download()


@pytest.mark.browser
def test_start_opens_the_index_with_no_instructor_menu_and_the_work_downloads(tmp_path, page):
    work = tmp_path / "my-work"
    work.mkdir()
    (work / "json5.py").write_text("raise SystemExit('a file of the student, not of JupyterLab')")
    cell = nbformat.v4.new_code_cell("import course\ncourse.download()")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=KERNEL), work / INDEX)
    with started([sys.executable, "-P", "-m", "course.cli", "start"], tmp_path) as address:
        page.goto(address)
        page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
        assert "nbgrader" not in page.locator("body").inner_text().lower()
        assert page.get_by_text("Validate").count() == 0
        assert page.request.get(page.url.partition("/lab")[0] + "/formgrader").status == 404
        page.locator(".jp-CodeCell .cm-content").click()
        page.keyboard.press("Control+Enter")
        page.get_by_text("Each click packs your work afresh").wait_for()
        (work / "later.txt").write_text("Saved after the link was made")
        with page.expect_download() as fetched:
            page.get_by_text(f"Download {ARCHIVE}").click()
        assert set(ZipFile(fetched.value.path()).namelist()) == {
            "json5.py",
            "later.txt",
            *(path.name for path in NOTEBOOKS.glob("*.ipynb")),
        }
        page.context.clear_cookies()
        signed_out = page.request.get(f"{page.url.partition('/lab')[0]}/files/{ARCHIVE}")
        assert "/login" in signed_out.url
