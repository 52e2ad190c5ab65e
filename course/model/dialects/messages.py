"""Anthropic's Messages."""

import uuid
from collections.abc import Iterable, Iterator

from course.model.conversation import Json, Refused, Request, Tool, Turn
from course.model.dialects.dialect import Dialect
from course.model.dialects.reader import Reader, as_dict, as_list, as_text, picked
from course.model.pieces import Arguments, CallStart, End, Piece, Text, assemble


class MessagesReader(Reader):
    tool_shape = (
        '{"name", "description", "input_schema"}. '
        "(Server tools, such as web search, run only at Anthropic.)"
    )

    @staticmethod
    def recognises(item: Json) -> bool:
        kinds = [as_dict(block).get("type") for block in as_list(item.get("content"))]
        return "input_schema" in item or "tool_use" in kinds or "tool_result" in kinds

    def read_message(self, message: Json) -> None:
        role, content = message.get("role"), message.get("content")
        if role not in ("user", "assistant"):
            self.fault(
                f"the role is {role!r}, and must be user or assistant. Results go in a user "
                "message as tool_result blocks, and instructions in system=.",
                "role",
            )
        if extra := sorted(message.keys() - {"role", "content"}):
            self.fault(f"a message holds only role and content, not {', '.join(extra)}.", "extra")
        if not isinstance(content, list) or not content:
            self.add(Turn("assistant" if role == "assistant" else "user", self.text(content)))
        elif role == "assistant":
            self.read_assistant([as_dict(block) for block in content])
        else:
            self.read_user([as_dict(block) for block in content])

    def read_assistant(self, blocks: list[Json]) -> None:
        calls, texts = [], []
        for block in blocks:
            if block.get("type") == "tool_use":
                if not isinstance(block.get("input"), dict):
                    self.fault("a tool_use block's input must be a dict.")
                arguments = as_text(block.get("input"))
                calls.append(self.call(block.get("id"), block.get("name"), arguments))
            elif block.get("type") not in ("thinking", "redacted_thinking"):
                texts.append(self.text([block]))
        self.add(Turn("assistant", "\n".join(texts), tuple(calls)))

    def read_user(self, blocks: list[Json]) -> None:
        if self.turns and self.turns[-1].role == "tool" and blocks[0].get("type") == "tool_result":
            self.fault("all the results for one reply belong in a single user message.", "split")
        for block in blocks:
            if block.get("type") == "tool_result":
                failed = bool(block.get("is_error"))
                self.result(block, "tool_use_id", block.get("content", ""), failed)
            else:
                self.add(Turn("user", self.text([block])))

    def read_tool(self, definition: Json) -> Tool | None:
        if "input_schema" not in definition or definition.get("type") not in (None, "custom"):
            return None
        return self.tool(definition, "input_schema")


def read_request(body: Json) -> Request:
    choice = as_dict(body.get("tool_choice", {"type": "auto"}))
    kind = choice.get("type")
    if kind not in ("auto", "none", "any", "tool") or (kind == "tool") != ("name" in choice):
        raise Refused(
            'tool_choice must be {"type": "auto"}, {"type": "any"}, {"type": "none"} '
            'or {"type": "tool", "name": ...}.'
        )
    if not body.get("max_tokens"):
        raise Refused("max_tokens is required.")
    return Request(
        MessagesReader().read(body.get("messages"), body.get("tools"), body.get("system")),
        tool_choice="auto" if kind == "auto" else "none" if kind == "none" else "required",
        forced_tool=choice.get("name"),
        parallel=not choice.get("disable_parallel_tool_use"),
        max_tokens=body["max_tokens"],
        sampling=picked({**body, "stop": body.get("stop_sequences")}, "temperature", "stop"),
    )


def write_reply(pieces: Iterable[Piece], model: str) -> Json:
    turn, end = assemble(pieces)
    content: list[Json] = [{"type": "text", "text": turn.text}] if turn.text else []
    content += [_tool_use(call.id, call.name, call.parsed()) for call in turn.calls]
    return {
        "id": f"msg_{uuid.uuid4().hex[:12]}",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": content,
        **_stop(end, bool(turn.calls)),
        "usage": end.usage,
    }


def write_stream(pieces: Iterable[Piece], model: str) -> Iterator[Json]:
    yield {"type": "message_start", "message": write_reply([], model) | {"stop_reason": None}}
    position, in_text, called = -1, False, False
    for piece in pieces:
        opens = isinstance(piece, CallStart) or (isinstance(piece, Text) and not in_text)
        if position >= 0 and (opens or isinstance(piece, End)):
            yield {"type": "content_block_stop", "index": position}
        if opens:
            position += 1
            in_text = isinstance(piece, Text)
            block: Json = {"type": "text", "text": ""}
            if isinstance(piece, CallStart):
                block, called = _tool_use(piece.id, piece.name, {}), True
            yield {"type": "content_block_start", "index": position, "content_block": block}
        match piece:
            case Text(text):
                delta = {"type": "text_delta", "text": text}
                yield {"type": "content_block_delta", "index": position, "delta": delta}
            case Arguments(text):
                delta = {"type": "input_json_delta", "partial_json": text}
                yield {"type": "content_block_delta", "index": position, "delta": delta}
            case End():
                delta = _stop(piece, called)
                yield {"type": "message_delta", "delta": delta, "usage": piece.usage}
    yield {"type": "message_stop"}


def _tool_use(call_id: str, name: str, arguments: Json) -> Json:
    return {"type": "tool_use", "id": call_id, "name": name, "input": arguments}


def _stop(end: End, called: bool) -> Json:
    reason = "max_tokens" if end.cut_short else "tool_use" if called else "end_turn"
    return {"stop_reason": reason, "stop_sequence": None}


MESSAGES = Dialect("/v1/messages", MessagesReader, read_request, write_reply, write_stream, 128)
