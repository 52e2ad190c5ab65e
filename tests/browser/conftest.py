import pytest

from tests.browser.driver import BROWSERS, find_chromium, open_lab


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """JupyterLab in Chromium. Call `lab.run(cell, cell, ...)`, then use `lab.widget(n)`."""
    chromium = find_chromium()
    if chromium is None:
        pytest.skip(f"no Chromium on PATH (looked for {', '.join(BROWSERS)})")
    with open_lab(tmp_path_factory.mktemp("lab"), chromium) as running:
        yield running
