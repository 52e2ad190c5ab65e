"""A notebook with every widget in it. Scripts stand in for the model."""

SET_UP = """
import time
import mcp
import course
from course.model.local import client
from course.model.scripted import ScriptedModel, ask
from course.widgets import *
from course.world.catalogue import catalogue
from course.world.chats import long_chat
from mcp.server import MCPServer
from tests.widgets.samples import PARALLEL, SALES
from tests.widgets.test_waterfall import span

course.connect = ScriptedModel(ask("sales_total", month="2026-11"), "It fell, I am told.").connect
client.next_tokens = lambda prompt: (
    [("No", 0.8), ("<tool_call>", 0.1)] if "Never" in prompt else [("<tool_call>", 0.6), ("I", 0.3)]
)
server = MCPServer("sales", log_level="CRITICAL")

@server.tool()
def sales_total(region: str, month: str) -> dict:
    time.sleep(0.05)
    return {"total": 412000}

timeline, tap = Timeline(), Wiretap(server)
timed = timeline.watch("One after another", {"sales_total": sales_total})["sales_total"]
timed("EMEA", "2026-10"), timed("EMEA", "2026-11")
async with mcp.Client(tap) as connection:
    await connection.call_tool("sales_total", {"region": "EMEA", "month": "2026-11"})
    await connection.call_tool("sales_total", {"region": "EMEA"})
"""
WIDGETS = {
    "form": "form([{'role': 'user', 'content': 'Is <u>this</u> text?'}, *PARALLEL[1:]], [SALES])",
    "broken_form": "form([*PARALLEL[:2], {'total_usd': 32210}, *PARALLEL[3:]], [SALES, print])",
    "be_the_model": "be_the_model('Sales?', [SALES, catalogue()[0]], "
    "{'sales_total': sales_total, catalogue()[0]['function']['name']: dict})",
    "be_the_code": "be_the_code('Sales?', [SALES])",
    "waterfall": "waterfall([span('invoke_agent on_call', 1, None, 0, 4), "
    "span('execute_tool sales_total', 2, 1, 1, 3, error='Timed out.')])",
    "wheel": "wheel('Sales?', [SALES])",
    "schema_lab": "schema_lab(SALES, [{'region': 'EMEA', 'month': '2026-11'}, {'region': 'Mars'}])",
    "timeline": "timeline",
    "board": "evaluation_board({'Four careful sentences': lambda: True, 'Vague': bool}, runs=12)",
    "budget": "token_budget(catalogue()[::3])",
    "context_meter": "context_meter(long_chat(12), ways={'Last turn': lambda m: m[-3:]})",
    "connections": "connections()",
    "wire": "tap",
    "quiz": "quiz('03')",
    "flashcards": "flashcards('03')",
}


class Gallery:
    """`gallery["quiz"]` is that widget on the page, live or as its picture."""

    def __init__(self, lab):
        self.lab, self.page = lab, lab.page
        self.file = lab.run(SET_UP, *WIDGETS.values())
        self["flashcards"].get_by_role("button", name="Turn it over").wait_for()

    def __getitem__(self, name):
        return self.lab.widget(list(WIDGETS).index(name) + 1)
