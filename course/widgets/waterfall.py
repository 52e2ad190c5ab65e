"""The waterfall: OpenTelemetry spans, each under the span that it is part of."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from markupsafe import Markup

from course.errors import CourseError
from course.widgets.markup import (
    bar,
    counted,
    disclosure,
    duration,
    heading,
    notice,
    picture,
    shorten,
    tag,
)

DEEPEST_INDENT = 6
# By gen_ai.operation.name: the hue, and the word that repeats it.
KINDS = {
    "invoke_agent": ("plain", "agent"),
    "chat": ("model", "model"),
    "execute_tool": ("code", "tool"),
}
# What a reader looks for first. The other attributes follow.
FIRST = ("gen_ai.tool.call.", "gen_ai.usage.", "gen_ai.output.", "final_result")


class Waterfall:
    """A picture of finished spans. It needs no kernel."""

    def __init__(self, spans: Iterable[Any]) -> None:
        from opentelemetry.sdk.trace import ReadableSpan

        self.spans: list[Any] = list(spans) if isinstance(spans, Iterable) else [None]
        if not all(isinstance(span, ReadableSpan) and span.end_time for span in self.spans):
            raise CourseError(
                "waterfall needs finished spans, as in waterfall(exporter.get_finished_spans())."
            )

    def _repr_html_(self) -> str:
        title = heading("Trace", f"{counted(len(self.spans), 'span')}. Open any of them")
        if not self.spans:
            empty = notice("plain", "Nothing yet. Run an agent that is instrumented.")
            return str(picture("waterfall", title, empty))
        traces = defaultdict(list)
        for span in sorted(self.spans, key=lambda span: span.start_time):
            traces[span.context.trace_id].append(span)
        return str(picture("waterfall", title, map(_trace, traces.values())))


def waterfall(spans: Iterable[Any]) -> Waterfall:
    """Draw an exporter's finished spans. Each trace has a time scale of its own."""
    return Waterfall(spans)


def _trace(spans: list[Any]) -> Markup:
    start = spans[0].start_time
    length = max(span.end_time for span in spans) - start or 1
    rows = (_row(span, depth, start, length) for span, depth in _as_a_tree(spans))
    axis = tag(".axis", (tag("span", duration(length * part / 1e9), " ") for part in (0, 0.5, 1)))
    return tag(".trace", rows, tag(".lane.scale", tag(""), axis))


def _as_a_tree(spans: list[Any]) -> Iterator[tuple[Any, int]]:
    """A span whose parent is missing, as one in another service is, stands at the top."""
    ids, children = {span.context.span_id for span in spans}, defaultdict(list)
    for span in spans:
        parent = span.parent.span_id if span.parent else None
        children[parent if parent in ids else None].append(span)
    waiting = [(span, 0) for span in reversed(children[None])]
    while waiting:
        span, depth = waiting.pop()
        yield span, depth
        waiting += [(child, depth + 1) for child in reversed(children[span.context.span_id])]


def _row(span: Any, depth: int, start: int, length: int) -> Markup:
    hue, kind = KINDS.get(str(span.attributes.get("gen_ai.operation.name")), ("code", ""))
    failed, took = not span.status.is_ok, span.end_time - span.start_time
    lane = tag(
        "span.lane",
        tag(
            "span",
            "↳ " if depth else "",
            tag("code", shorten(span.name, 80)),
            " ",
            tag("span.id", kind) if kind else None,
            style=f"padding-left:{min(depth, DEEPEST_INDENT) * 14}px",
        ),
        tag("span.track", bar("", (span.start_time - start) / length, took / length)),
        tag("span.number.muted", " ✗ failed, " if failed else " ", duration(took / 1e9)),
    )
    return disclosure(f".span.{'bad' if failed else hue}", lane, tag(".inside", _details(span)))


def _details(span: Any) -> Iterator[Markup]:
    if not span.status.is_ok:
        raised = (event.attributes.get("exception.message") for event in span.events)
        reason = span.status.description or next(filter(None, raised), "It gave no reason.")
        yield notice("bad", shorten(str(reason), 600))
    for name in sorted(span.attributes, key=lambda name: not name.startswith(FIRST)):
        value = shorten(str(span.attributes[name]), 600)
        yield tag(".attribute", tag("span.label", name), " ", tag("code", value))
    if span.status.is_ok and not span.attributes:
        yield tag(".muted", "It has no attributes.")
