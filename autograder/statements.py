"""Read a cell as Python, without running it: its statements, and the names they bind and use."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

LONGEST_CELL_WITH_MAGICS = 20_000  # IPython's translation takes quadratic time
_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)


@dataclass(frozen=True)
class Statement:
    shape: str  # the same for statements that differ only in layout and comments
    binds: frozenset[str]
    uses: frozenset[str]
    is_definition: bool  # an import, a def or a class
    is_check: bool


@dataclass(frozen=True)
class Code:
    text: str  # with magics turned into Python
    statements: tuple[Statement, ...]  # none, if the text does not parse

    @property
    def binds(self) -> set[str]:
        return {name for statement in self.statements for name in statement.binds}

    @property
    def uses(self) -> set[str]:
        return {name for statement in self.statements for name in statement.uses}

    @property
    def shapes(self) -> set[str]:
        return {statement.shape for statement in self.statements}


@lru_cache(maxsize=1024)  # most cells are the same in every hand-in
def read_code(source: str) -> Code:
    code = _parse(source)
    if code is None and len(source) <= LONGEST_CELL_WITH_MAGICS:
        from IPython.core.inputtransformer2 import TransformerManager

        try:
            code = _parse(TransformerManager().transform_cell(source))
        except Exception:  # it passes on whatever the tokenizer raises
            code = None
    return code or Code(source, ())


def _parse(text: str) -> Code | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return Code(text, tuple(map(_summarise, ast.parse(text).body)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _summarise(node: ast.stmt) -> Statement:
    binds = frozenset(_bound(node))
    nodes = list(ast.walk(node))
    names = [part for part in nodes if isinstance(part, ast.Name)]
    local = {part.arg for part in nodes if isinstance(part, ast.arg)}
    local |= {name.id for name in names if isinstance(name.ctx, ast.Store)} - binds
    match node:
        case ast.Expr(ast.Call(ast.Name("check"))):
            is_check = True
        case _:
            is_check = False
    uses = frozenset(name.id for name in names if isinstance(name.ctx, ast.Load)) - local
    return Statement(ast.dump(node), binds, uses, isinstance(node, _DEFINITIONS), is_check)


def _bound(node: ast.AST) -> Iterator[str]:
    if isinstance(node, _SCOPES):
        if not isinstance(node, ast.Lambda):
            yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.Name):
        if isinstance(node.ctx, ast.Store):
            yield node.id
    elif not isinstance(node, ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from _bound(child)
