"""OpenAI's Chat Completions."""

import time
import uuid
from collections.abc import Iterable, Iterator
from typing import Any

from course.model.conversation import Call, Json, Refused, Request, Tool, Turn
from course.model.dialects.dialect import Dialect
from course.model.dialects.reader import Reader, as_dict, as_list, picked
from course.model.pieces import Arguments, CallStart, End, Piece, Text, assemble


class ChatReader(Reader):
    tool_shape = '{"type": "function", "function": {"name", "description", "parameters"}}'

    @staticmethod
    def recognises(item: Json) -> bool:
        return bool(item.get("tool_calls")) or item.get("type") == "function"

    def read_message(self, message: Json) -> None:
        role = message.get("role")
        if role == "tool":
            self.result(message, "tool_call_id", message.get("content"))
        elif role == "assistant" and message.get("tool_calls") is not None:
            calls = tuple(self.read_call(as_dict(call)) for call in as_list(message["tool_calls"]))
            if not calls:
                self.fault("tool_calls must be a list with at least one call, or be left out.")
            self.add(Turn("assistant", self.text(message.get("content") or ""), calls))
        else:
            self.spoken(message, "system, user, assistant and tool")

    def read_call(self, call: Json) -> Call:
        function = as_dict(call.get("function"))
        if call.get("type") != "function":
            self.fault('every call needs "type": "function".')
        return self.call(call.get("id"), function.get("name"), function.get("arguments"))

    def read_tool(self, definition: Json) -> Tool | None:
        function = as_dict(definition.get("function"))
        if definition.get("type") != "function" or "input_schema" in function:
            return None
        return self.tool(function, "parameters")


def read_tool_choice(choice: Any, named: Any, shape: str) -> Json:
    if choice in (None, "auto", "none", "required"):
        return {"tool_choice": choice or "auto"}
    if as_dict(choice).get("type") == "function" and isinstance(named, str):
        return {"tool_choice": "required", "forced_tool": named}
    raise Refused(f'tool_choice must be "auto", "none", "required" or {shape}.')


def read_request(body: Json) -> Request:
    if body.get("n") not in (None, 1):
        raise Refused("A local model writes one reply at a time: leave n out.")
    choice = body.get("tool_choice")
    named = as_dict(as_dict(choice).get("function")).get("name")
    return Request(
        ChatReader().read(body.get("messages"), body.get("tools")),
        parallel=body.get("parallel_tool_calls") is not False,
        max_tokens=body.get("max_completion_tokens") or body.get("max_tokens"),
        sampling=picked(body, "temperature", "top_p", "seed", "stop"),
        output_schema=_output_schema(as_dict(body.get("response_format"))),
        **read_tool_choice(choice, named, '{"type": "function", "function": {"name": ...}}'),
    )


def _output_schema(response_format: Json) -> Json | None:
    if response_format.get("type") in (None, "text"):
        return None
    return as_dict(as_dict(response_format.get("json_schema")).get("schema")) or {"type": "object"}


def write_tool(name: str, description: str | None, parameters: Json) -> Json:
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


def write_call(call: Call) -> Json:
    function = {"name": call.name, "arguments": call.arguments}
    return {"id": call.id, "type": "function", "function": function}


def write_result(call_id: str, text: str) -> Json:
    return {"role": "tool", "tool_call_id": call_id, "content": text}


def write_reply(pieces: Iterable[Piece], model: str) -> Json:
    turn, end = assemble(pieces)
    message: Json = {"role": "assistant", "content": turn.text}
    if turn.calls:
        message |= {"content": turn.text or None, "tool_calls": [*map(write_call, turn.calls)]}
    choice = {"index": 0, "message": message, "finish_reason": _finish(end, bool(turn.calls))}
    return _envelope("chat.completion", model) | {"choices": [choice], "usage": _usage(end)}


def write_stream(pieces: Iterable[Piece], model: str) -> Iterator[Json]:
    envelope = _envelope("chat.completion.chunk", model)

    def chunk(delta: Json, finish: str | None = None) -> Json:
        return envelope | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

    yield chunk({"role": "assistant"})
    position = -1
    for piece in pieces:
        match piece:
            case Text(text):
                yield chunk({"content": text})
            case CallStart(call_id, name):
                position += 1
                call = write_call(Call(call_id, name, ""))
                yield chunk({"tool_calls": [{"index": position, **call}]})
            case Arguments(text):
                yield chunk({"tool_calls": [{"index": position, "function": {"arguments": text}}]})
            case End():
                yield chunk({}, _finish(piece, position >= 0)) | {"usage": _usage(piece)}


def _envelope(kind: str, model: str) -> Json:
    reply_id = f"chatcmpl-{uuid.uuid4().hex[:12]}"
    return {"id": reply_id, "object": kind, "created": int(time.time()), "model": model}


def _finish(end: End, called: bool) -> str:
    return "length" if end.cut_short else "tool_calls" if called else "stop"


def _usage(end: End) -> Json:
    counts = {"prompt_tokens": end.input_tokens, "completion_tokens": end.output_tokens}
    return counts | {"total_tokens": sum(counts.values())}


CHAT = Dialect("/v1/chat/completions", ChatReader, read_request, write_reply, write_stream)
