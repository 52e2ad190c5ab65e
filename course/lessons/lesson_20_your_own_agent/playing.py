"""Build a student's own server, whatever its subject, and play calls on it."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from course.checks.logs import logged_crash
from course.checks.servers import require_reason
from course.checks.suites import listed
from course.checks.trial import Trial, attempt
from course.model.conversation import Json

if TYPE_CHECKING:
    from mcp.server import MCPServer
    from mcp.types import Tool

Calls = Sequence[tuple[str, Json]]


@dataclass
class Played:
    trial: Trial  # its value is the text of the last result
    failed: bool  # whether the last call did
    before: Any
    after: Any


def built(make_server: Any) -> tuple["MCPServer", Json]:
    from mcp.server import MCPServer

    trial = attempt(make_server)
    server, data = trial.returned_pair("make_server should end in `return server, data`.")
    trial.require(
        isinstance(server, MCPServer) and isinstance(data, dict),
        "make_server should return an MCPServer and then a dict.",
        "The dict holds everything that the tools read and change.",
    )
    try:
        comparable = copy.deepcopy(data) == data
    except TypeError:
        comparable = False
    trial.require(
        comparable,
        "the data cannot be copied and compared.",
        "Keep to plain values, such as dicts, lists, strings and numbers.",
    )
    return server, data


async def tools_of(server: "MCPServer") -> dict[str, "Tool"]:
    return {tool.name: tool for tool in await server.list_tools()}


def only_reads(tool: "Tool") -> bool:
    return bool(tool.annotations and tool.annotations.read_only_hint)


def is_call(value: Any) -> bool:
    return isinstance(value, tuple | list) and [*map(type, value)] == [str, dict]


async def play(make_server: Any, calls: Calls) -> Played:
    """Make these calls, in order, on a new server."""
    import mcp

    server, data = built(make_server)
    tools, before, failed = await tools_of(server), copy.deepcopy(data), False
    trial = Trial(make_server, f"on a new server, {listed(calls)}")
    trial.require(
        all(name in tools for name, _ in calls),
        "a call names a tool that your server lacks.",
        expected=", ".join(tools),
    )
    async with mcp.Client(server) as session:
        for name, arguments in calls:
            try:
                result = await session.call_tool(name, copy.deepcopy(arguments))
            except Exception as error:
                trial.note(error)
                trial.fail("a call got no result.", "Here, leave asking the user to the agent.")
            failed = result.is_error
            trial.value = "\n".join(getattr(block, "text", "") for block in result.content)
            if crash := logged_crash():
                trial.note(crash)
                trial.explain("^ValidationError", "Does the tool return what its type hint says?")
                trial.finished(
                    "a tool raised an exception that the client cannot read.",
                    "Only a ToolError keeps its message.",
                )
            require_reason(trial, name, result)
    return Played(trial, failed, before, data)
