"""The pieces that a reply comes back in."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from course.model.conversation import Call, Json, Request, Turn


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Reasoning:
    text: str  # whole, not a fragment


@dataclass(frozen=True)
class CallStart:
    id: str
    name: str


@dataclass(frozen=True)
class Arguments:
    text: str


@dataclass(frozen=True)
class End:
    cut_short: bool = False
    input_tokens: int = 0
    output_tokens: int = 0
    stop_sequence: str | None = None

    @property
    def usage(self) -> Json:
        return {"input_tokens": self.input_tokens, "output_tokens": self.output_tokens}


Piece = Text | Reasoning | CallStart | Arguments | End
Model = Callable[[Request], Iterable[Piece]]


def assemble(pieces: Iterable[Piece]) -> tuple[Turn, End]:
    """Join the pieces of a reply into one assistant turn."""
    text, reasoning, end = "", "", End()
    calls: list[Call] = []
    for piece in pieces:
        match piece:
            case Text():
                text += piece.text
            case Reasoning():
                reasoning += piece.text
            case CallStart():
                calls.append(Call(piece.id, piece.name, ""))
            case Arguments():
                calls[-1] = Call(calls[-1].id, calls[-1].name, calls[-1].arguments + piece.text)
            case End():
                end = piece
    return Turn("assistant", text, tuple(calls), reasoning=reasoning), end
