"""Kinds of value: how each is declared in a schema, passed to a tool and said by a person."""

import re
import string
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from random import Random
from typing import Any

from training.generator.wording import choose, listed, phrase, sections

Json = dict[str, Any]


@dataclass(frozen=True)
class Value:
    passed: Any
    said: str


@dataclass(frozen=True)
class Kind:
    schema: Json
    draw: Callable[[], Value]
    hint: str = ""  # what a description must say for the value to be passed correctly
    free_text: bool = False


CALENDAR = {
    "@date": (
        {"YYYY-MM-DD": "%Y-%m-%d", "DD/MM/YYYY": "%d/%m/%Y", "MM/DD/YYYY": "%m/%d/%Y"}
        | {"YYYYMMDD": "%Y%m%d", "DD.MM.YYYY": "%d.%m.%Y", "YYYY/MM/DD": "%Y/%m/%d"},
        "({day} %B %Y|%B {day}, %Y|%B {day} %Y|{day} %b %Y|%Y-%m-%d)",
    ),
    "@month": ({"YYYY-MM": "%Y-%m", "MM/YYYY": "%m/%Y", "YYYYMM": "%Y%m"}, "(%B %Y|%B %Y|%b %Y)"),
}
# The unit that the tool takes, the one that people say, and how many of the first make the second.
UNITS = {
    "@minutes": ("minutes", "hours", 60),
    "@seconds": ("seconds", "minutes", 60),
    "@cents": ("cents", "dollars", 100),
    "@grams": ("grams", "kg", 1000),
    "@metres": ("meters", "km", 1000),
    "@days": ("days", "weeks", 7),
}
NUMBER_WORDS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905


def kind_of(rng: Random, spec: str) -> Kind:
    """Read a spec, as material/README.md describes them."""
    if spec in CALENDAR:
        return _calendar(rng, *CALENDAR[spec])
    if spec in UNITS:
        return _measure(rng, *UNITS[spec])
    if spec == "@time":
        return Kind({"type": "string"}, lambda: _time(rng), phrase(rng, "time format"))
    if spec == "%":
        return _percentage(rng)
    if match := re.fullmatch(r"(-?[\d.]+?)\.\.(-?[\d.]+)", spec):
        return _number(rng, match[1], match[2])
    if spec[0] == "*":
        return _array(rng, kind_of(rng, spec[1:]))
    if spec[0] == "!":
        yes, no = spec[1:].split("|")
        return Kind({"type": "boolean"}, lambda: rng.choice([Value(True, yes), Value(False, no)]))
    if spec[0] == "<":
        return _enum(rng, spec[1:-1].split("|"))
    entries = sections("pools.txt")[spec[1:]] if spec[0] == "@" else [spec]
    hints = [choose(rng, line[5:]) for line in entries if line.startswith("hint ")]
    options = [each for line in entries if not line.startswith("hint ") for each in line.split("|")]
    return Kind(
        {"type": "string"}, lambda: _entry(rng, rng.choice(options)), "".join(hints), not hints
    )


def _entry(rng: Random, entry: str) -> Value:
    if entry[0] == "#":
        marks = {"9": string.digits, "?": string.ascii_uppercase}
        entry = "".join(rng.choice(marks.get(mark, mark)) for mark in entry[1:])
    entry = re.sub(r"\{(\w+)\}", lambda pool: kind_of(rng, f"@{pool[1]}").draw().passed, entry)
    passed, _, said = entry.partition("=")
    return Value(passed, rng.choice(said.split("/")) if said else passed)


def _enum(rng: Random, entries: list[str]) -> Kind:
    if rng.random() < 0.15:
        return _coded(rng, entries)
    restyle: Callable[[str], str] = str.upper if rng.random() < 0.2 else str
    allowed = [restyle(entry.partition("=")[0]) for entry in entries]

    def draw() -> Value:
        value = _entry(rng, rng.choice(entries))
        return Value(restyle(value.passed), value.said.replace("_", " "))

    if rng.random() < 0.7:
        return Kind({"type": "string", "enum": allowed}, draw)
    options = ", ".join(allowed if rng.random() < 0.5 else map(repr, allowed))
    return Kind({"type": "string"}, draw, phrase(rng, "one of", options=options))


def _coded(rng: Random, entries: list[str]) -> Kind:
    """Codes whose meanings only the description gives."""
    codes = rng.sample(rng.choice([string.ascii_uppercase, "123456789"]), len(entries))
    meanings = [entry.split("=")[-1].replace("_", " ") for entry in entries]
    pattern = phrase(rng, "code meaning", code="{}", meaning="{}")
    pairs = list(zip(codes, meanings, strict=True))
    legend = ", ".join(pattern.format(code, meaning.split("/")[0]) for code, meaning in pairs)
    return Kind({"type": "string"}, lambda: _entry(rng, "=".join(rng.choice(pairs))), legend)


def _number(rng: Random, low: str, high: str) -> Kind:
    def whole() -> Value:
        number = rng.randint(int(low), int(high))
        if number > 3000 and rng.random() < 0.6:
            number = round(number, rng.choice([-2, -3]))
        if number >= 2_000_000 and rng.random() < 0.5:
            return Value(round(number, -6), f"{round(number / 1e6)} million")
        if 1 < number <= 10 and rng.random() < 0.35:
            return Value(number, NUMBER_WORDS[number])
        return Value(number, f"{number:,}" if number > 3000 and rng.random() < 0.5 else str(number))

    def real() -> Value:
        exact = rng.uniform(float(low), float(high))
        number = round(exact, len(high.partition(".")[2]))
        if exact > 2 and rng.random() < 0.4:
            number = round(exact)
        return Value(number, str(number))

    return Kind({"type": "number"}, real) if "." in high else Kind({"type": "integer"}, whole)


def _array(rng: Random, item: Kind) -> Kind:
    def draw() -> Value:
        values = list({each.passed: each for each in _several(rng, item)}.values())
        passed = [value.passed for value in values]
        if item.schema["type"] != "string" and rng.random() < 0.4:
            return Value(passed, str(passed))
        return Value(passed, listed([value.said for value in values]))

    return Kind({"type": "array", "items": item.schema}, draw, item.hint)


def _several(rng: Random, kind: Kind) -> list[Value]:
    return [kind.draw() for _ in range(rng.randint(2, 4 if kind.free_text else 5))]


def _calendar(rng: Random, formats: dict[str, str], spoken: str) -> Kind:
    name = next(iter(formats)) if rng.random() < 0.6 else rng.choice(list(formats))

    def draw() -> Value:
        day = date(2019, 1, 1) + timedelta(rng.randrange(3650))
        said = day.strftime(choose(rng, spoken).format(day=day.day))
        return Value(day.strftime(formats[name]), said)

    example = phrase(rng, "example", value=draw().passed) if rng.random() < 0.4 else ""
    return Kind({"type": "string"}, draw, phrase(rng, "format", format=name, example=example))


def _time(rng: Random) -> Value:
    hour, minute = rng.randint(5, 23), rng.choice([0, 0, 15, 30, 45])
    passed = f"{hour:02}:{minute:02}"
    clock = f"{(hour - 1) % 12 + 1}{f':{minute}' if minute else ''}"
    said = clock + rng.choice(["", " "]) + ("am" if hour < 12 else "pm")
    return Value(passed, rng.choice([said, said, passed]))


def _measure(rng: Random, unit: str, larger: str, factor: int) -> Kind:
    def draw() -> Value:
        count = rng.choice([2, 3, 4, 5, 6, 10] + [rng.randint(7, 60)] * 3 * (factor % 100 == 0))
        if rng.random() < 0.7:
            return Value(count * factor, f"{count} {larger}")
        return Value(count * 5, f"{count * 5} {unit}")

    return Kind({"type": "integer"}, draw, phrase(rng, "unit", unit=unit))


def _percentage(rng: Random) -> Kind:
    as_fraction = rng.random() < 0.55

    def draw() -> Value:
        percent = rng.choice([rng.randint(1, 9), rng.randint(1, 30), rng.randint(1, 9) + 0.5])
        passed = round(percent / 100, 4) if as_fraction else percent
        return Value(passed, f"{percent}{rng.choice(['%', '%', ' percent'])}")

    return Kind({"type": "number"}, draw, phrase(rng, "fraction" if as_fraction else "percent"))


def distinct(kind: Kind, count: int) -> list[Value]:
    """Up to `count` values, no two alike."""
    drawn = [kind.draw() for _ in range(count * 4)]
    return list({str(value.passed): value for value in drawn}.values())[:count]
