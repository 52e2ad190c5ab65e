"""Checks for lesson 16, safe writes. Waits are recorded, and never slept through."""

import json
from typing import Any

from course.checks.agents import as_agent_model
from course.checks.core import exercise
from course.checks.loops import QUESTION, Stage, judge_content, judge_model_name, stand_in
from course.checks.prose import mentions
from course.checks.results import contents, numbered
from course.checks.trial import Trial, attempt, attempt_async, recording, refuse_builtins
from course.checks.values import dig, error_text, from_json, same_items, show
from course.model.conversation import Json
from course.model.dialects.chat import write_call, write_result
from course.model.reading import read
from course.model.scripted import Ask, ScriptedModel, ask
from course.world.payments import LOST_REPLY, PaymentError, Payments


def _trouble(kind: Any) -> Any:
    """A status, a status with its retry_after, or a word."""
    if isinstance(kind, str):
        return {"time-out": TimeoutError(), "bug": KeyError("a bug"), "lost": LOST_REPLY}[kind]
    status, retry_after = kind if isinstance(kind, tuple) else (kind, None)
    return PaymentError(status, "It did not work.", retry_after)


def _explain_time_out(trial: Trial) -> None:
    trial.explain(
        "'TimeoutError' object has no attribute",
        "Only a PaymentError has a status and a retry_after. Catch the two kinds apart, or use "
        "getattr with a default.",
    )


def _describe(error: Exception) -> str:
    if not isinstance(error, PaymentError):
        return type(error).__name__
    return f"status {error.status}" + f" with retry_after={error.retry_after}" * bool(
        error.retry_after
    )


@exercise(
    cases=[
        ([], 4, [], True),
        (["time-out"], 4, [1], True),
        ([503, 500, 429, "time-out"], 5, [1, 2, 4, 8], True),
        ([(429, 20), (503, 30)], 4, [20, 30], True),
        ([400], 4, [], False),
        ([503, 499], 4, [1], False),
        (["bug"], 4, [], False),
        ([503, 503, "time-out"], 3, [1, 2], False),
        ([503], 1, [], False),
    ],
    hints=[
        "Each attempt can end in three ways: a result, a failure to let through, or a wait. What "
        "decides between the last two?",
        "In `for attempt in range(attempts)`, put `return action()` in a try. Catch TimeoutError "
        "and PaymentError, and raise if the status is not transient or no attempt is left.",
        'The wait is 2 ** attempt, unless getattr(error, "retry_after", None) gives one.',
    ],
)
def judge_with_retries(
    with_retries: Any, failures: list[Any], attempts: int, waits: list[float], succeeds: bool
) -> None:
    errors, receipt = [*map(_trouble, failures)], {"receipt": "R-1"}
    events: list[Any] = []

    def action() -> Json:
        events.append("call")
        if events.count("call") <= len(errors):
            raise errors[events.count("call") - 1]
        return receipt

    def sleep(seconds: Any) -> None:
        events.append(seconds)

    story = ", then ".join([*map(_describe, errors), "a receipt"])
    trial = attempt(
        with_retries, action, sleep, attempts, shown=f"attempts={attempts}, on an action: {story}"
    )
    trial.evidence["It did"] = ", ".join(
        "call" if each == "call" else f"sleep({each!r})" for each in events
    )
    _explain_time_out(trial)
    if not any(trial.error is error for error in errors) and not events.count("call") > len(waits):
        trial.finished()
    calls, slept = events.count("call"), [each for each in events if each != "call"]
    trial.require(calls, "the action was never called.", "Call it, with brackets: action().")
    trial.require(
        calls > len(waits),
        "it gave up on a transient failure, with attempts left.",
        "Try again after TimeoutError, status 429, and status 500 or above.",
    )
    if calls > len(waits) + 1:
        trial.require(calls <= attempts, "it made too many calls.", "`attempts` counts the first.")
        trial.require(not succeeds, "it called again after a success.", "Return the result.")
        trial.fail(
            "it tried again after a failure that is not transient.",
            "That would fail in the same way every time. Let it through at once.",
        )
    if succeeds:
        trial.expect(receipt, "it did not return the action's result.")
    else:
        trial.require(
            trial.error is errors[len(waits)],
            "the action's last exception did not come through.",
            "The caller needs to know what went wrong. Use a bare `raise`.",
        )
    trial.require(events[-1] == "call", "it waited after the last call.", "Nothing follows it.")
    trial.require(
        [each == "call" for each in events] == [True] + [False, True] * len(waits),
        "there is not one wait between each call and the next.",
        "Wait with the `sleep` that you are given, and only after a failure.",
    )
    trial.require(
        all(
            isinstance(got, int | float) and wanted <= got <= 1.5 * wanted
            for got, wanted in zip(slept, waits, strict=True)
        ),
        "a wait has the wrong length.",
        "Start at 1 and double it. An error's retry_after takes the place of that wait.",
        f"waits of {show(waits)}, or up to half as long again",
    )


DOUBLE_CHARGE = ("T-102", 1174, 180)
MAY_BE_PAID = (
    r"\b(may|might|could|possibl|perhaps|whether|unknown|unclear|uncertain|not (know|sure))"
)


class _Watched(Payments):
    def __init__(self, *troubles: Any) -> None:
        super().__init__(*troubles)
        self.keys: list[Any] = []
        self.refusal = ""

    def refund(self, order_id: int, amount_usd: float, key: str | None = None) -> Json:
        self.keys.append(key)
        try:
            return super().refund(order_id, amount_usd, key)
        except PaymentError as error:
            self.refusal = str(error).partition(": ")[2]
            raise


@exercise(
    cases=[
        ([], [(*DOUBLE_CHARGE, "paid")]),
        (["lost", 503], [(*DOUBLE_CHARGE, "paid")]),
        ([], [(*DOUBLE_CHARGE, "paid"), (*DOUBLE_CHARGE, "repeat")]),
        ([], [(*DOUBLE_CHARGE, "paid"), ("T-102", 1175, 45, "paid"), ("T-103", 1174, 180, "paid")]),
        ([], [(*DOUBLE_CHARGE, "paid"), ("T-102", 1174, 90, "refused")]),
        ([], [("T-102", 99, 180, "refused")]),
        (["lost"] * 30, [(*DOUBLE_CHARGE, "unknown")]),
        (["lost"] + [503] * 30, [(*DOUBLE_CHARGE, "unknown")]),
    ],
    hints=[
        "If this tool is made again tomorrow, for the same ticket and order, will your key be the "
        "same?",
        "Put both ids in an f-string, with a mark between them. with_retries takes a function with "
        "no arguments, such as lambda: payments.refund(order_id, amount_usd, key=key).",
        "Put the try around with_retries, not inside it. A TimeoutError has no status.",
    ],
)
def judge_refund_tool(
    refund_tool: Any, troubles: list[Any], steps: list[tuple[str, int, float, str]]
) -> None:
    refuse_builtins(
        refund_tool,
        {"hash"},
        "it uses hash().",
        "The hash of a string changes whenever Python restarts, and so would the key.",
    )
    payments, story = _Watched(*map(_trouble, troubles)), []
    slept: list[Any] = []
    for ticket, order, amount, outcome in steps:
        before, sent = len(payments.paid), len(payments.keys)
        made = attempt(refund_tool, payments, ticket, slept.append, shown=f"the ticket {ticket}")
        story.append(f"refund({order}, {amount}) for {ticket}")
        trial = attempt(
            made.returned_function(), order_id=order, amount_usd=amount, shown=", then ".join(story)
        )
        if troubles:
            trial.evidence["The service"] = "loses its first reply, and fails again after that"
        trial.evidence["Keys sent"] = show(payments.keys)
        trial.evidence["Paid"] = show(payments.paid)
        _explain_time_out(trial)
        trial.explain(
            "'dict' object is not callable",
            "Was with_retries given the receipt? It needs a function that it can call again, such "
            "as lambda: payments.refund(...).",
        )
        if not isinstance(trial.error, PaymentError | TimeoutError):
            trial.finished()
        trial.require(
            len(payments.keys) > sent or outcome == "repeat" or (outcome == "refused" and before),
            "the payment service was not asked.",
            "Call refund on the `payments` that the function is given.",
        )
        trial.require(all(payments.keys), "a request had no key.", "Pass key=... every time.")
        trial.require(
            len(payments.paid) - before <= (outcome in ("paid", "unknown")),
            "one ticket refunded the same order twice.",
            "The key must be the same on every retry and every later call. Make it from the two "
            "ids alone: nothing random, and not the amount.",
        )
        trial.require(
            len(slept) == len(payments.keys) - len(story) or not troubles,
            "it retried without waiting through `sleep`.",
            "Pass `sleep` on to with_retries.",
        )
        _judge_outcome(trial, payments, outcome, paid=len(payments.paid) > before)


def _judge_outcome(trial: Trial, payments: _Watched, outcome: str, paid: bool) -> None:
    if outcome in ("paid", "repeat"):
        trial.require(
            paid or outcome == "repeat",
            "a new refund was taken for a repeat, and not paid.",
            "A different ticket or a different order needs a different key.",
        )
        trial.require(
            not trial.error,
            "it gave up on a transient failure.",
            "Send the request through with_retries.",
        )
        trial.expect_entries(
            payments.paid[-1],
            "it did not return the receipt.",
            "Return what the service gives, and let with_retries see its exceptions.",
        )
        return
    message = trial.expect_error(
        "a refund with no receipt should come back as an error dict.",
        if_raised="Catch PaymentError and TimeoutError, around with_retries.",
    )
    if outcome == "refused":
        trial.require(
            payments.refusal and payments.refusal in message,
            "the error does not pass on why the service refused.",
            "For status 400, use str(error).",
        )
    else:
        trial.require(
            mentions(message, MAY_BE_PAID),
            "the error does not say that the refund may have been paid.",
            "Whatever the last failure was, an earlier attempt may have gone through.",
        )


LOOK, REFUND = ask("find_order", order_id=1174), ask("refund", order_id=1174, amount_usd=180)


@exercise(
    cases=[
        (["Hello."], ["refund"], 5),
        ([[LOOK, ask("find_order", order_id=1175)], "Both were paid."], ["refund"], 2),
        ([REFUND], ["refund"], 5),
        ([LOOK, ["I will refund it.", LOOK, REFUND]], ["refund", "delete"], 2),
        ([REFUND, "It is refunded."], [], 5),
        ([LOOK], ["refund"], 3),
    ],
    hints=[
        "When must you look at the calls of a reply: one by one as you run them, or all before any "
        "runs?",
        "Append reply.model_dump(exclude_none=True). Then, before the loop over the calls, ask "
        "any(call.function.name in risky for call in reply.tool_calls).",
    ],
)
def judge_run_or_pause(
    run_or_pause: Any, replies: list[Any], risky: list[str], max_steps: int
) -> None:
    stage = Stage(replies)
    trial = attempt(
        run_or_pause,
        stage.model.connect(),
        stage.messages,
        stage.tools,
        stage.functions,
        set(risky),
        max_steps=max_steps,
        shown=f"a scripted model, with risky={risky} and max_steps={max_steps}",
    )
    trial.explain(
        "ChatCompletionMessage is not JSON serializable",
        "A reply is an object. Append reply.model_dump(exclude_none=True).",
    )
    trial.require(
        not any(name in risky for name, _ in stage.ran),
        "a risky tool ran without approval.",
        "Look at every call of the reply before you run any.",
    )
    judge_model_name(trial, stage.model)
    stops = [any(call.name in risky for call in turn.calls) for turn in stage.model.said]
    if any(stops):
        trial.require(
            stops.index(True) == len(stops) - 1 and not stage.model.refusals,
            "it went on after a risky call.",
            "Return at once, and leave that call without a result for now.",
        )
        stage.judge_exchange(trial)
        _judge_pause(trial, stage)
        return
    if not trial.error and stage.model.said:
        trial.require(
            not dig(trial.value, "saved"),
            "it paused, though no call was risky.",
            "Go by the names in `risky`.",
        )
        if not stage.model.said[-1].calls:
            trial.expect_entries({"answer": stage.model.said[-1].text}, "the answer is not right.")
            trial.value = trial.value["answer"]  # from here on it is judged as any other loop is
    stage.judge_loop(trial, max_steps)


def _judge_pause(trial: Trial, stage: Stage) -> None:
    saved = from_json(dig(trial.returned(), "saved"))
    trial.require(
        isinstance(saved, list),
        "it did not return the messages as JSON text.",
        "Only text can wait in a database. Use json.dumps on the list.",
        '{"saved": "[...]"}',
    )
    earlier = [call for turn in stage.model.said[:-1] for call in turn.calls]
    trial.require(
        same_items(stage.ran, [(call.name, call.parsed()) for call in earlier]),
        "the calls that ran are not just those of the earlier replies.",
        "Run none of the reply that has a risky call, not even its harmless ones.",
    )
    whole = [*stage.model.requests[-1].conversation.turns, stage.model.said[-1]]
    outlines = [
        [(turn.text, turn.calls, turn.call_id) for turn in turns if turn.role != "system"]
        for turns in (whole, read(saved).turns, read(stage.messages).turns)
    ]
    trial.require(
        outlines[0] == outlines[1] == outlines[2],
        "the saved text, or `messages`, is not the whole conversation up to the risky reply.",
        "Append that reply too, with model_dump, before you save. It holds the call to approve.",
    )


DECLINED = (
    r"declin|den(y|ied)|refus|reject|said no|(not|n't|un) ?(been )?(approv|allow|authori|permit)"
)


@exercise(
    cases=[
        ([REFUND], ["refund"], [1]),
        ([REFUND], ["refund"], []),
        ([LOOK, REFUND, ask("refund", order_id=1175, amount_usd=45)], ["refund"], [3]),
        ([ask("delete", approved=True), REFUND], ["delete"], [9]),
    ],
    hints=[
        "Every call needs a result, a declined one too. Which three things can happen to a call?",
        "Use json.loads, and then ChatCompletionMessage.model_validate on the last message. For "
        "each of its tool_calls, decide on a result and append tool_message(call, result).",
    ],
)
def judge_settle(settle: Any, asks: list[Ask], risky: list[str], approved: list[int]) -> None:
    (earlier,), _ = numbered([LOOK], "earlier_")
    calls, _ = numbered(asks, "call_")
    messages = [
        {"role": "user", "content": QUESTION},
        {"role": "assistant", "tool_calls": [write_call(earlier)]},
        write_result(earlier.id, "{}"),
        {"role": "assistant", "tool_calls": [*map(write_call, calls)]},
    ]
    ids = {f"call_{number}" for number in approved}
    events: list[Any] = []
    functions = {each.name: recording(each.name, events, stand_in(each.name)) for each in asks}

    def log(name: Any, arguments: Any, allowed: Any) -> None:
        events.append(("log", name, arguments, allowed))

    waiting = ", ".join(f"{call.id} {call.name}" for call in calls)
    trial = attempt(
        settle,
        json.dumps(messages),
        set(ids),
        functions,
        set(risky),
        log,
        shown=f"the saved calls {waiting}, with risky={risky} and approved={sorted(ids)}",
    )
    value = trial.returned()
    trial.evidence["What happened"] = "\n".join(map(show, events)) or "nothing"
    runs = {call.id: call.name not in risky or call.id in ids for call in calls}
    ran = [event for event in events if len(event) == 2]
    trial.require(
        all((call.name, call.parsed()) not in ran for call in calls if not runs[call.id]),
        "a risky call ran without approval.",
        "A person approves one call, by its id, and not every call of that tool.",
    )
    trial.require(
        same_items(ran, [(call.name, call.parsed()) for call in calls if runs[call.id]]),
        "the calls that may run did not each run once.",
        "Those are the approved ones, and those that are not risky.",
    )
    trial.require(
        isinstance(value, list) and read(value[: len(messages)]).turns == read(messages).turns,
        "it should return a list that begins with the saved messages.",
        "The model needs the whole conversation, and then the new results.",
    )
    for call, content in zip(calls, contents(trial, calls, value[len(messages) :]), strict=True):
        if runs[call.id]:
            judge_content(trial, content, stand_in(call.name)(**call.parsed()))
        else:
            trial.require(
                mentions(error_text(from_json(content)), DECLINED),
                "a declined call's result is not an error that says so.",
                "Otherwise the model may think that it failed, and ask again.",
                'the JSON of {"error": "A person declined this."}',
            )
    entries = [("log", c.name, c.parsed(), runs[c.id]) for c in calls if c.name in risky]
    trial.require(
        same_items([event for event in events if event not in ran], entries),
        "the log does not hold one entry for each risky call.",
        "Log the declined ones too, and no others: the name, the dict, and True or False.",
        show([entry[1:] for entry in entries]),
    )
    trial.require(
        all(events.index(entry) < events.index(entry[1:3]) for entry in entries if entry[3]),
        "a call ran before it was logged.",
        "If the program stopped in between, there would be a payment with no record.",
    )


@exercise(
    cases=[([1174], [1]), ([1174], []), ([1174, 1175], [2, 7])],
    hints=[
        "The dict needs an entry for each waiting call. Which of `waiting` and `approved` should "
        "you loop over?",
        "Build {call_id: call_id in approved for call_id in waiting}, and `return await "
        "agent.run(...)` with the two options of the table.",
    ],
)
async def judge_resume_agent(resume_agent: Any, orders: list[int], approved: list[int]) -> None:
    from pydantic_ai import Agent, AgentRunResult, DeferredToolRequests, Tool

    script = ScriptedModel([ask("refund", order_id=order) for order in orders], "That is done.")
    model, refunded = as_agent_model(script), []

    async def refund(order_id: int) -> Json:
        refunded.append(order_id)
        return {"refunded": order_id}

    def new_agent() -> Any:
        tools = [Tool(refund, requires_approval=True)]
        return Agent(model, tools=tools, output_type=[str, DeferredToolRequests])

    stopped = await new_agent().run(QUESTION)
    waiting = [call.tool_call_id for call in stopped.output.approvals]
    ids = {f"call_{number}" for number in approved}
    trial = await attempt_async(
        resume_agent,
        new_agent(),
        stopped.all_messages_json(),
        list(waiting),
        set(ids),
        shown=f"a stored run, with waiting={waiting} and approved={sorted(ids)}",
    )
    trial.explain(
        "results need to be provided for all",
        "Give True or False for every id in `waiting`, and for no other.",
    )
    trial.require(
        isinstance(trial.returned(), AgentRunResult),
        "it should return the run's whole result.",
        "The caller needs its messages as well as its output, since it may stop again.",
    )
    allowed = [order for order, call_id in zip(orders, waiting, strict=True) if call_id in ids]
    trial.require(
        len(script.results) == len(orders)
        and [turn.text for turn in script.requests[-1].conversation.turns if turn.role == "user"]
        == [QUESTION],
        "the run did not carry on from where it stopped.",
        "Pass both options of the table, and no new question.",
    )
    trial.require(
        same_items(refunded, allowed),
        "the refunds that ran are not the approved ones.",
        "Each waiting id gets True only if it is in `approved`.",
        f"{show(allowed)}. These ran: {show(refunded)}",
    )
