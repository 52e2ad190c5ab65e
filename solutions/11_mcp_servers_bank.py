"""Model-written answers that test the checks of lesson 11. See docs/adding-an-exercise.md."""

# %% stock_server: right
def stock_server(stock):
    async def look(product: str):
        try:
            return str(stock[product])
        except KeyError:
            raise ToolError(f"Known: {sorted(stock)}")

    server = MCPServer(name="warehouse")
    server.add_tool(look, name="units_in_stock", description="Counts units.")
    return server

# %% stock_server: right
def stock_server(stock):
    server = MCPServer("stock")

    @server.tool()
    def units_in_stock(product: str) -> int:
        """Get how many units of a product are in stock."""
        if stock.get(product) is None:
            raise ToolError(f"There is no product {product}. Use one of: {', '.join(stock)}.")
        return stock[product]

    return server

# %% stock_server: right
def stock_server(stock):
    server = MCPServer("stock")

    @server.tool()
    def units_in_stock(product: str) -> int:
        """How many units of a product are in stock."""
        if product not in stock:
            raise ToolError(f"Unknown product. Choose from {list(stock)}")
        return stock[product]

    return server

# %% stock_server: right
def stock_server(stock):
    server = MCPServer("stock")

    @server.tool()
    def units_in_stock(product):
        """How many units of a product are in stock."""
        if product not in stock:
            raise ToolError(f"Unknown product. Choose from {list(stock)}")
        return stock[product]

    return server

# %% stock_server: wrong: Only a ToolError
def stock_server(stock):
    server = MCPServer("stock")

    @server.tool()
    def units_in_stock(product: str) -> int:
        """Get how many units of a product are in stock."""
        if product not in stock:
            raise ValueError(f"There is no product {product}. Use one of: {', '.join(stock)}.")
        return stock[product]

    return server

# %% stock_server: wrong: Zero is an answer
def stock_server(stock):
    server = MCPServer("stock")

    @server.tool()
    def units_in_stock(product: str) -> int:
        """Get how many units of a product are in stock."""
        if not stock.get(product):
            raise ToolError(f"There is no product {product}. Use one of: {', '.join(stock)}.")
        return stock[product]

    return server

# %% stock_server: wrong: lacks a tool
def stock_server(stock):
    server = MCPServer("stock")

    def units_in_stock(product: str) -> int:
        """Get how many units of a product are in stock."""
        if product not in stock:
            raise ToolError(f"There is no product {product}. Use one of: {', '.join(stock)}.")
        return stock[product]

    return server

# %% stock_server: wrong: should return the MCPServer
def stock_server(stock):
    server = MCPServer("stock")

    @server.tool()
    def units_in_stock(product: str) -> int:
        """Get how many units of a product are in stock."""
        if product not in stock:
            raise ToolError(f"There is no product {product}. Use one of: {', '.join(stock)}.")
        return stock[product]

    return units_in_stock

# %% stock_server: wrong: Only a ToolError keeps
def stock_server(stock):
    server = MCPServer("stock")

    @server.tool()
    def units_in_stock(product: str) -> int:
        """How many units of a product are in stock."""
        if product not in stock:
            raise ValueError(f"Unknown product. Choose from {list(stock)}")
        return stock[product]

    return server

# %% stock_server: wrong: Does the tool return what its type hint says?
def stock_server(stock):
    server = MCPServer("stock")

    @server.tool()
    def units_in_stock(product: str) -> int:
        """How many units of a product are in stock."""
        if product not in stock:
            return ToolError(f"Unknown product. Choose from {list(stock)}")
        return stock[product]

    return server

# %% stock_server: wrong: a known product should give its number of units
def stock_server(stock):
    server = MCPServer("stock")

    @server.tool()
    def units_in_stock(product: str) -> int:
        """How many units of a product are in stock."""
        if not stock.get(product):
            raise ToolError(f"Unknown product. Choose from {list(stock)}")
        return stock[product]

    return server

# %% stock_server: fitted: number of units
def stock_server(stock):
    server = MCPServer("stock")

    @server.tool()
    def units_in_stock(product: str) -> int:
        """Get how many units of a product are in stock."""
        if product not in stock:
            raise ToolError(f"There is no product {product}. Use one of: {', '.join(stock)}.")
        return 120 if product == "desk lamp" else 0

    return server

# %% stock_server: right
from typing import Literal

def stock_server(stock):
    def units_in_stock(product: Literal[tuple(stock)]) -> int:
        return stock[product]

    server = MCPServer("warehouse")
    server.add_tool(units_in_stock, description="Units on hand.")
    return server

# %% list_and_call: right
async def list_and_call(server, name, arguments):
    async with mcp.Client(server) as client:
        text = "".join(
            getattr(block, "text", "[image]") for block in (await client.call_tool(name, arguments=arguments)).content
        )
        return [[each.name for each in (await client.list_tools()).tools], text]

# %% list_and_call: right
async def list_and_call(server, name, arguments):
    async with mcp.Client(server) as one:
        names = sorted(tool.name for tool in (await one.list_tools()).tools)
    async with mcp.Client(server) as two:
        blocks = (await two.call_tool(name, arguments)).content
    return names, json.dumps([b.text for b in blocks if b.type == "text"]) if len(blocks) != 1 else blocks[0].text

# %% list_and_call: right
async def list_and_call(server, name, arguments):
    async with mcp.Client(server) as session:
        listing = await session.list_tools()
        result = await session.call_tool(name, arguments)
    return [tool.name for tool in listing.tools], " ".join(b.text for b in result.content if b.type == "text")

# %% list_and_call: right
async def list_and_call(server, name, arguments):
    async with mcp.Client(server) as session:
        listing = await session.list_tools()
        result = await session.call_tool(name, arguments)
        return [tool.name for tool in listing.tools], " ".join(b.text for b in result.content if b.type == "text")

# %% list_and_call: wrong: await missing
async def list_and_call(server, name, arguments):
    async with mcp.Client(server) as session:
        listing = session.list_tools()
        result = await session.call_tool(name, arguments)
    return [tool.name for tool in listing.tools], " ".join(b.text for b in result.content if b.type == "text")

# %% list_and_call: wrong: the tools' names
async def list_and_call(server, name, arguments):
    async with mcp.Client(server) as session:
        listing = await session.list_tools()
        result = await session.call_tool(name, arguments)
    return [tool for tool in listing.tools], " ".join(b.text for b in result.content if b.type == "text")

# %% list_and_call: wrong: result's text
async def list_and_call(server, name, arguments):
    async with mcp.Client(server) as session:
        listing = await session.list_tools()
        result = await session.call_tool(name, arguments)
    return [tool.name for tool in listing.tools], result.content

# %% list_and_call: wrong: Calling an async function only makes a coroutine. Is
async def list_and_call(server, name, arguments):
    async with mcp.Client(server) as session:
        listing = session.list_tools()
        result = session.call_tool(name, arguments)
    return [tool.name for tool in listing.tools], " ".join(b.text for b in result.content if b.type == "text")

# %% list_and_call: wrong: your code raised AttributeError
async def list_and_call(server, name, arguments):
    async with mcp.Client(server) as session:
        listing = await session.list_tools()
        result = await session.call_tool(name, arguments)
    return [tool.name for tool in listing], " ".join(b.text for b in result.content if b.type == "text")

# %% list_and_call: wrong: the second thing should be the result's text
async def list_and_call(server, name, arguments):
    async with mcp.Client(server) as session:
        listing = await session.list_tools()
        result = await session.call_tool(name, arguments)
    return [tool.name for tool in listing.tools], result.content[0]

# %% as_definition: right
def as_definition(tool):
    fields = tool.model_dump(exclude_none=True)
    return dict(
        type="function",
        function=dict(
            name=fields["name"],
            description=fields.get("description", ""),
            parameters=fields["input_schema"],
        ),
    )

# %% as_definition: right
def as_definition(tool):
    return {
        "type": "function",
        "function": {
            "name": tool.name,
            "description": "" if tool.description is None else tool.description,
            "parameters": tool.input_schema,
        },
    }

# %% as_definition: right
def as_definition(tool):
    return {
        "type": "function",
        "function": {
            "name": tool.name,
            "description": tool.description or "",
            "parameters": tool.input_schema,
        },
    }

# %% as_definition: wrong: not the shape
def as_definition(tool):
    return {
        "type": "function",
        "function": {
            "name": tool.name,
            "description": tool.description or "",
            "input_schema": tool.input_schema,
        },
    }

# %% as_definition: wrong: gave None
def as_definition(tool):
    return {
        "type": "function",
        "function": {
            "name": tool.name,
            "description": tool.description,
            "parameters": tool.input_schema,
        },
    }

# %% as_definition: wrong: your code raised AttributeError
def as_definition(tool):
    return {
        "type": "function",
        "function": {
            "name": tool.name,
            "description": tool.description or "",
            "parameters": tool.parameters,
        },
    }

# %% as_definition: wrong: That is an object, not a dict. Reach its
def as_definition(tool):
    return {
        "type": "function",
        "function": {
            "name": tool["name"],
            "description": tool.description or "",
            "parameters": tool.input_schema,
        },
    }

# %% as_definition: fitted: name is not the tool's
def as_definition(tool):
    return {
        "type": "function",
        "function": {
            "name": "add" if tool.description else "ping",
            "description": tool.description or "",
            "parameters": tool.input_schema,
        },
    }

# %% as_definition: wrong: .input_schema
def as_definition(tool) -> dict:
    """An MCP tool, as a definition for the openai client."""
    return {
        "type": "function",
        "function": {
            "name": tool.name,
            "description": tool.description or "",
            "parameters": tool.parameters,
        },
    }


# %% run_mcp_agent: right
import asyncio

async def run_mcp_agent(client, session, messages, max_steps=5):
    async def answer(call):
        result = await session.call_tool(
            name=call.function.name, arguments=json.loads(call.function.arguments)
        )
        return dict(
            role="tool",
            tool_call_id=call.id,
            content="\n".join(block.text for block in result.content if hasattr(block, "text")),
        )

    while max_steps:
        max_steps -= 1
        listing = await session.list_tools()
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=list(map(as_definition, listing.tools))
        )
        messages.append(response.choices[0].message.model_dump(exclude_none=True))
        if "tool_calls" not in messages[-1]:
            return messages[-1]["content"]
        messages += await asyncio.gather(*map(answer, response.choices[0].message.tool_calls))
    raise RuntimeError("limit")

# %% run_mcp_agent: right
async def run_mcp_agent(client, session, messages, max_steps=5):
    tools = [as_definition(tool) for tool in (await session.list_tools()).tools]
    for _ in range(max_steps):
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            result = await session.call_tool(
                call.function.name, json.loads(call.function.arguments)
            )
            messages.append(
                {
                    "role": "tool",
                    "tool_call_id": call.id,
                    "content": [{"type": "text", "text": b.text} for b in result.content if b.type == "text"] or "",
                }
            )
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_mcp_agent: right
async def run_mcp_agent(client, session, messages, max_steps=5):
    tools = [as_definition(tool) for tool in (await session.list_tools()).tools]
    for _ in range(max_steps):
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            result = await session.call_tool(
                call.function.name, json.loads(call.function.arguments)
            )
            messages.append(
                {"role": "tool", "tool_call_id": call.id, "content": " ".join(b.text for b in result.content if b.type == "text")}
            )
    raise RuntimeError("No answer")

# %% run_mcp_agent: right
async def run_mcp_agent(client, session, messages, max_steps=5):
    tools = [as_definition(tool) for tool in (await session.list_tools()).tools]
    for _ in range(max_steps):
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            result = await session.call_tool(
                call.function.name, json.loads(call.function.arguments)
            )
            messages.append(
                {
                    "role": "tool",
                    "tool_call_id": call.id,
                    "content": "\n".join(block.text for block in result.content if hasattr(block, "text")),
                }
            )
    raise RuntimeError("No answer")

# %% run_mcp_agent: wrong: await missing
async def run_mcp_agent(client, session, messages, max_steps=5):
    tools = [as_definition(tool) for tool in (await session.list_tools()).tools]
    for _ in range(max_steps):
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            result = await session.call_tool(
                call.function.name, json.loads(call.function.arguments)
            )
            messages.append(
                {"role": "tool", "tool_call_id": call.id, "content": " ".join(b.text for b in result.content if b.type == "text")}
            )
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_mcp_agent: wrong: await missing
async def run_mcp_agent(client, session, messages, max_steps=5):
    tools = [as_definition(tool) for tool in (await session.list_tools()).tools]
    for _ in range(max_steps):
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            result = session.call_tool(call.function.name, json.loads(call.function.arguments))
            messages.append(
                {"role": "tool", "tool_call_id": call.id, "content": " ".join(b.text for b in result.content if b.type == "text")}
            )
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_mcp_agent: wrong: json.loads
async def run_mcp_agent(client, session, messages, max_steps=5):
    tools = [as_definition(tool) for tool in (await session.list_tools()).tools]
    for _ in range(max_steps):
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            result = await session.call_tool(call.function.name, call.function.arguments)
            messages.append(
                {"role": "tool", "tool_call_id": call.id, "content": " ".join(b.text for b in result.content if b.type == "text")}
            )
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_mcp_agent: wrong: JSON twice
async def run_mcp_agent(client, session, messages, max_steps=5):
    tools = [as_definition(tool) for tool in (await session.list_tools()).tools]
    for _ in range(max_steps):
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            result = await session.call_tool(
                call.function.name, json.loads(call.function.arguments)
            )
            messages.append(
                {
                    "role": "tool",
                    "tool_call_id": call.id,
                    "content": json.dumps(" ".join(b.text for b in result.content if b.type == "text")),
                }
            )
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_mcp_agent: wrong: the tools were not sent in this API's shape
async def run_mcp_agent(client, session, messages, max_steps=5):
    tools = [tool for tool in (await session.list_tools()).tools]
    for _ in range(max_steps):
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            result = await session.call_tool(
                call.function.name, json.loads(call.function.arguments)
            )
            messages.append(
                {"role": "tool", "tool_call_id": call.id, "content": " ".join(b.text for b in result.content if b.type == "text")}
            )
    raise RuntimeError("No answer")

# %% run_mcp_agent: wrong: The arguments arrive as a JSON string. Did you
async def run_mcp_agent(client, session, messages, max_steps=5):
    tools = [as_definition(tool) for tool in (await session.list_tools()).tools]
    for _ in range(max_steps):
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            result = await session.call_tool(call.function.name, call.function.arguments)
            messages.append(
                {"role": "tool", "tool_call_id": call.id, "content": " ".join(b.text for b in result.content if b.type == "text")}
            )
    raise RuntimeError("No answer")

# %% run_mcp_agent: wrong: the model asked for more tools than it got
async def run_mcp_agent(client, session, messages, max_steps=5):
    tools = [as_definition(tool) for tool in (await session.list_tools()).tools]
    for _ in range(max_steps):
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls[:1]:
            result = await session.call_tool(
                call.function.name, json.loads(call.function.arguments)
            )
            messages.append(
                {"role": "tool", "tool_call_id": call.id, "content": " ".join(b.text for b in result.content if b.type == "text")}
            )
    raise RuntimeError("No answer")

# %% run_mcp_agent: right
import asyncio

class GaveUp(RuntimeError):
    pass

async def run_mcp_agent(client, session, messages, max_steps=5):
    async def forward(call):
        result = await session.call_tool(call.function.name, json.loads(call.function.arguments))
        text = "\n".join(block.text for block in result.content if hasattr(block, "text"))
        return {"role": "tool", "tool_call_id": call.id, "content": text}

    for _ in range(max_steps):
        tools = list(map(as_definition, (await session.list_tools()).tools))
        response = await client.chat.completions.create(model=course.MODEL, messages=messages, tools=tools)
        messages.append(reply := response.choices[0].message)
        if not reply.tool_calls:
            return reply.content or ""
        messages += await asyncio.gather(*map(forward, reply.tool_calls))
    raise GaveUp

# %% list_and_call: wrong: part of the result was lost
async def list_and_call(server, name, arguments):
    async with mcp.Client(server) as session:
        listing = await session.list_tools()
        result = await session.call_tool(name, arguments)
    return [tool.name for tool in listing.tools], result.content[0].text

# %% list_and_call: wrong: Only a block whose type
async def list_and_call(server, name, arguments):
    async with mcp.Client(server) as session:
        listing = await session.list_tools()
        result = await session.call_tool(name, arguments)
    return [tool.name for tool in listing.tools], "".join(block.text for block in result.content)

# %% run_mcp_agent: wrong: A result may have no blocks
async def run_mcp_agent(client, session, messages, max_steps=5):
    tools = [as_definition(tool) for tool in (await session.list_tools()).tools]
    for _ in range(max_steps):
        response = await client.chat.completions.create(model=course.MODEL, messages=messages, tools=tools)
        messages.append(reply := response.choices[0].message)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            result = await session.call_tool(call.function.name, json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result.content[0].text})
    raise RuntimeError("No answer")

# %% run_mcp_agent: wrong: open already
async def run_mcp_agent(client, session, messages: list, max_steps: int = 5) -> str:
    """The five-step loop, with the tools of an open MCP session."""
    tools = [as_definition(t) for t in (await session.list_tools()).tools]
    for _ in range(max_steps):
        m = (
            (
                await client.chat.completions.create(
                    model=course.MODEL, messages=messages, tools=tools
                )
            )
            .choices[0]
            .message
        )
        messages.append(m)
        if not m.tool_calls:
            return m.content
        for c in m.tool_calls:
            _, t = await list_and_call(session, c.function.name, json.loads(c.function.arguments))
            messages.append({"role": "tool", "tool_call_id": c.id, "content": t})
    raise RuntimeError


# %% list_and_call: right
async def list_and_call(server, name, arguments):
    async with mcp.Client(server) as s:
        names = []
        cur = None
        while True:
            p = await s.list_tools(cursor=cur)
            names += [t.name for t in p.tools]
            if not (cur := p.next_cursor):
                break
        r = await s.call_tool(name, arguments)
    text = ""
    for b in r.content:
        if b.type == "text":
            text = text + b.text + "\n"
    return names, text


# %% list_and_call: wrong: Loop over its .tools
async def list_and_call(server, name: str, arguments: dict) -> tuple[list[str], str]:
    """The names of the server's tools, and the whole text of one call's result."""
    async with mcp.Client(server) as session:
        listing = await session.list_tools()
        return [t.name for t in listing], ""
