import re

import anthropic
import openai
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.model.prompt import render
from course.model.reading import read
from course.model.rulebook import faults
from course.model.scripted import ScriptedModel
from tests.model.samples import SALES, USER, anthropic_tool, asked, result, tool


def schema(part, **more):
    return {"type": "object", "properties": {"x": part}, **more}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"messages": [USER, asked("a", "b"), result("a")]}, "there is none for b"),
        ({"messages": [USER, asked("a"), USER, result("a")]}, "there is none for a"),
        ({"messages": [USER, result("a")]}, "must follow the assistant message"),
        ({"messages": [USER, asked("a"), result("z")]}, "answers 'z'"),
        ({"messages": [USER, asked("a"), result("a"), result("a")]}, "already has a result"),
        ({"messages": [USER, asked("a"), result("a", {"total": 1})]}, "not a dict"),
        ({"messages": [USER, asked("a"), result("a", [1, 2])]}, "not a list"),
        ({"messages": [{"role": "robot", "content": "Hi"}]}, "'robot'"),
        ({"messages": ["Hi"]}, "must be a dict"),
        ({"messages": []}, "empty"),
        ({"tools": [tool(name="sales.total")]}, "1 to 64"),
        ({"tools": [tool(name="x" * 65)]}, "1 to 64"),
        ({"tools": [SALES, SALES]}, "Names must differ"),
        ({"tools": [tool(name=f"t{n}") for n in range(129)]}, "limit is 128"),
        ({"tools": [tool(parameters=schema({"type": "array"}))]}, 'needs "items"'),
        ({"tools": [tool(parameters=schema({"type": "float"}))]}, "JSON's types"),
        ({"tools": [tool(strict=True)]}, "additionalProperties"),
        (
            {"tools": [tool(strict=True, parameters=schema({}, additionalProperties=False))]},
            "'x' is not",
        ),
        ({"tools": [anthropic_tool()]}, "not in this API's shape"),
        ({"tool_choice": "required"}, "no tools were sent"),
        ({"tool_choice": "sales_total", "tools": [SALES]}, "tool_choice must be"),
        (
            {"tool_choice": {"type": "function", "function": {"name": "x"}}, "tools": [SALES]},
            "not among",
        ),
        ({"temperature": 3}, "from 0 to 2"),
    ],
)
def test_chat_completions_refuses(changes, cause):
    client = ScriptedModel("Hi").connect()
    with pytest.raises(openai.BadRequestError, match=re.escape(cause)):
        client.chat.completions.create(**{"model": "m", "messages": [USER]} | changes)


USE = {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "t", "input": {}}]}
RESULT = {"type": "tool_result", "tool_use_id": "a", "content": "1"}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"tools": [SALES]}, "input_schema"),
        ({"tools": [anthropic_tool(input_examples=[{"region": "Mars"}])]}, "input_examples"),
        ({"tools": [anthropic_tool(defer_loading=True)]}, "defer_loading"),
        ({"messages": [{"role": "system", "content": "Hi"}, USER]}, "instructions in system="),
        ({"messages": [USER, USE]}, "none for a"),
        (
            {
                "messages": [
                    USER,
                    USE,
                    {"role": "user", "content": [{"type": "text", "text": "!"}, RESULT]},
                ]
            },
            "none for a",
        ),
        (
            {
                "messages": [
                    USER,
                    USE,
                    {"role": "user", "content": [RESULT | {"content": {"n": 1}}]},
                ]
            },
            "not a dict",
        ),
    ],
)
def test_messages_refuses(changes, cause):
    client = ScriptedModel("Hi").connect_anthropic()
    with pytest.raises(anthropic.BadRequestError, match=cause):
        client.messages.create(**{"model": "m", "max_tokens": 9, "messages": [USER]} | changes)


def test_what_hosted_apis_take_is_taken():
    messages = [USER, asked("a", "b"), result("b"), result("a", [{"type": "text", "text": "2"}])]
    reply = (
        ScriptedModel("Hi")
        .connect()
        .chat.completions.create(model="m", messages=messages, tools=[SALES])
    )
    assert reply.choices[0].message.content == "Hi"
    long_name = anthropic_tool(name="x" * 128, cache_control={"type": "ephemeral"})
    reply = (
        ScriptedModel("Hi")
        .connect_anthropic()
        .messages.create(model="m", max_tokens=9, messages=[USER], tools=[long_name])
    )
    assert reply.content[0].text == "Hi"


WORDS = "role content tool_calls tool_call_id id type function name arguments parameters properties"
WORDS += " user assistant tool tool_use tool_result input input_schema text items required strict"
WORDS += " object array function_call function_call_output"
word = st.sampled_from(WORDS.split())
junk = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | word,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(word, inner, max_size=5),
    max_leaves=15,
)
broken_message = st.fixed_dictionaries(
    {"role": word}, optional={"content": junk, "tool_calls": junk, "type": word}
)
broken_tool = st.builds(lambda part: tool(parameters=schema(part), strict=True), junk)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(junk | broken_message, max_size=4), st.lists(junk | broken_tool, max_size=2))
def test_any_broken_conversation_can_be_read_judged_and_drawn(messages, tools):
    conversation = read(messages, tools)
    for fault in faults(conversation):
        assert fault.turn is None or fault.turn < len(conversation.turns)
    assert render(conversation).endswith("assistant<|end_of_role|>")
