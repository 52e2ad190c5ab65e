"""The token budget: what each tool costs before anyone has typed."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import Any

import ipywidgets
from markupsafe import Markup

from course.errors import CourseError
from course.model.prompt import CONTEXT_TOKENS, tool_tokens
from course.widgets.arguments import read_tools
from course.widgets.markup import bar, counted, heading, join, notice, tag
from course.widgets.panel import Panel, column, harmless, row

TITLE = heading("Token budget", "What the tools cost before anyone has typed")
MANY = 10  # more tools than this are grouped by prefix


@dataclass(frozen=True)
class Item:
    name: str
    tokens: int
    box: Any


class TokenBudget(Panel):
    def __init__(self, tools: list[Any], context: int) -> None:
        offered = read_tools(tools)
        if context < 1:
            raise CourseError(f"context must be at least 1 token, not {context}.")
        super().__init__("token_budget")
        self._context = context
        # Each layout and style is a widget of its own, so the boxes share one of each.
        first = ipywidgets.Checkbox()
        tick = partial(
            ipywidgets.Checkbox, True, indent=False, layout=first.layout, style=first.style
        )
        self.items = [Item(tool.name, tool_tokens(tool), tick()) for tool in offered]
        self._groups: dict[str, list[Item]] = defaultdict(list)
        for item in self.items:
            prefix, _, rest = item.name.partition("_") if len(offered) > MANY else ("all", "", "")
            item.box.description = harmless(rest or item.name)
            self._groups[prefix].append(item)
        self._summary = ipywidgets.HTML()
        self._batching = False
        self.on_change(self._draw, *(item.box for item in self.items))
        everything = row(
            self.button("Tick all", partial(self._set, self.items, True)),
            self.button("Tick none", partial(self._set, self.items, False)),
        )
        services = [self._service(name, items) for name, items in self._groups.items()]
        top = row(ipywidgets.HTML(TITLE), everything, kind="spread")
        self.arrange(top, self._summary, row(*services, kind="services"))
        self._draw()

    @property
    def total(self) -> int:
        """Tokens in the ticked tools."""
        return _ticked_tokens(self.items)

    def _service(self, name: str, items: list[Item]) -> Any:
        def toggle() -> None:
            self._set(items, not all(item.box.value for item in items))

        label = f"{name}: {counted(len(items), 'tool')}, {sum(i.tokens for i in items):,} tokens"
        boxes = column(*(item.box for item in items), kind="ticks")
        costs = ipywidgets.HTML(join(self._cost(item) for item in items))
        switch = self.button(label, toggle)
        switch.tooltip = "Tick or untick all of these"
        return column(switch, row(boxes, costs, kind="costs"), kind="service")

    def _cost(self, item: Item) -> Markup:
        dearest = max(other.tokens for other in self.items)
        track = tag("span.track", bar("", 0, item.tokens / dearest))
        return tag("span.cost", track, tag("span.number", str(item.tokens)))

    def _set(self, items: list[Item], ticked: bool) -> None:
        self._batching = True
        for item in items:
            item.box.value = ticked
        self._batching = False
        self._draw()

    def _draw(self) -> None:
        if self._batching:
            return
        total, context = self.total, self._context
        scale, start, bars = max(total, context), 0, []
        for items in self._groups.values():
            if tokens := _ticked_tokens(items):
                bars.append(bar("", start / scale, tokens / scale))
                start += tokens
        if total >= context:
            bars.append(bar(".overflow", context / scale, 1 - context / scale))
            verdict = notice("bad", f"No room for a question: {total - context:,} tokens over.")
        else:
            verdict = notice("good", f"{context - total:,} tokens are left for the conversation.")
        ticked = counted(sum(item.box.value for item in self.items), "tool")
        share = tag(
            "span.muted", f" for {ticked}: {total / context:.0%} of a context of {context:,}"
        )
        figure = tag("", tag("b.figure", counted(total, "token")), share)
        self._summary.value = tag(".stack.code", figure, tag(".track.context", bars), verdict)

    def still(self) -> Markup:
        services = (
            tag(".service", tag("b", name), map(self._saved_line, items))
            for name, items in self._groups.items()
        )
        return join([TITLE, Markup(self._summary.value), tag(".services", services)])

    def _saved_line(self, item: Item) -> Markup:
        name = tag("code", "☑ " if item.box.value else "☐ ", item.box.description)
        return tag(".costs", name, " ", self._cost(item))


def _ticked_tokens(items: list[Item]) -> int:
    return sum(item.tokens for item in items if item.box.value)


def token_budget(tools: list[Any], context: int = CONTEXT_TOKENS) -> TokenBudget:
    """Tick tools on and off, against a context of `context` tokens."""
    return TokenBudget(tools, context)
