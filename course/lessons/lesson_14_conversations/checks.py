"""Checks for lesson 14, conversations."""

import copy
from typing import Any

from course.checks.core import exercise
from course.checks.loops import definition, stand_in
from course.checks.trial import Trial, attempt, attempt_on_copy
from course.checks.values import same, show
from course.model.conversation import Call, Json, Turn
from course.model.dialects.chat import write_call, write_result
from course.model.reading import read
from course.model.scripted import ScriptedModel, ask

SYSTEM = {"role": "system", "content": "Be brief."}
LOOK = ask("look_up", region="APAC")


def _broken() -> None:
    raise ConnectionError("the database is down")


@exercise(
    cases=[
        ([("Hello.", ["Hello to you."])], False),
        ([("APAC's sales?", [LOOK, "$30,000."]), ("And October's?", [LOOK, "$28,000."])], True),
        ([("Hello.", ["Hi."]), ("Sales?", [LOOK, ask("broken")]), ("Again?", ["No."])], True),
        ([("Keep looking.", [LOOK])], False),
    ],
    hints=[
        "carry_on appends to whichever list it is given. Which list can you afford to spoil?",
        "Make a new list of the history and the user's message, and give that to carry_on. Only "
        "after it has returned, copy the new list into `history`.",
    ],
)
def judge_chat(chat: Any, turns: list[tuple[str, list[Any]]], has_system: bool) -> None:
    history: list[Any] = [dict(SYSTEM)] if has_system else []
    functions = {"look_up": stand_in("look_up"), "broken": _broken}
    tools = [definition(name) for name in functions]
    for number, (text, replies) in enumerate(turns, 1):
        model, before = ScriptedModel(*replies, first_id=10 * number), read(history).turns
        shown = f"turn {number}, {text!r}, on a scripted model"
        trial = attempt(chat, model.connect(), history, text, tools, functions, shown=shown)
        after = read(history).turns
        trial.evidence["History before"] = _roles(before)
        trial.evidence["History after"] = _roles(after)
        _judge_opening(trial, model, [*before, Turn("user", text)])
        if not isinstance(replies[-1], str):
            trial.expect_raised(
                ConnectionError if replies[-1].name == "broken" else RuntimeError,
                "a turn failed, and its exception did not come through.",
                "The caller needs to know that there is no answer.",
            )
            trial.require(
                after == before,
                "a turn that failed changed `history`.",
                "Take all of it out again, the user's message too, or work on a new list.",
            )
            continue
        trial.expect(replies[-1], "it did not return the answer.", "carry_on returns it.")
        trial.require(
            _said(after) == _said([*model.requests[-1].conversation.turns, model.said[-1]]),
            "`history` does not hold the conversation so far, with the whole new turn once.",
            "Keep the calls and the results too. `history = ...` only renames: to change the "
            "caller's list, use `history[:] = ...`.",
        )


def _judge_opening(trial: Trial, model: ScriptedModel, wanted: list[Turn]) -> None:
    if model.refusals:
        trial.fail("the API refused a request.", "Its message names the part at fault.")
    if not model.requests:
        trial.finished()
        trial.fail("the model was never called.", "Use the client that the function is given.")
    sent = model.requests[0].conversation
    trial.require(
        _said(sent.turns) == _said(wanted),
        "the model was not sent the history and then the user's text.",
        'It remembers nothing. Send all of `history`, then {"role": "user", "content": text}.',
        f"{_roles(wanted)}. You sent: {_roles(sent.turns)}",
    )
    trial.require(sent.tools, "a request went out without the tools.", "Pass them on.")


def _said(turns: Any) -> list[Any]:
    return [(turn.role, turn.text, turn.calls, turn.call_id) for turn in turns]


def _roles(turns: Any) -> str:
    return ", ".join(turn.role for turn in turns) or "empty"


PRICES = {"input": 2.0, "cached": 0.2, "output": 8.0}
OTHER_PRICES = {"input": 3, "cached": 1, "output": 15}
NO_CACHE = {"cached_tokens": 0}


@exercise(
    cases=[
        ([(1000, 100, NO_CACHE)], PRICES, 0.0028),
        ([(9000, 50, {"cached_tokens": 8000})], PRICES, 0.004),
        ([(301, 21, None)], PRICES, 0.00077),
        ([(301, 21, {})], OTHER_PRICES, 0.001218),
        ([(100, 10, NO_CACHE), (200, 20, {"cached_tokens": 100}), (5, 1, None)], PRICES, 0.000678),
        ([], PRICES, 0),
    ],
    hints=[
        "A request has three kinds of token, each with its price. Which kind is not given, and "
        "has to be worked out?",
        "Start with cached = 0. If usage.prompt_tokens_details is not None, take its "
        "`cached_tokens or 0`. The input tokens are prompt_tokens - cached.",
    ],
)
def judge_cost_of(
    cost_of: Any, requests: list[tuple[int, int, Json | None]], prices: Json, dollars: float
) -> None:
    from openai.types import CompletionUsage

    fields = [
        {"prompt_tokens": was_read, "completion_tokens": written, "prompt_tokens_details": details}
        for was_read, written, details in requests
    ]
    usages = [
        CompletionUsage.model_validate(each | {"total_tokens": sum(request[:2])})
        for each, request in zip(fields, requests, strict=True)
    ]
    shown = "\n".join([*map(str, fields), f"prices={prices}"]) if fields else "an empty list"
    trial = attempt(cost_of, usages, dict(prices), shown=shown)
    trial.explain("NoneType", "prompt_tokens_details may be None, and so may its cached_tokens.")
    value = trial.returned()
    cached = sum((details or {}).get("cached_tokens", 0) for *_, details in requests)
    if dollars:
        trial.require(
            not same(value, dollars * 1e6),
            "the cost is a million times too large.",
            "Each price is for a million tokens.",
            show(dollars),
        )
    trial.require(
        not (cached and same(value, dollars + cached * prices["input"] / 1e6)),
        "the cached tokens were billed twice.",
        "They are part of prompt_tokens, so take them off it.",
        show(dollars),
    )
    trial.expect(
        dollars,
        "the cost is not the expected number.",
        "Add up input, cached and output tokens over all the requests, each at its own price.",
    )


def conversation(outline: str) -> list[Json]:
    """A message for each word. `ask2` is a reply with two calls, and `result` answers the next."""
    messages: list[Json] = []
    waiting: list[Call] = []
    for number, word in enumerate(outline.split()):
        if word.startswith("ask"):
            letters = "abc"[: int(word[3:] or 1)]
            waiting = [Call(f"call_{number}{letter}", "look_up", "{}") for letter in letters]
            calls = [*map(write_call, waiting)]
            messages.append({"role": "assistant", "content": None, "tool_calls": calls})
        elif word == "result":
            messages.append(write_result(waiting.pop(0).id, f"Result {number}"))
        else:
            role = "assistant" if word == "answer" else word
            # Users repeat themselves, so a message cannot be found by its content.
            messages.append({"role": role, "content": "Go on." if word == "user" else f"{number}."})
    return messages


def _outline(messages: list[Json]) -> str:
    return ", ".join(str(message["role"]) for message in messages) or "nothing"


def _returned_messages(trial: Trial) -> list[Json]:
    value = trial.returned()
    trial.require(
        isinstance(value, list)
        and all(isinstance(each, dict) and "role" in each for each in value),
        "it should return a list of messages.",
        "Each item is one dict, with a role. To join two lists, use +.",
    )
    return list(value)


THREE_TURNS = "user ask result answer user ask2 result result answer user answer"


@exercise(
    cases=[
        (f"system {THREE_TURNS}", 500, 3),
        (f"system {THREE_TURNS}", 105, 2),
        (f"system {THREE_TURNS}", 80, 2),
        (f"system {THREE_TURNS}", 79, 1),
        (THREE_TURNS, 110, 3),
        (THREE_TURNS, 90, 2),
        ("system user answer user ask result", 15, 1),
        ("system user", 15, 1),
    ],
    hints=[
        "The cell above lists the places where you may cut. In which order would you try them, and "
        "when would you stop?",
        "Set aside messages[:1] if it is a system prompt, or else []. For each start, oldest "
        "first, join that to messages[start:], and return the first list that fits.",
        "If none fits, return the last one that you tried.",
    ],
)
def judge_trim(trim: Any, outline: str, budget: int, turns_kept: int) -> None:
    messages = conversation(outline)

    def count(some: Any) -> int:
        if not isinstance(some, list | tuple):
            raise TypeError("count takes a list of messages")
        return 10 * len(some)

    shown = f"{_outline(messages)}\nwith budget={budget}, where count gives 10 for each message"
    trial = attempt_on_copy(trim, messages, budget, count, shown=shown)
    kept = _returned_messages(trial)
    opening = [message for message in messages[:1] if message["role"] == "system"]
    starts = [at for at, message in enumerate(messages) if message["role"] == "user"]
    wanted = opening + messages[starts[-turns_kept] :]
    turns, expected = kept[len(opening) :], _outline(wanted)
    trial.value = _outline(kept)
    trial.require(
        kept[: len(opening)] == opening,
        "the system prompt is no longer the first message.",
        "Set it aside, and put it back in front.",
        expected,
    )
    trial.require(turns, "the last turn is gone.", "Keep it even if it does not fit.", expected)
    trial.require(
        turns == messages[-len(turns) :],
        "what is left is not the end of the conversation, in order.",
        "Keep the first message only if it is a system prompt, and only once. Drop the oldest.",
        expected,
    )
    trial.require(
        turns[0]["role"] == "user",
        "the cut falls inside a turn.",
        "That can part a call from its result. Cut only just before a message from the user.",
        expected,
    )
    trial.require(
        len(kept) <= len(wanted),
        "what is left does not fit the budget.",
        "Measure with the `count` that you are given, and count the system prompt too.",
        expected,
    )
    trial.require(
        len(kept) == len(wanted),
        "it dropped a turn that would have fitted.",
        "Measure with the `count` that you are given. A list of exactly `budget` tokens fits.",
        expected,
    )


CLEARED = "[Cleared to save space. Call the tool again if you need this.]"


@exercise(
    cases=[
        (f"system {THREE_TURNS}", 1, 2),
        (f"system {THREE_TURNS}", 2, 1),
        (THREE_TURNS, 0, 3),
        (THREE_TURNS, 4, 0),
        ("user ask result answer user ask2 result result", 1, 1),
        ("user ask result ask result", 0, 1),
        ("user ask result answer user ask result", 2, 0),
        ("system user", 1, 0),
    ],
    hints=[
        "Whether a result is old depends only on what comes after it. What two things must?",
        "For each message, list the roles that come later. A result is old if they hold an "
        '"assistant", and at least `keep` of "tool".',
    ],
)
def judge_clear_results(clear_results: Any, outline: str, keep: int, old: int) -> None:
    messages = conversation(outline)
    shown = f"{_outline(messages)}\nwith keep={keep}"
    trial = attempt_on_copy(clear_results, messages, keep, shown=shown)
    got = copy.deepcopy(_returned_messages(trial))
    trial.require(
        _outline(got) == _outline(messages),
        "messages were dropped, added or moved.",
        "Every call still needs its result. Keep the message, and change only its content.",
    )
    results = [at for at, message in enumerate(messages) if message["role"] == "tool"]
    changed = [at for at, message in enumerate(messages) if got[at] != message]
    trial.value = [message.get("content") for message in got if message["role"] == "tool"]
    expected = show([CLEARED] * old + [messages[at]["content"] for at in results[old:]])
    trial.require(
        set(changed) <= set(results),
        "a message that is not a result was changed.",
        'Only those with the role "tool" are results.',
    )
    trial.require(
        all(got[at] == messages[at] | {"content": CLEARED} for at in changed),
        "a cleared result is not the same message with CLEARED as its content.",
        "It still needs its role and its tool_call_id.",
    )
    trial.require(
        all("assistant" in _outline(messages[at:]) for at in changed),
        "a result was cleared before the model had read it.",
        "Leave alone every result that has no assistant message after it, whatever `keep` is.",
        expected,
    )
    trial.require(
        set(changed) <= set(results[:old]),
        "one of the last `keep` results was cleared.",
        "Count results, not messages. There may be fewer than `keep` of them.",
        expected,
    )
    trial.require(
        len(changed) == old,
        "an old result was not cleared.",
        "Unread results count among the last `keep`. And if you slice, mind that [:-0] is empty.",
        expected,
    )
