"""Run MCP servers from a notebook."""

import asyncio
import logging
import socket
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any

from course.errors import CourseError

if TYPE_CHECKING:
    from mcp import StdioServerParameters
    from mcp.server import MCPServer


@asynccontextmanager
async def stdio(program: "StdioServerParameters") -> AsyncIterator[Any]:
    """mcp's `stdio_client`, with the server's stderr in a real file, which Colab's is not."""
    from mcp import ConnectionClosedError, stdio_client

    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        try:
            async with stdio_client(program, errlog=log) as streams:
                yield streams
        except Exception as error:
            group = error if isinstance(error, ExceptionGroup) else ExceptionGroup("", [error])
            if not group.subgroup(ConnectionClosedError):
                raise
            log.seek(0)
            if last_words := log.read()[-1500:].strip():
                advice = f"Its last line was: {last_words.splitlines()[-1]}\n\n{last_words}"
            else:
                advice = "It wrote no error. Does its file end with server.run()?"
            raise CourseError(f"The server stopped. {advice}") from error


@asynccontextmanager
async def over_http(server: "MCPServer") -> AsyncIterator[str]:
    """Serve streamable HTTP on a free loopback port while the block runs. Yields the URL."""
    import uvicorn

    web = uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        serving = asyncio.create_task(web.serve([listener]))
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        finally:
            web.should_exit = True
            await serving


class _OneLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        while error and error.__cause__:
            error = error.__cause__
        return f"log: {record.getMessage()}" + (f" ({error!r})" if error else "")


def shorten_logs() -> None:
    """Log warnings and errors alone, on one line each.

    Otherwise the first MCPServer() turns on INFO logging for every library in the kernel.
    """
    handler = logging.StreamHandler()
    handler.setFormatter(_OneLine())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
