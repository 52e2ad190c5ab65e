"""The cards on the form: instructions, tools, text, calls and results."""

import json

from markupsafe import Markup

from course.model.conversation import Tool, Turn
from course.widgets.arguments import properties
from course.widgets.form.parts import Part, Tie
from course.widgets.markup import disclosure, join, pretty, shorten, tag

LONG_TEXT = 700
PREVIEW_ROWS = 4
MANY_TOOLS = 6


def cards(part: Part, tools: tuple[Tool, ...]) -> Markup:
    hue = "plain" if all(fault.is_ours for fault in part.faults) else "bad"
    if part.role == "tool":
        results = [_result(turn, tie, hue) for turn, tie in zip(part.turns, part.ties, strict=True)]
        return _side_by_side(results + [awaited(tie) for tie in part.unanswered])
    if part.role == "broken":
        return join(_appended(turn.text, hue) for turn in part.turns)
    calls = [_call(tie) for tie in part.ties if tie]
    thoughts = [_reasoning(turn.reasoning) for turn in part.turns if turn.reasoning]
    texts = [_text(turn.text) for turn in part.turns if turn.text or not (calls or thoughts)]
    return join([_tools(tools), thoughts, texts, _side_by_side(calls)])


def awaited(tie: Tie) -> Markup:
    return tag(".card.awaited", _caption(tie, tie.call.id), tag(".muted", "No result yet"))


def _side_by_side(items: list[Markup]) -> Markup:
    return tag(".pair", items) if items else Markup()


def _text(text: str) -> Markup:
    if len(text) <= LONG_TEXT:
        return tag(".card.said", text or tag("span.muted", "(empty)"))
    return disclosure(".card.said", shorten(text, LONG_TEXT // 2), tag(".inside", text))


def _appended(text: str, hue: str) -> Markup:
    return disclosure(f".card.{hue}", _preview(text), _exact(("What was appended", text)))


def _reasoning(text: str) -> Markup:
    return disclosure(".card.said", tag("span.muted", "Reasoning"), tag(".inside", text))


def _tools(tools: tuple[Tool, ...]) -> Markup:
    few = len(tools) <= MANY_TOOLS
    items = [
        disclosure(
            ".card.tool",
            [
                tag("code", tag("b.sign", tool.name), _signature(tool) if few else None),
                tag(".muted", shorten(tool.description, 160) or "(no description)")
                if few
                else None,
            ],
            _exact(("Description", tool.description), ("Input schema", pretty(tool.parameters))),
        )
        for tool in tools
    ]
    return _side_by_side(items)


def _signature(tool: Tool) -> str:
    return f"({', '.join(map(str, properties(tool)))})"


def _call(tie: Tie) -> Markup:
    call = tie.call
    summary = [_caption(tie, call.id), _preview(call.arguments)]
    return disclosure(
        ".card.call", summary, _exact(("Id", call.id), ("Exact input", call.arguments))
    )


def _result(turn: Turn, tie: Tie | None, hue_if_untied: str) -> Markup:
    call_id = turn.call_id
    flag = tag(".bad", tag("b.sign", "! Sent as an error")) if turn.is_error else None
    given = [("Exact input", tie.call.arguments)] if tie else []
    return disclosure(
        ".card.result" if tie else f".card.{hue_if_untied}",
        [_caption(tie, call_id), flag, _preview(turn.text)],
        _exact(("Id", call_id), *given, ("Exact output", turn.text)),
    )


def _caption(tie: Tie | None, call_id: str) -> Markup:
    letter, name = (tie.letter, tie.call.name) if tie else ("?", "answers no call")
    return tag(
        ".caption",
        tag("b.letter", letter),
        " ",
        tag("code", tag("b.sign", name)),
        " ",
        tag("span.id", shorten(call_id, 12) or "no id"),
    )


def _preview(text: str) -> Markup:
    """A JSON object as a short table of its fields; anything else as the start of its text."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or not data:
        return tag("pre", shorten(text, 200) or "(empty)")
    rows = [
        [
            tag("code.key", shorten(key, 24), " "),
            tag("code", shorten(json.dumps(value, ensure_ascii=False), 160), " "),
        ]
        for key, value in list(data.items())[:PREVIEW_ROWS]
    ]
    hidden = len(data) - len(rows)
    return join([tag(".fields", rows), tag(".muted", f"and {hidden} more") if hidden else None])


def _exact(*sections: tuple[str, str]) -> Markup:
    return tag(".inside", ([tag(".label", name), tag("pre", text)] for name, text in sections))
