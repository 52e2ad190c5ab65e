import shutil

import pytest

from tests.browser.driver import Lab, serve

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """JupyterLab in Chromium. Call `lab.run(cell, cell, ...)`, then use `lab.widget(n)`."""
    chromium = next(filter(None, map(shutil.which, BROWSERS)), None)
    if chromium is None:
        pytest.skip(f"no Chromium on PATH (looked for {', '.join(BROWSERS)})")
    from playwright.sync_api import sync_playwright

    folder = tmp_path_factory.mktemp("lab")
    with serve(folder) as (url, token), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield Lab(browser.new_page(viewport={"width": 1400, "height": 1600}), folder, url, token)
