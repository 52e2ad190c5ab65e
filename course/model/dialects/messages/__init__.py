"""Anthropic's Messages."""

from collections.abc import Mapping
from dataclasses import replace

from course.model.conversation import Json, Limits, Refused, Request, Tool, Turn
from course.model.dialects.dialect import Dialect
from course.model.dialects.fields import MESSAGES_FIELDS
from course.model.dialects.messages.writer import write_reply, write_stream
from course.model.dialects.reader import Reader, as_dict, as_list, as_text, picked, stop_sequences

OWN_BLOCKS = ("tool_use", "tool_result", "thinking", "redacted_thinking")
SAMPLING, WITHOUT_SAMPLING = ("temperature", "top_p", "top_k"), "2026-10-21"
SYSTEM_PLACE = (
    "a system message must follow a user message, and come last or before an assistant message. "
    "Put the opening instructions in system=."
)


class MessagesReader(Reader):
    tool_shape = '{"name", "description", "input_schema"}'
    result_shape = 'a user message with a {"type": "tool_result", "tool_use_id", "content"} block'
    roles = ("user", "assistant", "system")
    limits = Limits(
        longest_name=128,
        most_tools=None,
        highest_temperature=1,
        unique_names_and_ids=True,
        complete_schemas=False,
        not_at_top=("anyOf", "oneOf", "allOf"),
        not_in_strict=(
            "oneOf",
            "not",
            "minimum",
            "maximum",
            "multipleOf",
            "minLength",
            "maxLength",
        ),
        strict_requires_all=False,
    )

    def __init__(self) -> None:
        super().__init__()
        self.last_role: str | None = None
        self.found_tools: set[str] = set()

    @staticmethod
    def recognises(item: Json) -> bool:
        kinds = (as_dict(block).get("type") for block in as_list(item.get("content")))
        return (
            "input_schema" in item or "stop_reason" in item or any(k in OWN_BLOCKS for k in kinds)
        )

    def read_message(self, message: Json) -> None:
        role, content = message.get("role"), message.get("content")
        if role not in self.roles:
            self.wrong_role(message)
            return
        own = {"role", "content", *(("clear_at", "output_config") if role == "system" else ())}
        if extra := sorted(message.keys() - own):
            self.fault(f"a message holds only role and content, not {', '.join(extra)}.", "extra")
        follows_user = self.last_role in ("user", "system")
        if (role == "system" and not follows_user) or (self.last_role, role) == ("system", "user"):
            self.fault(SYSTEM_PLACE, "role")
        self.last_role = role
        if role == "assistant" and isinstance(content, list):
            self.read_assistant([as_dict(block) for block in content])
        elif role == "assistant":
            self.join(Turn("assistant", self.text(content)))
        elif role == "user" and as_list(content):
            self.read_user([as_dict(block) for block in as_list(content)])
        else:
            self.add(Turn("user" if role == "user" else "system", self.text(content)))

    def read_assistant(self, blocks: list[Json]) -> None:
        calls, texts, reasoning = [], [], ""
        for block in blocks:
            if block.get("type") == "tool_use":
                if not isinstance(block.get("input"), dict):
                    self.fault("a tool_use block's input must be a dict.")
                arguments = as_text(block.get("input"))
                calls.append(self.call(block.get("id"), block.get("name"), arguments))
            elif block.get("type") in ("thinking", "redacted_thinking"):
                reasoning += str(block.get("thinking", ""))
            else:
                texts.append(self.text([block]))
        self.join(Turn("assistant", "\n".join(texts), tuple(calls), reasoning=reasoning))

    def read_user(self, blocks: list[Json]) -> None:
        for block in blocks:
            if block.get("type") == "tool_result":
                failed = bool(block.get("is_error")) or block.get("status") == "failed"
                content = block.get("content", "")
                self.result(block, "tool_use_id", "" if content == [] else content, failed)
            else:
                self.add(Turn("user", self.text([block])))

    def part_text(self, part: Json, is_result: bool) -> str | None:
        if part.get("type") != "tool_reference":
            return super().part_text(part, is_result)
        self.found_tools.add(name := str(part.get("tool_name")))
        return f"You can now call {name}."

    def read_tool(self, definition: Json) -> Tool | None:
        is_own = definition.get("type") in (None, "custom") and definition.get("input_schema")
        if not is_own or not (tool := self.tool(definition, "input_schema")):
            return None
        examples = tuple(as_list(definition.get("input_examples")))
        # The prompt has no place for examples but the description.
        shown = "".join(f" Example input: {as_text(example)}" for example in examples)
        deferred = bool(definition.get("defer_loading")) and tool.name not in self.found_tools
        return replace(
            tool, description=tool.description + shown, examples=examples, deferred=deferred
        )


def refuse_by_version(headers: Mapping[str, str], body: Json) -> None:
    sampling = " and ".join(picked(body, *SAMPLING))
    if sampling and headers.get("anthropic-version", "") >= WITHOUT_SAMPLING:
        raise Refused(
            f"From version {WITHOUT_SAMPLING}, Anthropic's API does not take {sampling}. For the "
            'older one, send extra_headers={"anthropic-version": "2023-06-01"}.'
        )


def read_request(body: Json) -> Request:
    if body.get("thread"):
        # On this code, the SDK's tool_runner goes back to sending the whole conversation.
        why = "thread is not supported by a local model. Send the whole conversation."
        raise Refused(why, "thread_unsupported_request")
    choice = as_dict(body.get("tool_choice") or {"type": "auto"})
    kind = choice.get("type")
    if kind not in ("auto", "none", "any", "tool") or (kind == "tool") != ("name" in choice):
        raise Refused(
            'tool_choice must be {"type": "auto"}, {"type": "any"}, {"type": "none"} '
            'or {"type": "tool", "name": ...}.'
        )
    output = as_dict(body.get("output_config"))
    schema = as_dict(output.get("format")).get("schema")
    if output.get("format") is not None and not isinstance(schema, dict):
        raise Refused('output_config.format must be {"type": "json_schema", "schema": ...}.')
    reasoning = {"output_config.effort": output["effort"]} if output.get("effort") else {}
    # Adaptive thinking leaves it to the model, which may well not think at all.
    if as_dict(body.get("thinking")).get("type") == "enabled":
        reasoning["thinking"] = body["thinking"]
    return Request(
        MessagesReader().read(body.get("messages"), body.get("tools"), body.get("system")),
        tool_choice="auto" if kind == "auto" else "none" if kind == "none" else "required",
        forced_tool=choice.get("name"),
        parallel=not choice.get("disable_parallel_tool_use"),
        max_tokens=body.get("max_tokens"),
        sampling=picked(body, *SAMPLING),
        stop=stop_sequences(body.get("stop_sequences")),
        output_schema=schema,
        strict_output=True,
        reasoning=reasoning,
    )


MESSAGES = Dialect(
    "/v1/messages",
    MESSAGES_FIELDS,
    MessagesReader,
    read_request,
    write_reply,
    write_stream,
    count_path="/v1/messages/count_tokens",
    refuse_by_version=refuse_by_version,
)
