"""A tool from the material, dressed in one of the many ways that people write definitions."""

import re
from dataclasses import dataclass, field
from functools import cache
from random import Random

from training.generator.values import Json, Kind, Value, kind_of
from training.generator.wording import (
    MATERIAL,
    camel,
    capital,
    choose,
    listed,
    phrase,
    sections,
    words,
)

Values = dict[str, Value]
GETTING = re.compile(r"(Get|Find|Look up|Return|Calculate|Compute|Report|Fetch) (?=the )")


@dataclass
class Entry:
    """A tool as the material has it."""

    name: str
    purpose: str
    parameters: list[list[str]] = field(default_factory=list)  # name, spec, description
    results: list[list[str]] = field(default_factory=list)  # name, spec
    requests: list[str] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)
    misfits: list[str] = field(default_factory=list)
    chains: list[list[str]] = field(default_factory=list)  # the tool to call first, request

    @property
    def is_order(self) -> bool:
        """Whether the description begins with a verb such as "Find", not "Finds" or "Price of"."""
        first = self.purpose.lstrip("(").replace("|", " ").partition(" ")[0]
        return first in sections("phrases.txt")["verbs"][0].split()


def read_entry(heading: str, lines: list[str]) -> Entry:
    name, purpose = heading.split(": ", 1)
    entry = Entry(name, purpose)
    for line in lines:
        mark, text = line.split(" ", 1)
        if mark == "-":
            entry.parameters.append([*text.split(": ", 2), ""][:3])
        elif mark == "r":
            entry.results += [result.split(": ") for result in text.split("; ")]
        elif mark == "c":
            entry.chains.append(text.split(": ", 1))
        else:
            {"q": entry.requests, "a": entry.answers, "n": entry.misfits}[mark].append(text)
    return entry


@cache
def domains() -> dict[str, list[Entry]]:
    found: dict[str, list[Entry]] = {}
    for path in sorted((MATERIAL / "tools").glob("*.txt")):
        for heading, lines in sections(f"tools/{path.name}").items():
            domain, rest = heading.split(" ", 1)
            found.setdefault(domain, []).append(read_entry(rest, lines))
    return found


@cache
def families() -> list[list[Entry]]:
    found = []
    for heading, lines in sections("families.txt").items():
        _, parameter = heading.split(": ", 1)
        rows = (line.split(" => ") for line in lines)
        found.append(
            [
                read_entry(tool, [f"- {parameter}", f"q {request}", f"r {result}", f"a {answer}"])
                for tool, request, result, answer in rows
            ]
        )
    return found


@cache
def taking(spec: str) -> list[tuple[Entry, str]]:
    """The tools that require a value of this spec, each with the key of that parameter."""
    return [
        (entry, names.split("/")[0])
        for entries in [*domains().values(), *families()]
        for entry in entries
        for names, its_spec, _ in entry.parameters
        if its_spec == spec and not names.endswith("?")
    ]


@dataclass(frozen=True)
class Style:
    """Habits that one author's tools share."""

    dialect: str
    naming: str
    prefix: str
    terse: bool

    @classmethod
    def draw(cls, rng: Random) -> "Style":
        dialect = rng.choices(["plain", "strict", "pydantic", "mcp"], [12, 2, 3, 3])[0]
        naming = rng.choices(["snake", "camel", "prefixed", "opaque"], [10, 1, 3, 4])[0]
        terse = dialect == "mcp" or rng.random() < 0.15
        return cls(dialect, naming, phrase(rng, "service"), terse)


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    description: str
    required: bool


class Tool:
    def __init__(self, rng: Random, entry: Entry, style: Style) -> None:
        self.rng, self.entry, self.style = rng, entry, style
        self.name = self._name()
        self.parameters: dict[str, Parameter] = {}
        for names, spec, description in entry.parameters:
            options = names.rstrip("?").split("/")
            name = camel(rng.choice(options)) if style.naming == "camel" else rng.choice(options)
            self.parameters[options[0]] = Parameter(
                name, kind_of(rng, spec), choose(rng, description), not names.endswith("?")
            )
        self.results = {name: kind_of(rng, spec) for name, spec in entry.results}
        self.definition = self._definition()

    def _name(self) -> str:
        name = choose(self.rng, self.entry.name)
        if self.style.naming == "opaque":
            return phrase(self.rng, "opaque name", n=self.rng.randint(1, 99))
        if self.style.naming == "prefixed":
            return f"{self.style.prefix}_{name}"
        return camel(name) if self.style.naming == "camel" else name

    def _definition(self) -> Json:
        rng, dialect = self.rng, self.style.dialect
        description = choose(rng, self.entry.purpose)
        if rng.random() < 0.35 and (getting := GETTING.match(description)):
            description = capital(description[getting.end() :])
        elif self.entry.is_order and rng.random() < 0.3:
            description = re.sub(r"^\w+", lambda verb: third_person(verb[0]), description)
        if description.endswith(".") and rng.random() < 0.06:
            description = description[:-1]
        elif self.results and rng.random() < 0.2:
            fields = listed([words(name) for name in self.results])
            description += " " + phrase(rng, "returns", fields=fields)
        if description.endswith(".") and rng.random() < 0.1:
            description += " " + phrase(rng, "tool remark")
        schema: Json = {"type": "object", "properties": {}}
        for parameter in self.parameters.values():
            *outer, name = parameter.name.split(".")
            holder = schema
            for part in outer:
                if part not in holder["properties"]:
                    holder["properties"][part] = {"type": "object", "properties": {}}
                    if parameter.required:
                        holder.setdefault("required", []).append(part)
                holder = holder["properties"][part]
            hint = parameter.kind.hint
            if hint and (self.style.terse or rng.random() < 0.2):
                description += " " + phrase(rng, "hint in description", name=name, hint=hint)
                hint = ""
            holder["properties"][name] = self._property(name, parameter, hint)
            if parameter.required:
                holder.setdefault("required", []).append(name)
        if dialect in ("strict", "pydantic"):
            schema["additionalProperties"] = False
        if dialect == "mcp":
            schema["title"] = f"{self.name}Arguments"
        if dialect in ("pydantic", "mcp") and rng.random() < 0.7:
            schema = dict(sorted(schema.items()))
        function = {"name": self.name, "description": description, "parameters": schema}
        return {"type": "function", "function": function}

    def _property(self, name: str, parameter: Parameter, hint: str) -> Json:
        rng, generated = self.rng, self.style.dialect in ("pydantic", "mcp")
        schema = dict(parameter.kind.schema)
        text = "" if self.style.terse else parameter.description
        if text and rng.random() < 0.6:
            text = f"{capital(text)}." if re.match("wh|how|true", text) else f"The {text}."
        if text and parameter.kind.free_text and rng.random() < 0.2:
            text = text.rstrip(".") + phrase(rng, "example", value=parameter.kind.draw().passed)
        if hint:
            text = f"{text.rstrip('.')}, {hint}." if text else hint
        if not parameter.required:
            default = parameter.kind.draw().passed
            if generated and rng.random() < 0.5:
                schema = {"anyOf": [schema, {"type": "null"}], "default": None}
            elif generated or rng.random() < 0.2:
                schema["default"] = default
            elif text and rng.random() < 0.6:
                text = f"{text.rstrip('.')}. {phrase(rng, 'default', value=default)}"
        if text:
            schema["description"] = text
        if self.style.dialect == "mcp":
            schema["title"] = words(name).title()
        return dict(sorted(schema.items())) if generated else schema

    def draw(self) -> Values:
        return {key: parameter.kind.draw() for key, parameter in self.parameters.items()}

    def outcome(self) -> Json:
        return {name: kind.draw().passed for name, kind in self.results.items()}

    def arguments(self, values: Values) -> Json:
        """Required arguments come first, as the server's grammar demands."""
        arguments: Json = {}
        for key, parameter in sorted(self.parameters.items(), key=lambda p: not p[1].required):
            if key in values:
                *outer, name = parameter.name.split(".")
                holder = arguments.setdefault(outer[0], {}) if outer else arguments
                holder[name] = values[key].passed
        return arguments


def third_person(verb: str) -> str:
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("ch", "sh", "s", "x", "o")) else "s")


def dress(rng: Random, entries: list[Entry], style: Style) -> list[Tool]:
    """Tools for the entries, in order, no two with one name."""
    while True:
        tools = [Tool(rng, entry, style) for entry in entries]
        if len({tool.name for tool in tools}) == len(tools):
            return tools
        style = Style(style.dialect, "opaque", style.prefix, style.terse)
