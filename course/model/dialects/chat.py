"""OpenAI's Chat Completions."""

import time
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import replace

from course.model.conversation import Call, Fault, Json, Request, Tool, Turn
from course.model.dialects.dialect import Dialect
from course.model.dialects.fields import CHAT_FIELDS
from course.model.dialects.openai_options import read_effort, read_output_format, read_tool_choice
from course.model.dialects.reader import Reader, as_dict, as_list, picked, stop_sequences
from course.model.pieces import Arguments, CallStart, End, Piece, Text, assemble


class ChatReader(Reader):
    tool_shape = '{"type": "function", "function": {"name", "description", "parameters"}}'
    result_shape = '{"role": "tool", "tool_call_id": ..., "content": ...}'
    roles = ("system", "developer", "user", "assistant", "tool")

    @staticmethod
    def recognises(item: Json) -> bool:
        return bool(item.get("tool_calls")) or item.get("type") == "function"

    def read_message(self, message: Json) -> None:
        role, content = message.get("role"), message.get("content")
        if role == "tool":
            self.result(message, "tool_call_id", content)
        elif role == "function" or message.get("function_call"):
            why = "the older function_call messages are not supported. Use tool_calls."
            self.broken(message, why, "unsupported")
        elif role not in self.roles:
            self.wrong_role(message)
        elif role != "assistant":
            speaker = f"{message['name']}: " if message.get("name") else ""
            self.add(Turn("user" if role == "user" else "system", speaker + self.text(content)))
        elif message.get("tool_calls") is None:
            self.add(Turn("assistant", self.text(message.get("refusal") or content)))
        else:
            calls = tuple(self.read_call(as_dict(call)) for call in as_list(message["tool_calls"]))
            if not calls:
                self.fault("tool_calls must be a list with at least one call, or be left out.")
            self.add(Turn("assistant", self.text(content or ""), calls))

    def read_call(self, call: Json) -> Call:
        if call.get("type") == "custom":
            self.fault("calls to custom tools are not supported.", "unsupported")
            custom = as_dict(call.get("custom"))
            return self.call(call.get("id"), custom.get("name"), custom.get("input"))
        if call.get("type") != "function":
            self.fault('every call needs "type": "function".')
        function = as_dict(call.get("function"))
        return self.call(call.get("id"), function.get("name"), function.get("arguments"))

    def read_tool(self, definition: Json) -> Tool | None:
        function = as_dict(definition.get("function"))
        if definition.get("type") != "function" or "input_schema" in function:
            return None
        return self.tool(function, "parameters")


def read_request(body: Json) -> Request:
    conversation = ChatReader().read(body.get("messages"), body.get("tools"))
    alone = () if body.get("tools") else picked(body, "tool_choice", "parallel_tool_calls")
    stray = [Fault(f"{name} is set, but no tools were sent.", rule="request") for name in alone]
    limits = picked(body, "max_completion_tokens", "max_tokens")
    return Request(
        replace(conversation, faults=(*conversation.faults, *stray)),
        parallel=body.get("parallel_tool_calls") is not False,
        max_tokens=next(iter(limits.values()), None),
        sampling=picked(
            body, "temperature", "top_p", "seed", "frequency_penalty", "presence_penalty"
        ),
        stop=stop_sequences(body.get("stop")),
        reasoning=read_effort("reasoning_effort", body.get("reasoning_effort")),
        **read_output_format(body.get("response_format"), nested=True),
        **read_tool_choice(body.get("tool_choice"), nested=True),
    )


def write_tool(name: str, description: str | None, parameters: Json) -> Json:
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


def write_call(call: Call) -> Json:
    function = {"name": call.name, "arguments": call.arguments}
    return {"id": call.id, "type": "function", "function": function}


def write_result(call_id: str, text: str) -> Json:
    return {"role": "tool", "tool_call_id": call_id, "content": text}


def write_reply(pieces: Iterable[Piece], body: Json) -> Json:
    turn, end = assemble(pieces)
    message: Json = {"role": "assistant", "content": turn.text}
    if turn.calls:
        message |= {"content": turn.text or None, "tool_calls": [*map(write_call, turn.calls)]}
    choice = {"index": 0, "message": message, "finish_reason": _finish(end, bool(turn.calls))}
    return _envelope("chat.completion", body) | {"choices": [choice], "usage": _usage(end)}


def write_stream(pieces: Iterable[Piece], body: Json) -> Iterator[Json]:
    envelope = _envelope("chat.completion.chunk", body)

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
                yield chunk({}, _finish(piece, position >= 0))
                if as_dict(body.get("stream_options")).get("include_usage"):
                    yield envelope | {"choices": [], "usage": _usage(piece)}


def _envelope(kind: str, body: Json) -> Json:
    reply_id = f"chatcmpl-{uuid.uuid4().hex[:12]}"
    return {"id": reply_id, "object": kind, "created": int(time.time()), "model": body.get("model")}


def _finish(end: End, called: bool) -> str:
    return "length" if end.cut_short else "tool_calls" if called else "stop"


def _usage(end: End) -> Json:
    counts = {"prompt_tokens": end.input_tokens, "completion_tokens": end.output_tokens}
    return counts | {"total_tokens": sum(counts.values())}


CHAT = Dialect(
    "/v1/chat/completions", CHAT_FIELDS, ChatReader, read_request, write_reply, write_stream
)
