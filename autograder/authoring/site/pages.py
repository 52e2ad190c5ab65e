"""The site's sources, for Sphinx. They are made of the students' notebooks, never of solutions/."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from autograder.authoring.site.recording import shown_code, stored
from course.paths import ASSETS
from course.start import INDEX
from course.widgets.markup import every_style

FOLDER = "website"
# The pages for authors and on the sandbox quote hidden tests, or say how marks are guarded.
MANUAL = {
    "For students": ["students", "glossary", "widgets", "models", "model-card", "rulebook"],
    "For instructors": ["instructors", "teaching-guide", "grading", "hand-ins", "platforms"],
    "Figures": ["measurements"],
}
LINK = re.compile(
    r"\[([^\[\]]+)\]\((?![a-z]+:)((?:\.\./[\w./-]+)|[\w./-]+\.(?:md|ipynb))(#\S*?)?\)"
)

RECORDED = (
    "The outputs on this page come from a real run of the classroom model, with the exercises "
    "solved. To solve them yourself, [open the course](students.md#start)."
)
NOT_RECORDED = "This page has no outputs. To run the lesson, [open the course](students.md#start)."
WELCOME = """\
You can read every lesson here, with the model's real replies. To do the exercises and work the
widgets, [open the course](students.md#start).

![The form: a question, two calls, their results and the model's answer](form.png)
"""


def site_files(root: Path, notebooks: Mapping[str, NotebookNode], branch: str) -> dict[str, bytes]:
    """The files that the edition needs to publish its site, by name."""
    lessons = {Path(name).stem: name for name in notebooks if name != INDEX}
    pages = {stem: _lesson(root, name, notebooks[name]) for stem, name in lessons.items()}
    for stem in (stem for stems in MANUAL.values() for stem in stems):
        pages[stem] = (root / "docs" / f"{stem}.md").read_text("utf-8-sig")
    pages["index"] = _home(notebooks[INDEX], {"Lessons": list(lessons), **MANUAL})
    texts = {f"{stem}.md": _relinked(text, pages) for stem, text in pages.items()}
    kept = root / "docs/site"
    texts["static/site.css"] = every_style() + (kept / "site.css").read_text("utf-8")
    files = {name: text.encode() for name, text in texts.items()}
    files |= {name: (kept / name).read_bytes() for name in ("conf.py", "requirements.txt")}
    files["form.png"] = (ASSETS / "form.png").read_bytes()
    workflow = (kept / "publish.yml").read_text("utf-8").replace("[main]", f'["{branch}"]')
    return {f"{FOLDER}/{name}": content for name, content in files.items()} | {
        ".github/workflows/publish.yml": workflow.encode()
    }


def without_outputs(edition: Path) -> list[str]:
    pages = sorted((edition / FOLDER).glob("*.md"))
    return [page.stem for page in pages if NOT_RECORDED in page.read_text("utf-8")]


def _lesson(root: Path, name: str, notebook: NotebookNode) -> str:
    recording, code = stored(root, name, notebook), shown_code(notebook)
    outputs = dict(zip(map(id, code), recording.outputs, strict=True)) if recording else {}
    blocks = []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            blocks.append(cell.source)
        elif any(cell is shown for shown in code):
            block = _fenced("python", cell.source)
            blocks.append(_fenced("{container} stub", block) if is_solution(cell) else block)
            if html := outputs.get(id(cell)):
                blocks.append(_fenced("{raw} html", f'<div class="output">{html}</div>'))
    blocks.insert(1, _fenced("{container} note", RECORDED if recording else NOT_RECORDED))
    return "\n\n".join(blocks) + "\n"


def _home(index: NotebookNode, contents: Mapping[str, list[str]]) -> str:
    """The index notebook, without the sections in which there is something to run."""
    cells = (cell.source if cell.cell_type == "markdown" else "\0" for cell in index.cells)
    opening, *sections = re.split(r"\n(?=## )", "\n\n".join(cells))
    menus = (
        _fenced("{toctree}", "\n".join([":hidden:", f":caption: {caption}", "", *stems]))
        for caption, stems in contents.items()
    )
    readable = (section for section in sections if "\0" not in section)
    return "\n\n".join([opening.replace("\0", ""), WELCOME, *readable, *menus]) + "\n"


def _relinked(text: str, pages: Collection[str]) -> str:
    """Lead each link to its page. One to a file that the site lacks becomes plain words."""

    def link(found: re.Match[str]) -> str:
        words, target, anchor = found.groups("")
        stem = "index" if Path(target).name == INDEX else Path(target).stem
        anchor = re.sub(r"[^#\w-]", "", anchor.lower())  # Jupyter keeps a heading's capitals
        return f"[{words}]({stem}.md{anchor})" if stem in pages else words

    return LINK.sub(link, text)


def _fenced(kind: str, text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{kind}\n{text}\n{fence}"
