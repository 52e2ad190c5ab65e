"""Draws JSON-RPC messages, each response under the request that it answers."""

import json
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from course.widgets.markup import (
    counted,
    disclosure,
    heading,
    notice,
    picture,
    pretty,
    shorten,
    tag,
)


@dataclass(frozen=True)
class Crossing:
    sender: str  # "client" or "server"
    message: dict[str, Any]


def exchanges(crossings: list[Crossing]) -> list[list[Crossing]]:
    """Pair responses with requests. Each side numbers its own requests, so ids can repeat."""
    found: list[list[Crossing]] = []
    waiting: dict[tuple[bool, object], list[Crossing]] = {}
    for crossing in crossings:
        from_client, message = crossing.sender == "client", crossing.message
        if "method" not in message and (
            request := waiting.pop((not from_client, message.get("id")), None)
        ):
            request.append(crossing)
            continue
        found.append([crossing])
        if "method" in message and "id" in message:
            waiting[from_client, message["id"]] = found[-1]
    return found


def draw_wire(crossings: list[Crossing]) -> Markup:
    title = heading(
        "On the wire", f"{counted(len(crossings), 'JSON-RPC message')}. Open any of them"
    )
    if not crossings:
        empty = notice("plain", "Nothing yet. Connect with: async with mcp.Client(tap) as client")
        return picture("wiretap/wiretap", title, empty)
    ends = tag(
        ".ends",
        tag("span.code", tag("b.sign", "Your code, the client")),
        " ",
        tag("span.server", tag("b.sign", "The server")),
    )
    pairs = (tag(".exchange", map(_card, exchange)) for exchange in exchanges(crossings))
    return picture("wiretap/wiretap", title, tag(".stack", ends, tag(".exchanges", pairs)))


def _card(crossing: Crossing) -> Markup:
    message = crossing.message
    body = message.get("params") or message.get("result") or message.get("error") or {}
    failed = "error" in message or ("result" in message and bool(body.get("isError")))
    name = message.get("method") or (
        "✗ error" if "error" in message else "✗ tool error" if failed else "result"
    )
    from_client = crossing.sender == "client"
    summary = [
        tag("b", f"{name} →" if from_client else f"← {name}"),
        " ",
        tag("code", shorten(" ".join(_gist(body).split()), 110)),
        " ",
        tag("span.id", f"id {message['id']}" if "id" in message else "no reply due"),
    ]
    hue = "bad" if failed else "code" if from_client else "server"
    selector = f".card.message.from-{crossing.sender}.{hue}"
    return disclosure(selector, summary, tag(".inside", tag("pre", pretty(message))))


def _gist(body: dict[str, Any]) -> str:
    """The part of a message that a reader looks for first."""
    for key in ("tools", "resources", "prompts", "content", "contents"):
        if isinstance(items := body.get(key), list):
            return ", ".join(str(item.get("text") or item.get("name") or "…") for item in items)
    if "supportedVersions" in body:
        return f"offers {', '.join(body.get('capabilities', {}))}"
    rest = {key: value for key, value in body.items() if key != "_meta"}
    return json.dumps(rest, ensure_ascii=False) if rest else ""
