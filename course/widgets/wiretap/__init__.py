"""A transport that records the JSON-RPC messages between an MCP client and its server."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Any, Self

from course.errors import CourseError
from course.widgets.wiretap.drawing import Crossing, draw_wire


class Wiretap:
    """Use it in place of the server: `async with mcp.Client(tap) as client`. Then display it."""

    def __init__(self, target: Any) -> None:
        from mcp import StdioServerParameters
        from mcp.client._memory import InMemoryTransport
        from mcp.server import MCPServer

        from course.servers import stdio

        self._open: Callable[[Any], AbstractAsyncContextManager[Any]]
        if isinstance(target, StdioServerParameters):
            self._open = stdio
        elif isinstance(target, MCPServer):
            # mcp.Client(server) skips JSON-RPC altogether. This transport speaks it, in memory.
            self._open = InMemoryTransport
        else:
            kind = type(target).__name__
            raise CourseError(f"Wiretap needs an MCPServer or StdioServerParameters, not {kind}.")
        self._target = target
        self.crossings: list[Crossing] = []

    @property
    def messages(self) -> list[dict[str, Any]]:
        """The JSON-RPC messages of the latest connection, in the order they crossed."""
        return [crossing.message for crossing in self.crossings]

    async def __aenter__(self) -> tuple[Any, Any]:
        self.crossings = []
        self._transport = self._open(self._target)
        incoming, outgoing = await self._transport.__aenter__()
        return _Tapped(incoming, "server", self.crossings), _Tapped(
            outgoing, "client", self.crossings
        )

    async def __aexit__(self, *exception: Any) -> bool | None:
        return await self._transport.__aexit__(*exception)

    def _repr_html_(self) -> str:
        return str(draw_wire(self.crossings))


class _Tapped:
    """One direction of the connection. It passes everything on unchanged."""

    def __init__(self, stream: Any, sender: str, crossings: list[Crossing]) -> None:
        self._stream, self._sender, self._crossings = stream, sender, crossings

    def _record(self, item: Any) -> Any:
        if not isinstance(item, Exception):  # a line that was not JSON-RPC arrives as one
            message = item.message.model_dump(mode="json", by_alias=True, exclude_unset=True)
            self._crossings.append(Crossing(self._sender, message))
        return item

    async def send(self, item: Any) -> None:
        await self._stream.send(self._record(item))

    async def receive(self) -> Any:
        return self._record(await self._stream.receive())

    async def __anext__(self) -> Any:
        return self._record(await anext(self._stream))

    def __aiter__(self) -> Self:
        return self

    async def aclose(self) -> None:
        await self._stream.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_exception: object) -> None:
        await self.aclose()
