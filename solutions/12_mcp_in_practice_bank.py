"""Model-written answers that test the checks of lesson 12. See docs/adding-an-exercise.md."""

# %% curate: right
def curate(tools, include, descriptions):
    if missing := set(include) - {tool.name for tool in tools}:
        raise ValueError(missing)
    return [
        definition(t.name, descriptions.get(t.name) or t.description, t.input_schema)
        for t in tools
        if t.name in include
    ]

# %% curate: right
def curate(tools, include, descriptions):
    found = [tools[[tool.name for tool in tools].index(name)] for name in include]
    copies = [
        t.model_copy(update={"description": descriptions[t.name]}) if t.name in descriptions else t
        for t in found
    ]
    return [definition(t.name, t.description, t.input_schema) for t in copies]

# %% curate: right
def curate(tools, include, descriptions):
    by_name = {tool.name: tool for tool in tools}
    for name in include:
        if name not in by_name:
            raise ValueError(f"No tool {name}")
    return [
        definition(t.name, descriptions.get(t.name, t.description), t.input_schema)
        for t in tools
        if t.name in include
    ]

# %% curate: right
def curate(tools, include, descriptions):
    by_name = {tool.name: tool for tool in tools}
    for name in include:
        if name not in by_name:
            raise ValueError(f"No tool {name}")
    return [
        definition(t.name, descriptions.get(t.name, t.description), t.input_schema)
        for t in [by_name[n] for n in include]
    ]

# %% curate: wrong: should raise ValueError
def curate(tools, include, descriptions):
    offered = {tool.name: tool for tool in tools}
    chosen = []
    for name in include:
        if name not in offered:
            continue
        tool = offered[name]
        chosen.append(definition(name, descriptions.get(name, tool.description), tool.input_schema))
    return chosen

# %% curate: wrong: wrong description
def curate(tools, include, descriptions):
    offered = {tool.name: tool for tool in tools}
    chosen = []
    for name in include:
        if name not in offered:
            raise ValueError(f"The server has no tool {name}.")
        tool = offered[name]
        chosen.append(definition(name, descriptions.get(name), tool.input_schema))
    return chosen

# %% curate: wrong: empty list keeps none
def curate(tools, include, descriptions):
    offered = {tool.name: tool for tool in tools}
    chosen = []
    for name in include or offered:
        if name not in offered:
            raise ValueError(f"The server has no tool {name}.")
        tool = offered[name]
        chosen.append(definition(name, descriptions.get(name, tool.description), tool.input_schema))
    return chosen

# %% curate: wrong: a name that the server does not offer should
def curate(tools, include, descriptions):
    by_name = {tool.name: tool for tool in tools}
    for name in include:
        if name not in by_name:
            pass
    return [
        definition(t.name, descriptions.get(t.name, t.description), t.input_schema)
        for t in tools
        if t.name in include
    ]

# %% curate: wrong: a tool has the wrong description
def curate(tools, include, descriptions):
    by_name = {tool.name: tool for tool in tools}
    for name in include:
        if name not in by_name:
            raise ValueError(f"No tool {name}")
    return [
        definition(t.name, descriptions.get(t.name), t.input_schema)
        for t in tools
        if t.name in include
    ]

# %% curate: wrong: your code raised ValueError
def curate(tools, include, descriptions):
    by_name = {tool.name: tool for tool in tools}
    for name in include:
        if name not in tools:
            raise ValueError(f"No tool {name}")
    return [
        definition(t.name, descriptions.get(t.name, t.description), t.input_schema)
        for t in tools
        if t.name in include
    ]

# %% curate: wrong: holds objects
def curate(tools: list, include: list[str], descriptions: dict[str, str]) -> list[dict]:
    """The definitions to show the model."""
    for n in include:
        if n not in tools:
            raise ValueError(n)
    return [
        definition(t.name, descriptions.get(t.name, t.description), t.input_schema)
        for t in tools
        if t.name in include
    ]


# %% gather_tools: right
import asyncio

async def gather_tools(sessions):
    listings = await asyncio.gather(*(session.list_tools() for session in sessions.values()))
    rows = [
        (label + "_" + t.name, sessions[label], t)
        for label, listing in zip(sessions, listings)
        for t in listing.tools
    ]
    return [definition(n, t.description, t.input_schema) for n, _, t in rows], {
        n: [s, t.name] for n, s, t in rows
    }

# %% gather_tools: right
async def gather_tools(sessions):
    definitions, routes = [], {}
    for label, session in sessions.items():
        for tool in (await session.list_tools()).tools:
            name = "_".join((label, tool.name))
            definitions.append(definition(name, tool.description, tool.input_schema))
            routes[name] = (session, tool.name)
    return definitions, routes

# %% gather_tools: right
async def gather_tools(sessions):
    definitions, routes = [], {}
    for label, session in sessions.items():
        for tool in (await session.list_tools()).tools:
            name = f"{label}_{tool.name}"
            definitions.append(definition(name, tool.description, tool.input_schema))
            routes[name] = (session, tool.name)
    return definitions, routes

# %% gather_tools: right
async def gather_tools(sessions):
    definitions, routes = [], {}
    for label, session in sessions.items():
        for tool in (await session.list_tools()).tools:
            name = f"{label}_{tool.name}"
            definitions.append(definition(name, tool.description, tool.input_schema))
            routes[name] = [session, tool.name]
    return definitions, routes

# %% gather_tools: wrong: not label_name
async def gather_tools(sessions):
    definitions, routes = [], {}
    for label, session in sessions.items():
        for tool in (await session.list_tools()).tools:
            name = tool.name
            definitions.append(definition(name, tool.description, tool.input_schema))
            routes[name] = (session, tool.name)
    return definitions, routes

# %% gather_tools: wrong: never heard of your prefix
async def gather_tools(sessions):
    definitions, routes = [], {}
    for label, session in sessions.items():
        for tool in (await session.list_tools()).tools:
            name = f"{label}_{tool.name}"
            definitions.append(definition(name, tool.description, tool.input_schema))
            routes[name] = (session, name)
    return definitions, routes

# %% gather_tools: wrong: its tool's session
async def gather_tools(sessions):
    definitions, routes = [], {}
    for label, session in sessions.items():
        for tool in (await session.list_tools()).tools:
            name = f"{label}_{tool.name}"
            definitions.append(definition(name, tool.description, tool.input_schema))
            routes[name] = (label, tool.name)
    return definitions, routes

# %% gather_tools: wrong: the tools' names are not label_name, for every tool
async def gather_tools(sessions):
    definitions, routes = [], {}
    for label, session in sessions.items():
        for tool in (await session.list_tools()).tools:
            name = f"{label}_{tool.name}"
            definitions.append(definition(tool.name, tool.description, tool.input_schema))
            routes[name] = (session, tool.name)
    return definitions, routes

# %% gather_tools: right
import asyncio
from collections import namedtuple

Route = namedtuple("Route", "session name")

async def gather_tools(sessions):
    listings = await asyncio.gather(*(session.list_tools() for session in sessions.values()))
    found = {
        f"{label}_{tool.name}": (label, tool)
        for label, listing in zip(sessions, listings)
        for tool in listing.tools
    }
    return (
        [definition(name, tool.description, tool.input_schema) for name, (_, tool) in found.items()],
        {name: Route(sessions[label], tool.name) for name, (label, tool) in found.items()},
    )

# %% gather_tools: right
async def gather_tools(sessions: dict) -> tuple[list[dict], dict]:
    """The tools of several servers under distinct names, and the way back to each."""
    import asyncio, collections, re

    Route = collections.namedtuple("Route", "session name")
    ds, rs = [], {}
    for (label, s), page in zip(
        sessions.items(), await asyncio.gather(*(s.list_tools() for s in sessions.values()))
    ):
        for t in page.tools:
            n = re.sub(r"[^\w-]", "_", f"{label}_{t.name}")
            ds.append(definition(n, f"[{label}] {t.description or ''}", t.input_schema))
            rs[n] = Route(s, t.name)
    return ds, rs


# %% gather_tools: wrong: open already
async def gather_tools(sessions: dict) -> tuple[list[dict], dict]:
    """The tools of several servers under distinct names, and the way back to each."""
    for label, s in sessions.items():
        async with mcp.Client(s) as session:
            await session.list_tools()


# %% call_safely: wrong: the exception's own text
async def call_safely(session, name, arguments):
    try:
        outcome = await session.call_tool(name, arguments)
        return {
            "error" if outcome.is_error else "result": " ".join(
                block.text for block in outcome.content if hasattr(block, "text")
            )
        }
    except Exception as problem:
        return {"error": repr(problem)}

# %% call_safely: right
async def call_safely(session, name, arguments):
    try:
        result = await session.call_tool(name, arguments)
    except Exception as error:
        return {"error": f"The server could not be reached ({type(error).__name__})."}
    text = text_of(result)
    return {"error": f"{name} failed: {text}"} if result.is_error else {"result": text}

# %% call_safely: right
async def call_safely(session, name, arguments):
    try:
        result = await session.call_tool(name, arguments)
    except Exception as error:
        return {"error": "The server could not be reached."}
    text = text_of(result)
    if result.is_error:
        return {"error": text}
    return {"result": text}

# %% call_safely: right
async def call_safely(session, name, arguments):
    try:
        result = await session.call_tool(name, arguments)
    except Exception as error:
        return {"error": "Connection failed"}
    text = text_of(result)
    if result.is_error:
        return {"error": text}
    return {"result": text}

# %% call_safely: wrong: passed off as a result
async def call_safely(session, name, arguments):
    try:
        result = await session.call_tool(name, arguments)
    except Exception as error:
        return {"error": f"The server could not be reached ({type(error).__name__})."}
    text = text_of(result)
    return {"error": text} if False else {"result": text}

# %% call_safely: wrong: Catch any Exception
async def call_safely(session, name, arguments):
    try:
        result = await session.call_tool(name, arguments)
    except KeyError as error:
        return {"error": f"The server could not be reached ({type(error).__name__})."}
    text = text_of(result)
    return {"error": text} if result.is_error else {"result": text}

# %% call_safely: wrong: explanation was lost
async def call_safely(session, name, arguments):
    try:
        result = await session.call_tool(name, arguments)
    except Exception as error:
        return {"error": f"The server could not be reached ({type(error).__name__})."}
    text = text_of(result)
    return {"error": "failed"} if result.is_error else {"result": text}

# %% call_safely: wrong: a tool's error was passed off as a result
async def call_safely(session, name, arguments):
    try:
        result = await session.call_tool(name, arguments)
    except Exception as error:
        return {"error": "The server could not be reached."}
    text = text_of(result)
    if False:
        return {"error": text}
    return {"result": text}

# %% call_safely: wrong: a broken connection should come back as an error
async def call_safely(session, name, arguments):
    try:
        result = await session.call_tool(name, arguments)
    except ConnectionError as error:
        return {"error": "The server could not be reached."}
    text = text_of(result)
    if result.is_error:
        return {"error": text}
    return {"result": text}

# %% call_safely: wrong: Calling an async function only makes a coroutine. Is
async def call_safely(session, name, arguments):
    try:
        result = session.call_tool(name, arguments)
    except Exception as error:
        return {"error": "The server could not be reached."}
    text = text_of(result)
    if result.is_error:
        return {"error": text}
    return {"result": text}

# %% call_safely: wrong: a broken connection should come back as an error dict
async def call_safely(session, name, arguments):
    try:
        result = await session.call_tool(name, arguments)
    except (ConnectionError, RuntimeError) as error:
        return {"error": f"The server could not be reached ({type(error).__name__})."}
    text = text_of(result)
    return {"error": text} if result.is_error else {"result": text}

# %% call_safely: right
import asyncio

async def call_safely(session, name, arguments):
    try:
        result = await asyncio.wait_for(session.call_tool(name=name, arguments=arguments), 60)
    except mcp.MCPError as error:
        return {"error": f"The server refused: {error}"}
    except Exception:
        return {"error": "The connection closed.", "retry": True}
    text = "".join(block.text for block in result.content if hasattr(block, "text"))
    return {"error" if result.is_error else "result": text, "tool": name}

# %% handbook_server: right
def handbook_server(pages):
    server = MCPServer("book")
    for topic, text in pages.items():
        server.resource(f"handbook://{topic}", name=topic)((lambda kept: lambda: kept)(text))
    server.prompt(name="draft_reply")(lambda ticket_id: "Answer " + ticket_id)
    return server

# %% handbook_server: right
def handbook_server(pages):
    server = MCPServer("handbook")

    @server.resource("handbook://{topic}")
    def page(topic: str) -> str:
        return pages[topic]

    @server.prompt()
    def draft_reply(ticket_id: str) -> str:
        return [{"role": "user", "content": "Reply to %s" % ticket_id}]

    return server

# %% handbook_server: right
def handbook_server(pages):
    server = MCPServer("handbook")

    @server.resource("handbook://{topic}")
    def page(topic: str) -> str:
        return pages[topic]

    @server.prompt()
    def draft_reply(ticket_id: str) -> str:
        return f"Write a reply to ticket {ticket_id}."

    return server

# %% handbook_server: right
def handbook_server(pages):
    server = MCPServer("handbook")

    def add_page(topic):
        @server.resource(f"handbook://{topic}")
        def page() -> str:
            return pages[topic]

    for topic in pages:
        add_page(topic)

    @server.prompt()
    def draft_reply(ticket_id: str) -> str:
        return f"Write a reply to ticket {ticket_id}."

    return server

# %% handbook_server: wrong: as a resource
def handbook_server(pages):
    server = MCPServer("handbook")

    @server.tool()
    def page(topic: str) -> str:
        return pages[topic]

    @server.prompt()
    def draft_reply(ticket_id: str) -> str:
        return f"Read ticket {ticket_id}, and draft a short, kind reply."

    return server

# %% handbook_server: wrong: prompt could not be fetched
def handbook_server(pages):
    server = MCPServer("handbook")

    @server.resource("handbook://{topic}")
    def page(topic: str) -> str:
        return pages[topic]

    @server.tool()
    def draft_reply(ticket_id: str) -> str:
        return f"Read ticket {ticket_id}, and draft a short, kind reply."

    return server

# %% handbook_server: wrong: f-string
def handbook_server(pages):
    server = MCPServer("handbook")

    @server.resource("handbook://{topic}")
    def page(topic: str) -> str:
        return pages[topic]

    @server.prompt()
    def draft_reply(ticket_id: str) -> str:
        return "Read ticket {ticket_id}, and draft a short, kind reply."

    return server

# %% handbook_server: wrong: the page could not be read as a resource
def handbook_server(pages):
    server = MCPServer("handbook")

    @server.resource("handbook://refunds")
    def page() -> str:
        return pages["refunds"]

    @server.prompt()
    def draft_reply(ticket_id: str) -> str:
        return f"Write a reply to ticket {ticket_id}."

    return server

# %% handbook_server: wrong: the prompt could not be fetched
def handbook_server(pages):
    server = MCPServer("handbook")

    @server.resource("handbook://{topic}")
    def page(topic: str) -> str:
        return pages[topic]

    @server.tool()
    def draft_reply(ticket_id: str) -> str:
        return f"Write a reply to ticket {ticket_id}."

    return server

# %% handbook_server: wrong: the prompt does not mention the ticket's id
def handbook_server(pages):
    server = MCPServer("handbook")

    @server.resource("handbook://{topic}")
    def page(topic: str) -> str:
        return pages[topic]

    @server.prompt()
    def draft_reply(ticket_id: str) -> str:
        return "Write a reply to ticket {ticket_id}."

    return server

# %% call_safely: wrong: part of the result was lost
async def call_safely(session, name, arguments):
    try:
        result = await session.call_tool(name, arguments)
    except Exception:
        return {"error": "The server could not be reached."}
    return {"error" if result.is_error else "result": result.content[0].text}

# %% call_safely: right
async def call_safely(session, name, arguments):
    try:
        r = await session.call_tool(name=name, arguments=arguments, read_timeout_seconds=30)
    except Exception:
        return {"error": "server down"}
    if r.is_error:
        return {"error": text_of(r) or "failed"}
    return {"result": text_of(r) or "(no output)"}


# %% call_safely: wrong: no ** in front
async def call_safely(session, name: str, arguments: dict) -> dict:
    """Call a tool on a server and read its whole result. Never raise."""
    try:
        r = await session.call_tool(name, **arguments)
        return {"error" if r.is_error else "result": text_of(r)}
    except Exception:
        return {"error": "The connection failed"}
