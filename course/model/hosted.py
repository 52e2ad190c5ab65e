"""The transport to a hosted endpoint. It alone holds the key, so no client or error can show it."""

import json
import sys

import httpx2

from course.model.settings import Endpoint

# The addresses and models that are known to take tools only with reasoning off.
_needs_reasoning_off: set[tuple[str, str]] = set()


class HostedTransport(httpx2.BaseTransport):
    def __init__(self, endpoint: Endpoint) -> None:
        self._key = endpoint.key
        self._network = httpx2.Client()  # a client, since it honours the proxy settings

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        content = request.read()
        is_chat = request.method == "POST" and request.url.path.endswith("/chat/completions")
        body = json.loads(content) if is_chat else {}
        if not body.get("tools") or "reasoning_effort" in body:
            return self._send(request, content)
        model = (str(request.url), str(body.get("model")))
        reasoning_off = json.dumps(body | {"reasoning_effort": "none"}).encode()
        if model in _needs_reasoning_off:
            return self._send(request, reasoning_off)
        first = self._send(request, content)
        if not _is_about_reasoning(first):
            return first
        second = self._send(request, reasoning_off)
        if _is_about_reasoning(second):
            return first  # This model always reasons, and its first refusal says what to do.
        if second.is_success and model not in _needs_reasoning_off:
            _needs_reasoning_off.add(model)
            print(
                f"{model[1]} refused tools while its reasoning was on, so the course asked again "
                'with reasoning_effort="none", and will add that to each request with tools. '
                "In a program of your own, pass it yourself, or use the Responses API.",
                file=sys.stderr,
            )
        return second

    def _send(self, request: httpx2.Request, content: bytes) -> httpx2.Response:
        headers = request.headers.copy()
        headers.pop("content-length", None)
        if "x-api-key" in headers:
            headers["x-api-key"] = self._key
        elif self._key:
            headers["authorization"] = f"Bearer {self._key}"
        keyed = httpx2.Request(
            request.method,
            request.url,
            headers=headers,
            content=content,
            extensions=request.extensions,
        )
        response = self._network.send(keyed, stream=True)
        if response.is_success:
            return httpx2.Response(
                response.status_code, headers=response.headers, stream=response.stream
            )
        # Some providers quote a wrong key back.
        body = (
            response.read().replace(self._key.encode(), b"[key]") if self._key else response.read()
        )
        kept = {
            name: value
            for name, value in response.headers.items()
            if name in ("content-type", "retry-after")
        }
        return httpx2.Response(response.status_code, headers=kept, content=body)

    def close(self) -> None:
        self._network.close()


def _is_about_reasoning(response: httpx2.Response) -> bool:
    return response.status_code == 400 and "reasoning_effort" in response.text
