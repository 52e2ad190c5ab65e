"""The form accuses only what an API refuses, and says so when it cannot read something."""

import json
from collections import deque

import pytest
from anthropic import beta_tool
from pydantic_ai import Agent, ImageUrl, ModelRequest, UserPromptPart
from pydantic_ai.models.test import TestModel as AgentModel

from course.model.scripted import ScriptedModel, ask, think
from course.widgets import form
from tests.widgets.samples import PARALLEL, QUESTION, SALES, live, shown

FLAT = {"type": "function", **SALES["function"]}
OUTPUT = {"type": "function_call_output", "call_id": "call_1", "output": "1"}


def add(a: int, b: int) -> str:
    """Add two numbers."""
    return str(a + b)


def agent_run():
    return Agent(AgentModel(), tools=[add]).run_sync("Hello")


def saying(*parts):
    return [{"role": "user", "content": list(parts)}]


def responses_items():
    responses = ScriptedModel([think("Hmm."), "Wait.", ask("add", a=1)]).connect().responses
    return [QUESTION, *responses.create(model="m", input=[QUESTION]).output, OUTPUT]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (lambda: ([QUESTION], [beta_tool(add)]), "add(a, b)"),
        (lambda: ("1 + 2?", [FLAT]), "1 + 2?"),
        (lambda: (json.loads(agent_run().all_messages_json()),), "1 result"),
        (lambda: (agent_run(),), "1 result"),
        (lambda: (saying({"type": "input_text", "text": "Hello"}),), "Hello"),
        (lambda: (responses_items(),), "Hmm."),
        (lambda: (deque(PARALLEL), iter([SALES])), "sales_total(region, month)"),
    ],
)
def test_valid_input_is_drawn(given, words):
    page = shown(form(*given()))
    assert words in page
    assert "✗" not in page and "cannot read" not in page


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ((saying({"type": "image_url", "image_url": {}}),), "images"),
        (([ModelRequest([UserPromptPart(["This?", ImageUrl("a.png")])])],), "image"),
        (([QUESTION], [{"type": "web_search"}]), "web_search"),
        (([QUESTION], [add]), "function"),
        (([QUESTION, {"type": "web_search_call", "id": "a"}],), "web_search_call"),
        (([{"type": "human", "content": "Hi"}, {"type": "ai", "content": "Hi"}],), "library"),
        (([{"kind": "request", "parts": [{"part_kind": "new"}]}],), "library"),
        (([OUTPUT],), "previous_response_id"),
        ((object(),), "object"),
    ],
)
def test_what_cannot_be_read_is_not_accused(given, words):
    panel = form(*given)
    page = shown(panel)
    assert "cannot read" in page and words in page
    assert "✗" not in page and "tc-card tc-bad" not in live(panel)


def whole(api):
    script = ScriptedModel("Hello")
    if api == "messages":
        create = script.connect_anthropic().messages.create
        return create(model="m", max_tokens=9, messages=[QUESTION])
    if api == "responses":
        return script.connect().responses.create(model="m", input="Hi")
    return script.connect().chat.completions.create(model="m", messages=[QUESTION])


@pytest.mark.parametrize(
    ("appended", "own", "mistake"),
    [
        (lambda: {"total_usd": 32210}, "32210", "If it is a tool"),
        (lambda: 32210, "32210", "it is an int"),
        (lambda: [QUESTION], "role", "use extend"),
        (lambda: whole("chat"), "chatcmpl-", "response.choices[0].message"),
        (lambda: whole("chat").choices[0], "finish_reason", "its .message"),
        (lambda: whole("responses"), "resp_", "response.output"),
        (lambda: whole("messages"), "msg_", "response.content"),
    ],
)
def test_what_is_no_message_is_shown_on_a_broken_card(appended, own, mistake):
    panel = form([QUESTION, appended()])
    row = live(panel).split('<div class="tc-row ')[-1]
    assert "tc-card tc-bad" in row and own in row and mistake in row
    assert row.startswith("tc-code") and "would refuse" in shown(panel)


def test_the_json_view_shows_every_item_of_a_turn():
    panel = form(responses_items())
    panel.view.value = "JSON"
    assert all(f"messages[{n}]" in shown(panel) for n in range(5))


def test_a_run_with_a_typed_answer_ends_on_that_answer():
    run = Agent(AgentModel(), tools=[add], output_type=int).run_sync("Hello")
    page = shown(form(run.all_messages()))
    assert "The run ends here" in page and "is next" not in page
    assert "is next" in shown(form(run.all_messages()[:3]))
