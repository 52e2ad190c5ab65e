"""A reply in Messages, whole or as a stream of events."""

import uuid
from collections.abc import Iterable, Iterator

from course.model.conversation import Json
from course.model.pieces import Arguments, CallStart, End, Piece, Reasoning, Text, assemble

SIGNATURE = "unsigned"


def write_reply(pieces: Iterable[Piece], body: Json) -> Json:
    turn, end = assemble(pieces)
    content = [_thinking(turn.reasoning, SIGNATURE)] if turn.reasoning else []
    content += [{"type": "text", "text": turn.text}] if turn.text else []
    content += [_tool_use(call.id, call.name, call.parsed()) for call in turn.calls]
    return {
        "id": f"msg_{uuid.uuid4().hex[:12]}",
        "type": "message",
        "role": "assistant",
        "model": body.get("model"),
        "content": content,
        **_stop(end, bool(turn.calls)),
        "usage": end.usage,
    }


def write_stream(pieces: Iterable[Piece], body: Json) -> Iterator[Json]:
    yield {"type": "message_start", "message": write_reply([], body) | {"stop_reason": None}}
    position, in_text, called = -1, False, False
    for piece in pieces:
        block = None if in_text and isinstance(piece, Text) else _empty_block(piece)
        if position >= 0 and (block or isinstance(piece, End)):
            yield {"type": "content_block_stop", "index": position}
        if block:
            position, in_text = position + 1, isinstance(piece, Text)
            called = called or isinstance(piece, CallStart)
            yield {"type": "content_block_start", "index": position, "content_block": block}
        for delta in _deltas(piece):
            yield {"type": "content_block_delta", "index": position, "delta": delta}
        if isinstance(piece, End):
            yield {"type": "message_delta", "delta": _stop(piece, called), "usage": piece.usage}
    yield {"type": "message_stop"}


def _empty_block(piece: Piece) -> Json | None:
    match piece:
        case Text():
            return {"type": "text", "text": ""}
        case Reasoning():
            return _thinking("", "")
        case CallStart(call_id, name):
            return _tool_use(call_id, name, {})
    return None


def _deltas(piece: Piece) -> Iterator[Json]:
    match piece:
        case Text(text):
            yield {"type": "text_delta", "text": text}
        case Reasoning(text):
            yield {"type": "thinking_delta", "thinking": text}
            yield {"type": "signature_delta", "signature": SIGNATURE}
        case Arguments(text):
            yield {"type": "input_json_delta", "partial_json": text}


def _thinking(text: str, signature: str) -> Json:
    return {"type": "thinking", "thinking": text, "signature": signature}


def _tool_use(call_id: str, name: str, arguments: Json) -> Json:
    return {"type": "tool_use", "id": call_id, "name": name, "input": arguments}


def _stop(end: End, called: bool) -> Json:
    reason = "max_tokens" if end.cut_short else "tool_use" if called else "end_turn"
    reason = "stop_sequence" if end.stop_sequence else reason
    return {"stop_reason": reason, "stop_sequence": end.stop_sequence}
