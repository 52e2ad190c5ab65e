"""Conversations and helpers shared by the widget tests."""

import html
import json
import re

import ipywidgets


def tool(name, description="", **properties):
    parameters = {"type": "object", "properties": properties, "required": list(properties)}
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


def call(call_id, name="sales_total", **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"id": call_id, "type": "function", "function": function}


def asks(*calls):
    return {"role": "assistant", "content": None, "tool_calls": list(calls)}


def result(call_id, content):
    return {"role": "tool", "tool_call_id": call_id, "content": content}


SALES = tool(
    "sales_total",
    "Total sales for one region in one month, in US dollars.",
    region={"type": "string", "enum": ["EMEA", "APAC", "AMER"]},
    month={"type": "string", "description": "As YYYY-MM"},
)
QUESTION = {"role": "user", "content": "How did EMEA do in November, against October?"}
PARALLEL = [
    QUESTION,
    asks(
        call("call_1", region="EMEA", month="2026-11"),
        call("call_2", region="EMEA", month="2026-10"),
    ),
    result("call_1", '{"total": 412000}'),
    result("call_2", '{"total": 538000}'),
    {"role": "assistant", "content": "EMEA fell from $538,000 to $412,000."},
]


def words(markup):
    """The text of some HTML."""
    bare = re.sub(r"<style>.*?</style>|<[^>]*>", "", markup)
    return " ".join(html.unescape(bare).split())


def visible(widget, kind):
    if widget.layout.display == "none":
        return
    if isinstance(widget, kind):
        yield widget
    for child in getattr(widget, "children", ()):
        yield from visible(child, kind)


def live(panel):
    """The HTML that a running widget shows."""
    return " ".join(part.value for part in visible(panel.widget, ipywidgets.HTML))


def shown(panel):
    return words(live(panel))


def static(panel):
    return panel._repr_mimebundle_()["text/html"]


def press(panel, *labels):
    for label in labels:
        (button,) = (
            b
            for b in visible(panel.widget, ipywidgets.Button)
            if label in b.description.split(":")[:1]
        )
        button.click()
