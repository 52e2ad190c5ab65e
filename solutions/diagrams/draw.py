"""Turn each SVG that is named into the PNG beside it. Run it as `make diagrams NAMES="a b"`."""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.driver import find_chromium

HERE = Path(__file__).parent
ARROWHEAD = """<svg style="position: absolute; width: 0; height: 0">
<marker id="head" viewBox="0 0 10 10" refX="9" refY="5" markerWidth="6" markerHeight="6"
orient="auto"><polygon points="0,0 10,5 0,10" fill="context-stroke"/></marker></svg>"""


def draw(names: list[str]) -> None:
    style = (HERE / "style.css").read_text("utf-8")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(device_scale_factor=1.5)
        for name in names:
            drawing = (HERE / f"{name}.svg").read_text("utf-8")
            page.set_content(f"<style>{style}</style>{ARROWHEAD}<main>{drawing}</main>")
            page.locator("main > svg").screenshot(path=HERE / f"{name}.png", omit_background=True)


if __name__ == "__main__":
    draw(sys.argv[1:])
