"""Turn written conversations into the messages and tools that a client would send."""

import json
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Any, Literal

from course.model import conversation
from course.model.dialects.chat import write_call, write_result, write_tool
from course.model.prompt import schema_instruction
from training.transcripts import Call, Json, Tool, Toolset, Transcript

Style = Literal["by hand", "pydantic-ai", "mcp"]
STYLES: dict[Style, int] = {"by hand": 76, "pydantic-ai": 16, "mcp": 8}
# How pydantic-ai asks for typed output.
FINAL_TOOL, FINAL_DESCRIPTION = "final_result", "The final response which ends this conversation"


def draw_style(rng: Random) -> Style:
    return rng.choices(list(STYLES), list(STYLES.values()))[0]


def styled(schema: Json, style: Style, name: str = "") -> Json:
    """A schema with the keys, and the order of keys, that this source of tools gives it."""
    opened = {key: value for key, value in schema.items() if key != "additionalProperties"}
    if style == "mcp":
        return opened | {"title": f"{name}Arguments"}
    result: Json = _untitled(schema if style == "pydantic-ai" else {"type": "object"} | opened)
    return result


def _untitled(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    # A parameter may be called "title" too, but then its value is a schema.
    kept = (key for key in value if key != "title" or isinstance(value[key], dict))
    return {key: _untitled(value[key]) for key in kept}


def definitions(toolset: Toolset, style: Style) -> list[Json]:
    return [
        write_tool(tool.name, tool.description, styled(tool.parameters, style, tool.name))
        for tool in toolset.tools.values()
    ]


def with_final_tool(toolset: Toolset, transcript: Transcript) -> tuple[Toolset, Transcript]:
    """A conversation's first exchange, with a tool in place of its response schema."""
    assert transcript.schema
    first = transcript.exchanges[0]
    final = Tool(FINAL_TOOL, FINAL_DESCRIPTION, transcript.schema, writes=False)
    ending = [[Call(FINAL_TOOL, json.loads(first.reply), None)]] if first.reply else []
    exchange = replace(first, steps=first.steps + ending, reply=None)
    return (
        replace(toolset, tools=toolset.tools | {FINAL_TOOL: final}),
        replace(transcript, schema=None, exchanges=[exchange]),
    )


def messages(toolset: Toolset, transcript: Transcript, style: Style) -> Iterator[Json]:
    """The key `slip` marks the turns that the model is not to learn."""
    asked = transcript.schema and schema_instruction(styled(transcript.schema, style, "Answer"))
    if system := "\n\n".join(part for part in (transcript.system, asked) if part):
        yield {"role": "system", "content": system}
    for exchange in transcript.exchanges:
        yield {"role": "user", "content": exchange.user}
        for step in exchange.steps:
            calls = [write_call(_written(str(n), call, toolset)) for n, call in enumerate(step)]
            yield {"role": "assistant", "tool_calls": calls, "slip": step[0].slip}
            for number, call in enumerate(step):
                if call.result is not None:
                    yield write_result(str(number), call.result)
        if exchange.reply is not None:
            yield {"role": "assistant", "content": exchange.reply}


def _written(call_id: str, call: Call, toolset: Toolset) -> conversation.Call:
    """llama.cpp's grammar wants the required arguments first, and all in the schema's order."""
    schema = toolset.tools[call.name].parameters if call.name in toolset.tools else {}
    order = [*schema.get("required", ()), *schema.get("properties", ()), *call.arguments]
    arguments = {key: call.arguments[key] for key in order if key in call.arguments}
    return conversation.Call(call_id, call.name, json.dumps(arguments))
