"""A reply in Responses: a stream of events, of which the last holds the whole response."""

import base64
import time
import uuid
from collections.abc import Generator, Iterable, Iterator

from course.model.conversation import Json
from course.model.dialects.responses import store
from course.model.pieces import Arguments, CallStart, End, Piece, Reasoning, Text

# A response repeats these fields of its request, or else their defaults.
REPEATED: Json = {
    "model": None,
    "instructions": None,
    "max_output_tokens": None,
    "metadata": {},
    "parallel_tool_calls": True,
    "previous_response_id": None,
    "temperature": None,
    "text": {"format": {"type": "text"}},
    "tool_choice": "auto",
    "tools": [],
    "top_p": None,
}


def write_reply(pieces: Iterable[Piece], body: Json) -> Json:
    *_, last = _events(pieces, body)
    response: Json = last["response"]
    return response


def write_stream(pieces: Iterable[Piece], body: Json) -> Iterator[Json]:
    for number, event in enumerate(_events(pieces, body)):
        yield event | {"sequence_number": number}


def _events(pieces: Iterable[Piece], body: Json) -> Iterator[Json]:
    response = {name: body.get(name, default) for name, default in REPEATED.items()}
    response |= {"id": _new_id("resp"), "object": "response", "created_at": int(time.time())}
    for stage in ("created", "in_progress"):
        yield _event(stage, response=response | {"status": "in_progress", "output": []})
    output: list[Json] = []
    rest = iter(pieces)
    piece = next(rest, End())
    while not isinstance(piece, End):
        piece = yield from _item_events(piece, rest, output)
    status = "incomplete" if piece.cut_short else "completed"
    response |= {"status": status, "output": output, "usage": _usage(piece)}
    if piece.cut_short:
        response["incomplete_details"] = {"reason": "max_output_tokens"}
    store.keep(body, response)
    yield _event(status, response=response)


def _item_events(
    first: Piece, rest: Iterator[Piece], output: list[Json]
) -> Generator[Json, None, Piece]:
    """Write the item that begins with this piece, and return the piece that follows the item."""
    item = _empty_item(first)
    at = {"item_id": item["id"], "output_index": len(output)}
    yield _event("output_item.added", item=item, output_index=len(output))
    piece, text = first if isinstance(first, Text) else next(rest, End()), ""
    if isinstance(first, Reasoning):
        at["summary_index"], part = 0, {"type": "summary_text", "text": first.text}
        yield _event("reasoning_summary_part.added", **at, part=part | {"text": ""})
        yield _event("reasoning_summary_text.delta", **at, delta=first.text)
        yield _event("reasoning_summary_text.done", **at, text=first.text)
        yield _event("reasoning_summary_part.done", **at, part=part)
        encoded = base64.b64encode(first.text.encode()).decode()
        item = item | {"summary": [part], "encrypted_content": encoded}
    elif isinstance(first, CallStart):
        while isinstance(piece, Arguments):
            yield _event("function_call_arguments.delta", **at, delta=piece.text)
            text, piece = text + piece.text, next(rest, End())
        yield _event("function_call_arguments.done", **at, arguments=text)
        item = item | {"arguments": text}
    else:
        at["content_index"] = 0
        yield _event("content_part.added", **at, part=_text_part(""))
        while isinstance(piece, Text):
            yield _event("output_text.delta", **at, delta=piece.text, logprobs=[])
            text, piece = text + piece.text, next(rest, End())
        yield _event("output_text.done", **at, text=text, logprobs=[])
        yield _event("content_part.done", **at, part=_text_part(text))
        item = item | {"content": [_text_part(text)]}
    if "status" in item:
        item["status"] = "incomplete" if isinstance(piece, End) and piece.cut_short else "completed"
    yield _event("output_item.done", item=item, output_index=len(output))
    output.append(item)
    return piece


def _empty_item(first: Piece) -> Json:
    if isinstance(first, Reasoning):
        return {"type": "reasoning", "id": _new_id("rs"), "summary": []}
    if isinstance(first, CallStart):
        call = {"call_id": first.id, "name": first.name, "arguments": ""}
        return {"type": "function_call", "id": _new_id("fc"), "status": "in_progress", **call}
    message: Json = {"role": "assistant", "content": []}
    return {"type": "message", "id": _new_id("msg"), "status": "in_progress", **message}


def _text_part(text: str) -> Json:
    return {"type": "output_text", "text": text, "annotations": []}


def _usage(end: End) -> Json:
    return end.usage | {
        "total_tokens": sum(end.usage.values()),
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens_details": {"reasoning_tokens": 0},
    }


def _event(kind: str, **fields: object) -> Json:
    return {"type": f"response.{kind}", **fields}


def _new_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex[:12]}"
