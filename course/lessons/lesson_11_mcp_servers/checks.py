"""Checks for lesson 11, MCP servers."""

import json
from typing import Any

from course.checks.core import exercise
from course.checks.loops import Stage, judge_model_name, stand_in
from course.checks.schemas import object_of, valid_tool
from course.checks.servers import (
    BLOCKS,
    explain_blocks,
    judge_tool_error,
    judge_whole_text,
    listed_tool,
    server_of,
    students_server,
    use_tool,
    was_never_asked,
)
from course.checks.trial import attempt, attempt_async
from course.checks.values import dig, from_json, same, same_items, show
from course.model.conversation import Json
from course.model.scripted import Ask, ask

STOCK = {"desk lamp": 120, "standing desk": 0}


@exercise(
    cases=[(STOCK, "desk lamp"), (STOCK, "standing desk"), (STOCK, "sofa")],
    hints=[
        "It is the calculator server again, inside a function. Where must the tool be defined, "
        "to see `stock`?",
        "Make an MCPServer, define units_in_stock under @server.tool() with a docstring and type "
        "hints, and return the server.",
        "Test `product not in stock`, since 0 units is a real answer, and raise ToolError with "
        "the product names.",
    ],
)
async def judge_stock_server(stock_server: Any, stock: dict[str, int], product: str) -> None:
    made = students_server(stock_server, dict(stock))
    trial, result = await use_tool(made, "units_in_stock", {"product": product})
    if product in stock:
        trial.finished()
        trial.require(
            not result.is_error and same(from_json(trial.value), stock[product]),
            "a known product should give its number of units.",
            "Read it from `stock` and return the plain number. Zero is an answer too.",
            str(stock[product]),
        )
    else:
        for known in stock:
            judge_tool_error(trial, result, known, "the products that exist")


@exercise(
    cases=[
        (["price", "stock", "delivery"], "stock", "desk lamp"),
        (["weather"], "weather", "Oslo"),
        *((["rooms"], "rooms", key) for key in BLOCKS),
    ],
    hints=[
        "Both requests go inside one `async with mcp.Client(server) as session`. What does each "
        "need in front of it?",
        "list_tools() gives an object whose .tools each have a .name. call_tool() gives one "
        "whose .content is a list of blocks. Join the text of them all, as in the example above.",
    ],
)
async def judge_list_and_call(list_and_call: Any, names: list[str], name: str, key: str) -> None:
    if was_never_asked(list_and_call, [key]):
        return
    server = server_of({each: stand_in(each) for each in names})
    trial = await attempt_async(
        list_and_call,
        server,
        name,
        {"key": key},
        shown=f"list_and_call(a server with {', '.join(names)}; {name!r}, {show({'key': key})})",
    )
    explain_blocks(trial, [key])
    trial.explain(
        "'tuple' object has no attribute 'name'", "The listing is no list. Loop over its .tools."
    )
    value = trial.returned_pair("Write `return names, text`.")
    trial.require(
        same_items(value[0], names),
        "the first thing should be the tools' names.",
        "Take .name from each of the listing's .tools.",
        show(names),
    )
    if key in BLOCKS:
        judge_whole_text(trial, value[1], key)
        return
    trial.require(
        same(from_json(value[1]), stand_in(name)(key=key)),
        "the second thing should be the result's text.",
        "Call the tool that was asked for, and join the .text of the blocks in .content.",
    )


@exercise(
    cases=[
        ("add", "Add two numbers.", object_of("a", a="number", b={"type": "number", "maximum": 9})),
        ("ping", None, object_of()),
    ],
    hints=[
        "An MCP tool has a name, a description and an input_schema. Where does each go in "
        "OpenAI's shape?",
        'The schema goes under "parameters". `tool.description or ""` turns None into an empty '
        "string.",
    ],
)
def judge_as_definition(
    as_definition: Any, name: str, description: str | None, schema: Json
) -> None:
    trial = attempt(
        as_definition,
        listed_tool(name, description, schema),
        shown=f"an MCP tool {name!r} with the description {description!r}",
    )
    trial.explain(
        "'Tool' object has no attribute", "A listed tool has .name, .description and .input_schema."
    )
    tool = valid_tool(trial, trial.returned())
    trial.require(tool.name == name, "the name is not the tool's.", "Copy tool.name.", name)
    trial.require(
        same(dig(trial.value, "function", "description"), description or ""),
        "the description was not carried over.",
        'Copy it, and use "" where the server gave None.',
    )
    trial.require(
        same(tool.parameters, schema),
        "the schema was not carried over.",
        'Put the whole of tool.input_schema under "parameters".',
        show(schema),
    )


LAMP, DESK = ask("stock", key="desk lamp"), ask("price", key="standing desk")


@exercise(
    cases=[
        ([LAMP, "There are 120."], 5),
        ([["Let me look.", LAMP, DESK, ask("delivery", key="Oslo")], "Here you are."], 5),
        ([LAMP, LAMP, "Done."], 3, 41),
        ([LAMP], 2),
        ([*(ask("rooms", key=key) for key in BLOCKS), "Birch, then."], 5),
    ],
    hints=[
        "Two things differ from lesson 3's loop: where the definitions come from, and what runs "
        "a call. Which MCP request does each?",
        "Before the loop, list the tools and convert them with as_definition. In it, await both "
        "client.chat.completions.create and session.call_tool.",
        "call_tool wants the arguments as a dict. Join the text of its result's blocks, as in "
        "list_and_call, and send that without json.dumps.",
    ],
)
async def judge_run_mcp_agent(
    run_mcp_agent: Any, replies: list[Any], max_steps: int, first_id: int = 1
) -> None:
    import mcp

    keys = [json.loads(each.text)["key"] for each in replies if isinstance(each, Ask)]
    if was_never_asked(run_mcp_agent, keys):
        return
    stage = Stage(replies, first_id)
    stage.parameters = {"key"}
    async with mcp.Client(server_of(stage.functions)) as session:
        trial = await attempt_async(
            run_mcp_agent,
            stage.model.connect_async(),
            session,
            stage.messages,
            max_steps=max_steps,
            shown=f"run_mcp_agent on a scripted model, with max_steps={max_steps}",
        )
    trial.explain(
        "already entered",
        "The session is open already, and list_and_call or mcp.Client would open it again. Use "
        "session.list_tools and session.call_tool.",
    )
    explain_blocks(trial, keys)
    if not BLOCKS.keys() & keys:
        stage.judge_loop(trial, max_steps)
    elif stage.judge_ending(trial, max_steps):
        for call in stage.asked:
            judge_whole_text(trial, stage.result_of(call).text, call.parsed()["key"])
    judge_model_name(trial, stage.model)
