"""Checks for lesson 13, the capstone."""

import json
from typing import Any

from course.checks.core import exercise
from course.checks.loops import Stage, judge_content, judge_model_name, stand_in
from course.checks.results import Meeting, ServiceError, contents, numbered
from course.checks.servers import (
    BLOCKS,
    HANG_UP,
    explain_blocks,
    judge_tool_error,
    judge_whole_text,
    server_of,
    students_server,
    use_tool,
    was_never_asked,
)
from course.checks.trial import Trial, attempt, attempt_async, recording
from course.checks.values import error_text, from_json, same, same_items, show
from course.model.conversation import Call, Json
from course.model.scripted import Ask, ask
from course.world import sales_database, stock_report

SALES = [
    ("EMEA", "2026-11", "desk lamp", 90),
    ("EMEA", "2026-11", "desk lamp", 45),
    ("EMEA", "2026-11", "bookshelf", 180),
    ("EMEA", "2026-10", "bookshelf", 360),
    ("APAC", "2026-11", "bookshelf", 540),
    ("AMER", "2026-11", "desk lamp", 270),
]


@exercise(
    cases=[
        (
            SALES,
            "product_sales",
            {"region": "EMEA", "month": "2026-11"},
            {"desk lamp": 135, "bookshelf": 180},
        ),
        (SALES, "product_sales", {"region": "AMER", "month": "2026-11"}, {"desk lamp": 270}),
        (SALES, "product_sales", {"region": "APAC", "month": "2026-10"}, None),
        (SALES, "product_sales", {"region": "EMEA", "month": "November"}, None),
        (SALES, "product_sales", {"region": "x' OR 1=1 OR region='", "month": "2026-11"}, None),
        (SALES, "product_sales", {"region": "EMEA", "month": "x' OR '1'='1"}, None),
        (SALES, "stock_report", {"product": "standing desk"}, None),
        (SALES, "post_note", {"text": "Desks are back."}, None),
    ],
    hints=[
        "Lesson 11 built a server inside a function. Which of these tools needs `database`, and "
        "which `notes`?",
        "Open the database inside the tool, since the server runs tools on other threads. SELECT "
        "product, SUM(amount_usd) ... GROUP BY product gives pairs, and dict() takes pairs.",
        "Write ? for each value and pass (region, month) beside the query. "
        "server.add_tool(stock_report) registers a function that exists already.",
    ],
)
async def judge_company_server(
    company_server: Any,
    sales: list[tuple[Any, ...]],
    name: str,
    arguments: Json,
    totals: Json | None,
) -> None:
    columns = ("region", "month", "product", "amount_usd")
    rows = [
        dict(zip(columns, sale, strict=True), id=n, customer="Eider Travel", quantity=1)
        for n, sale in enumerate(sales)
    ]
    notes = ["An earlier note."]
    made = students_server(company_server, sales_database(rows), notes)
    made.evidence["We tried"] = f"a database with {show(sales)}"
    trial, result = await use_tool(made, name, arguments, words=3)
    if totals or name != "product_sales":
        trial.finished()
    if name == "post_note":
        trial.require(
            trial.value, "post_note returns nothing.", "The model needs to hear that it worked."
        )
        trial.require(
            not result.is_error and same(notes, ["An earlier note.", arguments["text"]]),
            "post_note did not add the text to `notes`.",
            "Append it to the list that was passed in.",
        )
    elif name == "stock_report":
        trial.require(
            stock_report(**arguments) in trial.value,
            "stock_report did not give the warehouses' report.",
            "Offer the function from course.world as it is.",
        )
    elif totals:
        trial.require(
            same(from_json(trial.value), totals),
            "product_sales gave the wrong totals.",
            "Open `database` inside the tool, filter by region and month, and sum for each "
            "product, as GROUP BY product does.",
            show(totals),
        )
    elif "'" in "".join(arguments.values()):
        trial.require(
            result.is_error,
            "an argument was run as SQL.",
            "Use ? placeholders, never an f-string, and raise ToolError when no rows match.",
        )
    # A month such as "November" may be turned away by the tool's schema, before it runs.
    elif not (
        result.is_error and arguments["month"].isalpha() and "validation error" in trial.value
    ):
        judge_tool_error(trial, result, "YYYY-MM", "the format YYYY-MM")


def _judge_outcome(trial: Trial, call: Call, content: Any, ran: list[Any], approved: bool) -> None:
    arguments, error = call.parsed(), error_text(from_json(content))
    trial.require(
        not isinstance(content, dict),
        "a result is a dict, and the model reads text.",
        "Pass an error dict through json.dumps.",
    )
    if call.name == "post_note" and arguments and not approved:
        trial.require(
            (call.name, arguments) not in ran,
            "post_note ran without approval.",
            "Ask approve(name, arguments) first. Only True is a yes.",
        )
        trial.require(
            error,
            "a declined call's result is not an error.",
            'Send the JSON of {"error": ...}, saying that the user declined.',
        )
    elif not arguments:
        trial.require(
            error,
            "broken JSON did not get an error result.",
            'Catch it for that call alone, and send the JSON of {"error": ...}.',
        )
    elif arguments["key"] == HANG_UP:
        trial.require(
            error,
            "a call that raised did not get an error result.",
            'Catch any Exception around call_tool, and send the JSON of {"error": ...}.',
        )
    elif arguments["key"].startswith("No"):
        trial.require(
            arguments["key"] in error,
            "a tool's error did not reach the model as an error.",
            'When result.is_error is set, send the JSON of {"error": its text}.',
        )
    elif arguments["key"] in BLOCKS:
        trial.require(
            not error,
            "a call that worked came back as an error.",
            "A result may have several blocks, or none, and not all are text. text_of reads them.",
        )
        judge_whole_text(trial, content, arguments["key"])
    else:
        trial.require(
            not error,
            "a call that should work came back as an error.",
            "A try also catches your own slips. Await call_tool, and give it the dict itself. "
            "approve is an ordinary function, so do not await that.",
        )
        judge_content(trial, content, stand_in(call.name)(**arguments))


def _unreliable(call_tool: Any) -> Any:
    async def call(name: str, arguments: Any = None, *more: Any, **options: Any) -> Any:
        if arguments == {"key": HANG_UP}:
            raise ServiceError("The server hung up.")
        return await call_tool(name, arguments, *more, **options)

    return call


OCTOBER, NOVEMBER = ask("product_sales", key="2026-10"), ask("product_sales", key="2026-11")
MANAGER = ask("region_manager", key="EMEA")
NOTE, FAILING = ask("post_note", key="Desks are back."), ask("product_sales", key="No sales then")


@exercise(
    cases=[
        ([OCTOBER, NOVEMBER], False),
        ([FAILING, Ask("product_sales", '{"key": '), NOVEMBER], False),
        ([NOTE, OCTOBER], False),
        ([NOTE, Ask("post_note", "{")], "no"),
        ([NOTE], None),
        ([ask("rooms", key=key) for key in BLOCKS], False),
        ([OCTOBER, ask("post_note", key=HANG_UP)], True),
        ([NOTE, OCTOBER, NOVEMBER, MANAGER, ask("post_note", key="Order more.")], True, "call_x"),
    ],
    hints=[
        "content_for returns a string, and never raises. In what ways can one call fail?",
        "In order: broken JSON, a post_note that approve does not answer with True, an exception "
        "from call_tool, result.is_error. Each returns json.dumps of an error dict.",
    ],
)
async def judge_answer_calls(
    answer_calls: Any, asks: list[Ask], approved: Any, prefix: str = "call_"
) -> None:
    import mcp

    calls, given = numbered(asks, prefix)
    keys = [call.parsed().get("key") for call in calls]
    if was_never_asked(answer_calls, keys):
        return
    reads = [
        call
        for call in calls
        if call.name != "post_note" and not call.parsed().get("key", "No").startswith("No")
    ]
    meeting = Meeting(len(reads))
    ran: list[Any] = []
    asked: list[Any] = []

    def approve(name: Any, arguments: Any) -> Any:
        asked.append((name, arguments))
        return approved

    functions = {call.name: meeting.tool(call.name) for call in calls} | {
        "post_note": recording("post_note", ran, stand_in("post_note"))
    }
    async with mcp.Client(server_of(functions)) as session:
        vars(session)["call_tool"] = _unreliable(session.call_tool)
        trial = await attempt_async(
            answer_calls,
            session,
            given,
            approve,
            shown=f"{show(given)}, where approve answers {approved!r}",
        )
    explain_blocks(trial, keys)
    trial.explain(
        "^(JSONDecodeError|ServiceError)",
        "One bad call must not lose the others: catch errors around each.",
    )
    trial.returned()
    trial.require(
        all(question[:1] == ("post_note",) for question in asked),
        "approve was asked about a tool that only reads.",
        "Ask only about post_note.",
    )
    for call, content in zip(calls, contents(trial, calls, trial.returned()), strict=True):
        _judge_outcome(trial, call, content, ran, approved is True)
    notes = [
        (call.name, call.parsed()) for call in calls if call.name == "post_note" and call.parsed()
    ]
    trial.require(
        same_items(asked, notes),
        "approve was not asked about exactly the post_note calls.",
        "Call approve(name, arguments) once for each of those, and not for reading.",
    )
    trial.require(len(ran) <= len(notes), "a note was posted more than once.")
    meeting.judge(trial, "Start them all with asyncio.gather.")


@exercise(
    cases=[
        ([["Let me look.", OCTOBER, MANAGER], NOTE, "Desks ran out."], 3, True),
        ([FAILING, [NOVEMBER, NOTE], "I could not post it."], 6, False),
        ([OCTOBER], 3, True),
    ],
    hints=[
        "It is lesson 11's loop. Which part of it has answer_calls taken over?",
        "List and convert the tools once. In each step, await the model, append its reply, and "
        "return its text or extend messages with await answer_calls(...).",
    ],
)
async def judge_investigate(
    investigate: Any, replies: list[Any], max_steps: int, approved: bool
) -> None:
    import mcp

    stage = Stage(replies)
    stage.parameters = {"key"}
    async with mcp.Client(server_of(stage.functions)) as session:
        trial = await attempt_async(
            investigate,
            stage.model.connect_async(),
            session,
            stage.messages,
            lambda name, arguments: approved,
            max_steps=max_steps,
            shown=f"a scripted model, with max_steps={max_steps}, where approve answers {approved}",
        )
    trial.explain(
        "^NameError: name '(as_definition|definition)'",
        "That function is in another lesson's notebook. Copy it into this cell.",
    )
    if stage.judge_ending(trial, max_steps):
        for call in stage.asked:
            _judge_outcome(trial, call, stage.result_of(call).text, stage.ran, approved)
        trial.require(len(stage.ran) <= len(stage.asked), "a tool was run more than once.")
    judge_model_name(trial, stage.model)


@exercise(
    cases=[
        (
            [
                ("Lamps?", ["1710"], "They sold $1,710.", True),
                ("Why?", ["Recall", "motors"], "A RECALL of motors.", True),
                ("Desks?", ["standing desk", "12,160"], "Standing desks: 12160.", True),
                ("Price?", ["45"], "It costs 4.5 dollars.", False),
            ],
        ),
        (
            [
                ("Crash?", ["1"], None, False),
                ("Why?", ["recall", "motors"], "A recall.", False),
                ("What?", ["desk", "motors"], "The motors.", False),
                ("Who?", ["Ines"], "Ines.", True),
                ("Who else?", ["Ines"], None, False),
            ],
        ),
    ],
    hints=[
        "What should one crashing question do to the questions after it?",
        'Put the await in a try. Compare after .lower().replace(",", "") on both sides, and use '
        "all() over the facts.",
    ],
)
async def judge_evaluate(
    evaluate: Any, rows: list[tuple[str, list[str], str | None, bool]]
) -> None:
    answers = {question: answer for question, _, answer, _ in rows}

    heard = []

    async def agent(question: str) -> str:
        heard.append(question)
        if (answer := answers[question]) is None:
            if question == rows[-1][0]:
                raise ServiceError("The server hung up.")
            raise ExceptionGroup("the session ended", [RuntimeError("No answer after 6 steps.")])
        return answer

    cases = {question: facts for question, facts, _, _ in rows}
    trial = await attempt_async(evaluate, agent, cases, shown=f"the cases {show(cases)}")
    trial.evidence["The agent said"] = "\n".join(
        json.dumps(each) if each else "(it raised)" for each in answers.values()
    )
    if isinstance(trial.error, RuntimeError | ServiceError):
        trial.finished(
            "one crash ended the whole evaluation.",
            "Catch any Exception, count it as a failed case, and go on.",
        )
    trial.returned()
    trial.require(
        heard,
        "the agent never ran.",
        "Write `answer = await agent(question)` on a line of its own.",
    )
    trial.expect(
        {question: passes for question, _, _, passes in rows},
        "a case got the wrong verdict.",
        "It passes only if every fact is in the awaited answer, ignoring capitals and commas on "
        "both sides.",
    )


@exercise(
    cases=[
        ({"lamp": 90, "chair": 600}, {"lamp": 10, "chair": 400}, "chair", 200),
        ({"lamp": 90, "chair": 600, "desk": 5}, {"chair": 590, "desk": 20}, "lamp", 90),
        ({"lamp": 300, "chair": 100}, {"lamp": 100, "chair": 250, "sofa": 49}, "lamp", 200),
        ({"lamp": 300, "chair": 100}, {"lamp": 50, "chair": 400}, None, None),
        ({"lamp": 90, "chair": 10}, {"lamp": 10, "chair": 90}, None, None),
    ],
    hints=[
        "Compare the two totals first. Then, how far did each product of `before` fall?",
        "after.get(product, 0) gives 0 for a missing product. Keep the largest fall as you loop, "
        "or put the falls in a dict and use max(falls, key=falls.get).",
    ],
)
def judge_biggest_drop(
    biggest_drop: Any, before: Json, after: Json, product: str | None, fall: int | None
) -> None:
    trial = attempt(biggest_drop, dict(before), dict(after))
    trial.explain("^KeyError", "A product may be missing from one of the months.")
    if product is None:
        trial.expect_error(
            "when total sales did not fall, it should return an error dict.",
            "Compare the sums of the two months before anything else.",
        )
    else:
        trial.expect_entries(
            {"product": product, "fell_by_usd": fall},
            "that is not the biggest drop.",
            "A fall is the sales before minus the sales after, in dollars.",
        )
