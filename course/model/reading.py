"""Read a student's own messages and tools, in whichever dialect they are."""

from collections.abc import Iterator, Mapping
from typing import Any

from course.model.conversation import Conversation
from course.model.dialects import agent
from course.model.dialects.chat import ChatReader
from course.model.dialects.messages import MessagesReader
from course.model.dialects.reader import Reader, as_dict, as_list
from course.model.dialects.responses import ResponsesReader


def plain(value: Any) -> Any:
    """The JSON data that a client would send for this value."""
    if hasattr(value, "model_dump") and not isinstance(value, type):
        return value.model_dump(mode="json", exclude_none=True)
    if hasattr(value, "toolsets"):
        return list(agent.definitions(value))
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = agent.as_chat(value) if any(map(agent.is_agent_message, value)) else value
        return [plain(item) for item in items]
    return value if value is None or isinstance(value, str | int | float) else repr(value)


def read(messages: Any, tools: Any = None, system: Any = None) -> Conversation:
    messages, tools = plain(messages), plain(tools)
    reader = next(_dialects_seen(as_list(messages), as_list(tools)), ChatReader)
    return reader().read(messages, tools, plain(system))


def _dialects_seen(messages: list[Any], tools: list[Any]) -> Iterator[type[Reader]]:
    """The model's own turns come first: they show which API was really spoken to."""
    for message in map(as_dict, messages):
        if message.get("tool_calls"):
            yield ChatReader
        elif message.get("type") in ("function_call", "function_call_output"):
            yield ResponsesReader
        for block in as_list(message.get("content")):
            if as_dict(block).get("type") in ("tool_use", "tool_result"):
                yield MessagesReader
    for tool in map(as_dict, tools):
        if "input_schema" in tool:
            yield MessagesReader
        elif tool.get("type") == "function":
            yield ResponsesReader if "name" in tool else ChatReader
