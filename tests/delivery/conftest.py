import shutil

import pytest
from playwright.sync_api import sync_playwright

from autograder.authoring.build import derived_files, write_derived
from autograder.authoring.release import release
from tests.browser.conftest import BROWSERS
from tests.browser.driver import PATIENCE
from tests.delivery.environments import build_wheel
from tests.delivery.samples import LINKS, ROOT, copy_checkout, write_solutions


@pytest.fixture
def checkout(tmp_path):
    """The repository, with two small lessons in place of the real ones."""
    root = copy_checkout(tmp_path / "checkout")
    shutil.rmtree(root / "solutions", ignore_errors=True)
    write_solutions(root / "solutions")
    write_derived(root, derived_files(root))
    (root / "README.md").write_text(LINKS)
    return root


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """The students' wheel."""
    release(ROOT, edition := tmp_path_factory.mktemp("edition"), None)
    return build_wheel(edition, tmp_path_factory.mktemp("wheel"))


@pytest.fixture
def page():
    chromium = next(filter(None, map(shutil.which, BROWSERS)), None)
    if chromium is None:
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_default_timeout(PATIENCE * 1000)
        yield page
