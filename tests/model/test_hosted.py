"""Hosted endpoints, tried against a loopback server that stands in for one."""

import asyncio
import gzip
import json
import threading
import traceback
from http.server import BaseHTTPRequestHandler, HTTPServer

import openai
import pytest

import course
from course.errors import CourseError
from course.model import hosted, settings
from course.model.dialects import chat, messages
from course.model.pieces import Text
from course.toolkit import converse
from course.world import sales_total
from tests.model.samples import SALES, USER

KEY = "sk-test-0123456789"


class Provider(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        key = self.headers["x-api-key"] or self.headers["authorization"].removeprefix("Bearer ")
        self.server.seen.append(body)
        reasons = body["model"] in ("reasoner", "always")
        if key != KEY:
            self.answer(401, {"error": {"message": f"Incorrect key: {key}"}})
        elif body["model"] == "always" and "reasoning_effort" in body:
            self.answer(400, {"error": {"message": "reasoning_effort cannot be none."}})
        elif "tools" in body and reasons != (body.get("reasoning_effort") == "none"):
            self.answer(400, {"error": {"message": "Tools do not go with this reasoning_effort."}})
        else:
            dialect = messages if self.path == "/v1/messages" else chat
            self.answer(200, dialect.write_reply([Text("From afar.")], body))

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-encoding", "gzip")
        self.end_headers()
        self.wfile.write(gzip.compress(json.dumps(body).encode()))

    def log_message(self, *args):
        pass


@pytest.fixture
def seen(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Provider) as server:
        server.seen = []
        monkeypatch.setattr(hosted, "_needs_reasoning_off", set())
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        for name, value in {"OPENAI_BASE_URL": f"{url}/v1", "ANTHROPIC_BASE_URL": url}.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        yield server.seen
        server.shutdown()


@pytest.mark.parametrize("name", ["plain", "reasoner", "vendor/model"])
def test_a_lesson_needs_only_the_variables(seen, monkeypatch, name):
    monkeypatch.setenv("COURSE_MODEL", name)
    assert converse("Hi", [sales_total]).answer == "From afar."
    assert seen[-1]["model"] == name


def test_the_retry_without_reasoning_is_made_and_told_once(seen, monkeypatch, capsys):
    monkeypatch.setenv("COURSE_MODEL", "reasoner")
    for tools in ([sales_total], [sales_total], []):
        converse("Hi", tools)
    assert [body.get("reasoning_effort") for body in seen] == [None, "none", "none", None]
    assert capsys.readouterr().err.count('reasoning_effort="none"') == 1


def test_a_failed_retry_leaves_no_trace(seen, monkeypatch, capsys):
    monkeypatch.setenv("COURSE_MODEL", "always")
    completions = course.connect().chat.completions
    with pytest.raises(openai.BadRequestError, match="Tools do not go"):
        completions.create(model="always", messages=[USER], tools=[SALES])
    assert completions.create(model="always", messages=[USER]).choices
    assert completions.create(model="plain", messages=[USER], tools=[SALES]).choices
    assert not capsys.readouterr().err


def test_the_students_own_reasoning_effort_stands(seen, monkeypatch):
    monkeypatch.setenv("COURSE_MODEL", "reasoner")
    with pytest.raises(openai.BadRequestError):
        converse("Hi", [sales_total], reasoning_effort="high")
    assert [body["reasoning_effort"] for body in seen] == ["high"]


def test_the_async_and_anthropic_clients(seen, monkeypatch):
    monkeypatch.setenv("COURSE_MODEL", "claude-test")
    reply = course.connect_anthropic().messages.create(
        model=course.MODEL, max_tokens=9, messages=[USER]
    )
    assert reply.content[0].text == "From afar."
    waiting = course.connect_anthropic_async().messages
    reply = asyncio.run(waiting.create(model=course.MODEL, max_tokens=9, messages=[USER]))
    assert reply.content[0].text == "From afar."
    reply = asyncio.run(course.connect_async().chat.completions.create(model="m", messages=[USER]))
    assert reply.choices[0].message.content == "From afar."


def test_no_error_or_client_shows_the_key(seen, monkeypatch):
    wrong = "sk-wrong-" + "9" * 8
    monkeypatch.setenv("COURSE_MODEL", "plain")
    monkeypatch.setenv("OPENAI_API_KEY", wrong)
    client = course.connect()
    with pytest.raises(openai.AuthenticationError, match="Incorrect key") as caught:
        client.chat.completions.create(model="plain", messages=[USER])
    shown = [
        traceback.format_exception(caught.value),
        vars(client),
        dict(caught.value.request.headers),
    ]
    assert wrong not in str(shown)


def test_a_key_alone_spends_nothing(seen):
    assert settings.choose_model() == settings.ClassroomModel()
    for client in (course.connect(), course.connect_async(), course.connect_anthropic()):
        assert client.base_url.host == "classroom.invalid"


def test_grading_reaches_no_model(seen, monkeypatch):
    monkeypatch.setenv("COURSE_MODEL", "plain")
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    with pytest.raises(openai.APIStatusError, match="costs no marks"):
        converse("Hi")
    assert not seen


def test_a_hosted_name_without_an_endpoint_is_explained(monkeypatch):
    monkeypatch.setenv("COURSE_MODEL", "some-model")
    with pytest.raises(CourseError, match="OPENAI_API_KEY"):
        course.connect()
