"""A model on this computer: a request goes to llama.cpp, and its reply comes back in pieces."""

import json
import math
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import httpx2

from course.errors import CourseError
from course.model import settings
from course.model.conversation import Json, Refused, Request
from course.model.local import launcher
from course.model.local.status_line import status_line
from course.model.pieces import Arguments, CallStart, End, Piece, Text, assemble
from course.model.prompt import END_OF_TURN, as_chat, shown_for
from course.model.schema_rules import misfits

DEFAULT_MAX_TOKENS = 400
# llama.cpp trims unlikely tokens by default, which would make the wheel a false picture.
GREEDY = {"temperature": 0, "top_k": 0, "top_p": 1, "min_p": 0}


@dataclass(frozen=True)
class LocalModel:
    choice: settings.ClassroomModel | settings.Gguf

    @classmethod
    def nearest(
        cls, choice: settings.ClassroomModel | settings.Gguf | settings.Hosted
    ) -> "LocalModel":
        return cls(settings.ClassroomModel() if isinstance(choice, settings.Hosted) else choice)

    def __call__(self, request: Request) -> Iterator[Piece]:
        if request.reasoning:
            names = " and ".join(request.reasoning)
            raise Refused(f"{names} cannot be set: a local model answers without reasoning.")
        body, schema = self._translate(request), request.output_schema
        several_calls = request.parallel and not request.forced_tool
        forced = request.tool_choice == "required"
        may_disobey = forced and isinstance(self.choice, settings.Gguf)
        # llama.cpp lets a schema rule calls out, so it is imposed only once the model makes none.
        if may_disobey or (schema is not None and request.offered):
            pieces = list(self._stream(body, several_calls))
            turn, end = assemble(pieces)
            cut_in_a_call = end.cut_short and (forced or not turn.text)
            if forced and not (turn.calls or cut_in_a_call):
                raise Refused("tool_choice demands a call, and this model would not make one.")
            if turn.calls or cut_in_a_call or _fits(turn.text, schema or {}):
                yield from pieces
                return
        if schema is not None:
            body["response_format"] = {"type": "json_schema", "json_schema": {"schema": schema}}
        yield from self._stream(body, several_calls)

    def _stream(self, body: Json, several_calls: bool) -> Iterator[Piece]:
        with self.post("/v1/chat/completions", body) as response:
            lines = (line[6:] for line in response.iter_lines() if line.startswith("data: {"))
            yield from _pieces(map(json.loads, lines), several_calls)

    def _translate(self, request: Request) -> Json:
        body: Json = as_chat(shown_for(request)) | GREEDY | request.sampling
        body |= {"stream": True, "timings_per_token": True, "parallel_tool_calls": True}
        body["max_tokens"] = request.max_tokens or DEFAULT_MAX_TOKENS
        if request.tool_choice == "required":
            body["tool_choice"] = "required"
            if isinstance(self.choice, settings.ClassroomModel):
                # Left alone, llama.cpp lets the model talk and never call.
                body["messages"].append({"role": "assistant", "content": "<tool_call>"})
        return body

    @contextmanager
    def post(self, path: str, body: Json) -> Iterator[httpx2.Response]:
        if settings.is_grading():
            raise CourseError("No model runs while a notebook is graded. This costs no marks.")
        server = launcher.running(self.choice)
        headers = {"authorization": f"Bearer {server.key}"}
        try:
            with (
                status_line("The model is writing…"),
                httpx2.stream(
                    "POST",
                    server.url + path,
                    json=body,
                    headers=headers,
                    timeout=600,
                    trust_env=False,
                    verify=False,  # plain HTTP: load no certificates
                ) as response,
            ):
                if response.is_error:
                    raise _trouble(json.loads(response.read())["error"])
                yield response
        except httpx2.TransportError as error:
            raise CourseError(
                "The model stopped while it was answering, perhaps for lack of memory. "
                "Run the cell again and it will restart."
            ) from error


def next_tokens(prompt: str, count: int = 8) -> list[tuple[str, float]]:
    """The classroom model's likeliest next tokens, with their probabilities."""
    choice = settings.choose_model()
    model = LocalModel(
        choice if isinstance(choice, settings.ClassroomModel) else settings.ClassroomModel()
    )
    body = {"prompt": prompt, "n_predict": 1, "n_probs": count, **GREEDY}
    with model.post("/completion", body) as response:
        (step,) = json.loads(response.read())["completion_probabilities"]
    # llama.cpp gives the token that ends a turn no text.
    return [(top["token"] or END_OF_TURN, math.exp(top["logprob"])) for top in step["top_logprobs"]]


def _fits(text: str, schema: Json) -> bool:
    try:
        return not misfits(json.loads(text), schema)
    except ValueError:
        return False


def _pieces(chunks: Iterable[Json], several_calls: bool) -> Iterator[Piece]:
    called, finish = False, None
    counts: Json = {}
    for chunk in chunks:
        if "error" in chunk:
            raise _trouble(chunk["error"])
        counts = chunk.get("timings", counts)
        (choice,) = chunk["choices"]
        finish = choice["finish_reason"]
        if text := choice["delta"].get("content"):
            yield Text(text)
        for call in choice["delta"].get("tool_calls", ()):
            if name := call["function"].get("name"):
                if called and not several_calls:
                    finish = "tool_calls"
                    break
                called = True
                yield CallStart(f"call_{secrets.token_hex(3)}", name)
            if arguments := call["function"].get("arguments"):
                yield Arguments(arguments)
        if finish:
            break
    read = counts.get("prompt_n", 0) + counts.get("cache_n", 0)
    yield End(finish == "length", read, counts.get("predicted_n", 0))


def _trouble(error: Json) -> Exception:
    if error.get("type") == "exceed_context_size_error":
        return Refused(
            f"This conversation is {error['n_prompt_tokens']} tokens long, and the model's context "
            f"holds {error['n_ctx']}. Start a new conversation, or send fewer tools or shorter "
            "results."
        )
    kind = Refused if error.get("code") == 400 else CourseError
    return kind(f"llama.cpp could not answer: {error.get('message')}")
