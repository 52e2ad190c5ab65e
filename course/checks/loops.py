"""Drive a student's agent loop with the scripted model, and work out where it went wrong."""

from collections.abc import Callable, Sequence
from typing import Any

import course
from course.checks.mistakes import MISSING_AWAIT, students_line
from course.checks.trial import Trial, recording
from course.checks.values import carries, from_json, same_items, show, show_call
from course.model.conversation import Call, Json, Turn
from course.model.dialects.chat import write_tool
from course.model.reading import read
from course.model.scripted import Ask, Runaway, ScriptedModel

QUESTION = "Please look into this."

REFUSALS = {
    "orphan": (
        "a result was sent without the call that asked for it.",
        "Did you append the model's own message before the results?",
    ),
    "no_id": (
        "a result does not say which call it answers.",
        "Give it the call's id, under the key that this API expects.",
    ),
    "wrong_id": (
        "a result carries an id that the model never used.",
        "Copy call.id into each result.",
    ),
    "twice": ("one call was answered twice.", "Does each result take the id of its own call?"),
    "content": (
        "a message's content is not a string.",
        "The model reads text. Did you pass the result through json.dumps?",
    ),
    "request": (
        "the API refused one of the request's options.",
        "Compare the option that it names with the exercise. Are the tools sent too?",
    ),
    "unsupported": (
        "a request holds something that the course's models do not support.",
        "Leave out what the error names, or check its spelling.",
    ),
    "role": (
        "a message has a role that this API does not know.",
        "Which role carries results here? And is it the model's message that you append, not the "
        "whole response?",
    ),
    "extra": (
        "a message holds more than a role and content.",
        "Append a dict of those two, not the whole response.",
    ),
    "tool": (
        "the tools were not sent in this API's shape.",
        "Does each definition have the shape that this client takes?",
    ),
}


class Stage:
    """A script for the model, and tools that record how they were called."""

    def __init__(
        self, replies: Sequence[Any], first_id: int = 1, unused: Sequence[str] = ()
    ) -> None:
        self.model = ScriptedModel(*replies, first_id=first_id)
        self.messages: list[Any] = [{"role": "user", "content": QUESTION}]
        self.ran: list[tuple[str, Json]] = []
        parts = [
            part for reply in replies for part in (reply if isinstance(reply, list) else [reply])
        ]
        names = [*unused, *(part.name for part in parts if isinstance(part, Ask))]
        self.names = list(dict.fromkeys(names)) or ["look_up"]
        self.parameters: set[str] = set()  # those that each tool's schema must still have
        self.forced: str | None = None  # the one tool that the first request has to offer
        self.functions = {name: recording(name, self.ran, stand_in(name)) for name in self.names}
        self.tools = [definition(name) for name in self.names]

    @property
    def asked(self) -> list[Call]:
        return [call for turn in self.model.said for call in turn.calls]

    def result_of(self, call: Call) -> Turn:
        return next((turn for turn in self.model.results if turn.call_id == call.id), Turn("tool"))

    def answers_within(self, max_steps: int) -> bool:
        return any(isinstance(reply, str) for reply in self.model.replies[:max_steps])

    def judge_exchange(self, trial: Trial) -> None:
        """Fail on whatever was wrong in what the loop sent to the model."""
        if self.model.said:
            trial.evidence["The script said"] = "\n".join(map(show_reply, self.model.said[:4]))
        if self.model.refusals:
            self._explain_refusal(trial)
        for request, earlier in zip(self.model.requests[1:], self.model.said, strict=False):
            trial.require(
                set(earlier.calls)
                <= {call for turn in request.conversation.turns for call in turn.calls},
                "the model was asked again without its call and the result.",
                "It remembers nothing. Append its message and the results, and send the whole "
                "list.",
            )
        if isinstance(trial.error, Runaway):
            trial.error = None
            trial.fail(
                "the loop never stops calling the model, so the check stopped it.",
                "Does it return when a reply has no calls, and give up after a limited number of "
                "requests?",
            )
        for position, request in enumerate(self.model.requests):
            trial.require(
                any(turn.text == QUESTION for turn in request.conversation.turns),
                "a request left out the user's question.",
                "Send the whole conversation every time.",
            )
            trial.require(
                sum(turn.role == "tool" for turn in request.conversation.turns)
                == sum(len(turn.calls) for turn in self.model.said[:position]),
                "a request did not hold each earlier result once.",
                "Send the whole conversation every time.",
            )
            tools = {tool.name: tool for tool in request.conversation.tools}
            for name in [self.forced] if self.forced and position == 0 else self.names:
                trial.require(
                    name in tools,
                    "a request went out without the tools.",
                    "The model remembers nothing, so pass tools= with every request.",
                )
                trial.require(
                    f"Runs {name}." in tools[name].description
                    and self.parameters <= set(tools[name].parameters.get("properties", ())),
                    "a tool was sent without its description or its schema.",
                    "They are all that the model knows of it.",
                )

    def judge_results(self, trial: Trial) -> None:
        """Fail unless each call ran once and the model got what it returned."""
        wanted = [(call.name, call.parsed()) for call in self.asked]
        trial.require(
            same_items(self.ran, wanted),
            "the tools that ran are not the ones the model asked for.",
            "Run each call once, with its own name and arguments.",
            f"{len(wanted)} to run, as asked. These ran: {show(self.ran)}",
        )
        for call in self.asked:
            judge_content(trial, self.result_of(call).text, stand_in(call.name)(**call.parsed()))

    def judge_answer(self, trial: Trial) -> None:
        self.judge_last_reply(trial)
        self.judge_kept(trial)

    def judge_last_reply(self, trial: Trial) -> None:
        """Fail unless the loop went on to the script's last words, and returned them."""
        # asyncio and mcp raise RuntimeError too, for reasons that have nothing to do with steps.
        on_purpose = trial.error and "raise " in students_line(trial.error)
        if gave_up(trial) and on_purpose and self.model.said and self.model.said[-1].calls:
            trial.fail(
                "it gave up with steps still left.",
                "Is the raise inside the loop, or the loop one step short?",
            )
        trial.finished()
        trial.require(
            self.model.requests,
            "the model was never called.",
            "Use the client that the function is given.",
        )
        trial.require(
            not self.model.said[-1].calls,
            "the loop stopped while the model was still asking for tools.",
            "After sending results, ask again. Only a reply with no calls is the answer.",
        )
        trial.expect(
            self.model.said[-1].text,
            "it did not return the model's final words.",
            "Return the text of the reply that has no calls.",
        )
        trial.require(
            sum(not turn.calls for turn in self.model.said) == 1,
            "the model was asked again after it had answered.",
            "Return as soon as a reply has no calls.",
        )

    def judge_kept(self, trial: Trial) -> None:
        kept = [turn for turn in read(self.messages).turns if turn.role != "system"]
        trial.require(
            len(kept) == 1 + len(self.model.said) + len(self.asked)
            and kept[-1].role == "assistant",
            "`messages` does not hold the whole conversation afterwards.",
            "Append every reply, the last one too, and every result to the list you were given.",
        )

    def judge_limit(self, trial: Trial, max_steps: int | None) -> None:
        """Fail unless a model that never answers got exactly max_steps requests, if that is set."""
        if trial.error and not gave_up(trial) and len(self.model.requests) == max_steps:
            trial.finished("it gave up with the wrong kind of exception.", "Raise RuntimeError.")
        if not gave_up(trial):
            trial.finished()
        count = len(self.model.requests)
        trial.require(
            max_steps in (count, None),
            "the step limit is not kept.",
            "Make at most max_steps requests, and use them all before giving up.",
            f"{max_steps} requests, and there were {count}",
        )
        trial.require(
            trial.error,
            "it gave up silently.",
            "Raise RuntimeError, so that the caller knows there is no answer.",
            "RuntimeError",
        )

    def judge_ending(self, trial: Trial, max_steps: int) -> bool:
        """Fail unless it answered or gave up, as the script requires. True if it answered."""
        self.judge_exchange(trial)
        if answers := self.answers_within(max_steps):
            self.judge_answer(trial)
        else:
            self.judge_limit(trial, max_steps)
        return answers

    def judge_loop(self, trial: Trial, max_steps: int) -> None:
        if self.judge_ending(trial, max_steps):
            self.judge_results(trial)

    def _explain_refusal(self, trial: Trial) -> None:
        request, faults = self.model.refusals[0]
        fault = next((each for each in faults if each.rule != "unanswered"), faults[0])
        trial.error = None
        turns, said = request.conversation.turns, self.model.said
        replies = [turn for turn in turns if turn.role == "assistant"]
        if said and said[-1].calls and len(replies) >= len(said):
            trial.require(
                any(turn.calls for turn in replies[len(said) - 1 :]),
                "the model's message was sent back without its calls.",
                "Append the reply as it came. A message that you rebuild needs its tool_calls "
                "too, or with Anthropic its tool_use blocks.",
            )
        if fault.rule == "unanswered" and self.model.said:
            sent = [turn.call_id for turn in request.conversation.turns if turn.role == "tool"]
            judge_all_answered(trial, self.model.said[-1].calls, sent)
        trial.evidence["You sent"] = ", ".join(turn.role for turn in request.conversation.turns)
        trial.evidence["The API said"] = f"400: {fault.message}"
        trial.require(
            not any(isinstance(each, list) for each in self.messages),
            "an item of `messages` is a list, not a message.",
            "To add a list of messages, use extend.",
        )
        # Only a result's content is the student's to write.
        at_fault = [turn.role for turn in turns[fault.turn or 0 :][:1]]
        if fault.rule in REFUSALS and (fault.rule != "content" or at_fault == ["tool"]):
            trial.fail(*REFUSALS[fault.rule])
        trial.fail("the API refused a request.", "Its message names the part at fault.")


def judge_model_name(trial: Trial, model: ScriptedModel) -> None:
    trial.require(
        all(request.model == course.MODEL for request in model.requests),
        "a request names another model.",
        "Pass model=course.MODEL, so that your code follows whichever model is chosen.",
    )


def gave_up(trial: Trial) -> bool:
    return isinstance(trial.error, RuntimeError) and not isinstance(trial.error, RecursionError)


def judge_all_answered(trial: Trial, calls: Sequence[Call], answered: Sequence[Any]) -> None:
    ids = [call.id for call in calls if call.id in answered]
    if len(ids) < len(calls):
        trial.evidence.pop("The script said", None)
        trial.evidence["It asked for"] = "\n".join(map(show_asked, calls))
        trial.evidence["You answered"] = ", ".join(ids) or "none of them"
        advice = "Does every call get a result, appended inside the loop over the calls?"
        if ids == [calls[0].id]:
            advice = "Are you reading only the first call, or leaving the loop after it?"
        trial.fail("the model asked for more tools than it got results for.", advice)


def judge_content(trial: Trial, content: Any, expected: Any) -> None:
    if carries(content, expected):
        return
    trial.evidence["The result sent"] = show(content)
    if not isinstance(content, str):
        trial.fail(*REFUSALS["content"])
    trial.require(
        not carries(from_json(content), expected),
        "a result was turned into JSON twice.",
        "It was text already, so send it without json.dumps.",
    )
    trial.require(
        "coroutine object" not in content, "a tool was called but never ran.", MISSING_AWAIT
    )
    trial.require(
        content != str(expected),
        "a result is Python's notation, not JSON.",
        "str() writes single quotes and None. Use json.dumps.",
    )
    trial.fail(
        "a result does not hold what its tool returned.",
        "Send each tool's own return value, under its own call's id.",
        f"{show(expected)}, since the check's tools only echo their input",
    )


def stand_in(name: str) -> Callable[..., Json]:
    """A tool whose result shows which call it came from."""
    return lambda **arguments: {"tool": name, "given": arguments}


def definition(name: str, parameters: Json | None = None, description: str = "") -> Json:
    schema = parameters or {"type": "object", "properties": {}}
    return write_tool(name, description or f"Runs {name}.", schema)


def show_asked(call: Call) -> str:
    return f"{call.id}  {show_call(call.name, **call.parsed())}"


def show_reply(turn: Turn) -> str:
    return "\n".join(map(show_asked, turn.calls)) or repr(turn.text)
