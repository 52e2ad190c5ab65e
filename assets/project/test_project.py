"""Tests that need no model. Whether a real one chooses well is for `main.py evaluate`."""

import asyncio
import copy

import mcp
import pytest
from agent import ask_agent
from evals import make_suite
from examples import example_calls
from pydantic_ai import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from runs import task_for
from server import make_server


def script_of(case) -> FunctionModel:
    """Makes the calls that the case expects, one at a time, and then gives its answer."""
    parts = [ToolCallPart(name, arguments) for name, arguments in case.expected_output["calls"]]
    replies = iter([*parts, TextPart(case.expected_output["answer"])])
    return FunctionModel(lambda messages, info: ModelResponse([next(replies)]))


@pytest.mark.parametrize(("name", "arguments", "works"), example_calls())
def test_an_example_call(name, arguments, works):
    server, data = make_server()
    before = copy.deepcopy(data)

    async def call():
        async with mcp.Client(server) as session:
            tools = {tool.name: tool for tool in (await session.list_tools()).tools}
            return tools[name].annotations, await session.call_tool(name, arguments)

    annotations, result = asyncio.run(call())
    assert result.is_error != works, result.content
    writes = not (annotations and annotations.read_only_hint)
    assert (data != before) == (works and writes)


@pytest.mark.parametrize("case", make_suite().cases, ids=lambda case: case.inputs)
def test_the_expected_calls_pass_the_suite(case):
    suite = make_suite()
    suite.cases = [case]
    suite.evaluate_sync(task_for(script_of(case)), progress=False).assert_passed()


@pytest.mark.parametrize("case", make_suite().cases, ids=lambda case: case.inputs)
def test_nothing_changes_without_approval(case):
    server, data = make_server()
    before = copy.deepcopy(data)
    asyncio.run(ask_agent(case.inputs, script_of(case), server, lambda name, arguments: False))
    assert data == before
