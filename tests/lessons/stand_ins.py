"""Loopback servers that refuse as hosted models are documented to. No model is behind them.

They answer by one fixed rule: call the first tool once, and then say a few words.
"""

import json
import threading
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2

from course.model.conversation import Refused
from course.model.dialects import chat
from course.model.pieces import Arguments, CallStart, End, Reasoning, Text
from course.model.transport import RulebookTransport

CHAT, RESPONSES = "/v1/chat/completions", "/v1/responses"
SAMPLING = ("temperature", "top_p", "top_k")
SAMPLES = {"region": "EMEA", "month": "2026-11", "ticket_id": "T-102", "product": "desk lamp"}
THINKING_TOKENS = 1024


def fixed_rule(request):
    turns = request.conversation.turns
    if request.offered and (turns[-1].role != "tool" or request.tool_choice == "required"):
        tool = request.offered[0]
        yield from (CallStart(f"call_{len(turns)}", tool.name), Arguments(_filled(tool.parameters)))
    elif request.output_schema:
        yield Text(_filled(request.output_schema))
    else:
        yield Text("These words come from a stand-in.")
    yield End()


def _filled(schema):
    names, properties = schema.get("required", ()), schema.get("properties", {})
    return json.dumps({name: SAMPLES.get(name) or _sample(properties[name]) for name in names})


def _sample(schema):
    return schema.get("enum", [2 if schema.get("type") in ("integer", "number") else "a.csv"])[0]


def _thinking_first(request):
    """Thinking comes out of the same allowance as the reply."""
    yield Reasoning("A stand-in for thinking.")
    if request.max_tokens and request.max_tokens <= THINKING_TOKENS:
        yield End(cut_short=True)
    else:
        yield from fixed_rule(request)


def _refuse_any(body, names):
    for name in names:
        if name in body:
            raise Refused(f"{name} is not supported by this model.")


def _by_the_rulebook(path, body, model):
    request = httpx2.Request("POST", f"http://stand-in.invalid{path}", json=body)
    return RulebookTransport(model).handle_request(request)


def openai_model(path, body):
    """One that reasons unless it is told not to."""
    reasons = body.get("reasoning_effort", body.get("reasoning", {}).get("effort")) != "none"
    if path == CHAT and reasons and body.get("tools"):
        raise Refused("For tools, use /v1/responses or set reasoning_effort to 'none'.")
    _refuse_any(body, ("max_tokens", "stop", "n", *(SAMPLING if reasons else ())))
    return _by_the_rulebook(path, body, _thinking_first if reasons else fixed_rule)


def claude_model(path, body):
    if path == RESPONSES:
        return httpx2.Response(404, json={"error": {"message": "Not found"}})
    _refuse_any(body, SAMPLING)
    choice = body.get("tool_choice", "auto")
    if (choice if isinstance(choice, str) else choice["type"]) not in ("auto", "none"):
        raise Refused("A forced tool_choice is not supported by this model.")
    names = [tool.get("function", tool).get("name") for tool in body.get("tools", ())]
    if len(set(names)) < len(names):
        raise Refused("Tool names must be unique.")
    return _by_the_rulebook(path, body, _thinking_first)


def ollama(path, body):
    """It checks little, ignores tool_choice and stores no responses."""
    _refuse_any(body, ("previous_response_id",))
    if path != CHAT:
        return _by_the_rulebook(path, body | {"tool_choice": "auto"}, fixed_rule)
    request = replace(chat.read_request(body), tool_choice="auto", forced_tool=None)
    if not body.get("stream"):
        return httpx2.Response(200, json=chat.write_reply(fixed_rule(request), body))
    chunks = chat.write_stream(fixed_rule(request), body)
    text = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks)
    return httpx2.Response(200, headers={"content-type": "text/event-stream"}, text=text)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        try:
            response = self.server.vendor(self.path.partition("?")[0], body)
        except Refused as refusal:
            response = httpx2.Response(400, json={"error": {"message": str(refusal)}})
        content = response.read()
        self.server.outcomes.append((response.status_code, content.decode()))
        self.send_response(response.status_code)
        self.send_header("content-type", response.headers["content-type"])
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass


@contextmanager
def serving(vendor):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.vendor, server.outcomes = vendor, []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
