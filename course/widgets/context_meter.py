"""The context meter: what each request of a conversation holds, and what shortening it removes."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import ipywidgets
from markupsafe import Markup

from course.context import prompt_tokens, shared_tokens
from course.errors import CourseError
from course.model.prompt import CONTEXT_TOKENS, render
from course.model.reading import plain_messages, read
from course.model.rulebook import faults
from course.widgets.markup import counted, disclosure, heading, join, notice, tag
from course.widgets.panel import Panel, harmless, row, show

TITLE = heading("Context meter", "The tokens that the model reads in each request")
WHOLE = "Keep everything"
Way = Callable[[list[Any]], Any]


@dataclass(frozen=True)
class Reading:
    """One request."""

    turn: int
    tokens: int
    shared: int  # at its start, with the request before
    refusal: str


class ContextMeter(Panel):
    """`readings` maps each way's label to its requests, in order."""

    def __init__(self, messages: Any, tools: Any, ways: Mapping[str, Way], context: int) -> None:
        if context < 1:
            raise CourseError(f"context must be at least 1 token, not {context}.")
        if not isinstance(ways, Mapping) or WHOLE in ways or not all(map(callable, ways.values())):
            raise CourseError(
                f"ways must map labels other than {WHOLE!r} to functions that take a list of "
                'messages, such as {"Trim": lambda messages: trim(messages, 4000)}.'
            )
        requests = _requests(messages, tools)
        every: dict[str, Way] = {WHOLE: list, **ways}
        self.readings = {str(name): _measure(requests, tools, way) for name, way in every.items()}
        super().__init__("context_meter")
        self._context = context
        last = requests[-1][0]
        self.turns = ipywidgets.IntSlider(last, min=1, max=last, description="Turns")
        labels = [(harmless(label), label) for label in self.readings]
        self.way = ipywidgets.ToggleButtons(options=labels, value=labels[min(1, len(ways))][1])
        show(self.way, bool(ways))
        self._drawing = ipywidgets.HTML()
        self.on_change(self._draw, self.turns, self.way)
        self.arrange(ipywidgets.HTML(TITLE), row(self.way, self.turns), self._drawing)
        self._draw()

    def _so_far(self, label: str) -> list[Reading]:
        return [each for each in self.readings[label] if each.turn <= self.turns.value]

    def _draw(self) -> None:
        shown = self._so_far(self.way.value)
        total = counted(sum(each.tokens for each in shown), "token")
        span = f"{counted(self.turns.value, 'turn')} and {counted(len(shown), 'request')}"
        totals = [[label, *_totals(self._so_far(label))] for label in self.readings]
        each_request = [[f"Turn {each.turn}", *_totals([each])] for each in shown]
        self._drawing.value = tag(
            ".stack.code",
            tag("", tag("b.figure", total), tag("span.muted", f" read in {span}")),
            self._chart(shown),
            self._legend(),
            self._verdict(shown),
            _table("Way", totals),
            disclosure(
                ".requests", "Each request", tag(".inside", _table("Request in", each_request))
            ),
        )

    def _chart(self, shown: list[Reading]) -> Markup:
        """Its scale holds every way and turn, so that the bars stay put as the controls move."""
        highest = max(each.tokens for readings in self.readings.values() for each in readings)
        scale = max(highest, self._context)

        def part(kind: str, tokens: int) -> Markup | None:
            return tag(f".{kind}", style=f"height:{tokens / scale:.2%}") if tokens > 0 else None

        whole = self.readings[WHOLE]
        columns = [
            tag(
                ".request",
                part("shared", sent.shared),
                part("afresh", sent.tokens - sent.shared),
                part("removed", full.tokens - sent.tokens),
            )
            for sent, full in zip(shown, whole, strict=False)
        ]
        limit = tag(
            ".limit",
            tag("span", f"Context: {self._context:,}"),
            style=f"bottom:{self._context / scale:.2%}",
        )
        label = f"{self.way.value}: a bar for each request. The tables below give the figures."
        unused = [tag(".request")] * (len(whole) - len(shown))
        axis = tag(".axis", tag("span", "Turn 1 "), tag("span", f"Turn {whole[-1].turn}"))
        return tag(
            "", tag(".context-chart", columns, unused, limit, role="img", aria_label=label), axis
        )

    def _legend(self) -> Markup:
        kinds = {"shared": "Same prefix as the request before", "afresh": "Read afresh"}
        if self.way.value != WHOLE:
            kinds["removed"] = f"Removed by “{self.way.value}”"
        keys = (
            tag("span", tag(f"span.bar-sample.{kind}"), f"{text} ") for kind, text in kinds.items()
        )
        return tag(".bar-legend.muted", keys)

    def _verdict(self, shown: list[Reading]) -> Markup:
        for each in shown:
            if each.refusal:
                return notice("bad", f"In turn {each.turn} the API would refuse it: {each.refusal}")
            if each.tokens >= self._context:
                return notice("bad", f"In turn {each.turn} it no longer fits in the context.")
        largest = max((each.tokens for each in shown), default=0)
        return notice("good", f"Every request fits. The largest has {counted(largest, 'token')}.")

    def still(self) -> Markup:
        return join([TITLE, Markup(self._drawing.value)])


def _requests(messages: Any, tools: Any) -> list[tuple[int, list[Any]]]:
    """The messages that came before each reply, with the number of their turn."""
    conversation, data = read(messages, tools), plain_messages(messages)
    if conversation.faults:
        raise CourseError(f"The meter cannot read this: {conversation.faults[0].message}")
    requests, number = [], 0
    for turn in conversation.turns:
        number += turn.role == "user"
        if turn.role == "assistant" and number:
            requests.append((number, data[: turn.index]))
    if not requests:
        raise CourseError("messages must hold a message from the user, and a reply to it.")
    return requests


def _measure(requests: list[tuple[int, list[Any]]], tools: Any, way: Way) -> list[Reading]:
    readings, earlier = [], ""
    for turn, messages in requests:
        sent = way(copy.deepcopy(messages))
        if not isinstance(sent, list | tuple):
            raise CourseError(f"Each way must return a list of messages, not {sent!r:.60}.")
        conversation = read(sent, tools)
        if conversation.faults:
            raise CourseError(f"A way spoilt the messages: {conversation.faults[0].message}")
        prompt = render(conversation)
        refusal = next((fault.message for fault in faults(conversation)), "")
        shared = shared_tokens(earlier, prompt)
        readings.append(Reading(turn, prompt_tokens(prompt), shared, refusal))
        earlier = prompt
    return readings


def _totals(readings: list[Reading]) -> list[str]:
    tokens, shared = sum(each.tokens for each in readings), sum(each.shared for each in readings)
    return [f"{number:,}" for number in (tokens, shared, tokens - shared)]


def _table(corner: str, rows: list[list[str]]) -> Markup:
    head = (tag("th", name, scope="col") for name in (corner, "Read", "Same prefix", "Afresh"))
    body = (
        tag("tr", tag("th", name, scope="row"), (tag("td", number) for number in numbers))
        for name, *numbers in rows
    )
    return tag("table.totals", tag("thead", tag("tr", head)), tag("tbody", body))


def context_meter(
    messages: Any,
    tools: Any = None,
    ways: Mapping[str, Way] | None = None,
    context: int = CONTEXT_TOKENS,
) -> ContextMeter:
    """A bar for each request. Each of `ways` shortens a list of messages before it is sent."""
    return ContextMeter(messages, tools, {} if ways is None else ways, context)
