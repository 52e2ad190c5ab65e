"""What becomes of each field of a request: it is honoured, it has no effect, or it is refused.

A field that is not named here is refused. tests/model/test_fields.py holds these tables to the
SDKs' own parameter types, so that a new field has to be given its place.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from course.model.conversation import Fault, Json

# These cannot change a reply. docs/rulebook.md lists them too.
NO_EFFECT = (
    "model metadata user safety_identifier store service_tier speed inference_geo prediction "
    "cache_control prompt_cache_key prompt_cache_retention prompt_cache_breakpoint "
    "include_obfuscation eager_input_streaming"
)
# Nor can these, when they come back inside an earlier reply.
NOTES_ON_A_REPLY = (
    "id status phase annotations citations logprobs caller signature encrypted_content "
    "parsed parsed_arguments parsed_output"
)

ADVICE = {
    "functions": "It is the older form of tools=, so use that.",
    "function_call": "It is the older form of tool_choice= and tool_calls, so use those.",
    "n": "Make one request for each reply.",
    "logprobs": "course.widgets.wheel shows the probabilities of the next token.",
    "conversation": "Use previous_response_id.",
    "truncation": "Shorten the input yourself.",
}


@dataclass(frozen=True)
class Place:
    """The fields of one object in a request, as names with spaces between them."""

    honoured: str
    refused: str = ""
    only: dict[str, tuple[Any, ...]] = field(default_factory=dict)  # any other value is refused
    takes_others: bool = False  # the API passes over keys that it does not define


@dataclass(frozen=True)
class Fields:
    api: str
    places: dict[str, Place]  # by dotted path, in which a list stands for each of its items
    required: str = ""  # to get a reply, though not to count tokens

    def faults(self, body: Json, counting: bool = False) -> list[Fault]:
        needed = () if counting else self.required.split()
        missing = [f"{name} is required." for name in needed if body.get(name) is None]
        return [Fault(why, rule="request") for why in missing] + list(self._walk(body, "", ""))

    def without_effect(self, path: str) -> list[str]:
        in_history = path.startswith(("messages", "input"))
        return NO_EFFECT.split() + (NOTES_ON_A_REPLY.split() if in_history else [])

    def _walk(self, value: Any, path: str, shown: str) -> Iterator[Fault]:
        if isinstance(value, list):
            for position, item in enumerate(value):
                yield from self._walk(item, path, f"{shown}[{position}]")
        elif isinstance(value, dict) and path in self.places:
            for key, item in value.items():
                name = f"{shown}.{key}".lstrip(".")
                if why := self._objection(path, key, item):
                    yield Fault(f"{name} {why} {ADVICE.get(key, '')}".strip(), rule="unsupported")
                else:
                    yield from self._walk(item, f"{path}.{key}".lstrip("."), name)

    def _objection(self, path: str, key: str, value: Any) -> str | None:
        place = self.places[path]
        if value is None or value == [] or key in place.honoured.split():
            return None
        if key in place.only:
            given = value if isinstance(value, list) else [value]
            if all(each in place.only[key] for each in given):
                return None
            return f"can only be {' or '.join(map(repr, place.only[key]))} with a local model."
        if key in place.refused.split():
            return "is not supported by a local model."
        if key in self.without_effect(path) or place.takes_others:
            return None
        return f"is not a field that the course knows in {self.api}."


_OPENAI_SHARED = "stream stream_options tools tool_choice parallel_tool_calls temperature top_p"
_CACHE_OPTIONS = Place(
    "",
    "comparison_response_id",
    {"mode": ("implicit", "explicit"), "ttl": ("30m", "12h"), "prewarm": (False,)},
)
_FORMATS = ("text", "json_object", "json_schema")
_DIRECT = {"allowed_callers": ("direct",)}

CHAT_FIELDS = Fields(
    "Chat Completions",
    {
        "": Place(
            f"{_OPENAI_SHARED} messages max_tokens max_completion_tokens response_format seed stop "
            "frequency_penalty presence_penalty reasoning_effort prompt_cache_options",
            "audio function_call functions moderation web_search_options",
            {
                "n": (1,),
                "logit_bias": ({},),
                "logprobs": (False,),
                "top_logprobs": (0,),
                "modalities": ("text",),
                "verbosity": ("medium",),
            },
        ),
        "messages": Place(
            "role content name refusal tool_calls tool_call_id",
            "audio function_call",
            takes_others=True,
        ),
        "tools": Place("type function"),
        "tools.function": Place("name description parameters strict"),
        "tool_choice": Place("type function allowed_tools"),
        "tool_choice.allowed_tools": Place("mode tools"),
        "response_format": Place("json_schema", only={"type": _FORMATS}),
        "response_format.json_schema": Place("name description schema strict"),
        "stream_options": Place("include_usage"),
        "prompt_cache_options": _CACHE_OPTIONS,
    },
)

RESPONSES_FIELDS = Fields(
    "Responses",
    {
        "": Place(
            f"{_OPENAI_SHARED} input instructions max_output_tokens previous_response_id store "
            "text reasoning prompt_cache_options",
            "access_programs background_options context_management conversation image "
            "max_tool_calls moderation personality prompt storage_routing",
            {
                "background": (False,),
                "include": ("reasoning.encrypted_content",),
                "top_logprobs": (0,),
                "truncation": ("disabled",),
            },
        ),
        "input": Place(
            "type role content call_id name arguments output summary",
            "namespace",
            {"async": (False,)},
        ),
        "input.content": Place("type text refusal"),
        "tools": Place(
            "type name description parameters strict",
            "output_schema",
            {"async": (False,), "defer_loading": (False,), **_DIRECT},
        ),
        "tool_choice": Place("type name mode tools"),
        "text": Place("format", only={"verbosity": ("medium",)}),
        "text.format": Place("name description schema strict", only={"type": _FORMATS}),
        "reasoning": Place(
            "effort summary generate_summary",
            "experimental",
            {"context": ("auto",), "mode": ("standard",)},
        ),
        "stream_options": Place(""),
        "prompt_cache_options": _CACHE_OPTIONS,
    },
)

MESSAGES_FIELDS = Fields(
    "Messages",
    {
        "": Place(
            "messages system max_tokens stop_sequences stream tools tool_choice thinking "
            "output_config temperature top_p top_k",
            "billing_policy compaction container context_management diagnostics "
            "fallback_credit_token fallbacks mcp_servers resumption server_timeout_minutes thread",
        ),
        "system": Place("type text", "citations"),
        "messages": Place("role content", "output_config", {"clear_at": ("never",)}),
        "messages.content": Place(
            "type text id name input tool_use_id content is_error thinking data",
            "toolset_name",
            {"status": ("completed", "failed")},
        ),
        "tools": Place(
            "type name description input_schema strict input_examples defer_loading", only=_DIRECT
        ),
        "tool_choice": Place("type name disable_parallel_tool_use"),
        "thinking": Place("type budget_tokens", "block_binding", {"display": ("summarized",)}),
        "output_config": Place("format effort", "task_budget"),
        "output_config.format": Place("schema", only={"type": ("json_schema",)}),
    },
    required="max_tokens",
)
