"""The repository's public address, and the places that show it: links and the set-up cell."""

import re
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat
import tomlkit
from nbformat import NotebookNode

from autograder.authoring.build import derived_files, write_derived
from autograder.source import read_with_claims
from course.errors import CourseError
from course.files import write_whole
from course.start import INDEX

# The address lands in a shell command and in links, so it may hold plain characters only.
ADDRESS = re.compile(
    r"(?P<repository>(https://[\w.-]+(:\d+)?|file://)(/[\w.~-]+)+?)"
    r"((/-)?/tree/(?P<branch>\w[\w./-]*?))?/?",
    re.ASCII,
)
GITHUB = re.compile(r"https://(?:www\.)?github\.com/([^/]+/[^/]+?)(?:\.git)?")
LINKS_START, LINKS_END = "<!-- launch links -->", "<!-- end of launch links -->"

SET_UP = """\
# On Colab, this cell installs the course. Anywhere else it does nothing.
import sys
from importlib.util import find_spec

if "google.colab" in sys.modules and not find_spec("course"):
"""
# Colab's kernel may crash if the first four change, and its own packages need the fifth as it is.
KEEP = '!pip freeze | grep -E "^(ipython|ipykernel|ipywidgets|tornado|opentelemetry-api)==" > .keep'
FROM_ADDRESS = """\
    {keep}
    %pip install --quiet --constraint .keep "{package}"
"""
FROM_UPLOAD = """\
    from google.colab import files

    print("Choose the course's .whl file. Your instructor has it, or `make wheel` builds it.")
    [wheel] = files.upload()
    {keep}
    %pip install --quiet --constraint .keep "{{wheel}}"
"""


@dataclass(frozen=True)
class Address:
    url: str
    repository: str
    branch: str | None

    @classmethod
    def parse(cls, url: str) -> "Address":
        match = ADDRESS.fullmatch(url := url.strip())
        if not match or ("github.com/" in url and not GITHUB.fullmatch(match["repository"])):
            raise CourseError(
                "That is not a repository's public address. Give one like "
                "https://github.com/OWNER/NAME, with no user name or token in it. "
                "For a branch other than main, add /tree/BRANCH."
            )
        return cls(url, match["repository"], match["branch"])

    @property
    def package(self) -> str:
        return f"git+{self.repository}" + (f"@{self.branch}" if self.branch else "")

    def links(self, lessons: list[str]) -> list[str]:
        """Colab opens notebooks from GitHub alone, and Binder from any public host."""
        if self.repository.startswith("file:"):
            return []
        github = GITHUB.fullmatch(self.repository)
        source = f"gh/{github[1]}" if github else f"git/{quote(self.repository, safe='')}"
        binder = f"https://mybinder.org/v2/{source}/{quote(self.branch or 'HEAD', safe='')}"
        links = [f"**[Open the course in Binder]({binder}?urlpath=lab/tree/{INDEX})**"]
        if github:
            colab = f"https://colab.research.google.com/github/{github[1]}"
            folder = f"{colab}/blob/{self.branch or 'main'}/notebooks"
            each = (f"[{name[:2]}]({folder}/{quote(name)})" for name in lessons if name != INDEX)
            links.append(f"Or open a lesson in Colab: {' · '.join(each)}")
        return links


def set_up_cell(address: Address | None) -> str:
    install = FROM_ADDRESS if address else FROM_UPLOAD
    return (SET_UP + install.format(keep=KEEP, package=address and address.package)).rstrip()


def with_links(text: str, address: Address | None, lessons: list[str]) -> str:
    before, start, rest = text.partition(LINKS_START)
    _, end, after = rest.partition(LINKS_END)
    if not end:
        return text
    links = address.links(lessons) if address else []
    return before + ("\n\n" if links else "\n").join([start, *links, end]) + after


def stamp(notebook: NotebookNode, address: Address | None, lessons: list[str]) -> NotebookNode:
    for cell in notebook.cells:
        if cell.metadata.get("nbgrader", {}).get("grade_id") == "install":
            cell.source = set_up_cell(address)
        elif cell.cell_type == "markdown":
            cell.source = with_links(cell.source, address, lessons)
    return notebook


def stored_address(root: Path) -> Address | None:
    if not (root / "pyproject.toml").exists():
        return None
    url = read_project(root).get("project", {}).get("urls", {}).get("Repository")
    return Address.parse(url) if url else None


def read_project(root: Path) -> Any:
    return tomlkit.parse((root / "pyproject.toml").read_text("utf-8-sig"))


def store_address(project: Any, address: Address | None) -> None:
    urls = project["project"].setdefault("urls", {})
    if address:
        urls["Repository"] = address.url
    else:
        urls.pop("Repository", None)


def stamp_checkout(root: Path, address: Address | None) -> None:
    """Store the address, write it into README.md and solutions/, and rebuild notebooks/."""
    sources = {path: read_with_claims(path) for path in sorted(root.glob("solutions/*.ipynb"))}
    lessons = [path.name for path in sources]
    project, readme = read_project(root), root / "README.md"
    store_address(project, address)
    write_whole(root / "pyproject.toml", tomlkit.dumps(project))
    write_whole(readme, with_links(readme.read_text("utf-8-sig"), address, lessons))
    for path, source in sources.items():
        if (stamped := stamp(deepcopy(source), address, lessons)) != source:
            write_whole(path, nbformat.writes(stamped) + "\n")
    write_derived(root, derived_files(root))
