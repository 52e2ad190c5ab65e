"""OpenAI's Responses, without stored state."""

import time
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import replace

from course.model.conversation import Json, Refused, Request, Tool, Turn
from course.model.dialects.chat import read_tool_choice
from course.model.dialects.dialect import Dialect
from course.model.dialects.reader import Reader, as_dict, picked
from course.model.pieces import Piece, assemble


class ResponsesReader(Reader):
    tool_shape = '{"type": "function", "name", "description", "parameters"}'

    @staticmethod
    def recognises(item: Json) -> bool:
        kind = item.get("type")
        return str(kind).startswith("function_call") or (kind == "function" and "name" in item)

    def read_message(self, message: Json) -> None:
        kind = message.get("type")
        if kind == "function_call":
            # Each call is an item of its own here, but they belong to one turn of the model.
            joins = self.turns and self.turns[-1].role == "assistant"
            turn = self.turns.pop() if joins else Turn("assistant")
            call = self.call(message.get("call_id"), message.get("name"), message.get("arguments"))
            self.add(replace(turn, calls=(*turn.calls, call)))
        elif kind == "function_call_output":
            self.result(message, "call_id", message.get("output"))
        elif kind != "reasoning":
            self.spoken(message, "system, user and assistant")

    def read_tool(self, definition: Json) -> Tool | None:
        return self.tool(definition, "parameters") if definition.get("type") == "function" else None


def read_request(body: Json) -> Request:
    if body.get("previous_response_id"):
        raise Refused("A local model stores no responses: send the whole conversation as input.")
    if body.get("stream"):
        raise Refused("A local model streams over Chat Completions and Messages, not Responses.")
    items, choice = body.get("input"), body.get("tool_choice")
    if isinstance(items, str):
        items = [{"role": "user", "content": items}]
    return Request(
        ResponsesReader().read(items, body.get("tools"), body.get("instructions")),
        parallel=body.get("parallel_tool_calls") is not False,
        max_tokens=body.get("max_output_tokens"),
        sampling=picked(body, "temperature", "top_p"),
        **read_tool_choice(
            choice, as_dict(choice).get("name"), '{"type": "function", "name": ...}'
        ),
    )


def write_reply(pieces: Iterable[Piece], model: str) -> Json:
    turn, end = assemble(pieces)
    return {
        "id": f"resp_{uuid.uuid4().hex[:12]}",
        "object": "response",
        "created_at": int(time.time()),
        "model": model,
        "status": "incomplete" if end.cut_short else "completed",
        "output": [item | {"status": "completed"} for item in _items(turn)],
        "usage": end.usage | {"total_tokens": sum(end.usage.values())},
    }


def _items(turn: Turn) -> Iterator[Json]:
    if turn.text:
        content = [{"type": "output_text", "text": turn.text, "annotations": []}]
        item_id = f"msg_{uuid.uuid4().hex[:12]}"
        yield {"type": "message", "id": item_id, "role": "assistant", "content": content}
    for call in turn.calls:
        fields = {"call_id": call.id, "name": call.name, "arguments": call.arguments}
        yield {"type": "function_call", "id": f"fc_{call.id}", **fields}


RESPONSES = Dialect("/v1/responses", ResponsesReader, read_request, write_reply)
