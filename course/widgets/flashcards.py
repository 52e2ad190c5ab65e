"""The flashcards that close each lesson. Their words are in the lesson's review.toml."""

import ipywidgets
from markupsafe import Markup

from course.widgets.markup import counted, disclosure, heading, join, prose, tag
from course.widgets.panel import Panel, row, show
from course.widgets.review_file import entries


class Flashcards(Panel):
    """A deck. A card that the student did not know goes to the bottom and comes round again."""

    def __init__(self, cards: list[dict[str, str]]) -> None:
        super().__init__("flashcards")
        self.cards = cards
        self._face = ipywidgets.HTML()
        # One button leads throughout, so the keyboard's focus never has to move.
        self._onward = self.button("", self._advance, "primary", once=True)
        self._again = self.button("Ask me again later", self._postpone, once=True)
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


def flashcards(lesson: str) -> Flashcards:
    """The flashcards of a lesson, such as "03"."""
    return Flashcards(entries(lesson, "card"))
