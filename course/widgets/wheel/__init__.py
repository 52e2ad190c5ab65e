"""The wheel: the classroom model writes its reply one token at a time, under your hand."""

import random
from dataclasses import replace
from typing import Any

import ipywidgets
from markupsafe import Markup

from course.model.prompt import END_OF_TURN, render
from course.model.reading import read
from course.widgets.arguments import read_tools
from course.widgets.markup import heading, join, notice, tag
from course.widgets.panel import Panel, column, row, text_box
from course.widgets.wheel.drawing import Odds, Pick, draw_wheel, percent, visible

TITLE = heading("The wheel", "The classroom model's real odds for its next token")
NEAR_CERTAIN = 0.9
LONGEST_SKIP = 60


class Wheel(Panel):
    def __init__(self, question: str, tools: list[Any] | None) -> None:
        super().__init__("wheel/wheel")
        self._tools = read_tools(tools, at_least_one=False)
        self.picks: list[Pick] = []
        self.odds: Odds = []
        self._prompt, self._asked = "", question
        self._stage = ipywidgets.HTML()
        self.question = text_box("Question", question)
        self.descriptions = [
            text_box(f"Description of {tool.name}", tool.description) for tool in self._tools
        ]
        moves = row(
            self.button("Spin", self._spin, "primary"),
            self.button("Take the likeliest", self._take_likeliest),
            self.button("Skip to the next real choice", self._skip),
            self.button("Back", self._back),
            self.button("Start again", self._start_again),
        )
        apply = row(self.button("Apply my edits", self._apply))
        edits = column(self.question, *self.descriptions, apply, kind="edits")
        self.arrange(ipywidgets.HTML(TITLE), self._stage, moves, self.status, edits)
        self._apply()

    @property
    def reply(self) -> str:
        """What has been written so far."""
        return "".join(pick.token for pick in self.picks)

    def _apply(self) -> None:
        """A new description keeps the reply so far, so one choice is seen before and after."""
        tools = tuple(
            replace(tool, description=box.value)
            for tool, box in zip(self._tools, self.descriptions, strict=True)
        )
        conversation = read([{"role": "user", "content": self.question.value}])
        keep = self.odds and self.question.value == self._asked
        self._go(render(replace(conversation, tools=tools)), self.picks if keep else [])
        self._asked = self.question.value

    def _go(self, prompt: str, picks: list[Pick], spun: bool = False) -> None:
        """Change nothing until the model has answered: a failure leaves the wheel as it was."""
        from course.model.local.client import next_tokens

        odds: Odds = []
        if not picks or picks[-1].token != END_OF_TURN:
            with self.working("The model is reading…"):
                odds = next_tokens(prompt + "".join(pick.token for pick in picks))
        self._prompt, self.picks, self.odds = prompt, picks, odds
        self._draw(spun)

    def _write(self, choice: int, spun: bool = False) -> None:
        if self.odds:
            self._go(self._prompt, [*self.picks, Pick(self.odds, choice)], spun)

    def _spin(self) -> None:
        if self.odds:
            weights = [probability for _, probability in self.odds]
            self._write(random.choices(range(len(weights)), weights)[0], spun=True)

    def _take_likeliest(self) -> None:
        self._write(0)

    def _skip(self) -> None:
        for _ in range(LONGEST_SKIP):
            self._write(0)
            if not self.odds or self.odds[0][1] < NEAR_CERTAIN:
                return

    def _back(self) -> None:
        self._go(self._prompt, self.picks[:-1])

    def _start_again(self) -> None:
        self._go(self._prompt, [])

    def _draw(self, spun: bool) -> None:
        self._stage.value = self._picture(spun)

    def _picture(self, spun: bool) -> Markup:
        tokens = [_chip(pick) for pick in self.picks]
        caret = tag("span.caret") if self.odds else None
        reply = tag(".card.reply", tag(".label", "The model's reply so far"), tokens, caret)
        now = (
            draw_wheel(self.odds) if self.odds else notice("good", "The model has ended its reply.")
        )
        # The old wheel spins on top of the new one, then fades. The kernel waits for nothing.
        spin = (
            tag(".spin", draw_wheel(self.picks[-1].odds, self.picks[-1].choice)) if spun else None
        )
        return tag(".stack.spun" if spun else ".stack", reply, tag(".stage", now, spin))

    def still(self) -> Markup:
        return join([TITLE, tag(".card.user", self._asked), self._picture(spun=False)])


def _chip(pick: Pick) -> Markup:
    chosen = pick.probability < NEAR_CERTAIN
    odds = tag("small", f" {percent(pick.probability)}") if chosen else None
    selector = "code.token.chosen" if chosen else "code.token"
    return tag(selector, visible(pick.token), odds, title=percent(pick.probability))


def wheel(question: str, tools: list[Any] | None = None) -> Wheel:
    """Step through the classroom model's reply to `question`, a token at a time."""
    return Wheel(question, tools)
