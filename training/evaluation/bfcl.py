"""Score four categories of the Berkeley Function Calling Leaderboard, after its own AST rules."""

import json
import re
from itertools import permutations
from pathlib import Path
from typing import Any

from training.transcripts import Json

CATEGORIES = ("simple_python", "multiple", "parallel", "irrelevance")
TYPES = {"dict": "object", "float": "number", "tuple": "array", "any": "string"}


def load(folder: Path, category: str) -> list[Json]:
    def lines(path: Path) -> list[Json]:
        return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]

    name = f"BFCL_v4_{category}.json"
    answers = [] if category == "irrelevance" else lines(folder / "possible_answer" / name)
    truth = {answer["id"]: answer["ground_truth"] for answer in answers}
    return [case | {"truth": truth[case["id"]] if truth else []} for case in lines(folder / name)]


def json_schema(schema: Json) -> Json:
    fixed = schema | {"type": TYPES.get(schema["type"], schema["type"])}
    if "properties" in schema:
        fixed["properties"] = {key: json_schema(each) for key, each in schema["properties"].items()}
    if fixed["type"] == "array":
        fixed["items"] = json_schema(schema["items"]) if "items" in schema else {}
    return fixed


def _plain(text: str) -> str:
    return re.sub(r"[ ,./\-_*^]", "", text).lower().replace("'", '"')


def _equal(given: Any, wanted: Any) -> bool:
    if isinstance(wanted, dict):
        return isinstance(given, dict) and _fits(given, wanted)
    if isinstance(wanted, list):
        alike = isinstance(given, list) and len(given) == len(wanted)
        return alike and all(map(_equal, given, wanted))
    if isinstance(wanted, str):
        return isinstance(given, str) and _plain(given) == _plain(wanted)
    return isinstance(given, bool) == isinstance(wanted, bool) and bool(given == wanted)


def _fits(arguments: Json, allowed: Json) -> bool:
    return arguments.keys() <= allowed.keys() and all(
        any(_equal(arguments[key], option) for option in options)
        if key in arguments
        else "" in options
        for key, options in allowed.items()
    )


def is_right(calls: list[tuple[str, Json]], truth: list[Json]) -> bool:
    """Every expected call is made once, in any order, and no other."""
    wanted = [(name.replace(".", "_"), allowed) for call in truth for name, allowed in call.items()]
    return len(calls) == len(wanted) and any(
        all(a[0] == b[0] and _fits(a[1], b[1]) for a, b in zip(calls, order, strict=True))
        for order in permutations(wanted)
    )


def passes(client: Any, model: str, case: Json) -> bool:
    functions = [
        each
        | {"name": each["name"].replace(".", "_"), "parameters": json_schema(each["parameters"])}
        for each in case["function"]
    ]
    tools = [{"type": "function", "function": function} for function in functions]
    reply = client.chat.completions.create(model=model, messages=case["question"][0], tools=tools)
    made = reply.choices[0].message.tool_calls or []
    try:
        calls = [(call.function.name, json.loads(call.function.arguments)) for call in made]
    except json.JSONDecodeError:
        return False
    return is_right(calls, case["truth"])
