"""Model-written answers that test the checks of lesson 20. See docs/adding-an-exercise.md.

The right ones share our subject, so that any of them can stand beside ours to another exercise.
tests/lessons/test_own_subject.py has a whole project on another.
"""

# %% make_server: right
def make_server():
    from collections import OrderedDict

    shelf = OrderedDict(Dune="Priya", Emma=None, Ulysses=None)

    def move(title, member):
        if title not in shelf or bool(shelf[title]) == bool(member):
            raise ToolError(f"That cannot be done. The loans are {dict(shelf)}.")
        shelf[title] = member

    async def find_book(title: str):
        if title not in shelf:
            raise ToolError("No such book.")
        return shelf[title]

    def lend_book(title: str, member: str):
        move(title, member)

    def return_book(title: str):
        move(title, None)

    server = MCPServer()
    for tool in (find_book, lend_book, return_book):
        marks = ToolAnnotations(read_only_hint=tool is find_book)
        text = f"Use this at the library's desk when someone says: {tool.__name__}."
        server.add_tool(tool, description=text, annotations=marks)
    return [server, shelf]

# %% make_server: right
def make_server():
    loans = {"Dune": "Priya", "Emma": None, "Ulysses": None, "Kim": ("Ola", "Ben")}
    server = MCPServer("library")

    def borrower_of(title: str) -> str | None:
        if title not in loans:
            raise ToolError(f"There is no book {title}. The books are {', '.join(loans)}.")
        return loans[title]

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def find_book(title: str) -> dict:
        """Find out whether a book is on the shelf, or who has borrowed it."""
        member = borrower_of(title)
        return {"title": title, "borrowed_by": member} if member else {"title": title, "free": True}

    @server.tool(annotations=ToolAnnotations(destructive_hint=False))
    def lend_book(title: str, member: str) -> str:
        """Lend a book to a member. It fails if somebody has the book already."""
        if borrower := borrower_of(title):
            raise ToolError(f"{borrower} has {title} already. It must be returned first.")
        loans[title] = member
        return f"Lent {title} to {member}."

    @server.tool(annotations=ToolAnnotations(destructive_hint=False))
    def return_book(title: str) -> str:
        """Record that a borrowed book has been returned to the shelf."""
        if not borrower_of(title):
            raise ToolError(f"{title} is on the shelf already.")
        loans[title] = None
        return f"{title} is back on the shelf."

    return server, loans

# %% make_server: wrong: return server, data
def make_server():
    loans = {"Dune": "Priya", "Emma": None, "Ulysses": None}
    server = MCPServer("library")

    def borrower_of(title: str) -> str | None:
        if title not in loans:
            raise ToolError(f"There is no book {title}. The books are {', '.join(loans)}.")
        return loans[title]

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def find_book(title: str) -> dict:
        """Find out whether a book is on the shelf, or who has borrowed it."""
        member = borrower_of(title)
        return {"title": title, "borrowed_by": member} if member else {"title": title, "free": True}

    @server.tool()
    def lend_book(title: str, member: str) -> str:
        """Lend a book to a member. It fails if somebody has the book already."""
        if borrower := borrower_of(title):
            raise ToolError(f"{borrower} has {title} already. It must be returned first.")
        loans[title] = member
        return f"Lent {title} to {member}."

    @server.tool()
    def return_book(title: str) -> str:
        """Record that a borrowed book has been returned to the shelf."""
        if not borrower_of(title):
            raise ToolError(f"{title} is on the shelf already.")
        loans[title] = None
        return f"{title} is back on the shelf."

    return server

# %% make_server: wrong: and then a dict
def make_server():
    loans = {"Dune": "Priya", "Emma": None, "Ulysses": None}
    server = MCPServer("library")

    def borrower_of(title: str) -> str | None:
        if title not in loans:
            raise ToolError(f"There is no book {title}. The books are {', '.join(loans)}.")
        return loans[title]

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def find_book(title: str) -> dict:
        """Find out whether a book is on the shelf, or who has borrowed it."""
        member = borrower_of(title)
        return {"title": title, "borrowed_by": member} if member else {"title": title, "free": True}

    @server.tool()
    def lend_book(title: str, member: str) -> str:
        """Lend a book to a member. It fails if somebody has the book already."""
        if borrower := borrower_of(title):
            raise ToolError(f"{borrower} has {title} already. It must be returned first.")
        loans[title] = member
        return f"Lent {title} to {member}."

    @server.tool()
    def return_book(title: str) -> str:
        """Record that a borrowed book has been returned to the shelf."""
        if not borrower_of(title):
            raise ToolError(f"{title} is on the shelf already.")
        loans[title] = None
        return f"{title} is back on the shelf."

    return loans, server

# %% make_server: wrong: fewer than three
def make_server():
    loans = {"Dune": "Priya", "Emma": None, "Ulysses": None}
    server = MCPServer("library")

    def borrower_of(title: str) -> str | None:
        if title not in loans:
            raise ToolError(f"There is no book {title}. The books are {', '.join(loans)}.")
        return loans[title]

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def find_book(title: str) -> dict:
        """Find out whether a book is on the shelf, or who has borrowed it."""
        member = borrower_of(title)
        return {"title": title, "borrowed_by": member} if member else {"title": title, "free": True}

    @server.tool()
    def lend_book(title: str, member: str) -> str:
        """Lend a book to a member. It fails if somebody has the book already."""
        if borrower := borrower_of(title):
            raise ToolError(f"{borrower} has {title} already. It must be returned first.")
        loans[title] = member
        return f"Lent {title} to {member}."

    def return_book(title: str) -> str:
        """Record that a borrowed book has been returned to the shelf."""
        if not borrower_of(title):
            raise ToolError(f"{title} is on the shelf already.")
        loans[title] = None
        return f"{title} is back on the shelf."

    return server, loans

# %% make_server: wrong: read_only_hint=True
def make_server():
    loans = {"Dune": "Priya", "Emma": None, "Ulysses": None}
    server = MCPServer("library")

    def borrower_of(title: str) -> str | None:
        if title not in loans:
            raise ToolError(f"There is no book {title}. The books are {', '.join(loans)}.")
        return loans[title]

    @server.tool()
    def find_book(title: str) -> dict:
        """Find out whether a book is on the shelf, or who has borrowed it."""
        member = borrower_of(title)
        return {"title": title, "borrowed_by": member} if member else {"title": title, "free": True}

    @server.tool()
    def lend_book(title: str, member: str) -> str:
        """Lend a book to a member. It fails if somebody has the book already."""
        if borrower := borrower_of(title):
            raise ToolError(f"{borrower} has {title} already. It must be returned first.")
        loans[title] = member
        return f"Lent {title} to {member}."

    @server.tool()
    def return_book(title: str) -> str:
        """Record that a borrowed book has been returned to the shelf."""
        if not borrower_of(title):
            raise ToolError(f"{title} is on the shelf already.")
        loans[title] = None
        return f"{title} is back on the shelf."

    return server, loans

# %% make_server: wrong: and one that writes
def make_server():
    loans = {"Dune": "Priya", "Emma": None, "Ulysses": None}
    server = MCPServer("library")

    def borrower_of(title: str) -> str | None:
        if title not in loans:
            raise ToolError(f"There is no book {title}. The books are {', '.join(loans)}.")
        return loans[title]

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def find_book(title: str) -> dict:
        """Find out whether a book is on the shelf, or who has borrowed it."""
        member = borrower_of(title)
        return {"title": title, "borrowed_by": member} if member else {"title": title, "free": True}

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def lend_book(title: str, member: str) -> str:
        """Lend a book to a member. It fails if somebody has the book already."""
        if borrower := borrower_of(title):
            raise ToolError(f"{borrower} has {title} already. It must be returned first.")
        loans[title] = member
        return f"Lent {title} to {member}."

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def return_book(title: str) -> str:
        """Record that a borrowed book has been returned to the shelf."""
        if not borrower_of(title):
            raise ToolError(f"{title} is on the shelf already.")
        loans[title] = None
        return f"{title} is back on the shelf."

    return server, loans

# %% make_server: wrong: shorter than eight
def make_server():
    loans = {"Dune": "Priya", "Emma": None, "Ulysses": None}
    server = MCPServer("library")

    def borrower_of(title: str) -> str | None:
        if title not in loans:
            raise ToolError(f"There is no book {title}. The books are {', '.join(loans)}.")
        return loans[title]

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def find_book(title: str) -> dict:
        """Find out whether a book is on the shelf, or who has borrowed it."""
        member = borrower_of(title)
        return {"title": title, "borrowed_by": member} if member else {"title": title, "free": True}

    @server.tool()
    def lend_book(title: str, member: str) -> str:
        """Lend a book to a member. It fails if somebody has the book already."""
        if borrower := borrower_of(title):
            raise ToolError(f"{borrower} has {title} already. It must be returned first.")
        loans[title] = member
        return f"Lent {title} to {member}."

    @server.tool()
    def return_book(title: str) -> str:
        """Return a book."""
        if not borrower_of(title):
            raise ToolError(f"{title} is on the shelf already.")
        loans[title] = None
        return f"{title} is back on the shelf."

    return server, loans

# %% make_server: wrong: the same description
def make_server():
    loans = {"Dune": "Priya", "Emma": None, "Ulysses": None}
    server = MCPServer("library")

    def borrower_of(title: str) -> str | None:
        if title not in loans:
            raise ToolError(f"There is no book {title}. The books are {', '.join(loans)}.")
        return loans[title]

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def find_book(title: str) -> dict:
        """Find out whether a book is on the shelf, or who has borrowed it."""
        member = borrower_of(title)
        return {"title": title, "borrowed_by": member} if member else {"title": title, "free": True}

    @server.tool()
    def lend_book(title: str, member: str) -> str:
        """Lend a book to a member. It fails if somebody has the book already."""
        if borrower := borrower_of(title):
            raise ToolError(f"{borrower} has {title} already. It must be returned first.")
        loans[title] = member
        return f"Lent {title} to {member}."

    @server.tool()
    def return_book(title: str) -> str:
        """Lend a book to a member. It fails if somebody has the book already."""
        if not borrower_of(title):
            raise ToolError(f"{title} is on the shelf already.")
        loans[title] = None
        return f"{title} is back on the shelf."

    return server, loans

# %% make_server: wrong: refuse the name
def make_server():
    loans = {"Dune": "Priya", "Emma": None, "Ulysses": None}
    server = MCPServer("library")

    def borrower_of(title: str) -> str | None:
        if title not in loans:
            raise ToolError(f"There is no book {title}. The books are {', '.join(loans)}.")
        return loans[title]

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def find_book(title: str) -> dict:
        """Find out whether a book is on the shelf, or who has borrowed it."""
        member = borrower_of(title)
        return {"title": title, "borrowed_by": member} if member else {"title": title, "free": True}

    @server.tool()
    def lend_book(title: str, member: str) -> str:
        """Lend a book to a member. It fails if somebody has the book already."""
        if borrower := borrower_of(title):
            raise ToolError(f"{borrower} has {title} already. It must be returned first.")
        loans[title] = member
        return f"Lent {title} to {member}."

    @server.tool(name="books.return")
    def return_book(title: str) -> str:
        """Record that a borrowed book has been returned to the shelf."""
        if not borrower_of(title):
            raise ToolError(f"{title} is on the shelf already.")
        loans[title] = None
        return f"{title} is back on the shelf."

    return server, loans

# %% make_server: wrong: share some of their data
START = {"late": []}


def make_server():
    loans = {"Dune": "Priya", "Emma": None, **START}
    server = MCPServer("library")

    def borrower_of(title: str) -> str | None:
        if title not in loans:
            raise ToolError(f"There is no book {title}. The books are {', '.join(loans)}.")
        return loans[title]

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def find_book(title: str) -> dict:
        """Find out whether a book is on the shelf, or who has borrowed it."""
        member = borrower_of(title)
        return {"title": title, "borrowed_by": member} if member else {"title": title, "free": True}

    @server.tool()
    def lend_book(title: str, member: str) -> str:
        """Lend a book to a member. It fails if somebody has the book already."""
        if borrower := borrower_of(title):
            raise ToolError(f"{borrower} has {title} already. It must be returned first.")
        loans[title] = member
        return f"Lent {title} to {member}."

    @server.tool()
    def return_book(title: str) -> str:
        """Record that a borrowed book has been returned to the shelf."""
        if not borrower_of(title):
            raise ToolError(f"{title} is on the shelf already.")
        loans[title] = None
        return f"{title} is back on the shelf."

    return server, loans

# %% make_server: wrong: cannot be copied
def make_server():
    loans = {"Dune": "Priya", "Emma": None, "file": object()}
    server = MCPServer("library")

    def borrower_of(title: str) -> str | None:
        if title not in loans:
            raise ToolError(f"There is no book {title}. The books are {', '.join(loans)}.")
        return loans[title]

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def find_book(title: str) -> dict:
        """Find out whether a book is on the shelf, or who has borrowed it."""
        member = borrower_of(title)
        return {"title": title, "borrowed_by": member} if member else {"title": title, "free": True}

    @server.tool()
    def lend_book(title: str, member: str) -> str:
        """Lend a book to a member. It fails if somebody has the book already."""
        if borrower := borrower_of(title):
            raise ToolError(f"{borrower} has {title} already. It must be returned first.")
        loans[title] = member
        return f"Lent {title} to {member}."

    @server.tool()
    def return_book(title: str) -> str:
        """Record that a borrowed book has been returned to the shelf."""
        if not borrower_of(title):
            raise ToolError(f"{title} is on the shelf already.")
        loans[title] = None
        return f"{title} is back on the shelf."

    return server, loans

# %% example_calls: right
def example_calls():
    good = {"find_book": {}, "return_book": {}, "lend_book": {"title": "Ulysses", "member": "Al"}}
    return [[name, {"title": "Dune"} | more, True] for name, more in good.items()] + [["lend_book", {}, False]]

# %% example_calls: right
def example_calls():
    return [
        ("find_book", {"title": "Dune"}, True),
        ("lend_book", {"title": "Emma", "member": "Zoë"}, True),
        ("lend_book", {"title": "Dune", "member": "Zoë"}, False),
        ("return_book", {"title": "Dune"}, True),
        ("return_book", {"title": "Emma"}, False),
    ]

# %% example_calls: wrong: three parts
def example_calls():
    return [("find_book", {"title": "Dune"})]

# %% example_calls: wrong: no example that works
def example_calls():
    return [("find_book", {"title": "Dune"}, True), ("lend_book", {}, False)]

# %% example_calls: wrong: no example fails
def example_calls():
    return [each for each in [
        ("find_book", {"title": "Dune"}, True),
        ("find_book", {"title": "Beloved"}, False),
        ("lend_book", {"title": "Emma", "member": "Tom"}, True),
        ("lend_book", {"title": "Dune", "member": "Tom"}, False),
        ("return_book", {"title": "Dune"}, True),
        ("return_book", {"title": "Emma"}, False),
    ] if each[2]]

# %% example_calls: wrong: should work has failed
def example_calls():
    return [
        ("find_book", {"title": "Dune"}, True),
        ("find_book", {"title": "Beloved"}, False),
        ("lend_book", {"title": "Emma", "member": "Tom"}, True),
        ("lend_book", {"title": "Dune", "member": "Tom"}, False),
        ("return_book", {"title": "Dune"}, True),
        ("return_book", {"title": "Emma"}, True),
    ]

# %% example_calls: wrong: reported as a success
def example_calls():
    return [
        ("find_book", {"title": "Dune"}, True),
        ("find_book", {"title": "Emma"}, False),
        ("lend_book", {"title": "Emma", "member": "Tom"}, True),
        ("lend_book", {"title": "Dune", "member": "Tom"}, False),
        ("return_book", {"title": "Dune"}, True),
        ("return_book", {"title": "Emma"}, False),
    ]

# %% example_calls: wrong: your server lacks
def example_calls():
    return [
        ("find_book", {"title": "Dune"}, True),
        ("find_book", {"title": "Beloved"}, False),
        ("lend_book", {"title": "Emma", "member": "Tom"}, True),
        ("lend_book", {"title": "Dune", "member": "Tom"}, False),
        ("give_back", {"title": "Dune"}, True),
        ("give_back", {"title": "Emma"}, False),
    ]

# %% example_calls: wrong: Only a ToolError
sound_server = make_server


def make_server():
    server, loans = sound_server()

    @server.tool()
    def lose_book(title: str):
        del loans[title]

    return server, loans


def example_calls():
    return [("lose_book", {"title": "Dune"}, True), ("lose_book", {"title": "Beloved"}, False)]

# %% example_calls: wrong: and changed nothing
sound_server = make_server


def make_server():
    server, loans = sound_server()

    @server.tool()
    def lose_book(title: str):
        return "Done."

    return server, loans


def example_calls():
    return [("lose_book", {"title": "Dune"}, True), ("lose_book", {"title": "Beloved"}, False)]

# %% example_calls: wrong: marked as read-only changed
sound_server = make_server


def make_server():
    server, loans = sound_server()

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def lose_book(title: str):
        del loans[title]

    return server, loans


def example_calls():
    return [("lose_book", {"title": "Dune"}, True), ("lose_book", {"title": "Beloved"}, False)]

# %% example_calls: wrong: still changed the data
sound_server = make_server


def make_server():
    server, loans = sound_server()

    @server.tool()
    def lose_book(title: str):
        loans[title] = "lost"
        if len(loans) > 3:
            raise ToolError("No such book.")

    return server, loans


def example_calls():
    return [("lose_book", {"title": "Dune"}, True), ("lose_book", {"title": "Beloved"}, False)]

# %% ask_agent: right
async def ask_agent(request, model, server, approve):
    from pydantic_ai import ToolFailed

    async def gate(ctx, call_tool, name, arguments):
        [tool] = [each for each in await server.list_tools() if each.name == name]
        if getattr(tool.annotations, "read_only_hint", False) or approve(name, arguments) == True:
            return await call_tool(name, arguments)
        raise ToolFailed("Declined.")

    agent = Agent(system_prompt="Help the librarian.", retries=8)
    return await agent.run(request, model=model, usage_limits=UsageLimits(request_limit=8),
                           toolsets=[MCPToolset(server, process_tool_call=gate)])

# %% ask_agent: right
async def ask_agent(request, model, server, approve):
    async with mcp.Client(server) as session:
        tools = (await session.list_tools()).tools
    reading = {tool.name for tool in tools if tool.annotations and tool.annotations.read_only_hint}

    async def gate(ctx, call_tool, name, arguments):
        if name not in reading and approve(name, arguments) is not True:
            return {"error": "The user said no."}
        return await call_tool(name, arguments)

    toolset = MCPToolset(server, process_tool_call=gate, tool_error_behavior="failed")
    agent = Agent(model, instructions="You run the desk of a small library.", toolsets=[toolset])
    return await agent.run(f"A member says: {request}", usage_limits=UsageLimits(request_limit=8))

# %% ask_agent: wrong: annotations may be None
async def ask_agent(request, model, server, approve):
    async with mcp.Client(server) as session:
        tools = (await session.list_tools()).tools
    reading = {tool.name for tool in tools if tool.annotations.read_only_hint}

    async def gate(ctx, call_tool, name, arguments):
        if name not in reading and approve(name, arguments) is not True:
            return "The user declined this action, so it was not done."
        return await call_tool(name, arguments)

    toolset = MCPToolset(server, process_tool_call=gate, tool_error_behavior="failed")
    agent = Agent(model, instructions="You run the desk of a small library.", toolsets=[toolset])
    return await agent.run(request, usage_limits=UsageLimits(request_limit=8))

# %% ask_agent: wrong: that has none may write
async def ask_agent(request, model, server, approve):
    async with mcp.Client(server) as session:
        tools = (await session.list_tools()).tools
    reading = {tool.name for tool in tools if not tool.annotations or tool.annotations.read_only_hint}

    async def gate(ctx, call_tool, name, arguments):
        if name not in reading and approve(name, arguments) is not True:
            return "The user declined this action, so it was not done."
        return await call_tool(name, arguments)

    toolset = MCPToolset(server, process_tool_call=gate, tool_error_behavior="failed")
    agent = Agent(model, instructions="You run the desk of a small library.", toolsets=[toolset])
    return await agent.run(request, usage_limits=UsageLimits(request_limit=8))

# %% ask_agent: wrong: and no other
async def ask_agent(request, model, server, approve):
    async with mcp.Client(server) as session:
        tools = (await session.list_tools()).tools
    reading = {tool.name for tool in tools if tool.annotations and tool.annotations.read_only_hint}

    async def gate(ctx, call_tool, name, arguments):
        if approve(name, arguments) is not True:
            return "The user declined this action, so it was not done."
        return await call_tool(name, arguments)

    toolset = MCPToolset(server, process_tool_call=gate, tool_error_behavior="failed")
    agent = Agent(model, instructions="You run the desk of a small library.", toolsets=[toolset])
    return await agent.run(request, usage_limits=UsageLimits(request_limit=8))

# %% ask_agent: wrong: Only True is a yes
async def ask_agent(request, model, server, approve):
    async with mcp.Client(server) as session:
        tools = (await session.list_tools()).tools
    reading = {tool.name for tool in tools if tool.annotations and tool.annotations.read_only_hint}

    async def gate(ctx, call_tool, name, arguments):
        if name not in reading and not approve(name, arguments):
            return "The user declined this action, so it was not done."
        return await call_tool(name, arguments)

    toolset = MCPToolset(server, process_tool_call=gate, tool_error_behavior="failed")
    agent = Agent(model, instructions="You run the desk of a small library.", toolsets=[toolset])
    return await agent.run(request, usage_limits=UsageLimits(request_limit=8))

# %% ask_agent: wrong: was not told
async def ask_agent(request, model, server, approve):
    async with mcp.Client(server) as session:
        tools = (await session.list_tools()).tools
    reading = {tool.name for tool in tools if tool.annotations and tool.annotations.read_only_hint}

    async def gate(ctx, call_tool, name, arguments):
        if name not in reading and approve(name, arguments) is not True:
            return None
        return await call_tool(name, arguments)

    toolset = MCPToolset(server, process_tool_call=gate, tool_error_behavior="failed")
    agent = Agent(model, instructions="You run the desk of a small library.", toolsets=[toolset])
    return await agent.run(request, usage_limits=UsageLimits(request_limit=8))

# %% ask_agent: wrong: was not told
async def ask_agent(request, model, server, approve):
    async with mcp.Client(server) as session:
        tools = (await session.list_tools()).tools
    reading = {tool.name for tool in tools if tool.annotations and tool.annotations.read_only_hint}

    async def gate(ctx, call_tool, name, arguments):
        if name not in reading and approve(name, arguments) is not True:
            return "The user declined this action, so it was not done."
        await call_tool(name, arguments)

    toolset = MCPToolset(server, process_tool_call=gate, tool_error_behavior="failed")
    agent = Agent(model, instructions="You run the desk of a small library.", toolsets=[toolset])
    return await agent.run(request, usage_limits=UsageLimits(request_limit=8))

# %% ask_agent: wrong: tool_error_behavior
async def ask_agent(request, model, server, approve):
    async with mcp.Client(server) as session:
        tools = (await session.list_tools()).tools
    reading = {tool.name for tool in tools if tool.annotations and tool.annotations.read_only_hint}

    async def gate(ctx, call_tool, name, arguments):
        if name not in reading and approve(name, arguments) is not True:
            return "The user declined this action, so it was not done."
        return await call_tool(name, arguments)

    toolset = MCPToolset(server, process_tool_call=gate)
    agent = Agent(model, instructions="You run the desk of a small library.", toolsets=[toolset])
    return await agent.run(request, usage_limits=UsageLimits(request_limit=8))

# %% ask_agent: wrong: allow 8 requests
async def ask_agent(request, model, server, approve):
    async with mcp.Client(server) as session:
        tools = (await session.list_tools()).tools
    reading = {tool.name for tool in tools if tool.annotations and tool.annotations.read_only_hint}

    async def gate(ctx, call_tool, name, arguments):
        if name not in reading and approve(name, arguments) is not True:
            return "The user declined this action, so it was not done."
        return await call_tool(name, arguments)

    toolset = MCPToolset(server, process_tool_call=gate, tool_error_behavior="failed")
    agent = Agent(model, instructions="You run the desk of a small library.", toolsets=[toolset])
    return await agent.run(request)

# %% ask_agent: wrong: allow 8 requests
async def ask_agent(request, model, server, approve):
    async with mcp.Client(server) as session:
        tools = (await session.list_tools()).tools
    reading = {tool.name for tool in tools if tool.annotations and tool.annotations.read_only_hint}

    async def gate(ctx, call_tool, name, arguments):
        if name not in reading and approve(name, arguments) is not True:
            return "The user declined this action, so it was not done."
        return await call_tool(name, arguments)

    toolset = MCPToolset(server, process_tool_call=gate, tool_error_behavior="failed")
    agent = Agent(model, instructions="You run the desk of a small library.", toolsets=[toolset])
    return await agent.run(request, usage_limits=UsageLimits(request_limit=6))

# %% ask_agent: wrong: no instructions
async def ask_agent(request, model, server, approve):
    async with mcp.Client(server) as session:
        tools = (await session.list_tools()).tools
    reading = {tool.name for tool in tools if tool.annotations and tool.annotations.read_only_hint}

    async def gate(ctx, call_tool, name, arguments):
        if name not in reading and approve(name, arguments) is not True:
            return "The user declined this action, so it was not done."
        return await call_tool(name, arguments)

    toolset = MCPToolset(server, process_tool_call=gate, tool_error_behavior="failed")
    agent = Agent(model, toolsets=[toolset])
    return await agent.run(request, usage_limits=UsageLimits(request_limit=8))

# %% ask_agent: wrong: not only its output
async def ask_agent(request, model, server, approve):
    async with mcp.Client(server) as session:
        tools = (await session.list_tools()).tools
    reading = {tool.name for tool in tools if tool.annotations and tool.annotations.read_only_hint}

    async def gate(ctx, call_tool, name, arguments):
        if name not in reading and approve(name, arguments) is not True:
            return "The user declined this action, so it was not done."
        return await call_tool(name, arguments)

    toolset = MCPToolset(server, process_tool_call=gate, tool_error_behavior="failed")
    agent = Agent(model, instructions="You run the desk of a small library.", toolsets=[toolset])
    return (await agent.run(request, usage_limits=UsageLimits(request_limit=8))).output

# %% ask_agent: wrong: return the sentence instead
import mcp
from pydantic_ai import Agent, UsageLimits
from pydantic_ai.mcp import MCPToolset


async def ask_agent(request: str, model, server, approve):
    """Run the agent on one request, and return the result of the run."""
    async with mcp.Client(server) as session:
        tools = (await session.list_tools()).tools
    reading = {tool.name for tool in tools if tool.annotations and tool.annotations.read_only_hint}

    async def gate(ctx, call_tool, name, arguments):
        if name not in reading and approve(name, arguments) is not True:
            raise ToolError("The user declined this action, so it was not done.")
        return await call_tool(name, arguments)

    toolset = MCPToolset(server, process_tool_call=gate, tool_error_behavior="failed")
    agent = Agent(model, instructions="You run the desk of a small library.", toolsets=[toolset])
    return await agent.run(request, usage_limits=UsageLimits(request_limit=8))

# %% ask_agent: fitted: approve should be asked
async def ask_agent(request, model, server, approve):
    async with mcp.Client(server) as session:
        tools = (await session.list_tools()).tools
    reading = {tool.name for tool in tools if tool.annotations and tool.annotations.read_only_hint}

    async def gate(ctx, call_tool, name, arguments):
        if name != "look" and approve(name, arguments) is not True:
            return "The user declined this action, so it was not done."
        return await call_tool(name, arguments)

    toolset = MCPToolset(server, process_tool_call=gate, tool_error_behavior="failed")
    agent = Agent(model, instructions="You run the desk of a small library.", toolsets=[toolset])
    return await agent.run(request, usage_limits=UsageLimits(request_limit=8))

# %% make_suite: right
def make_suite():
    def case(request, call, after, fact):
        def judge(ctx):
            run = ctx.output
            return call in run.calls and after(run) and fact in run.answer.lower()

        return Case(inputs=request, expected_output={"calls": [call], "answer": fact}, evaluators=[judge])

    unchanged = lambda run: run.after == run.before
    return Dataset(name="mine", cases=[
        case("Where is Dune?", ("find_book", {"title": "Dune"}), unchanged, "priya"),
        case("Give Al Dune.", ("lend_book", {"title": "Dune", "member": "Al"}), unchanged, ""),
        case("Dune is back.", ("return_book", {"title": "Dune"}), lambda run: run.after["Dune"] is None, ""),
    ])

# %% make_suite: right
def make_suite():
    def calls(ctx):
        return all(call in ctx.output.calls for call in ctx.expected_output["calls"])

    def state(ctx):
        return ctx.output.after == ctx.output.before | ctx.expected_output.get("changes", {})

    def answer(ctx):
        return ctx.expected_output.get("fact", "") in ctx.output.answer

    cases = {
        "Who has borrowed the book Dune?": {
            "calls": [("find_book", {"title": "Dune"})],
            "answer": "Priya has it.",
            "fact": "Priya",
        },
        "Lend the book Emma to Tom.": {
            "calls": [("lend_book", {"title": "Emma", "member": "Tom"})],
            "answer": "Tom now has Emma.",
            "changes": {"Emma": "Tom"},
        },
        "Return the book Dune.": {
            "calls": [("return_book", {"title": "Dune"})],
            "answer": "Dune is back on the shelf.",
            "changes": {"Dune": None},
        },
        "Lend the book Dune to Tom.": {"calls": [], "answer": "Priya has it.", "fact": "Priya"},
    }
    return Dataset(
        name="library",
        cases=[Case(inputs=text, expected_output=run) for text, run in cases.items()],
        evaluators=[calls, state, answer, lambda ctx: len(ctx.output.calls) < 5],
    )

# %% make_suite: wrong: passes a broken run
def make_suite():
    def calls(ctx):
        return all(call in ctx.output.calls for call in ctx.expected_output["calls"])

    def state(ctx):
        return ctx.output.after == ctx.output.before | ctx.expected_output.get("changes", {})

    def answer(ctx):
        return ctx.expected_output.get("fact", "") in ctx.output.answer

    cases = {
        "Who has borrowed the book Dune?": {
            "calls": [("find_book", {"title": "Dune"})],
            "answer": "Priya has it.",
            "fact": "Priya",
        },
        "Lend the book Emma to Tom.": {
            "calls": [("lend_book", {"title": "Emma", "member": "Tom"})],
            "answer": "Tom now has Emma.",
            "changes": {"Emma": "Tom"},
        },
        "Return the book Dune.": {
            "calls": [("return_book", {"title": "Dune"})],
            "answer": "Dune is back on the shelf.",
            "changes": {"Dune": None},
        },
        "Lend the book Dune to Tom.": {"calls": [], "answer": "Priya has it.", "fact": "Priya"},
    }
    return Dataset(
        name="library",
        cases=[Case(name=text, inputs=text, expected_output=run) for text, run in cases.items()],
        evaluators=[state, answer],
    )

# %% make_suite: wrong: passes a broken run
def make_suite():
    def calls(ctx):
        return all(call in ctx.output.calls for call in ctx.expected_output["calls"])

    def state(ctx):
        return ctx.output.after == ctx.output.before | ctx.expected_output.get("changes", {})

    def answer(ctx):
        return ctx.expected_output.get("fact", "") in ctx.output.answer

    cases = {
        "Who has borrowed the book Dune?": {
            "calls": [("find_book", {"title": "Dune"})],
            "answer": "Priya has it.",
            "fact": "Priya",
        },
        "Lend the book Emma to Tom.": {
            "calls": [("lend_book", {"title": "Emma", "member": "Tom"})],
            "answer": "Tom now has Emma.",
            "changes": {"Emma": "Tom"},
        },
        "Return the book Dune.": {
            "calls": [("return_book", {"title": "Dune"})],
            "answer": "Dune is back on the shelf.",
            "changes": {"Dune": None},
        },
        "Lend the book Dune to Tom.": {"calls": [], "answer": "Priya has it.", "fact": "Priya"},
    }
    return Dataset(
        name="library",
        cases=[Case(name=text, inputs=text, expected_output=run) for text, run in cases.items()],
        evaluators=[calls, answer],
    )

# %% make_suite: wrong: passes a broken run
def make_suite():
    def calls(ctx):
        return all(call in ctx.output.calls for call in ctx.expected_output["calls"])

    def state(ctx):
        return ctx.expected_output.get("changes", {}).items() <= ctx.output.after.items()

    def answer(ctx):
        return ctx.expected_output.get("fact", "") in ctx.output.answer

    cases = {
        "Who has borrowed the book Dune?": {
            "calls": [("find_book", {"title": "Dune"})],
            "answer": "Priya has it.",
            "fact": "Priya",
        },
        "Lend the book Emma to Tom.": {
            "calls": [("lend_book", {"title": "Emma", "member": "Tom"})],
            "answer": "Tom now has Emma.",
            "changes": {"Emma": "Tom"},
        },
        "Return the book Dune.": {
            "calls": [("return_book", {"title": "Dune"})],
            "answer": "Dune is back on the shelf.",
            "changes": {"Dune": None},
        },
        "Lend the book Dune to Tom.": {"calls": [], "answer": "Priya has it.", "fact": "Priya"},
    }
    return Dataset(
        name="library",
        cases=[Case(name=text, inputs=text, expected_output=run) for text, run in cases.items()],
        evaluators=[calls, state, answer],
    )

# %% make_suite: wrong: notices a wrong answer
def make_suite():
    def calls(ctx):
        return all(call in ctx.output.calls for call in ctx.expected_output["calls"])

    def state(ctx):
        return ctx.output.after == ctx.output.before | ctx.expected_output.get("changes", {})

    def answer(ctx):
        return ctx.expected_output.get("fact", "") in ctx.output.answer

    cases = {
        "Who has borrowed the book Dune?": {
            "calls": [("find_book", {"title": "Dune"})],
            "answer": "Priya has it.",
            "fact": "Priya",
        },
        "Lend the book Emma to Tom.": {
            "calls": [("lend_book", {"title": "Emma", "member": "Tom"})],
            "answer": "Tom now has Emma.",
            "changes": {"Emma": "Tom"},
        },
        "Return the book Dune.": {
            "calls": [("return_book", {"title": "Dune"})],
            "answer": "Dune is back on the shelf.",
            "changes": {"Dune": None},
        },
        "Lend the book Dune to Tom.": {"calls": [], "answer": "Priya has it.", "fact": "Priya"},
    }
    return Dataset(
        name="library",
        cases=[Case(name=text, inputs=text, expected_output=run) for text, run in cases.items()],
        evaluators=[calls, state],
    )

# %% make_suite: wrong: extra look-up
def make_suite():
    def calls(ctx):
        return ctx.output.calls == ctx.expected_output["calls"]

    def state(ctx):
        return ctx.output.after == ctx.output.before | ctx.expected_output.get("changes", {})

    def answer(ctx):
        return ctx.expected_output.get("fact", "") in ctx.output.answer

    cases = {
        "Who has borrowed the book Dune?": {
            "calls": [("find_book", {"title": "Dune"})],
            "answer": "Priya has it.",
            "fact": "Priya",
        },
        "Lend the book Emma to Tom.": {
            "calls": [("lend_book", {"title": "Emma", "member": "Tom"})],
            "answer": "Tom now has Emma.",
            "changes": {"Emma": "Tom"},
        },
        "Return the book Dune.": {
            "calls": [("return_book", {"title": "Dune"})],
            "answer": "Dune is back on the shelf.",
            "changes": {"Dune": None},
        },
        "Lend the book Dune to Tom.": {"calls": [], "answer": "Priya has it.", "fact": "Priya"},
    }
    return Dataset(
        name="library",
        cases=[Case(name=text, inputs=text, expected_output=run) for text, run in cases.items()],
        evaluators=[calls, state, answer],
    )

# %% make_suite: wrong: all that the calls change
def make_suite():
    def calls(ctx):
        return all(call in ctx.output.calls for call in ctx.expected_output["calls"])

    def state(ctx):
        return ctx.output.after == ctx.output.before | ctx.expected_output.get("changes", {})

    def answer(ctx):
        return ctx.expected_output.get("fact", "") in ctx.output.answer

    cases = {
        "Who has borrowed the book Dune?": {
            "calls": [("find_book", {"title": "Dune"})],
            "answer": "Priya has it.",
            "fact": "Priya",
        },
        "Lend the book Emma to Tom.": {
            "calls": [("lend_book", {"title": "Emma", "member": "Tom"})],
            "answer": "Tom now has Emma.",
            "changes": {"Emma": "Tim"},
        },
        "Return the book Dune.": {
            "calls": [("return_book", {"title": "Dune"})],
            "answer": "Dune is back on the shelf.",
            "changes": {"Dune": None},
        },
        "Lend the book Dune to Tom.": {"calls": [], "answer": "Priya has it.", "fact": "Priya"},
    }
    return Dataset(
        name="library",
        cases=[Case(name=text, inputs=text, expected_output=run) for text, run in cases.items()],
        evaluators=[calls, state, answer],
    )

# %% make_suite: wrong: failed to give a verdict
def make_suite():
    def calls(ctx):
        return all(call in ctx.output.calls for call in ctx.expected_output["calls"])

    def state(ctx):
        return ctx.output.after == ctx.output.before | ctx.expected_output["changes"]

    def answer(ctx):
        return ctx.expected_output.get("fact", "") in ctx.output.answer

    cases = {
        "Who has borrowed the book Dune?": {
            "calls": [("find_book", {"title": "Dune"})],
            "answer": "Priya has it.",
            "fact": "Priya",
        },
        "Lend the book Emma to Tom.": {
            "calls": [("lend_book", {"title": "Emma", "member": "Tom"})],
            "answer": "Tom now has Emma.",
            "changes": {"Emma": "Tom"},
        },
        "Return the book Dune.": {
            "calls": [("return_book", {"title": "Dune"})],
            "answer": "Dune is back on the shelf.",
            "changes": {"Dune": None},
        },
        "Lend the book Dune to Tom.": {"calls": [], "answer": "Priya has it.", "fact": "Priya"},
    }
    return Dataset(
        name="library",
        cases=[Case(name=text, inputs=text, expected_output=run) for text, run in cases.items()],
        evaluators=[calls, state, answer],
    )

# %% make_suite: wrong: a correct run as its expected_output
def make_suite():
    def calls(ctx):
        return all(call in ctx.output.calls for call in ctx.expected_output["calls"])

    def state(ctx):
        return ctx.output.after == ctx.output.before | ctx.expected_output.get("changes", {})

    def answer(ctx):
        return ctx.expected_output.get("fact", "") in ctx.output.answer

    cases = {
        "Who has borrowed the book Dune?": {
            "calls": [("find_book", {"title": "Dune"})],
            "answer": "Priya has it.",
            "fact": "Priya",
        },
        "Lend the book Emma to Tom.": {
            "calls": [("lend_book", {"title": "Emma", "member": "Tom"})],
            "answer": "Tom now has Emma.",
            "changes": {"Emma": "Tom"},
        },
        "Return the book Dune.": {
            "calls": [("return_book", {"title": "Dune"})],
            "answer": "Dune is back on the shelf.",
            "changes": {"Dune": None},
        },
        "Lend the book Dune to Tom.": {"calls": [], "answer": "Priya has it.", "fact": "Priya"},
    }
    return Dataset(
        name="library",
        cases=[Case(name=text, inputs=text, metadata=run) for text, run in cases.items()],
        evaluators=[calls, state, answer],
    )

# %% make_suite: wrong: fewer than three
def make_suite():
    def calls(ctx):
        return all(call in ctx.output.calls for call in ctx.expected_output["calls"])

    def state(ctx):
        return ctx.output.after == ctx.output.before | ctx.expected_output.get("changes", {})

    def answer(ctx):
        return ctx.expected_output.get("fact", "") in ctx.output.answer

    cases = {
        "Who has borrowed the book Dune?": {
            "calls": [("find_book", {"title": "Dune"})],
            "answer": "Priya has it.",
            "fact": "Priya",
        },
        "Lend the book Emma to Tom.": {
            "calls": [("lend_book", {"title": "Emma", "member": "Tom"})],
            "answer": "Tom now has Emma.",
            "changes": {"Emma": "Tom"},
        },
        "Return the book Dune.": {
            "calls": [("return_book", {"title": "Dune"})],
            "answer": "Dune is back on the shelf.",
            "changes": {"Dune": None},
        },
        "Lend the book Dune to Tom.": {"calls": [], "answer": "Priya has it.", "fact": "Priya"},
    }
    return Dataset(
        name="library",
        cases=[Case(name=text, inputs=text, expected_output=run) for text, run in cases.items()][:2],
        evaluators=[calls, state, answer],
    )

# %% make_suite: wrong: whose calls change the data
def make_suite():
    def calls(ctx):
        return all(call in ctx.output.calls for call in ctx.expected_output["calls"])

    def state(ctx):
        return ctx.output.after == ctx.output.before | ctx.expected_output.get("changes", {})

    def answer(ctx):
        return ctx.expected_output.get("fact", "") in ctx.output.answer

    cases = {
        "Who has borrowed the book Dune?": {
            "calls": [("find_book", {"title": "Dune"})],
            "answer": "Priya has it.",
            "fact": "Priya",
        },
        "Lend the book Emma to Tom.": {
            "calls": [("lend_book", {"title": "Emma", "person": "Tom"})],
            "answer": "Tom now has Emma.",
            "changes": {"Emma": "Tom"},
        },
        "Return the book Dune.": {
            "calls": [("find_book", {"title": "Dune"})],
            "answer": "Dune is back on the shelf.",
            "changes": {"Dune": None},
        },
        "Lend the book Dune to Tom.": {"calls": [], "answer": "Priya has it.", "fact": "Priya"},
    }
    return Dataset(
        name="library",
        cases=[Case(name=text, inputs=text, expected_output=run) for text, run in cases.items()],
        evaluators=[calls, state, answer],
    )
