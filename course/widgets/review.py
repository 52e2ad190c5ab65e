"""The quiz and the flashcards that close each lesson. Their words are in course/lessons/."""

import random
import tomllib
from dataclasses import dataclass
from functools import partial
from string import ascii_uppercase
from typing import Any

import ipywidgets
from markupsafe import Markup

from course.errors import CourseError
from course.lessons import files_named
from course.widgets.markup import counted, disclosure, heading, join, notice, prose, tag
from course.widgets.panel import Panel, column, row, show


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
        super().__init__("review")
        self.questions = questions
        self._heading, self._ask, self._score = (ipywidgets.HTML() for _ in range(3))
        self._rows = [
            row(self.button(letter, partial(self._choose, n)), ipywidgets.HTML(), kind="option")
            for n, letter in enumerate(ascii_uppercase[: max(len(q.options) for q in questions)])
        ]
        self._back = self.button("Back", partial(self._move, -1))
        self._next = self.button("Next question", partial(self._move, 1), "primary")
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
        show(self._score, all(any(o.is_right for o in tried) for tried in self._tries))
        first_time = sum(tried[0].is_right for tried in self._tries if tried)
        self._score.value = notice(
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
        return join([heading("Quiz", "Open the answer you believe"), questions])


class Flashcards(Panel):
    """A deck. A card that the student did not know goes to the bottom and comes round again."""

    def __init__(self, cards: list[dict[str, str]]) -> None:
        super().__init__("review")
        self.cards = cards
        self._face = ipywidgets.HTML()
        # One button leads throughout, so the keyboard's focus never has to move.
        self._onward = self.button("", self._advance, "primary")
        self._again = self.button("Ask me again later", self._postpone)
        self.arrange(self._face, row(self._onward, self._again))
        self._deck, self._turned = list(cards), False
        self._draw()

    def _advance(self) -> None:
        if not self._deck:
            self._deck = list(self.cards)
        elif self._turned:
            self._deck, self._turned = self._deck[1:], False
        else:
            self._turned = True
        self._draw()

    def _postpone(self) -> None:
        self._deck, self._turned = self._deck[1:] + self._deck[:1], False
        self._draw()

    def _draw(self) -> None:
        if not self._deck:
            label, face = "Start again", tag(".card.flashcard.good", "✓ You knew every card.")
        elif self._turned:
            front = tag(".muted", prose(self._deck[0]["front"]))
            back = tag("", prose(self._deck[0]["back"]))
            label, face = "I knew it", tag(".card.flashcard.code", front, back)
        else:
            front = tag("b", prose(self._deck[0]["front"]))
            label, face = "Turn it over", tag(".card.flashcard.model", front)
        title = heading("Flashcards", f"{counted(len(self._deck), 'card')} to go")
        self._face.value = tag(".stack", title, face, aria_live="polite")
        self._onward.description = label
        show(self._again, self._turned)

    def still(self) -> Markup:
        cards = (
            disclosure(".card.model", prose(card["front"]), tag(".inside", prose(card["back"])))
            for card in self.cards
        )
        return join([heading("Flashcards", "Answer, then open the card"), tag(".stack", cards)])


def _entries(lesson: str, kind: str) -> list[dict[str, Any]]:
    reviews = files_named("review.toml")
    path = reviews.get(str(lesson).zfill(2))
    if path is None:
        raise CourseError(f"There is no review for lesson {lesson!r}. Try: {', '.join(reviews)}.")
    entries: list[dict[str, Any]] = tomllib.loads(path.read_text("utf-8-sig")).get(kind, [])
    if not entries:
        raise CourseError(f"{path} has no [[{kind}]] entries.")
    return entries


def quiz(lesson: str) -> Quiz:
    """The closing quiz of a lesson, such as "03"."""
    return Quiz([shuffled(entry) for entry in _entries(lesson, "question")])


def flashcards(lesson: str) -> Flashcards:
    """The flashcards of a lesson, such as "03"."""
    return Flashcards(_entries(lesson, "card"))
