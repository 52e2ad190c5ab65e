"""The one form that every dialect is read into."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal

Json = dict[str, Any]
# A broken turn is something among the messages that is no message. Its text shows that thing.
Role = Literal["system", "user", "assistant", "tool", "broken"]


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
    reasoning: str = ""
    place: str = field(default="", compare=False)  # how an error names it, such as messages[2]


@dataclass(frozen=True)
class Fault:
    """A reason to refuse a request. `turn` is a position in `Conversation.turns`."""

    message: str
    turn: int | None = None
    rule: str = "shape"

    @property
    def is_ours(self) -> bool:
        """Whether this is only a limit of the course, which a hosted API may not share."""
        return self.rule == "unsupported"


@dataclass(frozen=True)
class Limits:
    """The rules on which the APIs differ. The defaults are those of Chat Completions."""

    longest_name: int = 64
    most_tools: int | None = 128
    highest_temperature: int = 2
    unique_names_and_ids: bool = False
    complete_schemas: bool = True  # an array needs "items", and the whole schema "properties"
    not_at_top: tuple[str, ...] = ("anyOf", "oneOf", "allOf", "enum", "const", "not")
    not_in_strict: tuple[str, ...] = ("oneOf",)
    strict_requires_all: bool = True
    stores_turns: bool = False  # so a request may leave the earlier ones out


@dataclass(frozen=True)
class Conversation:
    turns: tuple[Turn, ...] = ()
    tools: tuple[Tool, ...] = ()
    faults: tuple[Fault, ...] = ()  # those met while reading; the rulebook adds the rest
    limits: Limits = field(default_factory=Limits)


@dataclass(frozen=True)
class Request:
    conversation: Conversation
    tool_choice: Literal["auto", "none", "required"] = "auto"
    forced_tool: str | None = None
    parallel: bool = True
    max_tokens: int | None = None
    output_schema: Json | None = None  # what the answer must fit, once no more tools are called
    sampling: Json = field(default_factory=dict)  # temperature and the like, by OpenAI's names
    strict_output: bool = False
    allowed_tools: tuple[str, ...] | None = None
    stop: tuple[str, ...] = ()
    reasoning: Json = field(default_factory=dict)  # the fields that ask for it, by their own names
    model: str = ""  # the name that was asked for

    @property
    def offered(self) -> tuple[Tool, ...]:
        """The tools that this reply may call."""
        if self.tool_choice == "none":
            return ()
        names = (self.forced_tool,) if self.forced_tool else self.allowed_tools
        tools = self.conversation.tools
        if names is None:
            return tuple(tool for tool in tools if not tool.deferred)
        return tuple(tool for tool in tools if tool.name in names)


class Refused(Exception):
    """A request that gets HTTP 400."""

    def __init__(self, message: str, error_code: str | None = None) -> None:
        super().__init__(message)
        self.error_code = error_code
