"""Everything that a notebook would load, loaded before any student code can get at it."""

import importlib
import os
import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import course
from autograder.run import guard
from autograder.run.messages import Request
from autograder.run.runner import Runner
from course.lessons import import_checks

PACKAGES = ("course.checks", "course.world", "course.widgets")
OPTIONAL = ("anthropic", "pydantic_ai", "mcp")  # slow to load, and most lessons do without


def new_shell() -> InteractiveShell:
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.display_formatter.active_types = ["text/plain"]  # type: ignore[union-attr]
    return shell


def load_course() -> None:
    """The guard can protect only what is loaded when it is made."""
    for package in PACKAGES:
        for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
            importlib.import_module(f"{package}.{module.name}")
    list(import_checks())
    importlib.import_module("course.servers")
    course.connect()


# The libraries build much of themselves at first use, so each is used once.


def _openai() -> None:
    import jsonschema

    from course.model.prompt import tool_tokens
    from course.model.scripted import ScriptedModel, ask

    client = ScriptedModel(ask("tool", x=1), "done").connect()
    schema: Any = {"type": "object", "properties": {"x": {"type": "integer"}}}
    tools: Any = [{"type": "function", "function": {"name": "tool", "parameters": schema}}]
    messages: Any = [{"role": "user", "content": "?"}]
    reply = client.chat.completions.create(model="m", messages=messages, tools=tools)
    reply.choices[0].message.model_dump()
    result = {"role": "tool", "tool_call_id": "call_1", "content": "1"}
    messages += [reply.choices[0].message, result]
    client.chat.completions.create(model="m", messages=messages, tools=tools)
    list(client.chat.completions.create(model="m", messages=messages, stream=True))
    jsonschema.validate({"x": 1}, schema)
    tool_tokens(tools[0])


def _anthropic() -> None:
    from course.model.scripted import ScriptedModel, ask

    client = ScriptedModel(["text", ask("tool", x=1)]).connect_anthropic()
    tools: Any = [{"name": "tool", "input_schema": {"type": "object"}}]
    messages: Any = [{"role": "user", "content": "?"}]
    client.messages.create(model="m", max_tokens=9, messages=messages, tools=tools).model_dump()


# Async, or it would leave a worker thread behind, whose ten idle seconds every fork must wait out.
async def _tool(x: int) -> int:
    """A tool.

    Args:
        x: A number.
    """
    return x


def _pydantic_ai() -> None:
    import pydantic_ai.models.function
    import pydantic_ai.models.test
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    from course.checks.time_limits import run_coroutine
    from course.model.scripted import ScriptedModel, ask

    client = ScriptedModel(ask("_tool", x=1), "done").connect_async()
    model = OpenAIChatModel("m", provider=OpenAIProvider(openai_client=client))
    run_coroutine(pydantic_ai.Agent(model, tools=[_tool]).run("?"))


def _mcp() -> None:
    import logging

    import mcp
    from mcp.server import MCPServer

    from course.checks.time_limits import run_coroutine

    async def use() -> None:
        server = MCPServer("warm")
        server.tool()(_tool)
        async with mcp.Client(server) as client:
            await client.list_tools()
            await client.call_tool("_tool", {"x": 1})

    run_coroutine(use())
    logging.basicConfig(level=logging.WARNING, handlers=[], force=True)  # MCPServer changed it


_NOT_YET_LOADED: dict[str, Callable[[], None]] = {
    "course": load_course,
    "openai": _openai,
    "anthropic": _anthropic,
    "pydantic_ai": _pydantic_ai,
    "mcp": _mcp,
}


def preload(libraries: list[str]) -> bool:
    """Load these, besides what every lesson needs. True if there was anything to do."""
    due = [name for name in _NOT_YET_LOADED if name in libraries or name not in OPTIONAL]
    for name in due:
        _NOT_YET_LOADED.pop(name)()
    return bool(due)


def attach_to_kernel(progress: str, reply: str) -> None:
    """Make a Jupyter kernel answer the supervisor's requests, for grading without a sandbox."""
    load_course()
    shell = InteractiveShell.instance()
    runner, replies = Runner(shell), os.open(reply, os.O_WRONLY | os.O_APPEND)
    runner.report_to(replies, Path(progress))
    guard.remember()
    guard.start_reporting(replies)

    async def answer(request: Request) -> None:
        if "proof" in request:
            sys.audit("grader.before_test")
        await runner.answer(request)
        # The next request arrives as a cell, which the student must not get to rewrite.
        shell.input_transformer_manager = TransformerManager()
        shell.input_transformers_post, shell.ast_transformers = [], []
        shell.user_ns["__grader__"] = answer

    shell.user_ns["__grader__"] = answer
