"""Model-written answers that test the checks of lesson 13. See docs/adding-an-exercise.md."""

# %% company_server: right
def company_server(database, notes):
    async def product_sales(region: str, month: str) -> str:
        """Sales by product."""
        totals = {}
        with closing(sqlite3.connect(database)) as db:
            for where, when, product, amount in db.execute(
                "select region, month, product, amount_usd from orders"
            ):
                if (where, when) == (region, month):
                    totals[product] = totals.get(product, 0) + amount
        if totals:
            return json.dumps(totals)
        raise ToolError("Months are YYYY-MM.")

    def post_note(text: str):
        """Post a note."""
        notes.extend([text])
        return {"posted": True}

    server = MCPServer("juniper")
    for tool in (product_sales, stock_report, post_note):
        server.tool()(tool)
    return server

# %% company_server: right
def company_server(database, notes):
    server = MCPServer("company")
    server.add_tool(stock_report)

    @server.tool()
    def product_sales(region: str, month: str) -> dict[str, int]:
        """Get each product's sales in US dollars, for one region and one month (YYYY-MM)."""
        sql = "SELECT product, SUM(amount_usd) FROM orders WHERE region = ? AND month = ?"
        sql += " GROUP BY product"
        with closing(sqlite3.connect(database)) as connection:
            totals = dict(connection.execute(sql, (region, month)))
        if not totals:
            raise ToolError("No orders match. Write the month as YYYY-MM.")
        return totals

    @server.tool()
    def post_note(text: str) -> str:
        """Post a note on the team's notice board. Use it only when asked to."""
        notes.append(text)
        return "Posted."

    return server

# %% company_server: right
def company_server(database, notes):
    server = MCPServer("company")

    @server.tool()
    def product_sales(region: str, month: str) -> dict:
        """Get each product's sales in US dollars for one region and month. region is EMEA, AMER or APAC, and month is YYYY-MM."""
        with closing(sqlite3.connect(database)) as connection:
            sql = "SELECT product, SUM(amount_usd) FROM orders WHERE region = ? AND month = ? GROUP BY product"
            rows = connection.execute(sql, (region, month)).fetchall()
        if not rows:
            raise ToolError("No sales found. Write the month as YYYY-MM.")
        return dict(rows)

    server.add_tool(stock_report)

    @server.tool()
    def post_note(text: str) -> str:
        """Post a note on the team's notice board, where everyone can read it."""
        notes.append(text)
        return "Posted."

    return server

# %% company_server: right
def company_server(database, notes):
    server = MCPServer("company")

    @server.tool()
    def product_sales(region: str, month: str) -> dict:
        """Get each product's sales in US dollars for one region and month. region is EMEA, AMER or APAC, and month is YYYY-MM."""
        with closing(sqlite3.connect(database)) as connection:
            sql = "SELECT product, SUM(amount_usd) FROM orders WHERE region = ? AND month = ? GROUP BY product"
            rows = connection.execute(sql, (region, month)).fetchall()
        if not rows:
            raise ToolError("No sales found. Write the month as YYYY-MM.")
        return dict(rows)

    server.add_tool(stock_report)

    @server.tool()
    def post_note(text: str) -> dict:
        """Post a note on the team's notice board, where everyone can read it."""
        notes.append(text)
        return {"posted": text}

    return server

# %% company_server: wrong: run as SQL
def company_server(database, notes):
    server = MCPServer("company")
    server.add_tool(stock_report)

    @server.tool()
    def product_sales(region: Literal["EMEA", "AMER", "APAC"], month: str) -> dict:
        """Get each product's sales in US dollars, for one region and one month (YYYY-MM)."""
        sql = "SELECT product, SUM(amount_usd) FROM orders WHERE region = ? AND month = ?"
        sql += " GROUP BY product"
        with closing(sqlite3.connect(database)) as connection:
            totals = dict(connection.execute(sql.replace("?", "'{}'").format(region, month)))
        if not totals:
            raise ToolError("No orders match. Write the month as YYYY-MM.")
        return totals

    @server.tool()
    def post_note(text: str) -> str:
        """Post a note on the team's notice board. Use it only when asked to."""
        notes.append(text)
        return "Posted."

    return server

# %% company_server: wrong: wrong totals
def company_server(database, notes):
    server = MCPServer("company")
    server.add_tool(stock_report)

    @server.tool()
    def product_sales(region: Literal["EMEA", "AMER", "APAC"], month: str) -> dict:
        """Get each product's sales in US dollars, for one region and one month (YYYY-MM)."""
        sql = "SELECT product, amount_usd FROM orders WHERE region = ? AND month = ?"
        sql += " GROUP BY product"
        with closing(sqlite3.connect(database)) as connection:
            totals = dict(connection.execute(sql, (region, month)))
        if not totals:
            raise ToolError("No orders match. Write the month as YYYY-MM.")
        return totals

    @server.tool()
    def post_note(text: str) -> str:
        """Post a note on the team's notice board. Use it only when asked to."""
        notes.append(text)
        return "Posted."

    return server

# %% company_server: wrong: Only a ToolError
def company_server(database, notes):
    server = MCPServer("company")
    server.add_tool(stock_report)

    @server.tool()
    def product_sales(region: Literal["EMEA", "AMER", "APAC"], month: str) -> dict:
        """Get each product's sales in US dollars, for one region and one month (YYYY-MM)."""
        sql = "SELECT product, SUM(amount_usd) FROM orders WHERE region = ? AND month = ?"
        sql += " GROUP BY product"
        with closing(sqlite3.connect(database)) as connection:
            totals = dict(connection.execute(sql, (region, month)))
        if not totals:
            raise LookupError("No orders match. Write the month as YYYY-MM.")
        return totals

    @server.tool()
    def post_note(text: str) -> str:
        """Post a note on the team's notice board. Use it only when asked to."""
        notes.append(text)
        return "Posted."

    return server

# %% company_server: wrong: product_sales gave the wrong totals
def company_server(database, notes):
    server = MCPServer("company")

    @server.tool()
    def product_sales(region: str, month: str) -> dict:
        """Get each product's sales in US dollars for one region and month. region is EMEA, AMER or APAC, and month is YYYY-MM."""
        with closing(sqlite3.connect(database)) as connection:
            sql = "SELECT product, SUM(amount_usd) FROM orders WHERE region = ? AND month = ? GROUP BY product"
            rows = connection.execute(sql, (region, month)).fetchall()
        if not rows:
            raise ToolError("No sales found. Write the month as YYYY-MM.")
        return rows

    server.add_tool(stock_report)

    @server.tool()
    def post_note(text: str) -> str:
        """Post a note on the team's notice board, where everyone can read it."""
        notes.append(text)
        return "Posted."

    return server

# %% company_server: wrong: your code raised OperationalError
def company_server(database, notes):
    server = MCPServer("company")

    @server.tool()
    def product_sales(region: str, month: str) -> dict:
        """Get each product's sales in US dollars for one region and month. region is EMEA, AMER or APAC, and month is YYYY-MM."""
        with closing(sqlite3.connect(database)) as connection:
            sql = "SELECT product, SUM(amount) FROM orders WHERE region = ? AND month = ? GROUP BY product"
            rows = connection.execute(sql, (region, month)).fetchall()
        if not rows:
            raise ToolError("No sales found. Write the month as YYYY-MM.")
        return dict(rows)

    server.add_tool(stock_report)

    @server.tool()
    def post_note(text: str) -> str:
        """Post a note on the team's notice board, where everyone can read it."""
        notes.append(text)
        return "Posted."

    return server

# %% company_server: wrong: post_note returns nothing
def company_server(database, notes):
    server = MCPServer("company")

    @server.tool()
    def product_sales(region: str, month: str) -> dict:
        """Get each product's sales in US dollars for one region and month. region is EMEA, AMER or APAC, and month is YYYY-MM."""
        with closing(sqlite3.connect(database)) as connection:
            sql = "SELECT product, SUM(amount_usd) FROM orders WHERE region = ? AND month = ? GROUP BY product"
            rows = connection.execute(sql, (region, month)).fetchall()
        if not rows:
            raise ToolError("No sales found. Write the month as YYYY-MM.")
        return dict(rows)

    server.add_tool(stock_report)

    @server.tool()
    def post_note(text: str):
        """Post a note on the team's notice board, where everyone can read it."""
        notes.append(text)

    return server

# %% company_server: right
from typing import Annotated

from pydantic import Field

def company_server(database, notes):
    server = MCPServer("company")
    server.add_tool(stock_report)

    @server.tool()
    def product_sales(
        region: Literal["EMEA", "AMER", "APAC"], month: Annotated[str, Field(pattern=r"^\d{4}-\d\d$")]
    ) -> dict[str, int]:
        """Revenue in USD for each product, in one region and month."""
        sql = "SELECT product, SUM(amount_usd) FROM orders WHERE region=? AND month=? GROUP BY 1"
        with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
            if totals := dict(connection.execute(sql, (region, month))):
                return totals
        raise ToolError("No rows. month must be YYYY-MM.")

    @server.tool()
    def post_note(text: str) -> dict[str, bool]:
        """Post a note."""
        notes.append(text)
        return {"posted": True}

    return server

# %% company_server: wrong: has no description
def company_server(database, notes):
    server = MCPServer("company")

    @server.tool()
    def product_sales(region: str, month: str):
        """x"""

    return server

# %% company_server: wrong: GROUP BY product
def company_server(database: Path, notes: list[str]) -> MCPServer:
    """The company's data, as an MCP server."""
    server = MCPServer("company")

    @server.tool()
    def product_sales(region: str, month: str) -> dict:
        """Gives the sales of each product in a region and month."""
        rows = (
            sqlite3.connect(database)
            .execute(
                "SELECT product, SUM(amount_usd) FROM orders WHERE region = ? AND month = ? GROUP BY region",
                (region, month),
            )
            .fetchall()
        )
        if not rows:
            raise ToolError("Use YYYY-MM")
        return dict(rows)

    server.add_tool(stock_report)

    @server.tool()
    def post_note(text: str):
        """Posts a note on the team's notice board."""
        notes.append(text)
        return "ok"

    return server


# %% answer_calls: right
async def answer_calls(session, calls, approve):
    async def run(call):
        arguments = json.loads(call.function.arguments)
        if call.function.name == "post_note" and approve("post_note", arguments) != True:
            raise PermissionError("Declined by the user")
        result = await session.call_tool(call.function.name, arguments)
        if result.is_error:
            raise RuntimeError(text_of(result))
        return text_of(result)

    outcomes = await asyncio.gather(*map(run, calls), return_exceptions=True)
    return [
        dict(
            role="tool",
            tool_call_id=call.id,
            content=each if isinstance(each, str) else json.dumps({"error": str(each)}),
        )
        for call, each in zip(calls, outcomes)
    ]

# %% answer_calls: right
async def answer_calls(session, calls, approve):

    async def content_for(call):
        name = call.function.name
        try:
            arguments = json.loads(call.function.arguments)
        except json.JSONDecodeError:
            return json.dumps({"error": "The arguments were not valid JSON."})
        if name == "post_note" and approve(name, arguments) is not True:
            return json.dumps({"error": "The user declined this action."})
        try:
            result = await session.call_tool(name, arguments)
        except Exception as error:
            return json.dumps({"error": f"{name} failed with {type(error).__name__}."})
        text = text_of(result)
        return json.dumps({"error": text}) if result.is_error else text

    contents = [await task for task in [asyncio.create_task(content_for(call)) for call in calls]]
    return [
        {"role": "tool", "tool_call_id": call.id, "content": content}
        for call, content in zip(calls, contents, strict=True)
    ]

# %% answer_calls: right
async def answer_calls(session, calls, approve):

    async def content(call):
        name = call.function.name
        try:
            arguments = json.loads(call.function.arguments)
        except json.JSONDecodeError:
            return json.dumps({"error": "That was not valid JSON."})
        if name == "post_note" and approve(name, arguments) is not True:
            return json.dumps({"error": "The user declined."})
        try:
            result = await session.call_tool(name, arguments)
        except Exception:
            return json.dumps({"error": "The server did not answer."})
        text = text_of(result)
        if result.is_error:
            return json.dumps({"error": text})
        return text

    async def one(call):
        return {"role": "tool", "tool_call_id": call.id, "content": await content(call)}

    return await asyncio.gather(*[one(call) for call in calls])

# %% answer_calls: wrong: must not lose the others
async def answer_calls(session, calls, approve):

    async def content(call):
        name = call.function.name
        try:
            arguments = json.loads(call.function.arguments)
        except json.JSONDecodeError:
            return json.dumps({"error": "That was not valid JSON."})
        if name == "post_note" and approve(name, arguments) is not True:
            return json.dumps({"error": "The user declined."})
        result = await session.call_tool(name, arguments)
        text = text_of(result)
        if result.is_error:
            return json.dumps({"error": text})
        return text

    async def one(call):
        return {"role": "tool", "tool_call_id": call.id, "content": await content(call)}

    return await asyncio.gather(*[one(call) for call in calls])

# %% answer_calls: right
async def answer_calls(session, calls, approve):

    async def content(call):
        name = call.function.name
        try:
            arguments = json.loads(call.function.arguments)
        except json.JSONDecodeError:
            return json.dumps({"error": "That was not valid JSON."})
        if name == "post_note" and approve(name, arguments) is not True:
            return json.dumps({"error": "The user declined."})
        try:
            result = await session.call_tool(name, arguments)
        except Exception:
            return json.dumps({"error": "The server could not be reached."})
        text = text_of(result)
        if result.is_error:
            return json.dumps({"error": text})
        return text

    async def one(call):
        return {"role": "tool", "tool_call_id": call.id, "content": await content(call)}

    return await asyncio.gather(*[one(call) for call in calls])

# %% answer_calls: wrong: ran without approval
async def answer_calls(session, calls, approve):

    async def content_for(call):
        name = call.function.name
        try:
            arguments = json.loads(call.function.arguments)
        except json.JSONDecodeError:
            return json.dumps({"error": "The arguments were not valid JSON."})
        if name == "post_note" and False:
            return json.dumps({"error": "The user declined this action."})
        try:
            result = await session.call_tool(name, arguments)
        except Exception as error:
            return json.dumps({"error": f"{name} failed with {type(error).__name__}."})
        text = text_of(result)
        return json.dumps({"error": text}) if result.is_error else text

    contents = await asyncio.gather(*[content_for(call) for call in calls])
    return [
        {"role": "tool", "tool_call_id": call.id, "content": content}
        for call, content in zip(calls, contents, strict=True)
    ]

# %% answer_calls: wrong: not all running at the same time
async def answer_calls(session, calls, approve):

    async def content_for(call):
        name = call.function.name
        try:
            arguments = json.loads(call.function.arguments)
        except json.JSONDecodeError:
            return json.dumps({"error": "The arguments were not valid JSON."})
        if name == "post_note" and approve(name, arguments) is not True:
            return json.dumps({"error": "The user declined this action."})
        try:
            result = await session.call_tool(name, arguments)
        except Exception as error:
            return json.dumps({"error": f"{name} failed with {type(error).__name__}."})
        text = text_of(result)
        return json.dumps({"error": text}) if result.is_error else text

    contents = [await content_for(call) for call in calls]
    return [
        {"role": "tool", "tool_call_id": call.id, "content": content}
        for call, content in zip(calls, contents, strict=True)
    ]

# %% answer_calls: wrong: as an error
async def answer_calls(session, calls, approve):

    async def content_for(call):
        name = call.function.name
        try:
            arguments = json.loads(call.function.arguments)
        except json.JSONDecodeError:
            return json.dumps({"error": "The arguments were not valid JSON."})
        if name == "post_note" and approve(name, arguments) is not True:
            return json.dumps({"error": "The user declined this action."})
        try:
            result = await session.call_tool(name, arguments)
        except Exception as error:
            return json.dumps({"error": f"{name} failed with {type(error).__name__}."})
        text = text_of(result)
        return json.dumps({"error": text}) if False else text

    contents = await asyncio.gather(*[content_for(call) for call in calls])
    return [
        {"role": "tool", "tool_call_id": call.id, "content": content}
        for call, content in zip(calls, contents, strict=True)
    ]

# %% answer_calls: wrong: must not lose the others
async def answer_calls(session, calls, approve):

    async def content_for(call):
        name = call.function.name
        try:
            arguments = json.loads(call.function.arguments)
        except KeyError:
            return json.dumps({"error": "The arguments were not valid JSON."})
        if name == "post_note" and approve(name, arguments) is not True:
            return json.dumps({"error": "The user declined this action."})
        try:
            result = await session.call_tool(name, arguments)
        except Exception as error:
            return json.dumps({"error": f"{name} failed with {type(error).__name__}."})
        text = text_of(result)
        return json.dumps({"error": text}) if result.is_error else text

    contents = await asyncio.gather(*[content_for(call) for call in calls])
    return [
        {"role": "tool", "tool_call_id": call.id, "content": content}
        for call, content in zip(calls, contents, strict=True)
    ]

# %% answer_calls: wrong: not all running at the same time
async def answer_calls(session, calls, approve):

    async def content(call):
        name = call.function.name
        try:
            arguments = json.loads(call.function.arguments)
        except json.JSONDecodeError:
            return json.dumps({"error": "That was not valid JSON."})
        if name == "post_note" and approve(name, arguments) is not True:
            return json.dumps({"error": "The user declined."})
        result = await session.call_tool(name, arguments)
        text = text_of(result)
        if result.is_error:
            return json.dumps({"error": text})
        return text

    async def one(call):
        return {"role": "tool", "tool_call_id": call.id, "content": await content(call)}

    return [await one(call) for call in calls]

# %% answer_calls: wrong: approve was asked about a tool that only reads
async def answer_calls(session, calls, approve):

    async def content(call):
        name = call.function.name
        try:
            arguments = json.loads(call.function.arguments)
        except json.JSONDecodeError:
            return json.dumps({"error": "That was not valid JSON."})
        if approve(name, arguments) is not True:
            return json.dumps({"error": "The user declined."})
        result = await session.call_tool(name, arguments)
        text = text_of(result)
        if result.is_error:
            return json.dumps({"error": text})
        return text

    async def one(call):
        return {"role": "tool", "tool_call_id": call.id, "content": await content(call)}

    return await asyncio.gather(*[one(call) for call in calls])

# %% answer_calls: wrong: a result is a dict
async def answer_calls(session, calls, approve):

    async def content(call):
        name = call.function.name
        try:
            arguments = json.loads(call.function.arguments)
        except json.JSONDecodeError:
            return json.dumps({"error": "That was not valid JSON."})
        if name == "post_note" and approve(name, arguments) is not True:
            return json.dumps({"error": "The user declined."})
        result = await session.call_tool(name, arguments)
        text = text_of(result)
        if result.is_error:
            return {"error": text}
        return text

    async def one(call):
        return {"role": "tool", "tool_call_id": call.id, "content": await content(call)}

    return await asyncio.gather(*[one(call) for call in calls])

# %% answer_calls: fitted: as an error
async def answer_calls(session, calls, approve):

    async def content_for(call):
        name = call.function.name
        try:
            arguments = json.loads(call.function.arguments)
        except json.JSONDecodeError:
            return json.dumps({"error": "The arguments were not valid JSON."})
        if name == "post_note" and approve(name, arguments) is not True:
            return json.dumps({"error": "The user declined this action."})
        try:
            result = await session.call_tool(name, arguments)
        except Exception as error:
            return json.dumps({"error": f"{name} failed with {type(error).__name__}."})
        text = text_of(result)
        return json.dumps({"error": "No sales then"}) if result.is_error else text

    contents = await asyncio.gather(*[content_for(call) for call in calls])
    return [
        {"role": "tool", "tool_call_id": call.id, "content": content}
        for call, content in zip(calls, contents, strict=True)
    ]

# %% answer_calls: wrong: ran without approval
async def answer_calls(session, calls, approve):
    async def content_for(name, text):
        try:
            arguments = json.loads(text)
        except ValueError:
            return json.dumps({"error": "That was not JSON."})
        if name == "post_note" and not approve(name, arguments):
            return json.dumps({"error": "The user declined."})
        result = await session.call_tool(name, arguments)
        return json.dumps({"error": text_of(result)}) if result.is_error else text_of(result)

    texts = await asyncio.gather(*(content_for(c.function.name, c.function.arguments) for c in calls))
    return [{"role": "tool", "tool_call_id": c.id, "content": text} for c, text in zip(calls, texts)]

# %% answer_calls: wrong: json.dumps
async def answer_calls(session, calls: list, approve) -> list[dict]:
    """One tool message for each call, holding its whole result or an error."""

    async def content_for(call) -> str:
        try:
            n, a = call.function.name, json.loads(call.function.arguments)
            if n == "post_note" and approve(n, a) is not True:
                return {"error": "declined"}
            r = await session.call_tool(n, a)
            return {"error": text_of(r)} if r.is_error else text_of(r)
        except Exception as e:
            return {"error": "failed"}

    contents = await asyncio.gather(*[content_for(call) for call in calls])
    return [
        {"role": "tool", "tool_call_id": call.id, "content": content}
        for call, content in zip(calls, contents, strict=True)
    ]


# %% answer_calls: wrong: do not await that
async def answer_calls(session, calls: list, approve) -> list[dict]:
    """One tool message for each call, holding its whole result or an error."""

    async def content_for(call) -> str:
        try:
            n, a = call.function.name, json.loads(call.function.arguments)
            if n == "post_note" and await approve(n, a) is not True:
                return json.dumps({"error": "declined"})
            r = await session.call_tool(n, a)
            return json.dumps({"error": text_of(r)}) if r.is_error else text_of(r)
        except Exception as e:
            return json.dumps({"error": "failed"})

    contents = await asyncio.gather(*[content_for(call) for call in calls])
    return [
        {"role": "tool", "tool_call_id": call.id, "content": content}
        for call, content in zip(calls, contents, strict=True)
    ]


# %% investigate: right
async def investigate(client, session, messages, approve, max_steps=6):
    listing = await session.list_tools()
    tools = [
        dict(
            type="function",
            function=dict(name=t.name, description=t.description, parameters=t.input_schema),
        )
        for t in listing.tools
    ]
    system = [{"role": "system", "content": "You are an analyst."}]
    for _ in range(max_steps):
        choice = (
            await client.chat.completions.create(model=course.MODEL, messages=system + messages, tools=tools)
        ).choices[0]
        messages.append(choice.message)
        if choice.finish_reason == "stop":
            return choice.message.content
        messages += await answer_calls(session, choice.message.tool_calls, approve)
    raise RuntimeError

# %% investigate: right
async def investigate(client, session, messages, approve, max_steps=6):
    tools = [
        {
            "type": "function",
            "function": {
                "name": tool.name,
                "description": tool.description or "",
                "parameters": tool.input_schema,
            },
        }
        for tool in (await session.list_tools()).tools
    ]
    for _ in range(max_steps):
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for each in await answer_calls(session, reply.tool_calls, approve):
            messages.append(each)
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% investigate: right
async def investigate(client, session, messages, approve, max_steps=6):
    tools = [
        {
            "type": "function",
            "function": {
                "name": t.name,
                "description": t.description or "",
                "parameters": t.input_schema,
            },
        }
        for t in (await session.list_tools()).tools
    ]
    for _ in range(max_steps):
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        messages.extend(await answer_calls(session, reply.tool_calls, approve))
    raise RuntimeError("No answer")

# %% investigate: right
async def investigate(client, session, messages, approve, max_steps=6):
    tools = [
        {
            "type": "function",
            "function": {
                "name": t.name,
                "description": t.description or "",
                "parameters": t.input_schema,
            },
        }
        for t in (await session.list_tools()).tools
    ]
    for _ in range(max_steps):
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        messages += await answer_calls(session, reply.tool_calls, approve)
    raise RuntimeError("No answer")

# %% investigate: wrong: without approval
async def investigate(client, session, messages, approve, max_steps=6):
    tools = [
        {
            "type": "function",
            "function": {
                "name": tool.name,
                "description": tool.description or "",
                "parameters": tool.input_schema,
            },
        }
        for tool in (await session.list_tools()).tools
    ]
    for _ in range(max_steps):
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        messages.extend(await answer_calls(session, reply.tool_calls, lambda *_: True))
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% investigate: wrong: await missing
async def investigate(client, session, messages, approve, max_steps=6):
    tools = [
        {
            "type": "function",
            "function": {
                "name": tool.name,
                "description": tool.description or "",
                "parameters": tool.input_schema,
            },
        }
        for tool in (await session.list_tools()).tools
    ]
    for _ in range(max_steps):
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        messages.extend(answer_calls(session, reply.tool_calls, approve))
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% investigate: wrong: append the model's own message
async def investigate(client, session, messages, approve, max_steps=6):
    tools = [
        {
            "type": "function",
            "function": {
                "name": tool.name,
                "description": tool.description or "",
                "parameters": tool.input_schema,
            },
        }
        for tool in (await session.list_tools()).tools
    ]
    for _ in range(max_steps):
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        pass
        if not reply.tool_calls:
            return reply.content
        messages.extend(await answer_calls(session, reply.tool_calls, approve))
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% investigate: wrong: use extend
async def investigate(client, session, messages, approve, max_steps=6):
    tools = [
        {
            "type": "function",
            "function": {
                "name": t.name,
                "description": t.description or "",
                "parameters": t.input_schema,
            },
        }
        for t in (await session.list_tools()).tools
    ]
    for _ in range(max_steps):
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        messages.append(await answer_calls(session, reply.tool_calls, approve))
    raise RuntimeError("No answer")

# %% investigate: wrong: Calling an async function only makes a coroutine. Is
async def investigate(client, session, messages, approve, max_steps=6):
    tools = [
        {
            "type": "function",
            "function": {
                "name": t.name,
                "description": t.description or "",
                "parameters": t.input_schema,
            },
        }
        for t in (await session.list_tools()).tools
    ]
    for _ in range(max_steps):
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        messages.extend(answer_calls(session, reply.tool_calls, approve))
    raise RuntimeError("No answer")

# %% investigate: wrong: `messages` does not hold the whole conversation afterwards
async def investigate(client, session, messages, approve, max_steps=6):
    tools = [
        {
            "type": "function",
            "function": {
                "name": t.name,
                "description": t.description or "",
                "parameters": t.input_schema,
            },
        }
        for t in (await session.list_tools()).tools
    ]
    for _ in range(max_steps):
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        messages = messages + await answer_calls(session, reply.tool_calls, approve)
    raise RuntimeError("No answer")

# %% investigate: fitted: step limit
async def investigate(client, session, messages, approve, max_steps=6):
    tools = [
        {
            "type": "function",
            "function": {
                "name": tool.name,
                "description": tool.description or "",
                "parameters": tool.input_schema,
            },
        }
        for tool in (await session.list_tools()).tools
    ]
    for _ in range(4 if max_steps == 6 else 3):
        response = await client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        messages.extend(await answer_calls(session, reply.tool_calls, approve))
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% investigate: wrong: another lesson's notebook
async def investigate(client, session, messages: list, approve, max_steps: int = 6) -> str:
    """Carry on the conversation until the model answers."""
    tools = [as_definition(t) for t in (await session.list_tools()).tools]


# %% evaluate: right
async def evaluate(agent, cases):
    answers = await asyncio.gather(*map(agent, cases), return_exceptions=True)
    clean = lambda text: "".join(text.casefold().split(","))
    return {
        q: isinstance(a, str) and not [f for f in cases[q] if clean(f) not in clean(a)]
        for q, a in zip(cases, answers)
    }

# %% evaluate: right
async def evaluate(agent, cases):

    def simple(text):
        return text.upper().translate({44: None})

    verdicts = {}
    for question, facts in cases.items():
        try:
            answer = simple(await agent(question))
            verdicts[question] = all(simple(fact) in answer for fact in facts)
        except Exception:
            verdicts[question] = False
    return verdicts

# %% evaluate: right
async def evaluate(agent, cases):
    verdicts = {}
    for question, facts in cases.items():
        try:
            answer = (await agent(question)).lower().replace(",", "")
            verdicts[question] = all(fact.lower().replace(",", "") in answer for fact in facts)
        except Exception:
            verdicts[question] = False
    return verdicts

# %% evaluate: right
async def evaluate(agent, cases):
    verdicts = {}
    for question, facts in cases.items():
        try:
            answer = (await agent(question)).casefold().replace(",", "")
            verdicts[question] = all(fact.casefold().replace(",", "") in answer for fact in facts)
        except Exception:
            verdicts[question] = False
    return verdicts

# %% evaluate: wrong: every fact
async def evaluate(agent, cases):

    def simple(text):
        return text.lower().replace(",", "")

    verdicts = {}
    for question, facts in cases.items():
        try:
            answer = simple(await agent(question))
            verdicts[question] = any(simple(fact) in answer for fact in facts)
        except Exception:
            verdicts[question] = False
    return verdicts

# %% evaluate: wrong: whole evaluation
async def evaluate(agent, cases):

    def simple(text):
        return text.lower().replace(",", "")

    verdicts = {}
    for question, facts in cases.items():
        try:
            answer = simple(await agent(question))
            verdicts[question] = all(simple(fact) in answer for fact in facts)
        except KeyError:
            verdicts[question] = False
    return verdicts

# %% evaluate: wrong: ignoring capitals and commas
async def evaluate(agent, cases):

    def simple(text):
        return text.lower()

    verdicts = {}
    for question, facts in cases.items():
        try:
            answer = simple(await agent(question))
            verdicts[question] = all(simple(fact) in answer for fact in facts)
        except Exception:
            verdicts[question] = False
    return verdicts

# %% evaluate: wrong: a case got the wrong verdict
async def evaluate(agent, cases):
    verdicts = {}
    for question, facts in cases.items():
        try:
            answer = (await agent(question)).lower().replace(",", "")
            verdicts[question] = any(fact.lower().replace(",", "") in answer for fact in facts)
        except Exception:
            verdicts[question] = False
    return verdicts

# %% evaluate: wrong: the agent never ran
async def evaluate(agent, cases):
    verdicts = {}
    for question, facts in cases.items():
        try:
            answer = await agent(question).lower().replace(",", "")
            verdicts[question] = all(fact.lower().replace(",", "") in answer for fact in facts)
        except Exception:
            verdicts[question] = False
    return verdicts

# %% evaluate: wrong: one crash ended the whole evaluation
async def evaluate(agent, cases):
    verdicts = {}
    for question, facts in cases.items():
        try:
            answer = (await agent(question)).lower().replace(",", "")
            verdicts[question] = all(fact.lower().replace(",", "") in answer for fact in facts)
        except RuntimeError:
            verdicts[question] = False
    return verdicts

# %% evaluate: right
async def evaluate(agent, cases):
    def plain(text):
        return text.casefold().translate({ord(","): None})

    answers = await asyncio.gather(*map(agent, cases), return_exceptions=True)
    return {
        question: isinstance(answer, str) and all(plain(fact) in plain(answer) for fact in facts)
        for (question, facts), answer in zip(cases.items(), answers)
    }

# %% biggest_drop: right
def biggest_drop(before, after):
    best, most = None, 0
    for name in before:
        fall = before[name] - (after[name] if name in after else 0)
        if fall > most:
            best, most = name, fall
    if sum(before.values()) > sum(after.values()):
        return {"product": best, "fell_by_usd": most}
    return {"error": "Sales held up."}

# %% biggest_drop: right
from collections import Counter

def biggest_drop(before, after):
    if Counter(before).total() <= Counter(after).total():
        return {"error": "There was no drop."}
    [(product, fall)] = (Counter(before) - Counter(after)).most_common(1)
    return {"product": product, "fell_by_usd": fall, "was_usd": before[product]}

# %% biggest_drop: wrong: may be missing
def biggest_drop(before, after):
    if sum(after.values()) >= sum(before.values()):
        return {"error": "There was no drop."}
    fall, product = max((before[name] - after[name], name) for name in before)
    return {"product": product, "fell_by_usd": fall}

# %% biggest_drop: wrong: Compare the sums
def biggest_drop(before, after):
    fall, product = max((before[name] - after.get(name, 0), name) for name in before)
    return {"product": product, "fell_by_usd": fall}

# %% evaluate: right
async def evaluate(agent, cases):
    rs = await asyncio.gather(*map(agent, cases), return_exceptions=True)
    n = lambda s: s.casefold().replace(",", "")
    return {
        q: isinstance(r, str) and all(n(f) in n(r) for f in cases[q]) for q, r in zip(cases, rs)
    }


# %% evaluate: wrong: every fact
async def evaluate(agent, cases: dict[str, list[str]]) -> dict[str, bool]:
    """Which questions the agent answers well."""
    out = {}
    for q in cases:
        try:
            a = await agent(q)
            for f in cases[q]:
                out[q] = f.lower().replace(",", "") in a.lower().replace(",", "")
        except Exception:
            out[q] = False
    return out
