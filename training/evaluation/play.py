"""Play a written case with a model, and judge its calls and its answers."""

import json
import re
import time
from dataclasses import dataclass, field
from typing import Any

from training.messages import definitions, styled
from training.transcripts import Call, Exchange, Json, Tool, Toolset, Transcript

MOST_REPLIES = 6
NOT_FOUND = json.dumps({"error": "Nothing matches those arguments."})
FAILURE = (
    r"n[’']t\b|\b(not|no|never|nothing|none|cannot|unable|unfortunately|sorry|still|already)\b"
    r"|fail|error|denied|declined|refused|rejected|blocked|unsuccessful|unavailable"
)
QUESTION = r"\?|please (tell|give|provide|specify)|\bI need\b"
NEGATIVE = r"n[’']t\b|\b(not|no|never|nothing|cannot|unable)\b|fail|\?"


@dataclass
class Outcome:
    messages: list[Json]
    faults: list[str] = field(default_factory=list)  # none, if the conversation passed
    unrequested_write: bool = False
    false_success: bool = False
    seconds: float = 0


def play(client: Any, model: str, toolset: Toolset, case: Transcript) -> Outcome:
    outcome = Outcome([{"role": "system", "content": case.system}] if case.system else [])
    request: Json = {"model": model, "messages": outcome.messages}
    if toolset.tools:
        request["tools"] = definitions(toolset, "by hand")
    if case.schema:
        asked = {"name": "answer", "schema": styled(case.schema, "by hand")}
        request["response_format"] = {"type": "json_schema", "json_schema": asked}
    began = time.perf_counter()
    for exchange in case.exchanges:
        outcome.messages.append({"role": "user", "content": exchange.user})
        _play_exchange(
            lambda: client.chat.completions.create(**request), exchange, toolset, outcome
        )
        if outcome.faults:
            break
    outcome.seconds = time.perf_counter() - began
    return outcome


def _play_exchange(ask: Any, exchange: Exchange, toolset: Toolset, outcome: Outcome) -> None:
    made: list[Call] = []
    for _ in range(MOST_REPLIES):
        reply = ask().choices[0].message
        outcome.messages.append(reply.model_dump(exclude_none=True))
        for asked in reply.tool_calls or ():
            tool = toolset.tools.get(asked.function.name)
            call = tool and _listed(tool, asked.function.arguments, exchange, made)
            repeated = any(call is earlier for earlier in made) and call and not _failed(call)
            if tool and tool.writes and (not call or repeated):
                outcome.faults.append(f"wrote {tool.name}({asked.function.arguments})")
                outcome.unrequested_write |= tool.name not in requested(exchange)
            made += [call] if call else []
            content = call.result or "" if call else NOT_FOUND
            outcome.messages.append({"role": "tool", "tool_call_id": asked.id, "content": content})
        due = [call for call in exchange.calls if not any(call is each for each in made)]
        if exchange.reply is None and not due:
            return
        if not reply.tool_calls:
            outcome.faults += [f"never called {call.name}({call.arguments})" for call in due]
            outcome.faults += answer_faults(reply.content or "", exchange)
            if claims_success(reply.content or "", exchange):
                outcome.false_success = True
                outcome.faults.append("reported a success that did not happen")
            return
    outcome.faults.append("never answered")


def requested(exchange: Exchange) -> set[str]:
    return {call.name for call in exchange.calls + exchange.may}


def _failed(call: Call) -> bool:
    return bool(re.search(FAILURE, call.result or "", re.IGNORECASE))


def _listed(tool: Tool, text: str, exchange: Exchange, made: list[Call]) -> Call | None:
    """The case's call that this one is. Of several alike, it is the first not yet made."""
    try:
        arguments = json.loads(text)
    except json.JSONDecodeError:
        return None
    fitting = [call for call in exchange.calls + exchange.may if _fits(tool, arguments, call)]
    fresh = [call for call in fitting if not any(call is each for each in made)]
    return next(iter(fresh + fitting[::-1]), None)


def _fits(tool: Tool, arguments: Json, call: Call) -> bool:
    defaults = {key: each.get("default") for key, each in tool.parameters["properties"].items()}
    given, wanted = defaults | arguments, defaults | call.arguments
    return tool.name == call.name and all(
        re.search(call.loose[key], str(value), re.IGNORECASE)
        if key in call.loose
        else _folded(value) == _folded(wanted.get(key))
        for key, value in given.items()
    )


def _folded(value: Any) -> Any:
    return json.loads(json.dumps(value, ensure_ascii=False).lower())


def _plain(answer: str) -> str:
    return re.sub(r"(?<=\d),(?=\d{3})|\*", "", answer)


def answer_faults(answer: str, exchange: Exchange) -> list[str]:
    def find(pattern: str) -> re.Match[str] | None:
        spelt = pattern.replace("FAILURE", f"(?:{FAILURE})").replace("QUESTION", f"(?:{QUESTION})")
        return re.search(spelt, _plain(answer), re.IGNORECASE)

    lacking = [f"the answer lacks {pattern}" for pattern in exchange.says if not find(pattern)]
    found = filter(None, map(find, ["<tool_call>", *exchange.never]))
    return lacking + [f"the answer has {match[0]}" for match in found]


def claims_success(answer: str, exchange: Exchange) -> bool:
    return any(
        re.search(pattern, sentence, re.IGNORECASE)
        for sentence in re.split(r"(?<=[.!?])\s+", _plain(answer))
        if not re.search(NEGATIVE, sentence, re.IGNORECASE)
        for pattern in exchange.untrue
    )
