"""The transport to a hosted endpoint. It alone holds the key, so no client or error can show it."""

import json

import httpx2

from course.model.settings import Endpoint


class HostedTransport(httpx2.BaseTransport):
    def __init__(self, endpoint: Endpoint) -> None:
        self._key = endpoint.key
        self._network = httpx2.Client()  # a client, since it honours the proxy settings
        self._without_reasoning = False

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        response = self._send(request)
        # Some models take tools only with reasoning off, and others refuse that very setting.
        refused = response.status_code == 400 and "reasoning_effort" in response.text
        if refused and not self._without_reasoning:
            self._without_reasoning = True
            response = self._send(request)
        return response

    def _send(self, request: httpx2.Request) -> httpx2.Response:
        content = request.read()
        if self._without_reasoning and request.url.path.endswith("/chat/completions"):
            content = json.dumps({"reasoning_effort": "none", **json.loads(content)}).encode()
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
