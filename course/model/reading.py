"""Read a student's own messages and tools, in whichever dialect they are."""

from collections.abc import Mapping
from typing import Any

from course.model.conversation import Conversation
from course.model.dialects import DIALECTS, agent
from course.model.dialects.chat import CHAT
from course.model.dialects.reader import as_dict, as_list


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
    # The model's own turns come first: they show which API was really spoken to.
    items = map(as_dict, as_list(messages) + as_list(tools))
    seen = (dialect for item in items for dialect in DIALECTS if dialect.reader.recognises(item))
    return next(seen, CHAT).reader().read(messages, tools, plain(system))
