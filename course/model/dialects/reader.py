"""What reading any dialect has in common: keep what can be kept, and note what is wrong."""

import json
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any

from course.model.conversation import Call, Conversation, Fault, Json, Tool, Turn


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def as_dict(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def picked(body: Json, *names: str) -> Json:
    return {name: body[name] for name in names if body.get(name) is not None}


class Reader(ABC):
    """Reads one conversation. It never raises, because the form draws broken ones too."""

    tool_shape: str

    def __init__(self) -> None:
        self.turns: list[Turn] = []
        self.faults: list[Fault] = []
        self.index = -1

    @staticmethod
    @abstractmethod
    def recognises(item: Json) -> bool:
        """Whether this message or tool can only be in this dialect."""

    @abstractmethod
    def read_message(self, message: Json) -> None: ...

    @abstractmethod
    def read_tool(self, definition: Json) -> Tool | None:
        """The tool, or None when the definition is not in this dialect's shape."""

    def read(self, messages: Any, tools: Any = None, system: Any = None) -> Conversation:
        if system:
            self.add(Turn("system", self.text(system)))
        for index, message in enumerate(self.listed(messages, "messages")):
            self.index = index
            if isinstance(message, dict):
                self.read_message(message)
            else:
                self.fault(f"it is a {type(message).__name__}, and a message must be a dict.")
                self.add(Turn("user", as_text(message)))
        offered = []
        for position, definition in enumerate(self.listed(tools, "tools")):
            if tool := self.read_tool(as_dict(definition)):
                offered.append(tool)
            else:
                message = f"tools[{position}] is not in this API's shape: {self.tool_shape}"
                self.faults.append(Fault(message, rule="tool"))
        return Conversation(tuple(self.turns), tuple(offered), tuple(self.faults))

    def listed(self, value: Any, name: str) -> list[Any]:
        if value is not None and not isinstance(value, list):
            self.faults.append(Fault(f"{name} must be a list, not a {type(value).__name__}."))
            return [value]
        return value or []

    def add(self, turn: Turn) -> None:
        self.turns.append(replace(turn, index=self.index))

    def fault(self, message: str, rule: str = "shape") -> None:
        """Note something wrong with the turn that is added next."""
        place = f"messages[{self.index}]" if self.index >= 0 else "system"
        self.faults.append(Fault(f"{place}: {message}", len(self.turns), rule))

    def text(self, content: Any) -> str:
        """Content is a string or a list of text parts. Anything else is kept, with a fault."""
        if isinstance(content, str):
            return content
        if isinstance(content, list) and content:
            parts = [as_dict(part) for part in content]
            if all("type" in part and isinstance(part.get("text"), str) for part in parts):
                return "\n".join(part["text"] for part in parts)
            kinds = {str(part.get("type")) for part in parts}
            if kinds & {"tool_result", "tool_use"}:
                self.fault("these are Anthropic's content blocks, which do not belong here.")
                return as_text(content)
        kind = "None" if content is None else f"a {type(content).__name__}"
        self.fault(f"content must be a string, not {kind}. json.dumps() makes one.", "content")
        return as_text(content)

    def call(self, call_id: Any, name: Any, arguments: Any) -> Call:
        if not (call_id and name and isinstance(call_id, str) and isinstance(name, str)):
            self.fault("every call needs an id and a name.")
        if not isinstance(arguments, str):
            self.fault("a call's arguments must stay the JSON string that the model wrote.")
        return Call(str(call_id or ""), str(name or ""), as_text(arguments))

    def result(self, message: Json, id_key: str, content: Any, is_error: bool = False) -> None:
        if not message.get(id_key):
            self.fault(f"a result needs {id_key!r}, the id of the call it answers.", "no_id")
        call_id = str(message.get(id_key) or "")
        self.add(Turn("tool", self.text(content), call_id=call_id, is_error=is_error))

    def spoken(self, message: Json, roles: str) -> None:
        """A message that is only text."""
        role = message.get("role")
        if role in ("system", "developer"):
            self.add(Turn("system", self.text(message.get("content"))))
            return
        if role not in ("user", "assistant"):
            self.fault(f"the role is {role!r}, and must be one of {roles}.", "role")
        text = self.text(message.get("content"))
        self.add(Turn("assistant" if role == "assistant" else "user", text))

    def tool(self, fields: Json, schema_key: str) -> Tool | None:
        schema = fields.get(schema_key, {"type": "object", "properties": {}})
        description = fields.get("description") or ""
        if "name" not in fields or not isinstance(schema, dict) or not isinstance(description, str):
            return None
        return Tool(
            as_text(fields["name"]),
            description,
            schema,
            strict=bool(fields.get("strict")),
            examples=tuple(as_list(fields.get("input_examples"))),
            deferred=bool(fields.get("defer_loading")),
        )
