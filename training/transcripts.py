"""Read conversations written as text. `training/README.md` describes the format."""

import ast
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

Json = dict[str, Any]
LINE = re.compile(r"^(==|--|[a-z]+:) ?(.*(?:\n(?:  .*|\|.*))*)|^(?!#)(.+)", re.MULTILINE)
PICK = "pick"  # the behaviour of a conversation that ends at the name of its first tool
DECLARATION = re.compile(r"([\w-]+)(\(.*?\)) => (.*)", re.DOTALL)


class BadTranscript(ValueError):
    """Its message begins with the file and line."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Json
    writes: bool


@dataclass
class Call:
    name: str
    arguments: Json
    result: str | None
    slip: bool = False  # a mistake, shown so that the recovery can be taught
    loose: dict[str, str] = field(default_factory=dict)  # patterns for arguments that may vary


@dataclass
class Exchange:
    """One message from the user, and all that follows it."""

    user: str
    steps: list[list[Call]] = field(default_factory=list)
    reply: str | None = None
    worked: bool = False  # the reply holds figures that were worked out, not copied
    may: list[Call] = field(default_factory=list)
    says: list[str] = field(default_factory=list)
    never: list[str] = field(default_factory=list)
    untrue: list[str] = field(default_factory=list)

    @property
    def calls(self) -> list[Call]:
        return [call for step in self.steps for call in step]


@dataclass
class Transcript:
    place: str
    behaviour: str
    system: str = ""
    schema: Json | None = None
    exchanges: list[Exchange] = field(default_factory=list)


@dataclass
class Toolset:
    name: str
    tools: dict[str, Tool] = field(default_factory=dict)
    transcripts: list[Transcript] = field(default_factory=list)


def read(path: Path) -> list[Toolset]:
    text = path.read_text(encoding="utf-8")
    toolsets: list[Toolset] = []
    for line in LINE.finditer(text):
        number = text.count("\n", 0, line.start()) + 1
        place = f"{path.name}:{number}"
        try:
            if line[3]:
                raise ValueError("a line starts with a keyword, or with | to continue another")
            value = re.sub(r"\n\| ?", "\n", line[2]).strip()
            _add(toolsets, line[1].rstrip(":"), value, place)
        except Exception as error:  # a signature is Python, so anything can go wrong in it
            raise BadTranscript(f"{place}: {type(error).__name__}: {error}") from error
    return toolsets


def _add(toolsets: list[Toolset], keyword: str, value: str, place: str) -> None:
    if keyword == "==":
        toolsets.append(Toolset(value))
    elif keyword in ("reads", "writes"):
        if not (parts := DECLARATION.fullmatch(value)):
            raise ValueError("a tool is written name(parameters) => description")
        name, signature, description = parts.groups()
        toolsets[-1].tools[name] = Tool(name, description, _schema(signature), keyword == "writes")
    elif keyword == "pick":
        name, user = value.split(" <= ", 1)
        exchange = Exchange(user, [[Call(name, {}, None)]])
        toolsets[-1].transcripts.append(Transcript(place, PICK, exchanges=[exchange]))
    elif keyword == "--":
        toolsets[-1].transcripts.append(Transcript(place, value))
    elif keyword == "system":
        toolsets[-1].transcripts[-1].system = value
    elif keyword == "schema":
        toolsets[-1].transcripts[-1].schema = _schema(value)
    elif keyword == "user":
        toolsets[-1].transcripts[-1].exchanges.append(Exchange(value))
    else:
        _continue(toolsets[-1].transcripts[-1].exchanges[-1], keyword, value)


def _continue(exchange: Exchange, keyword: str, value: str) -> None:
    if keyword in ("call", "slip", "also", "reply", "worked") and exchange.reply is not None:
        raise ValueError("only the user can speak after a reply")
    match keyword:
        case "call" | "slip":
            exchange.steps.append([_call(value, keyword == "slip")])
        case "also":
            exchange.steps[-1].append(_call(value, exchange.steps[-1][0].slip))
        case "may":
            exchange.may.append(_call(value, slip=False))
        case "loose":
            parameter, _, pattern = value.partition(" ~ ")
            (exchange.may or exchange.calls)[-1].loose[parameter] = pattern
        case "reply" | "worked":
            exchange.reply, exchange.worked = value, keyword == "worked"
        case "says" | "never" | "untrue":
            getattr(exchange, keyword).append(re.compile(value).pattern)
        case _:
            raise ValueError(f"{keyword} is not a keyword")


def _call(text: str, slip: bool) -> Call:
    written, arrow, result = text.partition(") => ")
    name, _, arguments = written.partition("(")
    call = ast.parse(f"f({arguments}{')' * bool(arrow)}", mode="eval").body
    if not isinstance(call, ast.Call) or call.args:
        raise ValueError("a call is written name(parameter=value) => result")
    values = {str(each.arg): ast.literal_eval(each.value) for each in call.keywords}
    return Call(name, values, result if arrow else None, slip)


def _schema(signature: str) -> Json:
    """The schema that pydantic derives, as a student's framework would."""

    def described(kind: Any, description: str = "", **limits: Any) -> Any:
        return Annotated[kind, Field(description=description or None, **limits)]

    def record(name: str, /, **fields: Any) -> Any:
        return TypedDict(name, fields)  # type: ignore[operator]

    names: Json = {"Literal": Literal, "Doc": described, "Record": record}
    exec(f"def tool(*, {signature[1:]}: ..." if signature != "()" else "def tool(): ...", names)
    return TypeAdapter(names["tool"]).json_schema()
