"""One scripted reply, through each real client."""

import asyncio
import json

import pytest
from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from course.model.prompt import render, render_chat
from course.model.reading import read
from course.model.rulebook import faults
from course.model.scripted import Runaway, ScriptedModel, ask
from tests.model.samples import SALES, USER, anthropic_tool, asked, result

ARGUMENTS = [{"region": "EMEA", "month": month} for month in ("2026-11", "2026-10")]
REPLY = ["Let me look.", *(ask("sales_total", **each) for each in ARGUMENTS)]


@pytest.mark.parametrize("streamed", [False, True])
def test_chat_completions(streamed):
    completions = ScriptedModel(REPLY).connect().chat.completions
    if streamed:
        with completions.stream(model="m", messages=[USER]) as stream:
            (choice,) = stream.get_final_completion().choices
    else:
        (choice,) = completions.create(model="m", messages=[USER]).choices
    assert (choice.finish_reason, choice.message.content) == ("tool_calls", "Let me look.")
    assert [json.loads(call.function.arguments) for call in choice.message.tool_calls] == ARGUMENTS


@pytest.mark.parametrize("streamed", [False, True])
def test_messages(streamed):
    messages = ScriptedModel(REPLY).connect_anthropic().messages
    request = {"model": "m", "max_tokens": 9, "messages": [USER], "tools": [anthropic_tool()]}
    if streamed:
        with messages.stream(**request) as stream:
            reply = stream.get_final_message()
    else:
        reply = messages.create(**request)
    assert (reply.stop_reason, reply.content[0].text) == ("tool_use", "Let me look.")
    assert [block.input for block in reply.content[1:]] == ARGUMENTS


def test_responses_round_trip():
    model = ScriptedModel(REPLY, "Done.")
    responses, tools = model.connect().responses, [{"type": "function", **SALES["function"]}]
    items = [USER, *responses.create(model="m", input=[USER], tools=tools).output]
    items += [
        {"type": "function_call_output", "call_id": c.call_id, "output": "1"} for c in items[2:]
    ]
    assert responses.create(model="m", input=items, tools=tools).output_text == "Done."
    assert [turn.call_id for turn in model.results] == ["call_1", "call_2"]


def test_pydantic_ai_messages_read_as_what_was_sent():
    def sales_total(region: str, month: str) -> dict:
        return {"month": month}

    script = ScriptedModel([*REPLY, ask("sales_total", region=1)], "Done.")
    model = OpenAIChatModel("m", provider=OpenAIProvider(openai_client=script.connect_async()))
    agent = Agent(model, instructions="Be brief.", tools=[sales_total])
    seen = read(asyncio.run(agent.run("Go.")).all_messages()[:-1], agent)
    assert not faults(seen)
    assert render(seen) == render(script.requests[-1].conversation)


def test_results_reach_the_prompt_in_the_order_of_their_calls():
    prompt = render_chat([USER, asked("a", "b"), result("b", "second"), result("a", "first")])
    assert ">first</tool_response>\n<tool_response>second<" in prompt


@pytest.mark.parametrize(
    "marker", ["<|end_of_text|>", "<|start_of_role|>", "</tool_response>", "<tool_call>", "<tools>"]
)
def test_text_cannot_add_to_the_structure_of_the_prompt(marker):
    harmless, marked = (render_chat([USER, asked("a"), result("a", t)]) for t in ("x", marker))
    assert marked.count(marker) == harmless.count(marker)


def test_a_loop_that_swallows_errors_is_still_stopped():
    client = ScriptedModel("Hi").connect()
    with pytest.raises(Runaway):
        for _ in range(100):
            try:
                client.chat.completions.create(model="m", messages=[result("a")])
            except Exception:
                continue
