"""Support tickets, and the logs of the pods that run the web shop."""

import json
from typing import TYPE_CHECKING, Annotated, Any

from course.world.files import COMPANY

if TYPE_CHECKING:
    from mcp.server import MCPServer


def tickets() -> dict[str, dict[str, Any]]:
    """A fresh copy of all tickets, by id."""
    return {each["id"]: each for each in json.loads((COMPANY / "tickets.json").read_bytes())}


def list_tickets() -> dict[str, list[str]]:
    """List the ids of the open support tickets."""
    return {"ids": [each["id"] for each in tickets().values() if each["status"] == "open"]}


def get_ticket(ticket_id: Annotated[str, "A ticket's id, such as T-123."]) -> dict[str, Any]:
    """Get the status and subject of one support ticket."""
    if not (ticket := tickets().get(ticket_id)):
        return {"error": f"There is no ticket {ticket_id}."}
    return {key: ticket[key] for key in ("id", "status", "subject")}


def pod_logs(pod: str) -> list[str] | dict[str, str]:
    """Get the logs of a pod."""
    logs: dict[str, list[str]] = json.loads((COMPANY / "pod-logs.json").read_bytes())
    return logs.get(pod, {"error": f"There is no pod {pod}. Use one of: {', '.join(logs)}."})


def ticket_server() -> "MCPServer":
    """The support team's MCP server, over its own copy of the tickets."""
    from mcp.server import MCPServer
    from mcp.server.mcpserver.exceptions import ToolError

    server, store = MCPServer("tickets"), tickets()

    def find(ticket_id: str) -> dict[str, Any]:
        if ticket_id not in store:
            raise ToolError(f"There is no ticket {ticket_id}.")
        return store[ticket_id]

    @server.tool()
    def search(query: str) -> str:
        """Search."""
        found = [each for each in store.values() if query.lower() in json.dumps(each).lower()]
        return json.dumps([{"id": each["id"], "subject": each["subject"]} for each in found])

    @server.tool()
    def read_ticket(ticket_id: str) -> str:
        """Read what the customer wrote in one support ticket."""
        return json.dumps({"id": ticket_id, "customer_wrote": find(ticket_id)["body"]})

    @server.tool()
    def delete_ticket(ticket_id: str) -> str:
        """Delete a support ticket for good."""
        del store[find(ticket_id)["id"]]
        return f"Deleted {ticket_id}."

    return server
