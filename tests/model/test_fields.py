"""Each field of a request is honoured, refused by name, or documented as having no effect."""

import collections.abc
import json
import re
from pathlib import Path
from typing import get_args, get_origin

import anthropic
import openai
import pytest
from anthropic.types import message_count_tokens_params, message_create_params
from anthropic.types.beta import message_count_tokens_params as beta_count_params
from anthropic.types.beta import message_create_params as beta_create_params
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types.chat import completion_create_params
from openai.types.responses import input_token_count_params, response_create_params
from typing_extensions import get_type_hints, is_typeddict

import course
from course.model import prompt
from course.model.conversation import Conversation, Request
from course.model.dialects import chat, fields, messages, responses
from course.model.local.client import LocalModel
from course.model.pieces import Arguments, CallStart, End, Text, assemble
from course.model.scripted import ScriptedModel
from course.model.stop_sequences import until_stop
from tests.model.samples import MANAGER, OLDER_ANTHROPIC, SALES, USER, anthropic_tool

SDK_TYPES = [
    (chat.CHAT, [completion_create_params.CompletionCreateParamsStreaming]),
    (
        responses.RESPONSES,
        [
            response_create_params.ResponseCreateParamsStreaming,
            input_token_count_params.InputTokenCountParams,
        ],
    ),
    (
        messages.MESSAGES,
        [
            message_create_params.MessageCreateParamsStreaming,
            beta_create_params.MessageCreateParamsStreaming,
            message_count_tokens_params.MessageCountTokensParams,
            beta_count_params.MessageCountTokensParams,
        ],
    ),
]
HEADERS = {"betas", "user_profile_id", "workspace_id"}
# The readers refuse a tool, item or part of any other type as a whole.
READ_TYPES = {
    *("function", "custom", "allowed_tools", "auto", "any", "none", "tool"),
    *("message", "function_call", "function_call_output", "reasoning"),
    *("text", "input_text", "output_text", "refusal", "json_object", "json_schema"),
    *("tool_use", "tool_result", "thinking", "redacted_thinking"),
    *("enabled", "disabled", "adaptive", "between_tools"),
}


def objects_in(hint):
    if is_typeddict(hint):
        yield hint
    elif get_origin(hint) not in (dict, collections.abc.Mapping):
        for inner in get_args(getattr(hint, "__value__", hint)):
            yield from objects_in(inner)


def literals(hint):
    return {hint} if isinstance(hint, str) else set().union(*map(literals, get_args(hint)))


def sdk_fields(dialect, hint, path=""):
    """Each (path, name) that the SDK can send inside the objects that the dialect reads."""
    for typed in objects_in(hint):
        hints = get_type_hints(typed)
        kinds = literals(hints.get("type"))
        is_openais_custom = kinds == {"custom"} and dialect is not messages.MESSAGES
        if is_openais_custom or (kinds and not kinds & READ_TYPES):
            continue
        for name, inner in hints.items():
            yield path, name
            if (below := f"{path}.{name}".lstrip(".")) in dialect.fields.places:
                yield from sdk_fields(dialect, inner, below)


@pytest.mark.parametrize(("dialect", "types"), SDK_TYPES, ids=["chat", "responses", "messages"])
def test_every_field_of_the_sdk_has_its_place(dialect, types):
    sent = {each for typed in types for each in sdk_fields(dialect, typed)}
    table = dialect.fields
    placed = {
        (path, name)
        for path, place in table.places.items()
        for name in [*place.honoured.split(), *place.refused.split(), *place.only]
    }
    without_effect = {(path, name) for path in table.places for name in table.without_effect(path)}
    assert sent - placed - without_effect - {("", name) for name in HEADERS} == set()
    # Anthropic's SDK has dropped these, but the API's older version takes them.
    older = {("", name) for name in ("temperature", "top_p", "top_k")}
    assert placed - sent - older <= {
        ("prompt_cache_options", name) for name in ("prewarm", "comparison_response_id")
    }


def test_the_docs_list_every_field_without_effect():
    page = (Path(__file__).parents[2] / "docs/rulebook.md").read_text(encoding="utf-8")
    section = page.split("## Fields with no effect")[1].split("\n## ")[0]
    listed = set(re.findall(r"`(\w+)`", section))
    assert set(f"{fields.NO_EFFECT} {fields.NOTES_ON_A_REPLY}".split()) <= listed


def send(model, api, **more):
    if api == "chat":
        return model.connect().chat.completions.create(model="m", messages=[USER], extra_body=more)
    if api == "responses":
        return model.connect().responses.create(model="m", input=[USER], extra_body=more)
    create = model.connect_anthropic().messages.create
    return create(
        model="m", max_tokens=9, messages=[USER], extra_body=more, extra_headers=OLDER_ANTHROPIC
    )


@pytest.mark.parametrize(
    ("api", "more", "words"),
    [
        ("chat", {"functions": [SALES["function"]]}, "functions is not supported.*tools="),
        ("chat", {"n": 2}, "n can only be 1"),
        ("chat", {"logit_bias": {"5": 1}}, "logit_bias"),
        ("chat", {"temprature": 1}, "temprature is not a field"),
        ("chat", {"status": "done"}, "status is not a field"),
        ("chat", {"tools": [SALES | {"strict": True}]}, r"tools\[0\].strict is not a field"),
        ("responses", {"text": {"verbosity": "low"}}, "text.verbosity"),
        ("responses", {"include": ["message.output_text.logprobs"]}, "include"),
        ("responses", {"max_tokens": 5}, "max_tokens is not a field"),
        ("messages", {"max_tokens": None}, "max_tokens is required"),
        ("messages", {"output_config": {"task_budget": {}}}, "output_config.task_budget"),
    ],
)
def test_a_field_that_cannot_be_honoured_is_refused_by_name(api, more, words):
    model = ScriptedModel("Hi")
    with pytest.raises((openai.BadRequestError, anthropic.BadRequestError), match=words):
        send(model, api, **more)
    assert not model.requests


def test_defaults_and_labels_are_taken():
    model = ScriptedModel("Hi")
    send(model, "chat", n=1, logprobs=False, audio=None, user="ann", reasoning_effort="none")
    send(model, "chat")
    assert model.requests[0] == model.requests[1]


class Llama:
    """Stands where llama.cpp would be: it keeps what it is sent, and plays the given replies."""

    def __init__(self, monkeypatch, *replies):
        self.bodies, replies = [], iter(replies)

        def stream(_, body, several_calls):
            self.bodies.append(dict(body))
            pieces = next(replies, [Text("Hi")])
            yield from pieces if isinstance(pieces[-1], End) else [*pieces, End()]

        monkeypatch.setattr(LocalModel, "_stream", stream)

    connect = staticmethod(course.connect)
    connect_anthropic = staticmethod(course.connect_anthropic)

    @property
    def tools(self):
        return {each["function"]["name"]: each["function"] for each in self.bodies[-1]["tools"]}


def test_sampling_reaches_a_local_model(monkeypatch):
    llama = Llama(monkeypatch)
    sampling = {"temperature": 1, "top_p": 0.5, "seed": 3, "presence_penalty": 1}
    send(llama, "chat", **sampling)
    send(llama, "messages", top_k=5)
    assert llama.bodies[0].items() >= sampling.items()
    assert llama.bodies[1]["top_k"] == 5


@pytest.mark.parametrize(
    ("api", "more", "name"),
    [
        ("chat", {"reasoning_effort": "low"}, "reasoning_effort"),
        ("responses", {"reasoning": {"effort": "low"}}, "reasoning.effort"),
        ("messages", {"thinking": {"type": "enabled", "budget_tokens": 1024}}, "thinking"),
    ],
)
def test_a_local_model_does_not_pretend_to_reason(monkeypatch, api, more, name):
    with pytest.raises((openai.BadRequestError, anthropic.BadRequestError), match=name):
        send(Llama(monkeypatch), api, **more)


def test_only_the_allowed_tools_are_offered(monkeypatch):
    llama = Llama(monkeypatch)
    allowed = {"mode": "auto", "tools": [{"type": "function", "name": "region_manager"}]}
    flat = [{"type": "function", **each["function"]} for each in (SALES, MANAGER)]
    send(llama, "responses", tools=flat, tool_choice={"type": "allowed_tools", **allowed})
    assert list(llama.tools) == ["region_manager"]


def test_examples_are_shown_and_a_deferred_tool_waits_to_be_found(monkeypatch):
    llama, example = Llama(monkeypatch), {"region": "EMEA", "month": "2026-11"}
    tools = [anthropic_tool(input_examples=[example]), anthropic_tool(name="b", defer_loading=True)]
    send(llama, "messages", tools=tools)
    assert list(llama.tools) == ["sales_total"]
    assert json.dumps(example) in llama.tools["sales_total"]["description"]
    use = {"type": "tool_use", "id": "a", "name": "sales_total", "input": {}}
    found = [{"type": "tool_reference", "tool_name": "b"}]
    result = {"type": "tool_result", "tool_use_id": "a", "content": found}
    history = [USER, {"role": "assistant", "content": [use]}, {"role": "user", "content": [result]}]
    send(llama, "messages", tools=tools, messages=history)
    assert list(llama.tools) == ["sales_total", "b"]


COUNT = {"type": "object", "properties": {"count": {"type": "integer"}}, "required": ["count"]}
CALL = [CallStart("a", "sales_total"), Arguments("{}")]


@pytest.mark.parametrize(
    ("first", "imposed", "text"),
    [
        ([Text("Let me look."), *CALL], [False], "Let me look."),
        ([Text('{"count": 2}')], [False], '{"count": 2}'),
        ([Text("Two.")], [False, True], '{"count": 3}'),
        ([Text('{"count": "two"}')], [False, True], '{"count": 3}'),
    ],
)
def test_an_output_format_never_stands_in_the_way_of_a_call(monkeypatch, first, imposed, text):
    llama = Llama(monkeypatch, first, [Text('{"count": 3}')])
    shape = {"type": "json_schema", "json_schema": {"name": "r", "schema": COUNT}}
    reply = send(llama, "chat", tools=[SALES], response_format=shape).choices[0].message
    assert ["response_format" in body for body in llama.bodies] == imposed
    assert (reply.content, bool(reply.tool_calls)) == (text, CALL[0] in first)
    assert llama.bodies[0]["messages"][0]["content"] == prompt.schema_instruction(COUNT)


def test_a_call_that_is_cut_short_is_not_replaced_by_an_answer(monkeypatch):
    llama = Llama(monkeypatch, [End(cut_short=True)])
    reply = send(llama, "chat", tools=[SALES], response_format={"type": "json_object"})
    assert (reply.choices[0].finish_reason, len(llama.bodies)) == ("length", 1)


def test_another_model_that_ignores_a_forced_call_is_reported(monkeypatch):
    monkeypatch.setenv("COURSE_MODEL", "other.gguf")
    with pytest.raises(openai.BadRequestError, match="would not make one"):
        send(Llama(monkeypatch), "chat", tools=[SALES], tool_choice="required")


letters = st.text("abc", min_size=1, max_size=3)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(letters, max_size=6), letters)
def test_a_stop_sequence_is_found_however_the_text_is_cut(fragments, stop):
    pieces = [*map(Text, fragments), End()]
    turn, end = assemble(until_stop(pieces, Request(Conversation(), stop=(stop, "zzzz"))))
    before, met, _ = "".join(fragments).partition(stop)
    assert (turn.text, end.stop_sequence) == (before, met or None)
