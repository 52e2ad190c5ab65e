"""What reading any dialect has in common: keep what can be kept, and note what is wrong."""

import json
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any

from course.model.conversation import Call, Conversation, Fault, Json, Limits, Tool, Turn
from course.model.dialects.mistakes import is_foreign, name_mistake, with_article

MEDIA = {
    "images": ("image", "image_url", "input_image"),
    "sounds": ("input_audio",),
    "files": ("file", "input_file", "document", "search_result"),
}
TEXT_TYPES = ("text", "input_text", "output_text")


class Opaque(str):
    """The repr of an object that is not JSON data."""

    kind: str

    @classmethod
    def of(cls, value: Any) -> "Opaque":
        shown = cls(repr(value))
        shown.kind = type(value).__name__
        return shown


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def as_dict(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def picked(body: Json, *names: str) -> Json:
    return {name: body[name] for name in names if body.get(name) is not None}


def stop_sequences(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list) else () if value is None else (value,)


class Reader(ABC):
    """Reads one conversation. It never raises, because the form draws broken ones too."""

    tool_shape: str
    result_shape: str
    roles: tuple[str, ...]
    limits = Limits()
    list_name = "messages"
    text_types: tuple[str, ...] = ("text",)

    def __init__(self) -> None:
        self.turns: list[Turn] = []
        self.faults: list[Fault] = []
        self.index, self.place = -1, "system"

    @staticmethod
    @abstractmethod
    def recognises(item: Json) -> bool:
        """Whether this message or tool can only be in this dialect."""

    @abstractmethod
    def read_message(self, message: Json) -> None: ...

    @abstractmethod
    def read_tool(self, definition: Json) -> Tool | None:
        """The tool, or None when the definition is not a function in this dialect's shape."""

    def read(self, messages: Any, tools: Any = None, system: Any = None) -> Conversation:
        if system:
            self.add(Turn("system", self.text(system)))
        self.read_messages(self.listed(messages, self.list_name))
        offered = []
        for position, definition in enumerate(self.listed(tools, "tools")):
            if tool := self.read_tool(as_dict(definition)):
                offered.append(tool)
            else:
                self.faults.append(self._no_tool(f"tools[{position}]", definition))
        return Conversation(tuple(self.turns), tuple(offered), tuple(self.faults), self.limits)

    def read_messages(self, messages: list[Any]) -> None:
        for index, message in enumerate(messages):
            self.index, self.place = index, f"{self.list_name}[{index}]"
            if isinstance(message, Opaque):
                self.broken(
                    message, f"it is {with_article(message.kind)}, not a message.", "unsupported"
                )
            elif not isinstance(message, dict):
                self.broken(message, name_mistake(message, self.result_shape), "shape")
            elif "stop_reason" in message:  # Anthropic's whole response, which has a role too
                self.broken(message, name_mistake(message, self.result_shape), "extra")
            elif is_foreign(message):
                self.broken(message, "it is a message in another library's shape.", "unsupported")
            else:
                self.read_message(message)

    def listed(self, value: Any, name: str) -> list[Any]:
        if value is None or isinstance(value, list):
            return value or []
        if not isinstance(value, Opaque):
            self.faults.append(
                Fault(f"{name} must be a list, not {with_article(type(value).__name__)}.")
            )
        return [value]

    def add(self, turn: Turn) -> None:
        self.turns.append(replace(turn, index=self.index, place=self.place))

    def join(self, turn: Turn) -> None:
        """Add more of the model's turn, in an API where that may span several messages."""
        if not self.turns or self.turns[-1].role != "assistant":
            self.add(turn)
            return
        last, position = self.turns[-1], len(self.turns) - 1
        text = "\n".join(filter(None, (last.text, turn.text)))
        calls, reasoning = last.calls + turn.calls, last.reasoning + turn.reasoning
        self.turns[-1] = replace(last, text=text, calls=calls, reasoning=reasoning)
        self.faults = [
            replace(fault, turn=position) if fault.turn == position + 1 else fault
            for fault in self.faults
        ]

    def fault(self, message: str, rule: str = "shape") -> None:
        """Note something wrong with the turn that is added next."""
        self.faults.append(Fault(f"{self.place}: {message}", len(self.turns), rule))

    def broken(self, item: Any, why: str, rule: str) -> None:
        self.fault(why, rule)
        self.add(Turn("broken", as_text(item)))

    def wrong_role(self, message: Json) -> None:
        why = name_mistake(message, self.result_shape)
        if "role" in message:
            why = f"the role is {message['role']!r}, and must be one of {', '.join(self.roles)}."
            if message["role"] in ("tool", "function"):
                why += f" A result is sent as {self.result_shape}."
        self.broken(message, why, "role")

    def text(self, content: Any, is_result: bool = False) -> str:
        """Content is a string or a list of text parts. Anything else is kept, with a fault."""
        if isinstance(content, str) and not isinstance(content, Opaque):
            return content
        texts = [self.part_text(as_dict(part), is_result) for part in as_list(content)]
        if texts and None not in texts:
            return "\n".join(map(str, texts))
        kind = content.kind if isinstance(content, Opaque) else type(content).__name__
        kind = "None" if content is None else with_article(kind)
        self.fault(f"content must be a string, not {kind}. json.dumps() makes one.", "content")
        return as_text(content)

    def part_text(self, part: Json, is_result: bool) -> str | None:
        """What stands for one part of some content, or None if it is mere data."""
        kind = part.get("type")
        text = part.get("refusal" if kind == "refusal" else "text")
        if isinstance(text, str) and kind in (*TEXT_TYPES, "refusal"):
            if kind not in (*self.text_types, "refusal"):
                self.fault(f"here a part of text has the type {self.text_types[0]!r}.")
            return text
        if kind in ("tool_use", "tool_result"):
            self.fault(f"this is one of Anthropic's {kind} blocks, which does not belong here.")
            return as_text(part)
        medium = next((name for name, kinds in MEDIA.items() if kind in kinds), None)
        if not medium and (is_result or not isinstance(kind, str) or kind in TEXT_TYPES):
            return None
        what = medium or f"parts of the type {kind!r}"
        self.fault(f"{what} are not supported. The course reads only text.", "unsupported")
        return f"[{kind}]"

    def call(self, call_id: Any, name: Any, arguments: Any) -> Call:
        if not (call_id and name and isinstance(call_id, str) and isinstance(name, str)):
            self.fault("every call needs an id and a name.")
        if not isinstance(arguments, str):
            self.fault("a call's arguments must stay the JSON string that the model wrote.")
        return Call(str(call_id or ""), str(name or ""), as_text(arguments))

    def result(self, message: Json, id_key: str, content: Any, is_error: bool = False) -> None:
        if not message.get(id_key):
            self.fault(f"a result needs {id_key!r}, the id of the call it answers.", "no_id")
        call_id, text = str(message.get(id_key) or ""), self.text(content, is_result=True)
        self.add(Turn("tool", text, call_id=call_id, is_error=is_error))

    def tool(self, fields: Json, schema_key: str) -> Tool | None:
        schema = fields.get(schema_key)
        schema = {"type": "object", "properties": {}} if schema is None else schema
        description = fields.get("description") or ""
        if "name" not in fields or not isinstance(schema, dict) or not isinstance(description, str):
            return None
        return Tool(as_text(fields["name"]), description, schema, bool(fields.get("strict")))

    def _no_tool(self, place: str, definition: Any) -> Fault:
        if isinstance(definition, Opaque):
            why = f"is {with_article(definition.kind)}, and only a tool's definition can be read."
            return Fault(f"{place} {why}", rule="unsupported")
        kind = as_dict(definition).get("type")
        has_schema = as_dict(definition).keys() & {"function", "parameters", "input_schema"}
        if isinstance(kind, str) and kind not in ("function", "object") and not has_schema:
            why = f"has the type {kind!r}, which is not supported. The course has only functions."
            return Fault(f"{place} {why}", rule="unsupported")
        return Fault(f"{place} is not in this API's shape: {self.tool_shape}", rule="tool")
