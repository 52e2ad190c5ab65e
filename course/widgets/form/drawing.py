"""Draws one moment of a conversation: the five steps, the form and its size in tokens."""

import re
from collections import Counter
from typing import Any

from markupsafe import Markup

from course.model.conversation import Fault
from course.model.prompt import count_tokens
from course.model.reading import plain, plain_messages, plain_tools, read
from course.widgets.form.cards import awaited, cards
from course.widgets.form.parts import FormParts, Moment, Part, Step
from course.widgets.markup import Content, bar, counted, join, notice, pretty, tag

VIEWS = ("Cards", "JSON", "Prompt text")
LONG_FORM = 12  # parts; a longer form scrolls

AUTHORS = {"user": "User", "model": "Model", "code": "Your code"}
STEPS = {
    Step.SEND: ("user", "Send question and tools"),
    Step.ASK: ("model", "The model asks"),
    Step.RUN: ("code", "Your code runs it"),
    Step.RETURN: ("code", "The result goes back"),
    Step.ANSWER: ("model", "The model answers"),
}


class FormDrawing:
    """A snapshot of the messages, which later changes to the caller's list do not touch."""

    def __init__(self, messages: Any, tools: Any = None, system: Any = None) -> None:
        self._messages, self._tools = plain_messages(messages), plain_tools(tools)
        self._system = plain(system)
        self.content = FormParts(read(self._messages, self._tools, self._system))

    def draw(self, position: int = -1, view: str = "Cards") -> Markup:
        moment = self.content.moments[position]
        parts = self.content.parts[: moment.shown]
        rows = [self._row(number, view) for number in range(moment.shown)]
        long = moment.shown > LONG_FORM
        return tag(
            ".form",
            _steps(None if parts and parts[-1].is_unread else moment.step),
            self._breaks(),
            [_notice(fault) for fault in self.content.loose_faults if fault.is_ours],
            tag(
                ".window" if long else "",
                tag(".rows", rows, self._what_comes_next(moment, view)),
                tabindex=0 if long else None,
            ),
            self._meter(parts, moment),
        )

    def _breaks(self) -> Markup | None:
        marked = sum(not fault.is_ours for part in self.content.parts for fault in part.faults)
        lines = [fault.message for fault in self.content.loose_faults if not fault.is_ours]
        if marked:
            lines.append(f"The form has {counted(marked, 'break')}, marked ✗.")
        if not lines:
            return None
        return notice("bad", tag("b", "A hosted API would refuse this. "), "\n".join(lines))

    def _row(self, number: int, view: str) -> Markup:
        part = self.content.parts[number]
        tools = self.content.tools if number == 0 else ()
        if view == "Cards":
            body = cards(part, tools)
        elif view == "JSON":
            body = tag(".card.source", self._json(number), tabindex=0)
        else:
            body = tag(".card.source", literal(part.prompt), tabindex=0)
        breaks = [_notice(fault) for fault in part.faults]
        kind = ".tied" if self._lines_up(number) else ""
        return _line(_author(part), _deed(part, bool(tools)), [body, breaks], part.tokens, kind)

    def _lines_up(self, number: int) -> bool:
        """Whether each result stands straight below its call, so that a line can join them."""
        part, above = self.content.parts[number], self.content.parts[number - 1]
        in_order = [*part.ties, *part.unanswered] == above.ties and not above.faults
        return part.role == "tool" and in_order and len(above.ties) <= 2

    def _json(self, number: int) -> Markup:
        """The caller's own data, not our reading of it."""
        sources: dict[str, object] = {}
        if number == 0:
            given = {"tools": self._tools, "system": self._system}
            sources = {name: value for name, value in given.items() if value}
        starts = {turn.index for part in self.content.parts for turn in part.turns}
        for turn in self.content.parts[number].turns:
            if turn.index >= 0 and isinstance(self._messages, list):
                # A turn of the model may span several items.
                end = min((n for n in starts if n > turn.index), default=len(self._messages))
                sources |= {f"messages[{n}]": self._messages[n] for n in range(turn.index, end)}
        return join(
            [tag(".label", name), tag("pre", pretty(data, 72))] for name, data in sources.items()
        )

    def _what_comes_next(self, moment: Moment, view: str) -> Markup | None:
        if moment.step in (Step.SEND, Step.RETURN):
            opening = literal(self.content.reply_slot) if view == "Prompt text" else None
            slot = tag(".card.slot", opening, tag("span.caret"), "The model writes its reply here")
            return _line("model", "is next", slot, count_tokens(self.content.reply_slot), ".empty")
        last = self.content.parts[moment.shown - 1]
        if last.ends_run:
            return notice(
                "plain",
                "The run ends here. The model answered with that call, so pydantic-ai took its "
                "arguments as the output and sent nothing more.",
            )
        if moment.step == Step.RUN and last.role == "assistant":
            kind = ".empty.tied" if len(last.ties) <= 2 and not last.faults else ".empty"
            return _line("code", "is next", tag(".pair", map(awaited, last.unanswered)), None, kind)
        return None

    def _meter(self, parts: list[Part], moment: Moment) -> Markup:
        shares: Counter[str] = Counter()
        for part in parts:
            shares[_author(part)] += part.tokens
        if moment.step in (Step.SEND, Step.RETURN):
            shares["model"] += count_tokens(self.content.reply_slot)
        total, start, bars, legend = shares.total(), 0, [], []
        for author, tokens in (+shares).items():
            bars.append(bar(f".{author}", start / total, tokens / total))
            legend.append(tag(f"span.{author}", tag("b.sign", AUTHORS[author]), f" {tokens:,} "))
            start += tokens
        size = tag("span", tag("b", counted(total, "token")), ", all read again on every request ")
        return tag(".meter", tag(".track", bars), tag(".legend", size, legend))


def literal(prompt: str) -> Markup:
    """Prompt text exactly as it is, with the markers between its parts picked out."""
    pieces = re.split(r"(<\|\w+\|>|</?tool(?:s|_call|_response)>)", prompt)
    return tag("pre", (tag("b.sign", piece) if n % 2 else piece for n, piece in enumerate(pieces)))


def _notice(fault: Fault) -> Markup:
    if fault.is_ours:
        return notice("plain", tag("b", "The form cannot read this. "), fault.message)
    return notice("bad", fault.message)


def _steps(current: Step | None) -> Markup:
    return tag(
        ".steps",
        (
            tag(
                f"span.step.{hue}" + (".lit" if step == current else ""),
                tag("b.count", str(step.value)),
                " ",
                tag("b" if step == current else "span", words),
                " ",
                aria_current="step" if step == current else None,
            )
            for step, (hue, words) in STEPS.items()
        ),
    )


def _author(part: Part) -> str:
    return {"user": "user", "assistant": "model"}.get(part.role, "code")


def _deed(part: Part, has_tools: bool) -> str:
    if part.role == "system":
        return "instructs" if not has_tools else "sets up" if part.turns else "offers tools"
    if part.role == "broken":
        return "appends"
    if part.role == "assistant":
        return f"asks, {counted(len(part.ties), 'call')}" if part.ties else "answers"
    return counted(len(part.turns), "result") if part.role == "tool" else "writes"


def _line(author: str, deed: str, body: Content, tokens: int | None, kind: str) -> Markup:
    return tag(
        f".row.{author}{kind}",
        tag("hr"),  # it parts the rows where styles are stripped
        tag(".avatar"),
        tag(".who", tag("b.sign", AUTHORS[author]), " ", tag("span.muted", deed)),
        tag(".stack", body),
        tag(".tokens", None if tokens is None else counted(tokens, "token")),
    )
