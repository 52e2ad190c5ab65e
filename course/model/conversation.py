"""The one form that every dialect is read into."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal

Json = dict[str, Any]
Role = Literal["system", "user", "assistant", "tool"]


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Json
    strict: bool = False
    examples: tuple[Any, ...] = ()
    deferred: bool = False


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    arguments: str  # JSON text, as the model wrote it, so possibly broken

    def parsed(self) -> Json:
        """The arguments as a dict, which is empty when they are not a JSON object."""
        try:
            value = json.loads(self.arguments)
        except ValueError:
            return {}
        return value if isinstance(value, dict) else {}


@dataclass(frozen=True)
class Turn:
    role: Role
    text: str = ""
    calls: tuple[Call, ...] = ()
    call_id: str = ""  # in a tool turn, the call that it answers
    is_error: bool = False
    index: int = -1  # the caller's message that it came from; one message may hold several turns


@dataclass(frozen=True)
class Fault:
    """Something a hosted API would refuse. `turn` is a position in `Conversation.turns`."""

    message: str
    turn: int | None = None
    rule: str = "shape"


@dataclass(frozen=True)
class Conversation:
    turns: tuple[Turn, ...] = ()
    tools: tuple[Tool, ...] = ()
    faults: tuple[Fault, ...] = ()  # those met while reading; the rulebook adds the rest


@dataclass(frozen=True)
class Request:
    conversation: Conversation
    tool_choice: Literal["auto", "none", "required"] = "auto"
    forced_tool: str | None = None
    parallel: bool = True
    max_tokens: int | None = None
    output_schema: Json | None = None  # what the answer must fit, once no more tools are called
    sampling: Json = field(default_factory=dict)  # temperature and the like, by OpenAI's names


class Refused(Exception):
    """A request that gets HTTP 400."""
