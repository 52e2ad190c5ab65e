"""Checks for lesson 3, the five-step loop."""

from typing import Any

from course.checks.core import exercise
from course.checks.loops import Stage, gave_up, judge_content, judge_model_name, stand_in
from course.checks.mistakes import STILL_A_STRING
from course.checks.prose import words_in
from course.checks.results import contents
from course.checks.trial import attempt, recording, refuse_builtins
from course.checks.values import error_text, same, show, show_call
from course.model.conversation import Call, Json
from course.model.scripted import ask
from course.toolkit import tool_call

EMEA = ask("sales_total", region="EMEA", month="2026-11")
APAC = ask("sales_total", region="APAC", month="2026-11")
BEST = ask("best_region", month="2026-11")
MANAGER = ask("region_manager", region="AMER")


@exercise(
    cases=[
        ("sales_total", {"region": "EMEA", "month": "2026-11"}),
        ("find_orders", {"paid": True, "limit": None}),
        ("tag_order", {"tags": ["café", "it's late"], "weight": 0.5, "urgent": False}),
        ("list_tickets", {}),
    ],
    hints=[
        "Look at the call printed above. Where are the name and the arguments, and what type has "
        "each?",
        "call.function.arguments is a string of JSON. Which function of the json module reads a "
        "string?",
    ],
)
def judge_read_call(read_call: Any, name: str, arguments: Json) -> None:
    refuse_builtins(
        read_call,
        {"eval"},
        "it uses eval.",
        "That would run whatever the model wrote. JSON is read with json.loads.",
    )
    trial = attempt(read_call, tool_call(name, arguments))
    trial.explain(
        "^(ValueError|NameError: name .(true|null))",
        "The arguments are JSON, where Python's True and None are true and null.",
    )
    wanted = show((name, arguments))
    value = trial.returned_pair("Write `return name, arguments`.", wanted)
    trial.require(
        same(value[0], name),
        "the first thing should be the tool's name.",
        "It is in call.function.name.",
        wanted,
    )
    trial.require(
        not isinstance(value[1], str), "the arguments are still a string.", STILL_A_STRING, wanted
    )
    trial.expect(
        (name, arguments),
        "the arguments are not the call's.",
        "Read them from call.function.arguments.",
    )


def _broken() -> None:
    raise KeyError("a key")


SPECIAL = {"broken": _broken, "count": lambda **arguments: 0}


def _gist(error: Any) -> list[str]:
    """An error's words, but for those that a list of the tools there are would add."""
    return [word for word in words_in(error_text(error)) if word not in ("broken", "none")]


@exercise(
    cases=[
        ("multiply", {"a": 6, "b": 7}, ["add", "multiply"]),
        ("weather", {"city": "Oslo"}, ["weather"]),
        ("print", {}, ["add", "multiply"]),
        ("sales_total", {}, []),
        ("now", {}, ["now", "add"]),
        ("count", {"tags": ["late"]}, ["count"]),
        ("broken", {}, ["broken"]),
    ],
    hints=[
        "functions is a dict. How do you ask whether a name is in it, and then get its function?",
        'If arguments is {"a": 1, "b": 2}, then f(**arguments) means f(a=1, b=2).',
    ],
)
def judge_dispatch(dispatch: Any, name: str, arguments: Json, registered: list[str]) -> None:
    refuse_builtins(
        dispatch,
        {"eval", "exec", "globals", "locals", "vars"},
        "it finds the function through eval or globals().",
        "Then the model could run any function in your program. Look only in `functions`.",
    )
    ran: list[Any] = []
    tools: Json = {each: SPECIAL.get(each, stand_in(each)) for each in registered}
    functions = {each: recording(each, ran, tool) for each, tool in tools.items()}
    trial = attempt(dispatch, name, dict(arguments), functions)
    trial.evidence["The tools"] = (
        'echo their input, but "count" gives 0 and "broken" raises KeyError'
    )
    if name == "broken":
        unknown = attempt(dispatch, name, {}, {})
        trial.require(
            trial.error or _gist(trial.value) != _gist(unknown.value),
            "a tool's own KeyError was reported as an unknown name.",
            "Test `name in functions`. A try around the call hides bugs in the tool.",
        )
    elif name in registered:
        trial.expect(
            tools[name](**arguments),
            "it did not return what the tool returned.",
            "Look the name up in `functions`, call that, and hand its result back unchanged.",
        )
        trial.require(
            len(ran) == 1, "the tool should run exactly once.", "Call it once and keep the result."
        )
    else:
        message = trial.expect_error(
            "an unknown name should come back as an error dict.",
            "Models do invent names. Test `name in functions` first.",
        )
        trial.require(
            name in message,
            "the error does not say which name was unknown.",
            "Put the name in the message.",
        )


@exercise(
    cases=[
        ("call_1", {"total_usd": 32210}),
        ("call_x7", {"paid": True, "note": None}),
        ("call_2", ["it's late", None]),
        ("call_3", 0),
    ],
    hints=[
        "Look at the message that step 4 built by hand. Which two parts change from call to call?",
        "The id is call.id. The content must be a string, which json.dumps makes.",
    ],
)
def judge_result_message(result_message: Any, call_id: str, result: Any) -> None:
    trial = attempt(result_message, tool_call("look_up", {}, call_id), result)
    (content,) = contents(trial, [Call(call_id, "look_up", "{}")], [trial.returned()])
    judge_content(trial, content, result)


@exercise(
    cases=[
        ([EMEA, "EMEA sold $32,210."], 5),
        (["Hello."], 5),
        ([BEST, MANAGER, "Marcus Bell."], 3),
        ([["Let me look.", EMEA, BEST], "Here are both."], 5),
        ([[APAC, EMEA, BEST], EMEA, "Here are all three."], 4, 41),
        ([EMEA], 6),
        ([EMEA, "One step too late."], 1),
    ],
    hints=[
        "You took the five steps by hand above. Which of them repeat, and what tells you to stop?",
        "Inside `for _ in range(max_steps)`: send the request, append the reply, and return "
        "reply.content if reply.tool_calls is empty.",
        "Otherwise loop over reply.tool_calls with read_call, dispatch and result_message, "
        "appending each message. The raise goes after the outer loop.",
    ],
)
def judge_run_agent(run_agent: Any, replies: list[Any], max_steps: int, first_id: int = 1) -> None:
    stage = Stage(replies, first_id)
    trial = attempt(
        run_agent,
        stage.model.connect(),
        stage.messages,
        stage.tools,
        stage.functions,
        max_steps=max_steps,
        shown=f"run_agent on a scripted model, with max_steps={max_steps}",
    )
    if gave_up(trial) and sum(not turn.calls for turn in stage.model.said) > 1:
        stage.judge_exchange(trial)
        trial.fail(
            "the model was asked again after it had answered.",
            "Return as soon as a reply has no calls. Its tool_calls is then None, not a list.",
        )
    stage.judge_loop(trial, max_steps)
    judge_model_name(trial, stage.model)


@exercise(
    cases=[
        ([EMEA, "EMEA sold $32,210."],),
        ([BEST, MANAGER, APAC, "Marcus Bell."],),
        ([[EMEA, APAC], "Here are both."],),
        ([EMEA],),
    ],
    hints=[
        "If every request forces a call, when can the model ever answer?",
        "One way: make the forced request yourself, answer its calls, then let run_agent finish. "
        'Another: keep the choice in a variable and set it to "auto" after the first request.',
    ],
)
def judge_run_forced(run_forced: Any, replies: list[Any]) -> None:
    stage = Stage(replies, unused=["stock_report"])
    first_tool = stage.forced = stage.names[1]
    trial = attempt(
        run_forced,
        stage.model.connect(),
        stage.messages,
        stage.tools,
        stage.functions,
        first_tool,
        shown=f"{show_call('run_forced', first_tool=first_tool)} on a scripted model",
    )
    for position, request in enumerate(stage.model.requests):
        if position == 0:
            trial.require(
                request.tool_choice == "required"
                and [tool.name for tool in request.offered] == [first_tool],
                "the first request does not force first_tool.",
                'Name it: tool_choice={"type": "function", "function": {"name": ...}}.',
            )
        else:
            trial.require(
                request.tool_choice != "required",
                "tool_choice is still forced after the first request.",
                'A model that must call a tool can never answer. Go back to "auto".',
            )
            trial.require(
                len(request.offered) == len(stage.names),
                "tools are switched off after the first request.",
                'The model may need another one. Go back to "auto".',
            )
    if stage.answers_within(5):
        stage.judge_loop(trial, 5)
    else:  # the exercise leaves the size of the limit open
        stage.judge_exchange(trial)
        stage.judge_limit(trial, None)
    judge_model_name(trial, stage.model)
