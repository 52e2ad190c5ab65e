"""Reach a server over real HTTP, but inside this process: the grader's sandbox has no network."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from course.checks.logs import logged_crash
from course.checks.prose import describes
from course.checks.servers import require_reason
from course.checks.trial import Trial
from course.checks.values import show_call
from course.model.conversation import Json
from course.world.login import LOGIN_URL, ORDERS_URL

if TYPE_CHECKING:
    import httpx2
    from mcp.server import MCPServer
    from mcp.server.auth.provider import AccessToken
    from mcp.types import CallToolResult, Tool

# No socket is opened. The server only looks at the name.
HOST = "http://127.0.0.1:8000"


@dataclass
class Tokens:
    """A token verifier that knows the tokens that it has issued."""

    known: dict[str, "AccessToken"] = field(default_factory=dict)
    was_asked: bool = False

    def issue(self, user: str, scope: str, audience: str = ORDERS_URL) -> str:
        from mcp.server.auth.provider import AccessToken

        token = f"token-{len(self.known) + 1}"
        self.known[token] = AccessToken(
            token=token,
            client_id="sales-chat",
            subject=user,
            scopes=scope.split(),
            resource=audience,
        )
        return token

    async def verify_token(self, token: str) -> "AccessToken | None":
        self.was_asked = True
        return self.known.get(token)

    def server(self) -> "MCPServer":
        """One with no tools, which lets in any of these tokens."""
        from mcp.server import MCPServer
        from mcp.server.auth.settings import AuthSettings

        auth = AuthSettings.model_validate({"issuer_url": LOGIN_URL, "resource_server_url": None})
        return MCPServer("orders", token_verifier=self, auth=auth)


@asynccontextmanager
async def web_client(server: "MCPServer", token: str | None) -> AsyncIterator["httpx2.AsyncClient"]:
    import httpx2

    app = server.streamable_http_app()
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    transport = httpx2.ASGITransport(app, raise_app_exceptions=False)
    async with (
        app.router.lifespan_context(app),
        httpx2.AsyncClient(transport=transport, base_url=HOST, headers=headers) as web,
    ):
        yield web


async def call_as(
    server: "MCPServer", token: str, who: str, name: str, arguments: Json, **options: Any
) -> tuple[Trial, "Tool", "CallToolResult"]:
    """Call a student's tool with a token. The trial's value is the text that came back."""
    import mcp
    from mcp.client.streamable_http import streamable_http_client

    trial = Trial(server, f"{show_call(name, **arguments)}, with {who}")
    async with (
        web_client(server, token) as web,
        mcp.Client(
            streamable_http_client(f"{HOST}/mcp", http_client=web),
            validate_tool_results=False,
            **options,
        ) as session,
    ):
        tool = _offered(trial, (await session.list_tools()).tools, name, arguments)
        try:
            result = await session.call_tool(name, arguments)
        except Exception as error:
            trial.note(logged_crash() or error)
            trial.explain("(?i)back-?channel", "Ask from a resolver that returns Elicit(...).")
            trial.fail("the call got no result.", "Read the error, and compare with the example.")
    trial.value = "\n".join(getattr(block, "text", "") for block in result.content)
    if crash := logged_crash():
        trial.note(crash)
        trial.explain("'AccessToken' object is not sub", "Reach a token's fields with dots.")
        trial.explain("'ToolError' object has no", "A ToolError must be raised, not returned.")
        trial.explain("^ValidationError", "Does the tool return what its type hint says?")
        trial.finished(
            "the tool raised an exception that the client cannot read.",
            "Only a ToolError keeps its message. A dict's .get gives None for a missing key.",
        )
    require_reason(trial, name, result)
    return trial, tool, result


def _offered(trial: Trial, tools: list["Tool"], name: str, arguments: Json) -> "Tool":
    tool = next((each for each in tools if each.name == name), None)
    if tool is None:
        trial.fail(
            "the server lacks a tool that it should have.",
            "Is the function registered with @server.tool(), under the name asked for?",
            f"a tool named {name}",
        )
    trial.require(
        describes(tool.description),
        "a tool has no description.",
        "The server takes it from the docstring.",
    )
    offered = tool.input_schema.get("properties", {})
    if set(offered) != set(arguments):
        trial.evidence["Its parameters"] = ", ".join(offered) or "none"
        trial.fail(
            "a tool's parameters are not the ones asked for.",
            "Whatever is in the schema, the model chooses.",
            ", ".join(arguments) or "none",
        )
    return tool
