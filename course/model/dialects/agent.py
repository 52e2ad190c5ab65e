"""pydantic-ai's messages, rewritten as Chat Completions so that the form can read them."""

from collections.abc import Iterable, Iterator
from typing import Any

from course.model.conversation import Call, Json
from course.model.dialects.chat import write_call, write_result, write_tool
from course.model.dialects.reader import as_dict


def is_agent_message(message: Any) -> bool:
    """It may be an object, or the dict that one is saved as."""
    fields = as_dict(message) or getattr(message, "__dict__", {})
    return fields.get("kind") in ("request", "response") and "parts" in fields


def as_chat(messages: Iterable[Any]) -> Iterator[Any]:
    instructions = None
    for message in map(_restored, messages):
        if isinstance(message, dict) or not is_agent_message(message):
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


def _restored(message: Any) -> Any:
    if not (isinstance(message, dict) and is_agent_message(message)):
        return message
    from pydantic import ValidationError
    from pydantic_ai import ModelMessagesTypeAdapter

    try:
        return ModelMessagesTypeAdapter.validate_python([message])[0]
    except ValidationError:
        return message  # the reader says that it cannot read this


def _content_part(item: Any) -> Json:
    text = item if isinstance(item, str) else getattr(item, "content", None)
    return {"type": "text", "text": text} if isinstance(text, str) else {"type": item.kind}


def _request_part(part: Any) -> Json:
    if part.part_kind == "tool-return":
        content = part.model_response_str()
    elif hasattr(part, "model_response"):
        content = part.model_response()
    elif isinstance(part.content, list | tuple):
        content = [_content_part(item) for item in part.content]
    else:
        content = str(part.content)
    if getattr(part, "tool_name", None):
        return write_result(part.tool_call_id, content)
    return {"role": "system" if part.part_kind == "system-prompt" else "user", "content": content}
