"""Turn the cells of lesson 20 into a small project that needs nothing from the course."""

import ast
import builtins
import inspect
import linecache
import shutil
import symtable
import sys
from collections.abc import Callable, Iterator
from importlib.metadata import packages_distributions, version
from itertools import count
from pathlib import Path
from typing import Any

from course.errors import CourseError
from course.paths import ASSETS

TEMPLATE = ASSETS / "project"
# Each function's cell becomes a file, which may use what the files above it define.
FILES = {
    "make_server": "server",
    "example_calls": "examples",
    "ask_agent": "agent",
    "make_suite": "evals",
    "task_for": "runs",
}
REQUIRED = {"mcp": "", "pydantic-ai-slim": "[openai,mcp]", "pydantic-evals": "", "pytest": ""}
# IPython adds these two to the names that Python has built in.
ALWAYS_THERE = vars(builtins).keys() - {"display", "get_ipython"}


def export(name: str, *functions: Callable[..., Any]) -> Path:
    """Write the project to the folder `name`, and a zip of it. Returns the folder.

    A folder that holds anything else is left alone, and the project goes to `name-2`.
    """
    given = {getattr(function, "__name__", ""): function for function in functions}
    if missing := [each for each in FILES if each not in given]:
        raise CourseError(f"export also needs {', '.join(missing)}.")
    files = _modules({FILES[each]: _cell_of(given[each]) for each in FILES})
    files["requirements.txt"] = _requirements(list(files.values()))
    files[".gitignore"] = ".venv/\n.env\n__pycache__/\n"
    files |= {path.name: path.read_text("utf-8") for path in TEMPLATE.iterdir() if path.is_file()}
    for number in count(1):
        folder = Path(name if number == 1 else f"{Path(name)}-{number}")
        archive = Path(f"{folder}.zip")
        if _holds(folder, files) or not (folder.exists() or archive.exists()):
            break
    if not folder.exists():
        folder.mkdir(parents=True)
        for file, text in files.items():
            (folder / file).write_text(text, "utf-8")
        shutil.make_archive(str(folder), "zip", folder.parent, folder.name)
    return folder


def _holds(folder: Path, files: dict[str, str]) -> bool:
    return all(
        (folder / file).is_file() and (folder / file).read_text("utf-8", "replace") == text
        for file, text in files.items()
    )


def _cell_of(function: Callable[..., Any]) -> str:
    """The whole cell that defined a function, as it was last run."""
    name = function.__name__
    cell = "".join(linecache.getlines(inspect.unwrap(function).__code__.co_filename))
    if not cell:
        raise CourseError(f"Python no longer has the text of {name}. Run its cell again.")
    if "raise NotImplementedError()" in cell:
        raise CourseError(f"This needs the exercise {name}, which is not written yet.")
    try:
        compile(cell, name, "exec")
    except SyntaxError as error:
        raise CourseError(
            f"The cell of {name} would not run as a file: {error.msg}, on line {error.lineno}. "
            "Move your experiments to a cell of their own."
        ) from None
    return cell.strip() + "\n"


def _modules(cells: dict[str, str]) -> dict[str, str]:
    """Each file's text, with imports for the names that it takes from the files before it."""
    files: dict[str, str] = {}
    home: dict[str, str] = {}
    for (module, cell), function in zip(cells.items(), FILES, strict=True):
        if "course" in _imported(cell):
            raise CourseError(
                f"The cell of {function} imports the course, which the project will not have. "
                "Copy what you need into the cell."
            )
        table = symtable.symtable(cell, module, "exec")
        own = {each.get_name() for each in table.get_symbols() if each.is_local()}
        needed = sorted(set(_globals_used(table)) - own - ALWAYS_THERE)
        if unknown := [each for each in needed if each not in home]:
            raise CourseError(
                f"The cell of {function} uses {', '.join(unknown)} from elsewhere in the notebook. "
                "Import or define that in the cell itself, and run the cell again."
            )
        imports = [f"from {home[each]} import {each}\n" for each in needed]
        lines, top = cell.splitlines(keepends=True), _end_of_imports(cell)
        files[f"{module}.py"] = "".join([*lines[:top], *imports, *lines[top:]])
        home |= dict.fromkeys(own, module)
    return files


def _globals_used(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        # Python's own hidden names, such as __class__, begin with two underscores.
        if symbol.is_global() and symbol.is_referenced() and not symbol.get_name().startswith("__"):
            yield symbol.get_name()
    for inner in table.get_children():
        yield from _globals_used(inner)


def _end_of_imports(cell: str) -> int:
    """How many lines the cell's opening docstring and imports take."""
    end = 0
    for node in ast.parse(cell).body:
        is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not (is_text or isinstance(node, ast.Import | ast.ImportFrom)):
            break
        end = node.end_lineno or end
    return end


def _imported(source: str) -> set[str]:
    names: list[str] = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.append(node.module)
    return {name.partition(".")[0] for name in names}


def _requirements(sources: list[str]) -> str:
    """The versions that the notebook ran with."""
    modules = set().union(*map(_imported, sources)) - sys.stdlib_module_names - {*FILES.values()}
    owners = packages_distributions()
    if unknown := sorted(modules - owners.keys()):
        raise CourseError(
            f"Your cells import {', '.join(unknown)}, which is not an installed package. "
            "Copy what you need into the cell."
        )
    used = {owner.lower().replace("_", "-") for module in modules for owner in owners[module]}
    packages = dict.fromkeys(used, "") | REQUIRED
    return "".join(f"{each}{packages[each]}=={version(each)}\n" for each in sorted(packages))
