import nbformat
import pytest

from autograder.authoring.address import (
    LINKS_START,
    Address,
    set_up_cell,
    stamp_checkout,
    stored_address,
    with_links,
)
from autograder.authoring.build import derived_files, write_derived
from course.errors import CourseError
from tests.delivery.kernels import code_of
from tests.delivery.samples import ROOT

URL = "https://github.com/school/tools"
LESSONS = ["00_index.ipynb", "01_doubling.ipynb"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_stamping_reaches_every_place_and_can_be_undone(checkout):
    stamp_checkout(checkout, None)
    before = contents(checkout)
    stamp_checkout(checkout, Address.parse(URL))
    assert stored_address(checkout).url == URL
    assert write_derived(checkout, derived_files(checkout)) == []
    for name in ("README.md", "notebooks/00_index.ipynb"):
        text = (checkout / name).read_text("utf-8")
        assert "mybinder.org/v2/gh/school/tools/HEAD?urlpath=lab/tree/00_index.ipynb" in text
        assert "/github/school/tools/blob/main/notebooks/02_again.ipynb" in text
    first = nbformat.read(checkout / "notebooks/01_doubling.ipynb", 4).cells[0].source
    assert f'"git+{URL}"' in first and "upload" not in first
    stamp_checkout(checkout, None)
    assert contents(checkout) == before


@pytest.mark.parametrize("ending", ["", "/", ".git", " \n"])
def test_an_address_as_people_copy_it(ending):
    assert Address.parse(URL + ending).links(LESSONS) == Address.parse(URL).links(LESSONS)


def test_a_branch():
    address = Address.parse(f"{URL}/tree/spring/2027")
    binder, colab = address.links(LESSONS)
    assert address.package == f"git+{URL}@spring/2027"
    assert "tools/spring%2F2027?" in binder and "/blob/spring/2027/notebooks/" in colab


def test_only_links_that_can_work_are_shown():
    (binder,) = Address.parse("https://git.example.org/a/b").links(LESSONS)
    assert "/v2/git/https%3A%2F%2Fgit.example.org%2Fa%2Fb/HEAD" in binder
    assert Address.parse("file:///srv/course").links(LESSONS) == []


@pytest.mark.parametrize(
    "url",
    [
        "tool-calling-course",
        "git@github.com:school/tools.git",
        "https://github.com/school",
        f"{URL}/blob/main/README.md",
        "https://me:secret@github.com/school/tools",
        f'{URL}"; echo "',
        f"{URL}$HOME",
    ],
)
def test_what_is_no_public_address_is_refused_and_not_repeated(url):
    with pytest.raises(CourseError, match="OWNER/NAME") as refusal:
        Address.parse(url)
    assert url not in str(refusal.value)


def test_this_repository_agrees_with_its_stored_address():
    address, sources = stored_address(ROOT), sorted(ROOT.glob("solutions/*.ipynb"))
    index, warm_up, *lessons = (nbformat.read(path, 4) for path in sources)
    assert not any("import course" in code or "from course" in code for code in code_of(warm_up))
    assert {code_of(lesson)[0] for lesson in lessons} == {set_up_cell(address)}
    for text in ("".join(c.source for c in index.cells), (ROOT / "README.md").read_text("utf-8")):
        assert LINKS_START in text
        assert with_links(text, address, [path.name for path in sources]) == text


@pytest.mark.parametrize("address", [None, Address.parse(URL)])
def test_outside_colab_the_first_cell_runs_no_command(address):
    from IPython.core.inputtransformer2 import TransformerManager

    def get_ipython():
        pytest.fail("the cell reached a shell line")

    exec(TransformerManager().transform_cell(set_up_cell(address)), {"get_ipython": get_ipython})
