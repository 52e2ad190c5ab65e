"""The student edition: a repository to publish as it is, with no answers and no hidden tests."""

import json
from collections.abc import Iterator
from pathlib import Path

import nbformat
import tomlkit
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import course
from autograder.authoring.address import Address, read_project, stamp, store_address, with_links
from autograder.authoring.build import tidy_sources
from autograder.authoring.site.pages import site_files
from autograder.files import digest
from autograder.source import heading, student_version
from course.errors import CourseError
from course.files import write_whole
from course.paths import ASSETS
from course.start import INDEX

AS_THEY_ARE = (".gitattributes", "LICENSE", "postBuild", "runtime.txt")
MANIFEST = ".edition.json"
END_OF_STUDENT_MAKEFILE = "# The student edition's Makefile ends here."

README = """\
# Tool calling

A Jupyter course on how a language model uses tools: the model only asks, and your code acts.
You work with a real model that runs on your own CPU, so you need no key and no account.

<!-- launch links -->
<!-- end of launch links -->

On your own computer, with Python 3.11 or later, run this in a copy of this repository:

```
make
```

[The students' page](docs/students.md) has the lines for Windows, how to hand in, and what to do
when something goes wrong. `make site` builds the lessons, with the model's replies, as a web site.

## Lessons

{lessons}
"""


def release(root: Path, target: Path, address: Address | None) -> list[str]:
    """Write the edition of the course in `root`. Returns the files kept as someone edited them."""
    manifest = target / MANIFEST
    if not manifest.exists() and any(path.name != ".git" for path in target.glob("*")):
        raise CourseError(f"{target} holds other files. Choose a new folder for the edition.")
    files = edition(root, address)
    written: dict[str, str] = json.loads(manifest.read_bytes()) if manifest.exists() else {}
    write_whole(manifest, json.dumps(written))  # a release that is cut short can be run again
    kept = []
    for name in sorted(files.keys() | written.keys()):
        path, wanted = target / name, files.get(name)
        if path.exists() and path.read_bytes() != wanted and _digest(path) != written.get(name):
            kept.append(name)
        elif wanted is None:
            path.unlink(missing_ok=True)
            del written[name]
        else:
            write_whole(path, wanted)
            written[name] = _digest(path)
    write_whole(manifest, json.dumps(written, indent=1, sort_keys=True) + "\n")
    (target / "postBuild").chmod(0o755)
    return kept


def edition(root: Path, address: Address | None) -> dict[str, bytes]:
    """Every file of the edition, by name. What is not listed here cannot leak."""
    sources = tidy_sources(root)
    notebooks = {
        name: student_version(stamp(source, address, list(sources)), name)
        for name, source in sources.items()
    }
    lessons = "\n".join(
        f"- [{heading(notebook.cells, name)}](notebooks/{name})"
        for name, notebook in notebooks.items()
        if name != INDEX
    )
    makefile = (root / "Makefile").read_text("utf-8").partition(END_OF_STUDENT_MAKEFILE)[0]
    texts = {
        "README.md": with_links(README.format(lessons=lessons), address, list(notebooks)),
        ".gitignore": _ignored(root),
        "Makefile": makefile.rstrip() + "\n",
        "pyproject.toml": _project(root, address),
        "requirements.txt": _requirements(root),
        **{f"notebooks/{name}": nbformat.writes(each) + "\n" for name, each in notebooks.items()},
    }
    copies = {name: root / name for name in (*AS_THEY_ARE, "docs/students.md")}
    copies.update([*_files_in(Path(course.__file__).parent), *_files_in(ASSETS)])
    return (
        {name: text.encode() for name, text in texts.items()}
        | {name: path.read_bytes() for name, path in copies.items()}
        | site_files(root, notebooks, (address and address.branch) or "main")
    )


def _ignored(root: Path) -> str:
    """Students may hand in by pushing their copy, so git must see their work, and no keys."""
    return (root / ".gitignore").read_text("utf-8").replace("my-work/\n", "my-work.zip\n.env\n")


def _files_in(folder: Path) -> Iterator[tuple[str, Path]]:
    for path in filter(Path.is_file, folder.rglob("*")):
        name = path.relative_to(folder.parent)
        if not any(part[0] == "." or part in ("__pycache__", "bundled") for part in name.parts):
            yield name.as_posix(), path


def _project(root: Path, address: Address | None) -> str:
    whole = read_project(root).unwrap()
    project, wheel = whole["project"], whole["tool"]["hatch"]["build"]["targets"]["wheel"]
    del project["entry-points"], wheel["force-include"], wheel["sources"]["solutions"]
    project["optional-dependencies"] = {"lab": project["optional-dependencies"]["lab"]}
    wheel["only-include"] = ["course", *wheel["sources"]]
    whole["tool"] = {"hatch": whole["tool"]["hatch"]}
    del whole["dependency-groups"]
    store_address(whole, address)
    return tomlkit.dumps(whole)


def _requirements(root: Path) -> str:
    """The pins that a student needs, found by following each pin's `# via` note."""
    project = read_project(root)["project"]
    direct = [*project["dependencies"], *project["optional-dependencies"]["lab"]]
    needed: set[str] = {canonicalize_name(Requirement(each).name) for each in direct}
    lines = (root / "requirements.txt").read_text("utf-8").splitlines()
    pins = [
        (line.partition("==")[0], pin.strip(), set(via.split(", ")))
        for line in lines
        for pin, found, via in [line.partition("# via ")]
        if found
    ]
    while more := {name for name, _, via in pins if via & needed} - needed:
        needed |= more
    return "".join(f"{pin}\n" for name, pin, _ in pins if name in needed)


def _digest(path: Path) -> str:
    return digest(path.read_bytes())
