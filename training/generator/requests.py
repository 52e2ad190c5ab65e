"""What a user says to want one call, or several."""

import re
from dataclasses import dataclass
from random import Random

from training.generator.tools import Tool, Values
from training.generator.values import Json, distinct
from training.generator.wording import SLOT, capital, choose, fill, listed, phrase, uncapital, words

OMISSIBLE = re.compile(r"\[([^\[\]]*)\]")


@dataclass
class Call:
    tool: Tool
    values: Values
    outcome: Json

    def answer(self) -> str:
        """A sentence that reports the outcome."""
        rng = self.tool.rng
        slots = said(self.values) | {
            name: listed(value) if isinstance(value, list) else value
            for name, value in self.outcome.items()
        }
        return capital(fill(choose(rng, rng.choice(self.tool.entry.answers)), slots))


def said(values: Values) -> Json:
    return {key: value.said for key, value in values.items()}


def call_for(tool: Tool, template: str, values: Values) -> Call:
    mentioned = {key: values[key] for key in SLOT.findall(template) if key in tool.parameters}
    return Call(tool, mentioned, tool.outcome())


def gist(rng: Random, tool: Tool) -> str:
    """What the tool does, as an order: "find the area of a circle"."""
    if not tool.entry.is_order:
        return "do that"
    return uncapital(
        re.split(r"[.,:]| given | from its | by its ", choose(rng, tool.entry.purpose))[0]
    )


def _template(rng: Random, tool: Tool, without: str | None = None) -> str:
    """A wording with some optional parts left out, and always the part that gives `without`."""
    options = [each for each in tool.entry.requests if not without or omissible(each, without)]

    def settle(part: re.Match[str]) -> str:
        keys = SLOT.findall(part[1])
        needed = any(tool.parameters[key].required for key in keys)
        return part[1] if without not in keys and (needed or rng.random() < 0.55) else ""

    return OMISSIBLE.sub(settle, choose(rng, rng.choice(options)))


def _spelled_out(rng: Random, tool: Tool) -> str:
    """A wording that names each parameter."""
    keys = [key for key, each in tool.parameters.items() if each.required or rng.random() < 0.4]
    if rng.random() < 0.4:
        rng.shuffle(keys)
    flags = [key for key in keys if tool.parameters[key].kind.schema["type"] == "boolean"]
    parts = _named(rng, {key: f"{{{key}}}" for key in keys if key not in flags})
    parts += [f"{{{key}}}" for key in flags]
    return capital(phrase(rng, "spelled out", gist=gist(rng, tool), values=f"^{listed(parts)}^"))


def clipped(rng: Random, tool: Tool) -> tuple[str, Call]:
    """A request of a few words: "Air quality, Oslo?"."""
    name = words(choose(rng, tool.entry.name))
    topic = re.sub(r"^(get|find|check|calculate|fetch|read|lookup) ", "", name)
    (key,) = required(tool)
    values = {key: tool.parameters[key].kind.draw()}
    text = phrase(rng, "clipped", topic=topic, value=values[key].said)
    return text, Call(tool, values, tool.outcome())


def lacking(rng: Random, tool: Tool, key: str) -> str:
    """A request that leaves out a required value."""
    if any(omissible(each, key) for each in tool.entry.requests) and rng.random() < 0.7:
        return single(rng, tool, without=key)[0]
    others = said({k: v for k, v in tool.draw().items() if k != key and k in required(tool)})
    if others:
        return phrase(rng, "spelled out", gist=gist(rng, tool), values=listed(_named(rng, others)))
    return phrase(rng, "bare request", gist=gist(rng, tool))


def omissible(template: str, key: str) -> bool:
    return any(SLOT.findall(part) == [key] for part in OMISSIBLE.findall(template))


def single(
    rng: Random, tool: Tool, without: str | None = None, given: Values | None = None
) -> tuple[str, Call]:
    brief = len(required(tool)) == 1 and "_" in tool.entry.name and not (without or given)
    if brief and rng.random() < 0.12:
        return clipped(rng, tool)
    spell = not without and len(required(tool)) > 1 and rng.random() < 0.15
    template = _spelled_out(rng, tool) if spell else _template(rng, tool, without)
    values = tool.draw() | (given or {})
    return fill(template.replace("^", ""), said(values)), call_for(tool, template, values)


def required(tool: Tool) -> list[str]:
    return [key for key, parameter in tool.parameters.items() if parameter.required]


def scalars(tool: Tool, keys: list[str]) -> list[str]:
    kinds = {key: tool.parameters[key].kind.schema["type"] for key in keys}
    return [key for key, kind in kinds.items() if kind not in ("array", "boolean")]


def joined(rng: Random, texts: list[str]) -> str:
    first, *rest = texts
    for text in rest:
        link = phrase(rng, "and also")
        first += f" {link} {uncapital(text)}" if link else f" {text}"
    return first


def _case_by_case(rng: Random, tool: Tool, count: int) -> tuple[str, list[Call]]:
    """Every value differs from call to call, and each is named."""
    keys = required(tool)
    rows = [{key: tool.parameters[key].kind.draw() for key in keys} for _ in range(count)]
    if rng.random() < 0.3:
        columns = [f"{words(key)} {listed([row[key].said for row in rows])}" for key in keys]
        text = phrase(rng, "respectively", gist=gist(rng, tool), values=", with ".join(columns))
    else:
        cases = [
            phrase(rng, "one case", nth=nth, values=listed(_named(rng, said(row))))
            for nth, row in zip(("first", "second", "third", "fourth"), rows, strict=False)
        ]
        text = phrase(
            rng, "case by case", gist=gist(rng, tool), count=count, cases=". ".join(cases)
        )
    return text, [Call(tool, row, tool.outcome()) for row in rows]


def _named(rng: Random, values: Json) -> list[str]:
    pattern = phrase(rng, "named value", name="{name}", value="{value}")
    return [fill(pattern, {"name": words(key), "value": value}) for key, value in values.items()]


def repeated(rng: Random, tool: Tool) -> tuple[str, list[Call]]:
    """A request for one tool several times. `^` marks the part of a wording that can repeat."""
    count = rng.choice([2, 2, 2, 3, 3, 4])
    if 1 < len(required(tool)) == len(scalars(tool, required(tool))) and rng.random() < 0.18:
        return _case_by_case(rng, tool, count)
    spell = len(required(tool)) > 1 and rng.random() < 0.15
    template = _spelled_out(rng, tool) if spell else _template(rng, tool)
    keys = scalars(tool, [key for key in SLOT.findall(template) if key in required(tool)])
    if rng.random() < 0.2 or not (keys or "^" in template):
        texts, calls = zip(*(single(rng, tool) for _ in range(min(count, 3))), strict=True)
        return joined(rng, list(texts)), list(calls)
    if keys and ("^" not in template or rng.random() < 0.25):
        slot = f"{{{rng.choice(keys[:2])}}}"
        template = template.replace("^", "").replace(slot, f"^{slot}^", 1)
    before, span, after = template.split("^")
    shared = tool.draw()
    varied = {key: distinct(tool.parameters[key].kind, count) for key in SLOT.findall(span)}
    count = max(map(len, varied.values()))
    rows = [
        shared | {key: values[row % len(values)] for key, values in varied.items()}
        for row in range(count)
    ]
    spans = [fill(span, said(row)) for row in rows]
    made = [call_for(tool, template, row) for row in rows]
    before, after = fill(before, said(shared)), fill(after, said(shared))
    if rng.random() < 0.25:
        again = phrase(rng, "the same for", others=listed(spans[1:]))
        return f"{before}{spans[0]}{after} {again}", made
    link = choose(rng, "(, and |; |, then |, and also | and )")
    return before + (link.join(spans) if len(varied) > 1 else listed(spans)) + after, made


def roughen(rng: Random, text: str) -> str:
    """Add the chatter and the slips of a real message."""
    text, roll = capital(text), rng.random()
    if roll < 0.12:
        return f"{phrase(rng, 'opening')} {text}"
    if roll < 0.18:
        return f"{text} {phrase(rng, 'closing')}"
    return uncapital(text).rstrip("?.") if roll < 0.26 else text
