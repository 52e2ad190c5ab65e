"""MCP servers for checks to offer, and ways to try a student's. Every connection is in memory."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from course.checks.logs import logged_crash
from course.checks.prose import describes
from course.checks.trial import Trial, attempt
from course.checks.values import show, show_call
from course.model.conversation import Json

if TYPE_CHECKING:
    from mcp.server import MCPServer
    from mcp.types import CallToolResult, Tool

# The blocks that a tool gives for these keys. None stands for an image.
BLOCKS: dict[str, list[str | None]] = {
    "three blocks": ["Birch is free.", "Oak is taken.", "Elm is shut."],
    "zero blocks": [],
    "an image and text": [None, "Sales by month."],
}
HANG_UP = "the connection breaks"
# The stubs of release 0.1.0, which asked for none of these. Students still hold them.
FIRST_DOCSTRINGS = {
    "The names of the server's tools, and the text of one call's result.",
    "The five-step loop, with its tools on an MCP server.",
    "Call a tool on a server, and never raise.",
    "One tool message for each call.",
}


def server_of(functions: Mapping[str, Callable[..., Any]]) -> "MCPServer":
    """Each tool takes one string, `key`. It fails when that begins with "No", and gives other
    than one block of text when it is one that `BLOCKS` lists."""
    from mcp.server import MCPServer
    from mcp.server.mcpserver import Image
    from mcp.server.mcpserver.exceptions import ToolError

    def offered(function: Callable[..., Any]) -> Callable[[str], Any]:
        def tool(key: str) -> Any:
            if key.startswith("No"):
                raise ToolError(key)
            text = json.dumps(function(key=key))
            if key not in BLOCKS:
                return text
            return [each or Image(data=b"picture", format="png") for each in BLOCKS[key]]

        return tool

    server = MCPServer("check")
    for name, function in functions.items():
        server.add_tool(
            offered(function), name, description=f"Runs {name}.", structured_output=False
        )
    return server


def was_never_asked(answer: Any, keys: Iterable[Any]) -> bool:
    """Whether a case is about a rule that the answer's own notebook did not state."""
    return answer.__doc__ in FIRST_DOCSTRINGS and any(key in (*BLOCKS, HANG_UP) for key in keys)


def explain_blocks(trial: Trial, keys: Iterable[Any]) -> None:
    if unusual := [key for key in keys if key in BLOCKS]:
        trial.evidence["The tool gave"] = ", then ".join(unusual)
        trial.explain("^IndexError", "A result may have no blocks. Loop over result.content.")
        trial.explain("ImageContent", 'Only a block whose type is "text" has .text.')


def judge_whole_text(trial: Trial, text: Any, key: str) -> None:
    """Fail unless this holds the text of every block, however they are joined."""
    trial.evidence["The text"] = show(text)
    trial.require(
        isinstance(text, str) and "TextContent(" not in text and "type='text'" not in text,
        "the result's blocks were not turned into one string.",
        "Join the .text of each block. With no blocks, that is an empty string.",
    )
    trial.require(
        all(each in text for each in BLOCKS[key] if each),
        "part of the result was lost.",
        "result.content is a list of blocks. Read the text of all of them.",
    )


def listed_tool(name: str, description: str | None, schema: Json) -> "Tool":
    from mcp.types import Tool

    return Tool(name=name, description=description, input_schema=schema)


def students_server(build: Any, *given: Any) -> Trial:
    """Call a function that should build a server. The trial's value is the server."""
    from mcp.server import MCPServer

    trial = attempt(build, *given)
    trial.require(
        isinstance(trial.returned(), MCPServer),
        "it should return the MCPServer.",
        "Return the server itself, without running it.",
    )
    return trial


async def use_tool(
    made: Trial, name: str, arguments: Json, words: int = 1
) -> tuple[Trial, "CallToolResult"]:
    """Call a tool of the student's server. The trial's value is the text that came back.

    The tool's description must have this many `words`.
    """
    import mcp

    trial = Trial(
        made.function, f"{made.evidence['We tried']}\nthen {show_call(name, **arguments)} over MCP"
    )
    async with mcp.Client(made.value, validate_tool_results=False) as session:
        tools = {tool.name: tool for tool in (await session.list_tools()).tools}
        trial.require(
            name in tools,
            "the server lacks a tool that it should have.",
            "Is the function registered with @server.tool(), under the name asked for?",
            f"a tool named {name}",
        )
        trial.require(
            describes(tools[name].description),
            "a tool has no description.",
            "The server takes it from the docstring.",
        )
        trial.require(
            describes(tools[name].description, words),
            "a tool's description is too short for a colleague to act on.",
            "Write a sentence that says what it does.",
        )
        trial.require(
            [tool.description for tool in tools.values()].count(tools[name].description) == 1,
            "two tools have the same description.",
            "The model must be able to tell them apart.",
        )
        trial.require(
            set(tools[name].input_schema.get("properties", ())) == set(arguments),
            "a tool's parameters are not the ones asked for.",
            "Their names are part of what the server offers.",
            ", ".join(arguments),
        )
        result = await session.call_tool(name, arguments)
    trial.value = "\n".join(getattr(block, "text", "") for block in result.content)
    if crash := logged_crash():
        trial.note(crash)
        trial.explain(
            "^ValidationError",
            "Does the tool return what its type hint says? To fail, raise ToolError, and do not "
            "return it.",
        )
    return trial, result


def judge_tool_error(trial: Trial, result: "CallToolResult", mention: str, what: str) -> None:
    trial.require(
        result.is_error,
        "a call that has no answer was reported as a success.",
        "Raise ToolError, so that the result is marked is_error.",
    )
    trial.finished(
        "the tool raised an exception that the client cannot read.",
        "Only a ToolError keeps its message. The server hides that of any other exception.",
    )
    trial.require(
        mention.lower() in trial.value.lower(),
        f"the error that the client gets does not mention {what}.",
        "Put it in the ToolError's message, which is all that the model will read.",
    )


def require_reason(trial: Trial, name: str, result: "CallToolResult") -> None:
    """If the call failed, the trial's value must say more than that."""
    trial.require(
        not result.is_error or describes(trial.value.removeprefix(f"Error executing tool {name}")),
        "the error message says nothing.",
        "Give ToolError a sentence that a reader could act on.",
    )
