"""pydantic-ai's messages, rewritten as Chat Completions so that the form can read them."""

from collections.abc import Iterable, Iterator
from typing import Any

from course.model.conversation import Call, Json
from course.model.dialects.chat import write_call, write_result, write_tool


def is_agent_message(message: Any) -> bool:
    return getattr(message, "kind", None) in ("request", "response") and hasattr(message, "parts")


def as_chat(messages: Iterable[Any]) -> Iterator[Any]:
    instructions = None
    for message in messages:
        if not is_agent_message(message):
            yield message
        elif message.kind == "response":
            reply: Json = {"role": "assistant", "content": message.text or ""}
            calls = [
                write_call(Call(part.tool_call_id, part.tool_name, part.args_as_json_str()))
                for part in message.tool_calls
            ]
            yield reply | {"tool_calls": calls or None}
        else:
            if message.instructions and not instructions:
                instructions = message.instructions
                yield {"role": "system", "content": instructions}
            yield from (_request_part(part) for part in message.parts if hasattr(part, "content"))


def definitions(agent: Any) -> Iterator[Json]:
    """An agent's function tools. Its messages do not carry them."""
    for toolset in agent.toolsets:
        for tool in getattr(toolset, "tools", {}).values():
            known = tool.tool_def
            yield write_tool(known.name, known.description, known.parameters_json_schema)


def _request_part(part: Any) -> Json:
    if part.part_kind == "tool-return":
        content = part.model_response_str()
    elif hasattr(part, "model_response"):
        content = part.model_response()
    else:
        content = str(part.content)
    if getattr(part, "tool_name", None):
        return write_result(part.tool_call_id, content)
    return {"role": "system" if part.part_kind == "system-prompt" else "user", "content": content}
