"""Checks for lesson 12, MCP in practice."""

from collections.abc import Mapping
from contextlib import AsyncExitStack
from typing import Any

from course.checks.core import exercise
from course.checks.logs import logged_crash
from course.checks.loops import stand_in
from course.checks.mistakes import students_line
from course.checks.prose import describes
from course.checks.results import ServiceError
from course.checks.schemas import object_of, valid_tool
from course.checks.servers import (
    BLOCKS,
    explain_blocks,
    judge_whole_text,
    listed_tool,
    server_of,
    students_server,
    was_never_asked,
)
from course.checks.trial import Trial, attempt, attempt_async
from course.checks.values import MISSING, dig, from_json, same, show

PAGES = {"refunds": "Refund within 30 days.", "form27": "Use it to order a desk."}


def _judge_crash(trial: Trial) -> None:
    """Show what the student's own function raised, which the server keeps from its client."""
    if (crash := logged_crash()) and students_line(crash):
        trial.note(crash)
        trial.finished()


@exercise(
    cases=[(PAGES, "refunds", "T-101"), (PAGES, "form27", "T-102")],
    hints=[
        "You need two decorated functions. Which decorator goes with which, and what does each "
        "take?",
        'The {topic} in @server.resource("handbook://{topic}") must match the name of the '
        "function's parameter. The prompt's name is its function's name.",
    ],
)
async def judge_handbook_server(
    handbook_server: Any, pages: dict[str, str], topic: str, ticket_id: str
) -> None:
    import mcp

    made = students_server(handbook_server, dict(pages))
    async with mcp.Client(made.value) as session:
        page = await attempt_async(
            session.read_resource, f"handbook://{topic}", shown=f"reading handbook://{topic}"
        )
        _judge_crash(page)
        prompt = await attempt_async(
            session.get_prompt,
            "draft_reply",
            {"ticket_id": ticket_id},
            shown=f"the prompt draft_reply for {ticket_id}",
        )
        _judge_crash(prompt)
    page.finished(
        "the page could not be read as a resource.",
        'Is it registered with @server.resource("handbook://{topic}"), and read from `pages`?',
    )
    page.value = getattr(page.value.contents[0], "text", None)
    page.expect(
        pages[topic],
        "the resource gave the wrong text.",
        "Return the page for the topic in the address.",
    )
    prompt.finished(
        "the prompt could not be fetched.",
        "Is draft_reply(ticket_id) registered with @server.prompt()?",
    )
    prompt.value = " ".join(getattr(each.content, "text", "") for each in prompt.value.messages)
    prompt.require(
        ticket_id in prompt.value,
        "the prompt does not mention the ticket's id.",
        "Is the string an f-string?" if "{" in prompt.value else "Put ticket_id in its text.",
    )
    prompt.require(
        describes(prompt.value.replace(ticket_id, "")),
        "the prompt does not ask for anything.",
        "Write the request as a user would type it.",
    )


OFFERED = {
    "search": "Search.",
    "read_ticket": "Read a ticket.",
    "delete_ticket": "Delete a ticket.",
    "search_and_delete": "Delete what a search finds.",
}


@exercise(
    cases=[
        (OFFERED, ["search", "read_ticket"], {"search": "Find tickets by a word."}),
        (OFFERED, ["read_ticket"], {"delete_ticket": "Never use this."}),
        (OFFERED, [], {}),
        (OFFERED, ["delete_ticket", "search"], {"delete_ticket": "Delete one ticket, for good."}),
        (OFFERED, ["serach"], {}),
        (OFFERED, ["search", "close_ticket"], {}),
    ],
    hints=[
        "Which list do you loop over, so that a tool the server adds tomorrow stays out?",
        "Make {tool.name: tool}, raise ValueError for an included name that is not in it, and "
        "use descriptions.get(name, tool.description).",
    ],
)
def judge_curate(
    curate: Any, offered: dict[str, str], include: list[str], descriptions: dict[str, str]
) -> None:
    schemas = {name: object_of(**{f"{name}_input": "string"}) for name in offered}
    tools = [listed_tool(name, text, schemas[name]) for name, text in offered.items()]
    trial = attempt(
        curate,
        tools,
        list(include),
        dict(descriptions),
        shown=f"a server with {', '.join(offered)}\ninclude={include}, descriptions={descriptions}",
    )
    if not set(include) <= set(offered):
        trial.expect_raised(
            ValueError,
            "a name that the server does not offer should raise ValueError.",
            "Otherwise a typo, or a renamed tool, goes unnoticed.",
        )
        return
    trial.explain(
        "^ValueError",
        "The server has every tool on this list. `tools` holds objects, so look for a name among "
        "each tool.name.",
    )
    trial.require(isinstance(trial.returned(), list), "it should return a list of definitions.")
    kept = [valid_tool(trial, each) for each in trial.value]
    trial.require(
        sorted(tool.name for tool in kept) == sorted(include),
        "the tools kept are not those on the include list.",
        "Keep a tool only if `include` names it. An empty list keeps none.",
        show(include),
    )
    for tool in kept:
        trial.require(
            tool.description == (offered | descriptions)[tool.name],
            "a tool has the wrong description.",
            "Use yours where there is one, and the server's otherwise.",
        )
        trial.require(
            same(tool.parameters, schemas[tool.name]),
            "a tool's schema was not carried over.",
            "Only the description changes.",
        )
    trial.require(
        [tool.description for tool in tools] == list(offered.values()),
        "it changed the tools it was given.",
        "Put your description in the new definition only.",
    )


@exercise(
    cases=[({"tickets": ["search", "read_ticket"], "help_desk": ["search"], "crm": ["get"]},)],
    hints=[
        "The model sees one name and the server knows another. Where do you keep the link "
        "between them?",
        'For each label and session, list the tools. Each gets the name f"{label}_{tool.name}", '
        "and routes[that name] = (session, tool.name).",
    ],
)
async def judge_gather_tools(gather_tools: Any, servers: dict[str, list[str]]) -> None:
    import mcp

    async with AsyncExitStack() as stack:
        sessions = {
            label: await stack.enter_async_context(
                mcp.Client(server_of({name: stand_in(name) for name in names}))
            )
            for label, names in servers.items()
        }
        trial = await attempt_async(
            gather_tools, dict(sessions), shown=f"servers with these tools: {servers}"
        )
    trial.explain("already entered", "Each session is open already, so it needs no mcp.Client.")
    value = trial.returned_pair("Write `return definitions, routes`.")
    trial.require(isinstance(value[0], list), "the first thing should be a list of definitions.")
    expected = {
        f"{label}_{name}": (label, name) for label, names in servers.items() for name in names
    }
    tools = [valid_tool(trial, each) for each in value[0]]
    trial.value = [tool.name for tool in tools]
    trial.require(
        sorted(trial.value) == sorted(expected),
        "the tools' names are not label_name, for every tool of every server.",
        "Prefix each name with its server's label and an underscore.",
        show(list(expected)),
    )
    trial.require(
        isinstance(value[1], Mapping) and len(value[1]) <= len(expected),
        "routes should be a dict with one entry for each new name.",
        "A name that the model was not shown must go nowhere.",
    )
    for tool in tools:
        label, name = expected[tool.name]
        trial.require(
            f"Runs {name}." in tool.description and dig(tool.parameters, "properties", "key"),
            "a tool lost its description or schema.",
            "Only the name changes.",
        )
        route = value[1].get(tool.name)
        trial.value = MISSING
        trial.evidence["One route"] = f"{tool.name}: {show(route)}"
        trial.require(
            isinstance(route, tuple | list) and len(route) == 2 and route[0] is sessions[label],
            "a route does not lead to its tool's session.",
            "Each prefixed name maps to (session, name).",
        )
        trial.require(
            same(route[1], name),
            "a route does not hold the name that the server knows.",
            "The server never heard of your prefix. Keep tool.name as it was listed.",
            name,
        )


SECRET = "admin:hunter2@tickets.internal"


class _DeadSession:
    def __init__(self, error: Exception) -> None:
        self.error = error

    async def call_tool(self, *args: Any, **kwargs: Any) -> None:
        raise self.error

    list_tools = call_tool


@exercise(
    cases=[
        ("T-101", None),
        ("No such ticket", None),
        ("Error log 7", None),
        *((key, None) for key in BLOCKS),
        ("T-101", ConnectionError(f"cannot reach {SECRET}")),
        ("T-101", RuntimeError("the session is closed")),
        ("T-101", ServiceError(f"{SECRET} hung up")),
    ],
    hints=[
        "A failure can arrive in two ways. Which one raises, and which one only sets a flag?",
        "Put the await in a try and catch Exception. After it, look at result.is_error, and take "
        "the text with text_of.",
    ],
)
async def judge_call_safely(call_safely: Any, key: str, breakdown: Exception | None) -> None:
    import mcp

    if was_never_asked(call_safely, [key]):
        return
    trial: Trial
    if breakdown:
        trial = await attempt_async(
            call_safely,
            _DeadSession(breakdown),
            "read",
            {"key": key},
            shown="a call over a broken connection",
        )
        trial.expect_error(
            "a broken connection should come back as an error dict.",
            if_raised="Catch any Exception around call_tool.",
        )
        trial.require(
            SECRET not in str(trial.value),
            "the error passes on the exception's own text, which held a password.",
            "Write a message of your own. The name of the exception's type is safe to add.",
        )
        return
    fails = key.startswith("No")
    async with mcp.Client(server_of({"read": stand_in("read")})) as session:
        trial = await attempt_async(
            call_safely,
            session,
            "read",
            {"key": key},
            shown=f"a tool that raises ToolError({key!r})" if fails else "a tool that works",
        )
    explain_blocks(trial, [key])
    if key in BLOCKS:
        trial.require(
            not dig(trial.returned(), "error"),
            "a call that worked came back as an error.",
            "A result may have several blocks, or none, and not all are text. text_of reads them.",
        )
        judge_whole_text(trial, dig(trial.value, "result"), key)
    elif fails:
        message = trial.expect_error(
            "a tool's error was passed off as a result.",
            "call_tool does not raise for it. Look at result.is_error.",
        )
        trial.require(
            key in message,
            "the server's explanation was lost.",
            "Use the result's text as the error.",
        )
    else:
        trial.require(
            same(from_json(dig(trial.returned(), "result")), stand_in("read")(key=key)),
            'a call that works should give {"result": text}.',
            "Go by result.is_error alone, and read the text with text_of. A try also catches your "
            "own slips: is the call awaited, and given the dict itself, with no ** in front?",
        )
        trial.require(not dig(trial.value, "error"), "a call that works also gave an error.")
