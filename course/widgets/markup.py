"""HTML that is escaped by construction, and the small pieces every widget is drawn from."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TypeAlias

from markupsafe import Markup, escape

FOLDER = Path(__file__).parent

Content: TypeAlias = str | Iterable["Content"] | None


def join(content: Content) -> Markup:
    """Plain strings are text, and are escaped. Only `Markup` stays as it is."""
    if isinstance(content, str):
        return escape(content)
    return Markup("".join(join(child) for child in content or ()))


def tag(selector: str, *content: Content, **attributes: object) -> Markup:
    """`tag("p.note", "a < b")` is `<p class="tc-note">a &lt; b</p>`. The default element is div.

    Classes get a prefix so that the page's own styles never match them.
    """
    name, *classes = selector.split(".")
    name = name or "div"
    attributes["class"] = " ".join(f"tc-{word}" for word in classes if word) or None
    pairs = "".join(
        f' {key.replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{pairs}>{join(content)}</{name}>")


@cache
def stylesheet(*names: str) -> Markup:
    """The shared styles, followed by those of each NAME.css."""
    rules = "".join((FOLDER / f"{name}.css").read_text("utf-8") for name in ("base", *names))
    return Markup(f"<style>{' '.join(rules.split())}</style>")


def every_style() -> str:
    """The styles of all widgets, for a page that shows pictures without their own."""
    return "".join(path.read_text("utf-8") for path in sorted(FOLDER.rglob("*.css")))


def picture(styles: str, *content: Content, classes: str = "") -> Markup:
    """A whole widget as plain HTML, which needs no kernel."""
    # Without the last two classes, MathJax takes "$40 or $50" for a formula.
    classes = f"tc {classes} tex2jax_ignore mathjax_ignore"
    return Markup(f'<div class="{classes}">{stylesheet(styles)}{join(content)}</div>')


def heading(title: str, subtitle: str) -> Markup:
    return tag(".heading", tag("b.title", title), " ", tag("span.muted", subtitle))


def notice(kind: str, *content: Content) -> Markup:
    """A verdict. `kind` is good, bad or plain, and a sign repeats what the colour says."""
    sign = {"good": "✓", "bad": "✗", "plain": "→"}[kind]
    role = "alert" if kind == "bad" else "status"
    return tag(f".notice.{kind}", tag("b.sign", sign), " ", tag("span", content), role=role)


def disclosure(selector: str, summary: Content, *content: Content) -> Markup:
    """Something that opens on a click, Enter or Space."""
    # The attribute stops JupyterLab from taking Enter as "edit this cell".
    handle = tag("summary", summary, data_lm_suppress_shortcuts="true")
    return tag(f"details{selector}", handle, content)


def bar(selector: str, start: float, width: float, *content: Content) -> Markup:
    """A bar inside a `.track`, placed by fractions of the track's length."""
    return tag(f"span.bar{selector}", content, style=f"left:{start:.2%};width:{width:.2%}")


def drawing(
    selector: str, view: tuple[float, ...], *shapes: Content, **attributes: object
) -> Markup:
    """An SVG of the box `view`, with a size of its own for viewers that strip styles."""
    plain = {"width": view[2], "fill": "currentColor", "text_anchor": "middle"}
    svg = tag(f"svg{selector}", shapes, viewBox=" ".join(map(str, view)), **plain, **attributes)
    return tag(".drawing", svg)


def prose(text: str) -> Markup:
    """Text in which `backticks` mark code."""
    pieces = text.split("`")
    if len(pieces) % 2 == 0:  # an unpaired backtick is only a backtick
        pieces[-2:] = ["`".join(pieces[-2:])]
    return join(tag("code.inline", piece) if n % 2 else piece for n, piece in enumerate(pieces))


def pretty(data: object, width: int = 48, indent: str = "") -> str:
    """Indented JSON, in which anything that fits in `width` characters stays on one line."""
    line = json.dumps(data, ensure_ascii=False)
    if len(line) <= width or not isinstance(data, dict | list):
        return line
    inner = indent + "  "
    if isinstance(data, dict):
        items = [f"{pretty(key)}: {pretty(value, width, inner)}" for key, value in data.items()]
    else:
        items = [pretty(value, width, inner) for value in data]
    return f"{line[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{line[-1]}"


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.2g} ms" if 0 < seconds < 0.01 else f"{seconds:.2f} s"
