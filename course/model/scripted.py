"""The scripted model: a test double behind the real clients and the rulebook. It is not a model.

It plays its replies in order and keeps every request, so a check can read what was sent back.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from course.model import clients
from course.model.conversation import Call, Fault, Request, Turn
from course.model.pieces import Arguments, CallStart, End, Piece, Reasoning, Text

if TYPE_CHECKING:
    import anthropic
    import httpx2
    import openai

RUNAWAY_REQUESTS = 30


class Ask(NamedTuple):
    """One scripted call. Give the arguments as a string to script broken JSON."""

    name: str
    arguments: dict[str, Any] | str

    @property
    def text(self) -> str:
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments)


def ask(name: str, /, **arguments: Any) -> Ask:
    return Ask(name, arguments)


def think(text: str) -> Reasoning:
    """Scripted reasoning: an item in Responses, a thinking block in Messages, and else unseen."""
    return Reasoning(text)


# A reply is text, a call, reasoning, several of those, or a function that reads the request first.
Reply = str | Ask | Reasoning | list[Any] | Callable[[Request], Any]


class Runaway(BaseException):
    """Stops a loop that never ends. It is no Exception, so that the loop cannot swallow it."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class ScriptedModel:
    """After its last reply it gives that reply again, as a stuck model would."""

    def __init__(self, *replies: Reply, first_id: int = 1) -> None:
        self.replies: Sequence[Reply] = replies
        self.requests: list[Request] = []
        self.said: list[Turn] = []
        self.refusals: list[tuple[Request, list[Fault]]] = []
        self._next_id = first_id

    def connect(self) -> "openai.OpenAI":
        return clients.openai_client(self._transport())

    def connect_async(self) -> "openai.AsyncOpenAI":
        return clients.async_openai_client(self._transport())

    def connect_anthropic(self) -> "anthropic.Anthropic":
        return clients.anthropic_client(self._transport())

    def connect_anthropic_async(self) -> "anthropic.AsyncAnthropic":
        return clients.async_anthropic_client(self._transport())

    @property
    def results(self) -> list[Turn]:
        """The tool results in the latest request."""
        turns = self.requests[-1].conversation.turns if self.requests else ()
        return [turn for turn in turns if turn.role == "tool"]

    def __call__(self, request: Request) -> Iterator[Piece]:
        self._stop_runaway()
        reply = self.replies[min(len(self.requests), len(self.replies) - 1)]
        self.requests.append(request)
        reply = reply(request) if callable(reply) else reply
        parts = reply if isinstance(reply, list) else [reply]
        text = "".join(part for part in parts if isinstance(part, str))
        calls = tuple(self._numbered(part) for part in parts if isinstance(part, Ask))
        reasoning = "".join(part.text for part in parts if isinstance(part, Reasoning))
        self.said.append(Turn("assistant", text, calls, reasoning=reasoning))
        if reasoning:
            yield Reasoning(reasoning)
        if text:
            yield Text(text)
        for call in calls:
            yield CallStart(call.id, call.name)
            for start in range(0, len(call.arguments), 7):  # in fragments, as a stream has them
                yield Arguments(call.arguments[start : start + 7])
        yield End()

    def _numbered(self, asked: Ask) -> Call:
        self._next_id += 1
        return Call(f"call_{self._next_id - 1}", asked.name, asked.text)

    def _transport(self) -> "httpx2.BaseTransport":
        from course.model.transport import RulebookTransport

        return RulebookTransport(self, self._note_refusal)

    def _note_refusal(self, request: Request, faults: list[Fault]) -> None:
        self._stop_runaway()
        self.refusals.append((request, faults))

    def _stop_runaway(self) -> None:
        if len(self.requests) + len(self.refusals) >= RUNAWAY_REQUESTS:
            raise Runaway(f"Stopped: the scripted model was called {RUNAWAY_REQUESTS} times.")
