"""Drive a student's loop on Responses, where how a request was sent matters as well as what."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import httpx2

from course.checks.loops import Stage, judge_model_name
from course.checks.trial import Trial
from course.model.conversation import Json, Request, Turn
from course.model.pieces import End, Piece, Text
from course.model.reading import read
from course.model.scripted import Ask, ScriptedModel

DROPPED_REASONING = (
    "a reasoning item was not sent back.",
    "Do not pick among the items. Add all of response.output, as it came.",
)


class ResponsesScript(ScriptedModel, httpx2.BaseTransport):
    """It keeps each request's JSON, and writes its text a word at a time."""

    def __init__(self, replies: Sequence[Any], cut_short_at: int = 0) -> None:
        super().__init__(*replies)
        self.bodies: list[Json] = []
        self.finished = 0  # replies that have been written to their end
        self._cut_short_at = cut_short_at

    def __call__(self, request: Request) -> Iterator[Piece]:
        for piece in super().__call__(request):
            if isinstance(piece, Text):
                yield from map(Text, re.findall(r"\S+\s*", piece.text))
            elif isinstance(piece, End):
                self.finished += 1
                yield End(cut_short=len(self.requests) == self._cut_short_at)
            else:
                yield piece

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        self.bodies.append(json.loads(request.read()))
        return super()._transport().handle_request(request)

    def _transport(self) -> httpx2.BaseTransport:
        return self


class ResponsesStage(Stage):
    model: ResponsesScript

    def __init__(self, replies: Sequence[Any], cut_short_at: int = 0) -> None:
        super().__init__(replies)
        self.model = ResponsesScript(replies, cut_short_at)
        self.tools = [{"type": "function", **tool["function"]} for tool in self.tools]

    def answers_within(self, max_steps: int) -> bool:
        replies = (each if isinstance(each, list) else [each] for each in self.model.replies)
        return any(
            not any(isinstance(part, Ask) for part in parts) for parts in list(replies)[:max_steps]
        )

    def judge_exchange(self, trial: Trial) -> None:
        trial.require(
            not any("messages" in body for body in self.model.bodies),
            "a request went to Chat Completions.",
            "Use client.responses, and give it `input`.",
        )
        trial.require("without its reasoning item" not in str(trial.error), *DROPPED_REASONING)
        for _, faults in self.model.refusals[:1]:
            if faults[0].rule == "orphan":
                trial.fail(
                    "a result was sent without the call that asked for it.",
                    "Add response.output before the results, or name that response in "
                    "previous_response_id.",
                )
        super().judge_exchange(trial)
        judge_model_name(trial, self.model)
        for position, request in enumerate(self.model.requests):
            sent = [(turn.reasoning, turn.text) for turn in request.conversation.turns]
            for said in self.model.said[:position]:
                trial.require(said.reasoning in (notes for notes, _ in sent), *DROPPED_REASONING)
                trial.require(
                    (said.reasoning, said.text) in sent,
                    "the words that came with a call were not sent back.",
                    DROPPED_REASONING[1],
                )

    def judge_not_stored(self, trial: Trial) -> None:
        trial.require(
            all(body.get("store") is False for body in self.model.bodies),
            "a request lets the server keep a copy.",
            "It does so by default. Pass store=False.",
        )

    def judge_kept(self, trial: Trial) -> None:
        def outline(turns: Sequence[Turn]) -> list[Any]:
            return [(t.text, t.reasoning, t.calls) for t in turns if t.role != "system"]

        whole = [*self.model.requests[-1].conversation.turns, self.model.said[-1]]
        trial.require(
            outline(read(self.messages).turns) == outline(whole),
            "`items` does not hold the whole conversation afterwards.",
            "Add all of each response's output, the last one's too, and every result to the list "
            "that you were given. `items = items + more` makes a new list.",
        )
