"""The real model, through the real client."""

import json

import httpx2
import openai
import pytest

import course
from course.model import prompt, settings
from course.model.local import client, launcher, weights
from course.model.reading import read
from tests.model.samples import MANAGER, SALES, USER, asked, result

pytestmark = pytest.mark.model
HELLO = [{"role": "user", "content": "Say hello."}]


def reply(messages=(USER,), **options):
    return course.connect().chat.completions.create(
        model=course.MODEL, messages=list(messages), **options
    )


def called(**options):
    return [call.function.name for call in reply(**options).choices[0].message.tool_calls or []]


def test_parallel_calls_can_be_switched_off():
    assert called(tools=[SALES]) == ["sales_total"] * 2
    assert called(tools=[SALES], parallel_tool_calls=False) == ["sales_total"]


def test_tool_choice():
    assert called(messages=HELLO, tools=[MANAGER]) == []
    assert called(messages=HELLO, tools=[MANAGER], tool_choice="required")[0] == "region_manager"
    named = {"type": "function", "function": {"name": "region_manager"}}
    assert called(tools=[SALES, MANAGER], tool_choice=named) == ["region_manager"]
    message = reply(tools=[SALES], tool_choice="none").choices[0].message
    assert not message.tool_calls
    assert "<tool_call>" not in message.content


def test_replies_are_greedy_until_a_temperature_is_set():
    poem = [{"role": "user", "content": "Write a line about the sea."}]

    def texts(**options):
        return {reply(poem, max_tokens=8, **options).choices[0].message.content for _ in range(4)}

    reply(poem, max_tokens=1)  # a cached prompt rounds a little differently from a fresh one
    assert len(texts()) == 1
    assert len(texts(temperature=1.5)) > 1


def test_a_reply_that_is_cut_short_says_so():
    response = reply(tools=[SALES], max_tokens=12)
    assert (response.choices[0].finish_reason, response.usage.completion_tokens) == ("length", 12)


def test_a_conversation_past_the_context_is_explained():
    with pytest.raises(openai.BadRequestError, match="context holds 8192"):
        reply([{"role": "user", "content": "word " * 9000}])


def test_broken_arguments_in_the_history_are_survived():
    broken = asked("a")
    broken["tool_calls"][0]["function"]["arguments"] = '{"region": "EM'
    assert reply(
        [USER, broken, result("a", "Not valid JSON.")], tools=[SALES], max_tokens=4
    ).choices


def test_the_prompt_and_count_that_students_see_are_the_servers():
    system = {"role": "system", "content": "Be brief,  s'il vous plaît: 487 × 356 <b>\n\n 12"}
    messages = [system, USER, asked("a", "b"), result("a", '{"é": 1.5}'), result("b")]
    local = client.LocalModel(settings.ClassroomModel())
    with local.post("/apply-template", prompt.as_chat(read(messages, [SALES]))) as response:
        text = json.loads(response.read())["prompt"]
    assert text == prompt.render_chat(messages, [SALES])
    assert reply(messages, tools=[SALES], max_tokens=1).usage.prompt_tokens == prompt.count_tokens(
        text
    )


def test_the_wheel_has_real_probabilities():
    slices = client.next_tokens(prompt.render_chat(HELLO), 5)
    chances = [chance for _, chance in slices]
    assert chances == sorted(chances, reverse=True)
    assert 0 < chances[-1] < chances[0] < sum(chances) <= 1


def test_the_server_is_on_loopback_behind_its_key():
    server = launcher.running(settings.ClassroomModel())
    assert server.url.startswith("http://127.0.0.1:")
    assert httpx2.post(f"{server.url}/completion", json={"prompt": "Hi"}).status_code == 401


def test_any_gguf_file_can_be_the_model(monkeypatch):
    monkeypatch.setenv("COURSE_MODEL", str(weights.model_file(settings.ClassroomModel())))
    assert isinstance(settings.choose_model(), settings.Gguf)
    assert reply(HELLO, max_tokens=4).choices[0].message.content
