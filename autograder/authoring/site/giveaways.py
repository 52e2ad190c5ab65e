"""Tell whether an output would give an answer away.

What an answer does may be shown: its results and its error messages. Its text may not. That means
its lines of code, and the words of an answer that is itself data, such as a tool's definition.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from autograder.statements import read_code

SHORTEST_LINE = 16  # characters; `return result` is nobody's secret
FEWEST_WORDS = 3
QUOTED_WORDS = 6  # a widget may show only the start of a description


@dataclass(frozen=True)
class Secrets:
    lines: frozenset[str]
    phrases: frozenset[str]

    @classmethod
    def of(cls, source: NotebookNode, student: NotebookNode) -> "Secrets":
        public = "\n".join(cell.source for cell in student.cells)
        public_code, public_words = _squeezed(public), _words(public)
        answers = [c.source for c in source.cells if c.cell_type == "code" and is_solution(c)]
        lines = {
            _squeezed(line.partition("###")[0]) for each in answers for line in each.splitlines()
        }
        phrases = {
            _words(text)
            for each in answers
            for text in _wording(ast.parse(read_code(each).text))
            if len(_words(text).split()) >= FEWEST_WORDS
        }
        starts = {_words(" ".join(phrase.split()[:QUOTED_WORDS])) for phrase in phrases}
        return cls(
            frozenset(s for s in lines if len(s) >= SHORTEST_LINE and s not in public_code),
            frozenset(s for s in phrases | starts if s not in public_words),
        )

    def are_in(self, text: str) -> bool:
        code, words = _squeezed(text), _words(text)
        return any(line in code for line in self.lines) or any(p in words for p in self.phrases)


def _wording(node: ast.AST) -> Iterator[str]:
    """Every string outside the functions' bodies, their docstrings, and each value as a whole."""
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        yield ast.get_docstring(node) or ""
        children = [node.args, *node.decorator_list]
    elif isinstance(node, ast.Dict | ast.List | ast.Set | ast.Tuple):
        yield ast.unparse(node)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    for child in children:
        yield from _wording(child)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _words(text: str) -> str:
    return f" {' '.join(re.findall(r'[a-z0-9_]+', text.lower()))} "
