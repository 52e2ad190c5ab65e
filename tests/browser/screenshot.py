"""Retakes assets/form.png from the classroom model: python -m tests.browser.screenshot"""

import tempfile
from pathlib import Path

from course.paths import ASSETS
from tests.browser.driver import find_chromium, open_lab

CELL = """
from course.toolkit import converse
from course.world.sales import sales_total

converse("What were EMEA's sales in November 2026 and in October 2026?", [sales_total])
"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, open_lab(Path(folder), find_chromium(), 2) as lab:
        lab.run(CELL)
        form = lab.widget(0)
        form.wait_for()
        assert form.locator(".tc-result", has_text="total_usd").count() == 2, form.inner_text()
        form.screenshot(path=ASSETS / "form.png")
