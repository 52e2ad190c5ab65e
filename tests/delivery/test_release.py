import re
import tomllib

import nbformat
import pytest

from autograder.authoring.address import Address, stamp_checkout, stored_address
from autograder.authoring.release import edition, release
from course import cli
from course.errors import CourseError
from tests.delivery.samples import ROOT

URL = "https://github.com/school/spring"
REGION = re.compile(r"### BEGIN (?:SOLUTION|HIDDEN TESTS)\n(.*?)### END", re.DOTALL)


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def words(text):
    return " ".join(text.split())


def test_no_answer_or_hidden_test_is_anywhere_in_the_real_edition():
    files = edition(ROOT, None)
    assert not {"solutions", "tests", "autograder", "training"} & {n.split("/")[0] for n in files}
    texts = {
        name: words(
            "\n".join(cell.source for cell in nbformat.reads(content.decode(), 4).cells)
            if name.endswith(".ipynb")
            else content.decode(errors="ignore")
        )
        for name, content in files.items()
        if not name.endswith(".safetensors")
    }
    secrets = [
        (path.name, words(region))
        for path in ROOT.glob("solutions/*.ipynb")
        for cell in nbformat.read(path, 4).cells
        for region in REGION.findall(cell.source)
        if len(words(region)) > 40  # `return a + b` is nobody's secret
    ]
    assert len(secrets) > 50
    assert [(*each, name) for each in secrets for name in texts if each[1] in texts[name]] == []


def test_the_edition_is_a_project_of_its_own(checkout, tmp_path):
    stamp_checkout(checkout, Address.parse("https://github.com/school/with-answers"))
    release(checkout, target := tmp_path / "edition", Address.parse(URL))
    everything = b"".join(path.read_bytes() for path in target.rglob("*") if path.is_file())
    for secret in (b"x * 0b10", b"double(4711)", b"with-answers"):
        assert secret not in everything
    assert stored_address(target).url == URL
    project = (target / "pyproject.toml").read_text()
    assert "autograder" not in project and "nbgrader" not in project
    assert list(tomllib.loads(project)["project"]["optional-dependencies"]) == ["lab"]
    pins = (target / "requirements.txt").read_text()
    assert "\njupyterlab==" in pins and "\ntornado==" in pins and "sqlalchemy" not in pins
    readme = (target / "README.md").read_text("utf-8")
    assert "gh/school/spring" in readme and "[Doubling](notebooks/01_doubling.ipynb)" in readme
    assert "pytest" not in (target / "Makefile").read_text()
    assert "my-work/" not in (target / ".gitignore").read_text()


def test_a_second_release_carries_changes_and_keeps_the_instructors_own(checkout, tmp_path):
    release(checkout, target := tmp_path / "edition", None)
    (target / "README.md").write_text("Our class")
    (target / "syllabus.md").write_text("Week 1")
    edit(checkout / "solutions/01_doubling.ipynb", "# Doubling", "# Twice")
    (checkout / "solutions/02_again.ipynb").unlink()
    assert release(checkout, target, None) == ["README.md"]
    assert "# Twice" in (target / "notebooks/01_doubling.ipynb").read_text("utf-8")
    assert not (target / "notebooks/02_again.ipynb").exists()
    assert (target / "README.md").read_text() == "Our class"
    assert (target / "syllabus.md").read_text() == "Week 1"


def test_the_edition_remembers_its_address(tmp_path):
    assert cli.main(["release", str(tmp_path), "--repo", URL]) == 0
    assert cli.main(["release", str(tmp_path)]) == 0
    assert "gh/school/spring" in (tmp_path / "README.md").read_text("utf-8")


def test_a_folder_with_other_files_is_refused(checkout):
    with pytest.raises(CourseError, match="holds other files"):
        release(checkout, checkout, None)


def test_a_misspelt_marker_stops_the_release(checkout, tmp_path):
    edit(checkout / "solutions/01_doubling.ipynb", "HIDDEN TESTS", "HIDDEN TEST")
    with pytest.raises(CourseError, match=r"01_doubling\.ipynb would give .* away"):
        release(checkout, tmp_path / "edition", None)
    assert not (tmp_path / "edition").exists()
