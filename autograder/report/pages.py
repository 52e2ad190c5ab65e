"""The templates of the pages, and what turns text into their markup."""

import html
from functools import cache
from typing import Any
from xml.etree import ElementTree

import mistune
from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert_to_element
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from autograder.report.sheets import points
from autograder.report.tables import shown

LONGEST_COLOURED = 10_000
LEXER, FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)


@cache
def _templates() -> Environment:
    pages = Environment(
        loader=PackageLoader("autograder.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"points": points, "coloured": _coloured, "sentence": _sentence}
    pages.filters |= {"shown": shown, "markdown": _markdown}
    return pages


def _coloured(code: str) -> str:
    # Pygments escapes the code. Plain strings are escaped by the template.
    return Markup(highlight(code, LEXER, FORMATTER)) if len(code) < LONGEST_COLOURED else code


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].rstrip('.')}."


class _WithFormulas(mistune.HTMLRenderer):
    """As MathML, which a browser draws with no script."""

    def inline_math(self, text: str) -> str:
        return _formula(text, "inline")

    def block_math(self, text: str) -> str:
        return _formula(text, "block")


def _formula(latex: str, display: str) -> str:
    try:
        formula = convert_to_element(latex, display=display)
    except Exception:  # it has a class of error for each mistake
        return html.escape(f"${latex}$")
    for element in formula.iter():  # it leaves symbols as entities, and text as it was typed
        element.text = html.unescape(element.text or "")
        element.attrib.pop("href", None)
    return ElementTree.tostring(formula, encoding="unicode")


def _markdown(comment: str) -> str:
    """Formgrader's comment box promises Markdown and formulas. HTML stays text."""
    plugins = ["math", "table", "strikethrough"]
    convert = mistune.create_markdown(renderer=_WithFormulas(), hard_wrap=True, plugins=plugins)
    return Markup(convert(comment))
