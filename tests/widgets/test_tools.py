"""The schema lab and the token budget."""

import json

import pytest

from course.model.prompt import tool_tokens
from course.widgets import schema_lab, token_budget
from tests.widgets.samples import SALES, press, shown, static, tool, words

EUROPE = {"region": "Europe", "month": "2026-11"}


def test_editing_the_definition_changes_the_verdicts_and_the_cost():
    panel = schema_lab(SALES, [EUROPE | {"region": "EMEA"}, EUROPE])
    assert f"{tool_tokens(SALES)} tokens" in shown(panel)
    assert shown(panel).count("Refused. region: 'Europe' is not one of") == 1
    press(panel, "Edit 2")
    assert words(static(panel)).count("Refused") == 2
    panel.definition.value = panel.definition.value.replace('"APAC"', '"APAC", "Europe"')
    assert "Refused" not in shown(panel)
    more = tool_tokens(json.loads(panel.definition.value)) - tool_tokens(SALES)
    assert f"(+{more} since you began)" in shown(panel)


@pytest.mark.parametrize(
    ("definition", "complaint"),
    [
        ("{", "Line 1, column 2"),
        ("{}", "not in this API's shape"),
        (json.dumps(tool("two words")), "letters, digits"),
        (json.dumps(tool("t", a={"type": "str"})), "JSON's types are"),
        (json.dumps(tool("t", a={"minimum": "one"})), "The schema is wrong at"),
        (json.dumps(tool("t", region={"$ref": "#/$defs/gone"})), "not in the definition"),
    ],
)
def test_a_broken_definition_is_explained_and_accepts_nothing(definition, complaint):
    panel = schema_lab(SALES)
    panel.definition.value = definition
    assert complaint in shown(panel)
    assert "Accepted" not in shown(panel)


def test_the_budget_follows_the_ticks():
    tools = [tool(f"{service}_{n}", "word " * n) for service in ("chat", "git") for n in range(6)]
    costs = [tool_tokens(definition) for definition in tools]
    panel = token_budget(tools, context=sum(costs) - 5)
    assert "5 tokens over" in shown(panel)
    press(panel, "chat")
    panel.items[-1].box.value = False
    assert panel.total == sum(costs[6:-1])
    assert f"{panel.total} tokens for 5 tools" in shown(panel)
    press(panel, "Tick none")
    assert f"{sum(costs) - 5} tokens are left" in shown(panel)
    assert f"☐ 5 {costs[-1]}" in words(static(panel))
