"""OpenAI's Responses."""

from dataclasses import replace
from typing import Any

from course.model.conversation import Json, Limits, Request, Tool, Turn
from course.model.dialects.dialect import Dialect
from course.model.dialects.fields import RESPONSES_FIELDS
from course.model.dialects.openai_options import read_effort, read_output_format, read_tool_choice
from course.model.dialects.reader import Reader, as_dict, as_list, picked
from course.model.dialects.responses import store
from course.model.dialects.responses.writer import write_reply, write_stream

# How the types of the other items end, such as web_search_call and mcp_list_tools.
OTHER_ITEMS = ("_call", "_output", "_request", "_response", "_tools", "_reference", "compaction")


class ResponsesReader(Reader):
    tool_shape = '{"type": "function", "name", "description", "parameters"}'
    result_shape = '{"type": "function_call_output", "call_id": ..., "output": ...}'
    roles = ("system", "developer", "user", "assistant")
    limits = Limits(most_tools=None, stores_turns=True)
    list_name = "input"
    text_types = ("input_text", "output_text")

    def __init__(self, earlier: list[Json] | None = None) -> None:
        super().__init__()
        self.earlier = earlier or []

    @staticmethod
    def recognises(item: Json) -> bool:
        kind = item.get("type")
        is_tool = kind == "function" and "name" in item
        is_response = item.get("object") == "response"
        return is_tool or is_response or str(kind).startswith(("function_call", "reasoning"))

    def read_messages(self, messages: list[Any]) -> None:
        self.place = "previous_response_id"
        for item in self.earlier:
            self.read_message(item)
        super().read_messages(messages)

    def read_message(self, message: Json) -> None:
        kind, role = message.get("type"), message.get("role")
        if kind == "function_call":
            call = self.call(message.get("call_id"), message.get("name"), message.get("arguments"))
            self.join(Turn("assistant", calls=(call,)))
        elif kind == "function_call_output":
            output = message.get("output")
            self.result(message, "call_id", "" if output == [] else output)
            self._move_result_to_its_call()
        elif kind == "reasoning":
            summary = (str(as_dict(part).get("text")) for part in as_list(message.get("summary")))
            self.join(Turn("assistant", reasoning="\n".join(summary)))
        elif str(kind).endswith(OTHER_ITEMS):
            self.broken(message, f"items of the type {kind!r} are not supported.", "unsupported")
        elif role not in self.roles:
            self.wrong_role(message)
        else:
            if message.get("tool_calls"):
                self.fault("tool_calls belongs to Chat Completions. Here each call is an item.")
            text = self.text(message.get("content"))
            if role == "assistant":
                self.join(Turn("assistant", text))
            else:
                self.add(Turn("user" if role == "user" else "system", text))

    def read_tool(self, definition: Json) -> Tool | None:
        return self.tool(definition, "parameters") if definition.get("type") == "function" else None

    def _move_result_to_its_call(self) -> None:
        """Here only the id ties the two, so other items may stand between them."""
        last, call_id = len(self.turns) - 1, self.turns[-1].call_id
        askers = [n for n, turn in enumerate(self.turns) if call_id in (c.id for c in turn.calls)]
        if not askers:
            return
        home = next((n for n in range(askers[-1] + 1, last) if self.turns[n].role != "tool"), last)
        self.turns.insert(home, self.turns.pop())
        moved: dict[int | None, int] = {n: n + 1 for n in range(home, last)}
        moved[last] = home
        self.faults = [replace(each, turn=moved.get(each.turn, each.turn)) for each in self.faults]


def read_request(body: Json) -> Request:
    earlier, items = store.earlier_items(body), store.new_items(body)
    store.require_reasoning(earlier + as_list(items))
    return Request(
        ResponsesReader(earlier).read(items, body.get("tools"), body.get("instructions")),
        parallel=body.get("parallel_tool_calls") is not False,
        max_tokens=body.get("max_output_tokens"),
        sampling=picked(body, "temperature", "top_p"),
        reasoning=read_effort("reasoning.effort", as_dict(body.get("reasoning")).get("effort")),
        **read_output_format(as_dict(body.get("text")).get("format"), nested=False),
        **read_tool_choice(body.get("tool_choice"), nested=False),
    )


RESPONSES = Dialect(
    "/v1/responses",
    RESPONSES_FIELDS,
    ResponsesReader,
    read_request,
    write_reply,
    write_stream,
    count_path="/v1/responses/input_tokens",
)
