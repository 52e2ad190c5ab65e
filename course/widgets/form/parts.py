"""A conversation cut into the parts of the form, and the moments at which each was written."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from string import ascii_uppercase

from course.model.conversation import Call, Conversation, Fault, Tool, Turn
from course.model.prompt import count_tokens, render
from course.model.rulebook import faults

RECEIPT = "Final result processed."


class Step(IntEnum):
    SEND = 1
    ASK = 2
    RUN = 3
    RETURN = 4
    ANSWER = 5


@dataclass(frozen=True)
class Tie:
    """A call, and the letter that it shares with its result."""

    letter: str
    call: Call


@dataclass
class Part:
    """One block of the prompt: a single turn, or a run of results."""

    role: str
    turns: list[Turn] = field(default_factory=list)
    # An assistant's calls; or, for each result, the call it answers (None if there is none).
    ties: list[Tie | None] = field(default_factory=list)
    unanswered: list[Tie] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    prompt: str = ""
    tokens: int = 0

    @property
    def is_unread(self) -> bool:
        """Whether the form could make nothing of this, which may well be valid."""
        return self.role == "broken" and all(fault.is_ours for fault in self.faults)

    @property
    def ends_run(self) -> bool:
        """Whether this is the receipt that pydantic-ai writes for a typed answer."""
        return self.role == "tool" and any(turn.text == RECEIPT for turn in self.turns)

    @property
    def steps(self) -> list[Step]:
        if self.ends_run:
            return [Step.ANSWER]
        if self.role == "assistant":
            return [Step.ASK, Step.RUN] if self.ties else [Step.ANSWER]
        if self.role == "tool":
            return [Step.RUN] if self.unanswered else [Step.RETURN]
        return [Step.RUN] if self.role == "broken" else [Step.SEND]


@dataclass(frozen=True)
class Moment:
    shown: int  # how many parts have been written
    step: Step


class FormParts:
    def __init__(self, conversation: Conversation) -> None:
        self.tools = conversation.tools
        self.parts, homes = _cut(conversation)
        _tie(self.parts)
        self.loose_faults: list[Fault] = []
        for fault in dict.fromkeys(_faults(conversation)):
            home = self.loose_faults if fault.turn is None else homes[fault.turn].faults
            home.append(fault)
        _measure(self.parts, self.tools)
        self.reply_slot = render(Conversation())
        self.moments = _moments(self.parts)


def _faults(conversation: Conversation) -> Iterator[Fault]:
    turns = conversation.turns
    found = faults(conversation, in_progress=True)
    unread = [f.turn for f in found if f.is_ours and f.turn is not None]
    hides_turns = any(turns[number].role == "broken" for number in unread)
    for fault in found:
        # What could not be read may be the missing call or result.
        if hides_turns and fault.rule in ("orphan", "unanswered"):
            continue
        opens = all(turn.role in ("system", "tool") for turn in turns[: fault.turn])
        if fault.rule == "orphan" and opens and conversation.limits.stores_turns:
            why = "Its call is not in this list. That is right only with previous_response_id."
            yield replace(fault, message=why, rule="unsupported")
        else:
            yield fault


def _cut(conversation: Conversation) -> tuple[list[Part], list[Part]]:
    """The parts, and the part that each turn went into."""
    parts = [Part("system")] if conversation.tools else []
    homes = []
    for number, turn in enumerate(conversation.turns):
        follows_its_kind = bool(parts) and parts[-1].role == turn.role
        if not (follows_its_kind and (turn.role == "tool" or number == 0)):
            parts.append(Part(turn.role))
        parts[-1].turns.append(turn)
        homes.append(parts[-1])
    return parts, homes


def _tie(parts: list[Part]) -> None:
    waiting: list[Tie] = []
    calls = 0
    for part in parts:
        if part.role == "tool":
            for turn in part.turns:
                answered = next((tie for tie in waiting if tie.call.id == turn.call_id), None)
                part.ties.append(answered)
                waiting = [tie for tie in waiting if tie is not answered]
        else:
            asked = enumerate((call for turn in part.turns for call in turn.calls), calls)
            waiting = [Tie(ascii_uppercase[number % 26], call) for number, call in asked]
            part.ties.extend(waiting)
            calls += len(waiting)
        part.unanswered = waiting


def _measure(parts: list[Part], tools: tuple[Tool, ...]) -> None:
    """Give each part its own stretch of the prompt. Joined, they are the whole prompt."""
    asker = Part("assistant")
    for number, part in enumerate(parts):
        if part.role == "broken":
            continue
        # Results are written in the order of their calls, so they are rendered after them.
        before = asker if part.role == "tool" else Part("assistant")
        both = Conversation((*before.turns, *part.turns), tools if number == 0 else ())
        part.prompt = render(both, reply_slot=False).removeprefix(before.prompt)
        part.tokens = count_tokens(part.prompt)
        asker = part if part.ties else Part("assistant")


def _moments(parts: list[Part]) -> list[Moment]:
    moments: list[Moment] = []
    for shown, part in enumerate(parts, 1):
        # Instructions and the question go out together: they are one moment.
        if moments and moments[-1].step == part.steps[0] == Step.SEND:
            moments.pop()
        moments += [Moment(shown, step) for step in part.steps]
    return moments or [Moment(0, Step.SEND)]
