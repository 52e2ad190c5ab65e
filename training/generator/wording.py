"""Read the material, and choose one wording among the many that a line of it allows."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from random import Random

MATERIAL = Path(__file__).parent.parent / "material"
CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
SLOT = re.compile(r"\{([\w.]+)\}")


@cache
def sections(name: str) -> dict[str, list[str]]:
    """The lines under each `= heading` of a file of material."""
    blocks = re.split(r"^= ", (MATERIAL / name).read_text(encoding="utf-8"), flags=re.MULTILINE)
    lines = [block.strip().splitlines() for block in blocks[1:]]
    return {heading: [line for line in body if line] for heading, *body in lines}


def choose(rng: Random, text: str) -> str:
    """Settle every `(this|that)`, innermost first."""
    while CHOICE.search(text):
        text = CHOICE.sub(lambda match: rng.choice(match[1].split("|")), text)
    return text


def fill(text: str, slots: Mapping[str, object]) -> str:
    return SLOT.sub(lambda match: str(slots[match[1]]), text).replace("\\n", "\n")


def phrase(rng: Random, section: str, /, **slots: object) -> str:
    return fill(choose(rng, rng.choice(sections("phrases.txt")[section])), slots)


def listed(items: Sequence[object]) -> str:
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def uncapital(text: str) -> str:
    return text if re.match(r"I\b|.[A-Z]", text) else text[:1].lower() + text[1:]


def words(name: str) -> str:
    return re.sub(r"[_.]", " ", name)


def camel(name: str) -> str:
    return re.sub(r"_(\w)", lambda match: match[1].upper(), name)
