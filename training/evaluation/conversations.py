"""Play whole conversations with a model, and judge every call and every answer."""

import ast
import json
import re
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

Json = dict[str, Any]
CASES = Path(__file__).parent / "cases"
MOST_REPLIES = 7
# What `says` may name in place of a pattern.
PATTERNS = {
    "FAILURE": r"n't|\bnot\b|cannot|unable|fail|error|\bno\b|nothing|denied|declined",
    "QUESTION": r"\?|please (tell|give|provide)",
}


@dataclass
class Outcome:
    fault: str  # empty when the conversation passed
    messages: list[Json]
    seconds: float


def load(name: str) -> Json:
    suite: Json = yaml.safe_load((CASES / f"{name}.yaml").read_text(encoding="utf-8"))
    return suite


def definition(name: str, tool: Json, vague: bool = False) -> Json:
    """A parameter is a schema, or "type: description". A `?` after its name makes it optional."""
    properties = {}
    for key, given in tool.get("takes", {}).items():
        if isinstance(given, str):
            kind, _, text = given.partition(": ")
            given = {"type": kind} | ({"description": text} if text and not vague else {})
        properties[key.rstrip("?")] = given
    required = [key for key in tool.get("takes", {}) if not key.endswith("?")]
    schema = {"type": "object", "properties": properties, "required": required}
    function = {"name": name, "description": tool["vague" if vague else "does"]}
    return {
        "type": "function",
        "function": function | {"parameters": schema | tool.get("also", {})},
    }


def same(given: Any, wanted: Any) -> bool:
    """Equal but for case. A tuple lists alternatives, and None among them means "left out"."""
    if isinstance(wanted, tuple):
        return any(same(given, option) for option in wanted)
    if isinstance(wanted, dict) and isinstance(given, dict):
        return all(same(given.get(key), wanted.get(key)) for key in given | wanted)
    if isinstance(wanted, list) and isinstance(given, list):
        return len(given) == len(wanted) and all(map(same, given, wanted))
    if isinstance(wanted, str) and isinstance(given, str):
        return given.casefold() == wanted.casefold()
    return bool(given == wanted)


def parse_call(text: str) -> tuple[str, Json]:
    call = ast.parse(text, mode="eval").body
    assert isinstance(call, ast.Call)
    arguments = {str(each.arg): ast.literal_eval(each.value) for each in call.keywords}
    return ast.unparse(call.func), arguments


def run_sql(script: str, query: str) -> str:
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(script)
        database.set_authorizer(lambda action, *_: int(action == sqlite3.SQLITE_ATTACH))
        try:
            rows = database.execute(query)
            names = [column[0] for column in rows.description or ()]
            return json.dumps([dict(zip(names, row, strict=True)) for row in rows.fetchmany(100)])
        except sqlite3.Error as error:
            return json.dumps({"error": str(error)})


def play(client: Any, model: str, case: Json, tools: Json, vague: bool = False) -> Outcome:
    offered = [definition(name, tools[name], vague) for name in case.get("tools", [])]
    messages = [{"role": "system", "content": case["system"]}] if "system" in case else []
    request = {"model": model, "messages": messages} | ({"tools": offered} if offered else {})
    began, fault = time.perf_counter(), ""
    for turn in [case, *case.get("then", [])]:
        messages.append({"role": "user", "content": turn["user"]})
        if fault := _play_turn(client, request, turn, tools):
            break
    return Outcome(fault, messages, time.perf_counter() - began)


def _play_turn(client: Any, request: Json, turn: Json, tools: Json) -> str:
    due = dict(turn.get("calls", {}))
    tolerated, queried = dict(turn.get("may", {})), False
    for _ in range(MOST_REPLIES):
        reply = client.chat.completions.create(**request).choices[0].message
        request["messages"].append(reply.model_dump(exclude_none=True))
        if not reply.tool_calls:
            if due or (turn.get("queries") and not queried):
                return f"never called {next(iter(due), 'the database')}"
            return _judge_answer(reply.content or "", turn)
        for call in reply.tool_calls:
            name = call.function.name
            try:
                arguments = json.loads(call.function.arguments)
            except json.JSONDecodeError:
                return "wrote arguments that are not JSON"
            if turn.get("queries") and "database" in tools.get(name, {}):
                queried = True
                result = run_sql(tools[name]["database"], str(next(iter(arguments.values()), "")))
            elif expected := _find(name, arguments, due | tolerated):
                result = (due if expected in due else tolerated).pop(expected)
            else:
                return f"unexpected call {name}({arguments})"
            content = result if isinstance(result, str) else json.dumps(result)
            request["messages"].append(
                {"role": "tool", "tool_call_id": call.id, "content": content}
            )
        if due and turn.get("together"):
            return "did not make independent calls together"
        if not due and turn.get("ends_with_call"):
            return ""
    return "never answered"


def _find(name: str, arguments: Json, expected: Json) -> str | None:
    parsed = {text: parse_call(text) for text in expected}
    fitting = (
        t for t, (tool, wanted) in parsed.items() if tool == name and same(arguments, wanted)
    )
    return next(fitting, None)


def _judge_answer(answer: str, turn: Json) -> str:
    text = re.sub(r"(?<=\d),(?=\d{3})", "", answer)
    for wanted in map(str, turn["says"]):
        pattern = rf"(?<!\d){wanted}(?!\d)" if wanted[0].isdigit() else PATTERNS.get(wanted, wanted)
        if not re.search(pattern, text, re.IGNORECASE):
            return f"the answer lacks {wanted}"
    if found := re.search(f"<tool_call>|{turn.get('never', '(?!)')}", text, re.IGNORECASE):
        return f"the answer has {found[0]}"
    return ""
