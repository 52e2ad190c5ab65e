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
from tests.model.samples import OLDER_ANTHROPIC, SALES, USER, anthropic_tool, asked, result, tool


def schema(part, **more):
    return {"type": "object", "properties": {"x": part}, **more}


def closed(part, *more_required):
    return schema(part, required=["x", *more_required], additionalProperties=False)


def output_format(fitting):
    return {"type": "json_schema", "json_schema": {"name": "r", "strict": True, "schema": fitting}}


def allowed(name):
    tools = [{"type": "function", "function": {"name": name}}]
    return {"type": "allowed_tools", "allowed_tools": {"mode": "auto", "tools": tools}}


def saying(*parts, role="user"):
    return {"role": role, "content": list(parts)}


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
        ({"tools": [tool(parameters={"type": "object"})]}, 'needs "properties"'),
        ({"tools": [tool(parameters=schema({}, anyOf=[{}]))]}, '"anyOf" at the top'),
        ({"tools": [tool(strict=True, parameters=closed({"oneOf": [{}]}))]}, 'Use "anyOf"'),
        ({"tools": [tool(strict=True, parameters=closed({}, "y"))]}, "'y', which is not a prop"),
        ({"response_format": output_format(schema({}))}, "output format: under strict"),
        ({"response_format": {"type": "json_schema"}}, "response_format must be"),
        ({"tool_choice": "auto"}, "tool_choice is set, but no tools"),
        ({"parallel_tool_calls": False}, "parallel_tool_calls is set, but no tools"),
        ({"tool_choice": allowed("x"), "tools": [SALES]}, "'x', which is not among"),
        ({"messages": [saying({"type": "image_url"})]}, "images are not supported"),
        ({"messages": [saying({"type": "input_text", "text": "Hi"})]}, "the type 'text'"),
        ({"stop": [""]}, "stop sequence"),
        ({"top_p": "high"}, "top_p must be a number"),
        ({"max_completion_tokens": 0}, "above 0"),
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
TEXT = {"type": "text", "text": "2"}
SYSTEM = {"role": "system", "content": "Be brief."}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"tools": [SALES]}, "input_schema"),
        ({"tools": [anthropic_tool()] * 2}, "Names must differ"),
        ({"tools": [anthropic_tool(input_schema=schema({}, anyOf=[{}]))]}, "at the top"),
        ({"tools": [anthropic_tool(strict=True, input_schema=closed({"minimum": 1}))]}, "minimum"),
        ({"tools": [{"type": "web_search_20250305", "name": "web_search"}]}, "not supported"),
        ({"messages": [USER, *[USE, saying(RESULT)] * 2]}, "ids must be unique"),
        ({"messages": [USER, SYSTEM, USER]}, "before an assistant message"),
        ({"messages": [saying({"type": "image"})]}, "images are not supported"),
        ({"extra_body": {"temperature": 0}}, "does not take temperature"),
        ({"extra_body": {"temperature": 1.5}, "extra_headers": OLDER_ANTHROPIC}, "from 0 to 1"),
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


@pytest.mark.parametrize(
    "changes",
    [
        {"messages": [USER, asked("a", "b"), result("b"), result("a", [TEXT])]},
        {"messages": [USER, asked("a"), result("a") | {"name": "sales_total", "mine": 1}]},
        {"tools": [SALES, SALES]},
        {"tools": [tool(parameters={})]},
        {"tools": [tool(parameters=schema({"type": "object", "oneOf": [{}]}))]},
    ],
)
def test_chat_completions_takes(changes):
    completions = ScriptedModel("Hi").connect().chat.completions
    reply = completions.create(**{"model": "m", "messages": [USER]} | changes)
    assert reply.choices[0].message.content == "Hi"


TWO_USES = saying(USE["content"][0], USE["content"][0] | {"id": "b"}, role="assistant")


@pytest.mark.parametrize(
    "changes",
    [
        {"tools": [anthropic_tool(name="x" * 128, cache_control={"type": "ephemeral"})]},
        {"tools": [anthropic_tool(name=f"t{n}") for n in range(129)]},
        {"tools": [anthropic_tool(input_schema={"type": "object"})]},
        {"tools": [anthropic_tool(input_schema=schema({"type": "array"}))]},
        {"tools": [anthropic_tool(strict=True, input_schema=closed({}) | {"required": []})]},
        {"messages": [USER, TWO_USES, saying(RESULT), saying(RESULT | {"tool_use_id": "b"})]},
        {"messages": [USER, USE, saying(TEXT, role="assistant"), saying(RESULT)]},
        {"messages": [USER, USE, saying(RESULT | {"content": []}), SYSTEM]},
    ],
)
def test_messages_takes(changes):
    messages = ScriptedModel("Hi").connect_anthropic().messages
    reply = messages.create(**{"model": "m", "max_tokens": 9, "messages": [USER]} | changes)
    assert reply.content[0].text == "Hi"


def test_in_responses_only_the_id_ties_a_result_to_its_call():
    model = ScriptedModel("Hi")
    call = {"type": "function_call", "call_id": "a", "name": "t", "arguments": "{}"}
    output = {"type": "function_call_output", "call_id": "a", "output": "1"}
    model.connect().responses.create(
        model="m", input=[USER, call, USER, output], tool_choice="auto"
    )
    roles = [turn.role for turn in model.requests[0].conversation.turns]
    assert roles == ["user", "assistant", "tool", "user"]
    with pytest.raises(openai.BadRequestError, match=r"input\[1\].*none for a"):
        model.connect().responses.create(model="m", input=[USER, call, USER])


WORDS = "role content tool_calls tool_call_id id type function name arguments parameters properties"
WORDS += " user assistant tool tool_use tool_result input input_schema text items required strict"
WORDS += " object array function_call function_call_output call_id output"
WORDS += " reasoning summary thinking system kind request parts choices stop_reason refusal custom"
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
