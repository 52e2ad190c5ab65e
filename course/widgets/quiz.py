"""The quiz that closes each lesson. Its words are in the lesson's review.toml."""

import random
from dataclasses import dataclass
from functools import partial
from string import ascii_uppercase
from typing import Any

import ipywidgets
from markupsafe import Markup

from course.widgets.markup import disclosure, heading, join, notice, prose, tag
from course.widgets.panel import Panel, column, row, show
from course.widgets.review_file import entries


@dataclass(frozen=True)
class Option:
    text: str
    reason: str
    is_right: bool

    def verdict(self) -> Markup:
        sign = "✓ Right. " if self.is_right else "✗ Not this one. "
        return tag(f".reason.{self.tone}", tag("b.sign", sign), prose(self.reason))

    @property
    def tone(self) -> str:
        return "good" if self.is_right else "bad"


@dataclass(frozen=True)
class Question:
    ask: str
    options: list[Option]


def shuffled(entry: dict[str, Any]) -> Question:
    """Order the options by chance, but the same way for every student."""
    options = [Option(text, reason, False) for text, reason in entry["wrong"]]
    options.append(Option(entry["right"][0], entry["right"][1], True))
    random.Random(entry["ask"]).shuffle(options)
    return Question(entry["ask"], options)


class Quiz(Panel):
    """One question at a time. A wrong choice gives its reason, and the student tries again."""

    def __init__(self, questions: list[Question]) -> None:
        super().__init__("quiz")
        self.questions = questions
        self._heading, self._ask, self._score = (ipywidgets.HTML() for _ in range(3))
        self._rows = [
            row(self.button(letter, partial(self._choose, n)), ipywidgets.HTML(), kind="option")
            for n, letter in enumerate(ascii_uppercase[: max(len(q.options) for q in questions)])
        ]
        self._back = self.button("Back", partial(self._move, -1))
        self._next = self.button("Next question", partial(self._move, 1), "primary", once=True)
        controls = row(self._back, self._next, self.button("Start again", self._restart))
        self.arrange(self._heading, self._ask, column(*self._rows), self._score, controls)
        self._restart()

    def _restart(self) -> None:
        self._position = 0
        self._tries: list[list[Option]] = [[] for _ in self.questions]
        self._draw()

    def _move(self, step: int) -> None:
        self._position = min(max(self._position + step, 0), len(self.questions) - 1)
        self._draw()

    def _choose(self, number: int) -> None:
        self._tries[self._position].append(self.questions[self._position].options[number])
        self._draw()

    def _draw(self) -> None:
        question, tries = self.questions[self._position], self._tries[self._position]
        solved = any(option.is_right for option in tries)
        self._heading.value = heading(
            "Quiz", f"Question {self._position + 1} of {len(self.questions)}"
        )
        self._ask.value = tag(".ask", prose(question.ask))
        for number, line in enumerate(self._rows):
            show(line, number < len(question.options))
            line.remove_class("tc-good").remove_class("tc-bad")
        for line, option in zip(self._rows, question.options, strict=False):
            button, words = line.children
            button.tooltip = option.text
            words.value = join(
                [prose(option.text), option.verdict() if solved or option in tries else None]
            )
            if option in tries:
                line.add_class(f"tc-{option.tone}")
        self._back.disabled = self._position == 0
        self._next.disabled = self._position == len(self.questions) - 1
        self._score.value = self._result()
        show(self._score, bool(self._score.value))

    def _result(self) -> Markup:
        if not all(any(option.is_right for option in tried) for tried in self._tries):
            return Markup()
        first_time = sum(tried[0].is_right for tried in self._tries)
        return notice(
            "good", f"Finished: {first_time} of {len(self.questions)} right at the first try."
        )

    def still(self) -> Markup:
        # Every option is the same colour and closed, so nothing shows until one is opened.
        questions = (
            tag(
                ".stack",
                tag(".ask", f"{number}. ", prose(question.ask)),
                (disclosure(".card.plain", prose(o.text), o.verdict()) for o in question.options),
            )
            for number, question in enumerate(self.questions, 1)
        )
        return join([heading("Quiz", "Open the answer you believe"), questions, self._result()])


def quiz(lesson: str) -> Quiz:
    """The closing quiz of a lesson, such as "03"."""
    return Quiz([shuffled(entry) for entry in entries(lesson, "question")])
