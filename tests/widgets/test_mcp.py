"""Connections and the wiretap."""

import asyncio
import sys

import mcp
import pytest

from course.errors import CourseError
from course.widgets import Wiretap, connections
from course.widgets.wiretap.drawing import Crossing, exchanges
from tests.widgets.samples import live, shown, words

SERVER = """
from mcp.server import MCPServer
server = MCPServer("calculator", log_level="CRITICAL")

@server.tool()
def add(a: int, b: int) -> int:
    return a + b
"""


def in_memory():
    names = {}
    exec(SERVER, names)
    return names["server"]


def over_stdio():
    return mcp.StdioServerParameters(command=sys.executable, args=["-c", SERVER + "server.run()"])


def test_a_line_is_drawn_for_every_piece():
    panel = connections()
    panel.apps.value = 5
    assert "5 × 4 = 20 connections" in shown(panel)
    assert "5 + 4 = 9 pieces" in shown(panel)
    assert live(panel).count("<line") == 20 + 9


@pytest.mark.parametrize("target", [in_memory, over_stdio])
def test_the_tap_records_a_real_exchange(target):
    tap = Wiretap(target())

    async def talk():
        async with mcp.Client(tap) as client:
            await client.list_tools()
            await client.call_tool("add", {"a": 7})
            return await client.call_tool("add", {"a": 7, "b": 8})

    assert asyncio.run(talk()).content[0].text == "15"
    request, response = tap.messages[-2:]
    assert (request["jsonrpc"], request["method"]) == ("2.0", "tools/call")
    assert response["id"] == request["id"]
    assert response["result"]["content"][0]["text"] == "15"
    for expected in ("tools/list →", "← ✗ tool error", "← result 15"):
        assert expected in words(tap._repr_html_())


def test_responses_find_their_requests_out_of_order_and_when_both_sides_use_an_id():
    first, second = (Crossing("client", {"id": n, "method": "tools/call"}) for n in (1, 2))
    ping, pong = (
        Crossing("server", {"id": 1, "method": "ping"}),
        Crossing("client", {"id": 1, "result": {}}),
    )
    one, two = (Crossing("server", {"id": n, "result": {}}) for n in (1, 2))
    paired = exchanges([first, second, ping, two, pong, one])
    assert paired == [[first, one], [second, two], [ping, pong]]


def test_the_tap_says_what_it_needs():
    with pytest.raises(CourseError, match="MCPServer or StdioServerParameters, not str"):
        Wiretap("server.py")
