"""Read a student's own messages and tools, in whichever dialect they are."""

from collections import deque
from collections.abc import Iterator, Mapping, ValuesView
from typing import Any

from course.model.conversation import Conversation
from course.model.dialects import DIALECTS, agent
from course.model.dialects.chat import CHAT
from course.model.dialects.dialect import Dialect
from course.model.dialects.reader import Opaque, as_dict, as_list


def plain(value: Any) -> Any:
    """The JSON data that a client would send for this value."""
    if isinstance(value, type):
        return Opaque.of(value)
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", exclude_none=True, fallback=repr, warnings=False)
    if hasattr(value, "toolsets"):
        return list(agent.definitions(value))
    if hasattr(value, "all_messages"):
        return plain(value.all_messages())
    if hasattr(value, "to_dict") and hasattr(value, "call"):  # a tool of Anthropic's tool_runner
        return plain(value.to_dict())
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = agent.as_chat(value) if any(map(agent.is_agent_message, value)) else value
        return [plain(item) for item in items]
    return value if value is None or isinstance(value, str | int | float) else Opaque.of(value)


def plain_messages(messages: Any) -> Any:
    if isinstance(messages, str) and not isinstance(messages, Opaque):  # as Responses allows
        return [{"role": "user", "content": messages}]
    return plain(_listed(messages))


def plain_tools(tools: Any) -> Any:
    tools = _listed(tools)
    return [_plain_tool(tool) for tool in tools] if isinstance(tools, list) else plain(tools)


def read(messages: Any, tools: Any = None, system: Any = None) -> Conversation:
    messages, tools, system = plain_messages(messages), plain_tools(tools), plain(system)
    # The model's own turns come first: they show which API was really spoken to.
    seen = (each for item in as_list(messages) + as_list(tools) for each in _recognising(item))
    likeliest = next(seen, CHAT)
    # The signs can be few, so nothing is called wrong that another dialect finds right.
    for dialect in (likeliest, *DIALECTS):
        conversation = dialect.reader().read(messages, tools, system)
        if all(fault.is_ours for fault in conversation.faults):
            return conversation
    return likeliest.reader().read(messages, tools, system)


def _listed(value: Any) -> Any:
    return list(value) if isinstance(value, tuple | deque | Iterator | ValuesView) else value


def _plain_tool(tool: Any) -> Any:
    """Another library's tool object is no wrong definition: that library would convert it."""
    data = plain(tool)
    is_foreign = isinstance(data, dict) and not isinstance(tool, Mapping) and "type" not in data
    return Opaque.of(tool) if is_foreign and not _recognising(data) else data


def _recognising(item: Any) -> list[Dialect]:
    return [dialect for dialect in DIALECTS if dialect.reader.recognises(as_dict(item))]
