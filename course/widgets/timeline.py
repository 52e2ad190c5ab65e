"""The timeline: when each call really started and ended."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from time import perf_counter
from typing import Any

from markupsafe import Markup

from course.errors import CourseError
from course.widgets.markup import bar, counted, duration, heading, notice, picture, shorten, tag

Function = Callable[..., Any]


@dataclass(frozen=True)
class Span:
    call: str
    start: float
    end: float
    failed: bool


class Timeline:
    """Measures calls under labels, and displays every label on one scale."""

    def __init__(self) -> None:
        self.spans: dict[str, list[Span]] = {}

    def watch(self, label: str, functions: Mapping[str, Function]) -> dict[str, Function]:
        """The same functions, timed. Watching a label again starts it afresh."""
        if not isinstance(functions, Mapping):
            raise CourseError('watch needs a dict of functions, such as {"add": add}.')
        spans = self.spans[label] = []
        return {name: _timed(name, function, spans) for name, function in functions.items()}

    def _repr_html_(self) -> str:
        title = heading("Timeline", "When each call started and ended, as measured")
        groups = {label: spans for label, spans in self.spans.items() if spans}
        if not groups:
            empty = notice("plain", "Nothing yet. Call the functions that watch() returned.")
            return str(picture("timeline", title, empty))
        scale = max(_elapsed(spans) for spans in groups.values()) or 1.0
        axis = tag(".axis", (tag("span", duration(scale * part), " ") for part in (0, 0.5, 1)))
        lanes = (_group(label, spans, scale) for label, spans in groups.items())
        return str(picture("timeline", title, lanes, tag(".lane", tag(""), axis)))


def _timed(name: str, function: Function, spans: list[Span]) -> Function:
    @contextmanager
    def stopwatch(args: tuple[object, ...], kwargs: dict[str, object]) -> Iterator[None]:
        call = f"{name}({', '.join(map(repr, [*args, *kwargs.values()]))})"
        start, failed = perf_counter(), True
        try:
            yield
            failed = False
        finally:
            spans.append(Span(call, start, perf_counter(), failed))

    @wraps(function)
    def timed(*args: object, **kwargs: object) -> object:
        with stopwatch(args, kwargs):
            return function(*args, **kwargs)

    @wraps(function)
    async def timed_async(*args: object, **kwargs: object) -> object:
        with stopwatch(args, kwargs):
            return await function(*args, **kwargs)

    return timed_async if inspect.iscoroutinefunction(function) else timed


def _elapsed(spans: list[Span]) -> float:
    return max(span.end for span in spans) - min(span.start for span in spans)


def _group(label: str, spans: list[Span], scale: float) -> Markup:
    spans = sorted(spans, key=lambda span: span.start)
    lanes = (
        tag(
            ".lane.bad" if span.failed else ".lane.code",
            tag("code", shorten(span.call, 80)),
            tag(
                ".track",
                bar("", (span.start - spans[0].start) / scale, (span.end - span.start) / scale),
            ),
            tag(
                ".number.muted",
                "✗ failed, " if span.failed else "",
                duration(span.end - span.start),
            ),
        )
        for span in spans
    )
    summary = tag(
        ".lane",
        tag("", tag("b", str(label)), " ", tag("span.muted", counted(len(spans), "call"))),
        tag(""),
        tag("b.number", f"{duration(_elapsed(spans))} in all"),
    )
    return tag(".group", summary, lanes)
