"""The transport under the real clients: read the request, apply the rulebook, ask a model."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain

import httpx2

from course.errors import CourseError
from course.model.conversation import Fault, Json, Refused, Request
from course.model.dialects import DIALECTS
from course.model.pieces import Model
from course.model.prompt import request_tokens
from course.model.rulebook import request_faults
from course.model.stop_sequences import until_stop

PATHS = {path: each for each in DIALECTS for path in (each.path, each.count_path) if path}


class RulebookTransport(httpx2.BaseTransport):
    def __init__(
        self, model: Model, on_refusal: Callable[[Request, list[Fault]], None] | None = None
    ) -> None:
        self.model = model
        self.on_refusal = on_refusal

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        try:
            return self._answer(request)
        except Refused as refusal:
            return _error(400, "invalid_request_error", str(refusal), refusal.error_code)
        except CourseError as trouble:
            return _error(503, "api_error", str(trouble))

    def _answer(self, http: httpx2.Request) -> httpx2.Response:
        dialect = PATHS.get(http.url.path)
        if dialect is None or http.method != "POST":
            return _error(404, "not_found_error", f"A local model serves {', '.join(PATHS)}.")
        body = json.loads(http.read())
        counting = http.url.path == dialect.count_path
        dialect.refuse_by_version(http.headers, body)
        request = replace(dialect.read_request(body), model=str(body.get("model")))
        # A misshapen message has strange fields too, and its shape is the better thing to name.
        if faults := request_faults(request) or dialect.fields.faults(body, counting):
            if self.on_refusal:
                self.on_refusal(request, faults)
            raise Refused(" ".join(fault.message for fault in faults[:3]))
        if counting:
            return httpx2.Response(200, json={"input_tokens": request_tokens(request)})
        pieces = until_stop(self.model(request), request)
        if not body.get("stream"):
            return httpx2.Response(200, json=dialect.write_reply(pieces, body))
        # Take the first piece now, while a refusal can still be a status code.
        events = dialect.write_stream(chain([next(pieces)], pieces), body)
        headers = {"content-type": "text/event-stream"}
        return httpx2.Response(200, headers=headers, content=_server_sent(events))


class InThread(httpx2.AsyncBaseTransport):
    """Any transport, for an async client: waiting on the model must not block the event loop."""

    def __init__(self, transport: httpx2.BaseTransport) -> None:
        self.transport = transport

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        await request.aread()
        response = await asyncio.to_thread(self.transport.handle_request, request)
        assert isinstance(response.stream, httpx2.SyncByteStream)
        chunks = iter(response.stream)

        async def body() -> AsyncIterator[bytes]:
            try:
                while (chunk := await asyncio.to_thread(next, chunks, None)) is not None:
                    yield chunk
            finally:
                response.close()

        return httpx2.Response(response.status_code, headers=response.headers, content=body())


def _server_sent(events: Iterable[Json]) -> Iterator[bytes]:
    for event in events:
        heading = f"event: {event['type']}\n" if "type" in event else ""
        yield f"{heading}data: {json.dumps(event)}\n\n".encode()


def _error(status: int, kind: str, message: str, code: str | None = None) -> httpx2.Response:
    error: Json = {"type": kind, "message": message}
    if code:
        error["details"] = {"error_code": code}
    body = {"type": "error", "error": error}
    return httpx2.Response(status, json=body, headers={"x-should-retry": "false"})
