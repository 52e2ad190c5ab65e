"""Programs in the style of the SDKs' own documentation, with only the client swapped.

Each runs on the scripted model and on the classroom model.
"""

import asyncio
import json

import openai
import pytest
from anthropic import beta_async_tool, beta_tool
from openai.types.responses import Response
from pydantic import BaseModel
from pydantic_ai import Agent, NativeOutput
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.openai import OpenAIProvider

import course
from course.model.prompt import count_tokens, render_chat
from course.model.scripted import ScriptedModel, ask, think

QUESTION = "How many lamps are in stock?"
USER = {"role": "user", "content": QUESTION}
CALL, SAID, TYPED = ask("stock_level", product="lamp"), "There are 42.", '{"count": 42}'
PARAMETERS = {
    "type": "object",
    "properties": {"product": {"type": "string"}},
    "required": ["product"],
    "additionalProperties": False,
}
NAMED = {"name": "stock_level", "description": "Get how many of a product are in stock."}
FUNCTION = NAMED | {"parameters": PARAMETERS, "strict": True}
CHAT_TOOL = {"type": "function", "function": FUNCTION}
FLAT_TOOL = {"type": "function", **FUNCTION}
ANTHROPIC_TOOL = NAMED | {"input_schema": PARAMETERS}


class Stock(BaseModel):
    count: int


def stock_level(product: str) -> str:
    """Get how many of a product are in stock."""
    return '{"in_stock": 42}'


def output_for(call):
    output = stock_level(**json.loads(call.arguments))
    return {"type": "function_call_output", "call_id": call.call_id, "output": output}


@pytest.fixture(params=["scripted", pytest.param("classroom", marks=pytest.mark.model)])
def model(request):
    """Given what a script would say, something to connect to."""
    return ScriptedModel if request.param == "scripted" else lambda *replies: course


def test_structured_output_alone(model):
    source, told = model(TYPED), [{"role": "user", "content": "We have 42 lamps. How many?"}]
    client = source.connect()
    completion = client.chat.completions.parse(model="m", messages=told, response_format=Stock)
    response = client.responses.parse(model="m", input=told, text_format=Stock)
    message = source.connect_anthropic().messages.parse(
        model="m", max_tokens=50, messages=told, output_format=Stock
    )
    parsed = [completion.choices[0].message.parsed, response.output_parsed, message.parsed_output]
    assert parsed == [Stock(count=42)] * 3
    for request in getattr(source, "requests", ()):
        assert list(request.output_schema["properties"]) == ["count"]


def test_chat_completions_parses_after_a_call(model):
    parse, messages = model(CALL, TYPED).connect().chat.completions.parse, [USER]
    options = {"model": "m", "tools": [CHAT_TOOL], "response_format": Stock}
    messages.append(parse(messages=messages, **options).choices[0].message)
    for call in messages[-1].tool_calls:
        content = stock_level(**call.function.parsed_arguments)
        messages.append({"role": "tool", "tool_call_id": call.id, "content": content})
    assert parse(messages=messages, **options).choices[0].message.parsed == Stock(count=42)


def test_chat_completions_streams_usage_only_when_asked(model):
    create = model(SAID).connect().chat.completions.create
    options = {"model": "m", "messages": [USER], "max_completion_tokens": 3, "stream": True}
    assert not any(chunk.usage for chunk in create(**options))
    *_, last = create(**options, stream_options={"include_usage": True})
    assert last.choices == [] and last.usage is not None


def test_allowed_tools(model):
    other = {"type": "function", "function": FUNCTION | {"name": "reorder"}}
    allowed = {"mode": "required", "tools": [{"type": "function", "function": {"name": "reorder"}}]}
    source = model(lambda request: ask(request.offered[0].name, product="lamp"))
    completion = source.connect().chat.completions.create(
        model="m",
        messages=[USER],
        tools=[CHAT_TOOL, other],
        tool_choice={"type": "allowed_tools", "allowed_tools": allowed},
    )
    assert {call.function.name for call in completion.choices[0].message.tool_calls} == {"reorder"}


def test_responses_parses_after_a_call(model):
    parse, items = model(CALL, TYPED).connect().responses.parse, [USER]
    options = {"model": "m", "tools": [FLAT_TOOL], "text_format": Stock}
    items += parse(input=items, **options).output
    items.append(output_for(items[-1]))
    assert parse(input=items, **options).output_parsed == Stock(count=42)


def test_responses_streams_a_call_and_goes_on_from_its_id(model):
    source = model(CALL, SAID)
    with source.connect().responses.stream(model="m", input=QUESTION, tools=[FLAT_TOOL]) as stream:
        deltas = [e.delta for e in stream if e.type == "response.function_call_arguments.delta"]
        first = stream.get_final_response()
    assert len(deltas) > 1 and "".join(deltas) == first.output[0].arguments
    events = source.connect().responses.create(
        model="m",
        input=[output_for(first.output[0])],
        tools=[FLAT_TOOL],
        previous_response_id=first.id,
        stream=True,
    )
    events = list(events)
    text = "".join(event.delta for event in events if event.type == "response.output_text.delta")
    assert "42" in text and text == events[-1].response.output_text
    for event in events:
        type(event).model_validate(event.to_dict())


def test_a_stored_response_brings_its_turns_but_not_its_instructions():
    script = ScriptedModel("One.", "Two.")
    create = script.connect().responses.create
    last = create(model="m", input="a", instructions="Be brief.")
    for words in "bc":
        last = create(model="m", input=words, previous_response_id=last.id)
    turns = script.requests[-1].conversation.turns
    assert [turn.text for turn in turns] == ["a", "One.", "b", "Two.", "c"]
    unstored = create(model="m", input="a", store=False)
    with pytest.raises(openai.BadRequestError, match="not stored"):
        create(model="m", input="b", previous_response_id=unstored.id)


def test_reasoning_items_must_come_back():
    script = ScriptedModel([think("I need the stock."), CALL], SAID)
    options = {"model": "m", "tools": [FLAT_TOOL], "reasoning": {"effort": "low"}}
    create = script.connect().responses.create
    response = create(input=[USER], **options)
    reasoning, call = Response.model_validate(response.to_dict()).output
    with pytest.raises(openai.BadRequestError, match="without its reasoning item"):
        create(input=[USER, call, output_for(call)], **options)
    assert create(input=[USER, reasoning, call, output_for(call)], **options).output_text == SAID
    assert script.requests[-1].conversation.turns[1].reasoning == "I need the stock."


def test_thinking_blocks_stream_and_come_back():
    script = ScriptedModel([think("Easy."), SAID])
    messages, options = script.connect_anthropic().messages, {"model": "m", "max_tokens": 50}
    with messages.stream(messages=[USER], thinking={"type": "adaptive"}, **options) as stream:
        content = stream.get_final_message().content
    assert [block.type for block in content] == ["thinking", "text"]
    messages.create(messages=[USER, {"role": "assistant", "content": content}, USER], **options)
    assert script.requests[-1].conversation.turns[1].reasoning == "Easy."


@pytest.mark.parametrize("stream", [False, True])
def test_tool_runner(model, stream):
    source = model(CALL, SAID)
    runner = source.connect_anthropic().beta.messages.tool_runner(
        model="m", max_tokens=99, tools=[beta_tool(stock_level)], messages=[USER], stream=stream
    )
    assert "42" in runner.until_done().content[0].text
    assert not getattr(source, "refusals", None)


def test_async_tool_runner_parses_after_a_call(model):
    @beta_async_tool
    async def stock_level(product: str) -> str:
        """Get how many of a product are in stock."""
        return '{"in_stock": 42}'

    runner = (
        model(CALL, TYPED)
        .connect_anthropic_async()
        .beta.messages.tool_runner(
            model="m", max_tokens=99, tools=[stock_level], messages=[USER], output_format=Stock
        )
    )
    assert asyncio.run(runner.until_done()).parsed_output == Stock(count=42)


def test_counting_tokens(model):
    source = model(SAID)
    messages, options = source.connect_anthropic().messages, {"model": "m", "messages": [USER]}
    bare = messages.count_tokens(**options).input_tokens
    full = messages.count_tokens(**options, tools=[ANTHROPIC_TOOL]).input_tokens
    responses = source.connect().responses
    assert 0 < bare == responses.input_tokens.count(model="m", input=QUESTION).input_tokens < full
    if source is course:
        reply = messages.create(**options, tools=[ANTHROPIC_TOOL], max_tokens=1)
        assert reply.usage.input_tokens == full


def test_a_stop_sequence_is_named(model):
    messages = model("1, 2, 3, 4, 5").connect_anthropic().messages
    counting = [{"role": "user", "content": "Count from 1 to 9."}]
    reply = messages.create(model="m", max_tokens=40, messages=counting, stop_sequences=["4", "x!"])
    assert (reply.stop_reason, reply.stop_sequence) == ("stop_sequence", "4")
    assert "3" in reply.content[0].text and "4" not in reply.content[0].text


def test_a_system_message_among_the_messages(model):
    source, later = model(SAID), {"role": "system", "content": "Answer in German."}
    messages = source.connect_anthropic().messages
    reply = messages.create(model="m", max_tokens=9, messages=[USER, later])
    if source is course:
        assert reply.usage.input_tokens == count_tokens(render_chat([USER, later]))
    else:
        assert [turn.role for turn in source.requests[0].conversation.turns] == ["user", "system"]


def agent_model(api, source):
    if api == "messages":
        provider = AnthropicProvider(anthropic_client=source.connect_anthropic_async())
        return AnthropicModel("m", provider=provider, profile={"supports_json_schema_output": True})
    kind = OpenAIChatModel if api == "chat" else OpenAIResponsesModel
    return kind("m", provider=OpenAIProvider(openai_client=source.connect_async()))


@pytest.mark.parametrize("api", ["chat", "responses", "messages"])
class TestPydanticAI:
    def test_a_streamed_run(self, model, api):
        agent = Agent(agent_model(api, model(CALL, SAID)), tools=[stock_level])

        async def run():
            settings = {"max_tokens": 99}
            async with agent.run_stream(QUESTION, model_settings=settings) as result:
                return await result.get_output()

        assert "42" in asyncio.run(run())

    def test_native_output_after_a_call(self, model, api):
        source = model([think("Look it up."), CALL], TYPED)
        agent = Agent(
            agent_model(api, source), tools=[stock_level], output_type=NativeOutput(Stock)
        )
        assert asyncio.run(agent.run(QUESTION)).output == Stock(count=42)
