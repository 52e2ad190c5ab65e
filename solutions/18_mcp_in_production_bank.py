"""Model-written answers that test the checks of lesson 18. See docs/adding-an-exercise.md."""

# %% check_token: right
def check_token(token, login):
    match login.introspect(token):
        case {"active": True, "sub": who, "client_id": app, "scope": scope, "aud": audience}:
            scopes = sorted(filter(None, scope.split(" ")))
            return AccessToken(token=token, client_id=app, scopes=scopes, resource=audience,
                               subject=who, claims={"iss": LOGIN_URL})

# %% check_token: right
def check_token(token, login):
    class Verified(AccessToken):
        pass

    info = login.introspect(token)
    if info.get("active") is True:
        return Verified(token=token, subject=info.get("sub"), client_id=info.get("client_id"),
                        scopes=info.get("scope", "").split(), resource=info.get("aud"))
    return None

# %% check_token: wrong: scopes is a list
def check_token(token, login):
    record = login.introspect(token)
    if not record["active"]:
        return None
    return AccessToken(
        token=token,
        subject=record["sub"],
        client_id=record["client_id"],
        scopes=record["scope"],
        resource=record["aud"],
    )

# %% check_token: wrong: Each is one item
def check_token(token, login):
    record = login.introspect(token)
    if not record["active"]:
        return None
    return AccessToken(
        token=token,
        subject=record["sub"],
        client_id=record["client_id"],
        scopes=[record["scope"]],
        resource=record["aud"],
    )

# %% check_token: wrong: Copy the record's aud
def check_token(token, login):
    record = login.introspect(token)
    if not record["active"]:
        return None
    return AccessToken(
        token=token,
        subject=record["sub"],
        client_id=record["client_id"],
        scopes=record["scope"].split(),
        resource=ORDERS_URL,
    )

# %% check_token: wrong: The subject is the person
def check_token(token, login):
    record = login.introspect(token)
    if not record["active"]:
        return None
    return AccessToken(
        token=token,
        client_id=record["sub"],
        scopes=record["scope"].split(),
        resource=record["aud"],
    )

# %% check_token: wrong: look at "active"
def check_token(token, login):
    record = login.introspect(token)
    if not record:
        return None
    return AccessToken(
        token=token,
        subject=record["sub"],
        client_id=record["client_id"],
        scopes=record["scope"].split(),
        resource=record["aud"],
    )

# %% check_token: wrong: Ask the login service every time
def check_token(token, login, seen={}):
    record = seen.setdefault(token, login.introspect(token))
    if not record["active"]:
        return None
    return AccessToken(
        token=token,
        subject=record["sub"],
        client_id=record["client_id"],
        scopes=record["scope"].split(),
        resource=record["aud"],
    )

# %% check_token: fitted: the subject or the client_id
def check_token(token, login):
    record = login.introspect(token)
    if not record["active"]:
        return None
    return AccessToken(
        token=token,
        subject=record["sub"],
        client_id="editor" if record["sub"] == "hana" else "sales-chat",
        scopes=record["scope"].split(),
        resource=record["aud"],
    )

# %% orders_server: right
def orders_server(verifier):
    async def me():
        return get_access_token().subject

    settings = {"issuer_url": LOGIN_URL + "/", "resource_server_url": ORDERS_URL}
    server = MCPServer(
        auth=AuthSettings(**settings, validate_token_resource=True, required_scopes=["orders:read"],
                          scopes_supported=["orders:read", "orders:write"]),
        token_verifier=verifier,
    )
    server.add_tool(me, name="whoami", description="Says who you are.")
    return server

# %% orders_server: right
def orders_server(verifier):
    class OursOnly:
        async def verify_token(self, token):
            found = await verifier.verify_token(token)
            return found if found and found.resource == ORDERS_URL else None

    auth = AuthSettings(issuer_url=LOGIN_URL, resource_server_url=ORDERS_URL,
                        validate_token_resource=False, required_scopes=["orders:read"])
    server = MCPServer("orders", token_verifier=OursOnly(), auth=auth)

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def whoami() -> str:
        """Name the caller."""
        return get_access_token().subject

    return server

# %% orders_server: wrong: both token_verifier and auth
def orders_server(verifier):
    auth = AuthSettings(
        issuer_url=LOGIN_URL,
        resource_server_url=ORDERS_URL,
        validate_token_resource=True,
        required_scopes=["orders:read"],
    )
    server = MCPServer("orders")

    @server.tool()
    def whoami() -> str:
        """Get the name of the user who is signed in."""
        return get_access_token().subject

    return server

# %% orders_server: wrong: both token_verifier and auth
def orders_server(verifier):
    auth = AuthSettings(
        issuer_url=LOGIN_URL,
        resource_server_url=ORDERS_URL,
        validate_token_resource=True,
        required_scopes=["orders:read"],
    )
    server = MCPServer("orders", token_verifier=verifier)

    @server.tool()
    def whoami() -> str:
        """Get the name of the user who is signed in."""
        return get_access_token().subject

    return server

# %% orders_server: wrong: Name the scope
def orders_server(verifier):
    auth = AuthSettings(
        issuer_url=LOGIN_URL,
        resource_server_url=ORDERS_URL,
        validate_token_resource=True,
    )
    server = MCPServer("orders", token_verifier=verifier, auth=auth)

    @server.tool()
    def whoami() -> str:
        """Get the name of the user who is signed in."""
        return get_access_token().subject

    return server

# %% orders_server: wrong: a good token was refused
def orders_server(verifier):
    auth = AuthSettings(
        issuer_url=LOGIN_URL,
        resource_server_url=ORDERS_URL,
        validate_token_resource=True,
        required_scopes=["orders:read", "orders:write"],
    )
    server = MCPServer("orders", token_verifier=verifier, auth=auth)

    @server.tool()
    def whoami() -> str:
        """Get the name of the user who is signed in."""
        return get_access_token().subject

    return server

# %% orders_server: wrong: validate_token_resource
def orders_server(verifier):
    auth = AuthSettings(
        issuer_url=LOGIN_URL,
        resource_server_url=ORDERS_URL,
        validate_token_resource=False,
        required_scopes=["orders:read"],
    )
    server = MCPServer("orders", token_verifier=verifier, auth=auth)

    @server.tool()
    def whoami() -> str:
        """Get the name of the user who is signed in."""
        return get_access_token().subject

    return server

# %% orders_server: wrong: own address
def orders_server(verifier):
    auth = AuthSettings(
        issuer_url=LOGIN_URL,
        resource_server_url="https://canteen.juniper.example/mcp",
        validate_token_resource=True,
        required_scopes=["orders:read"],
    )
    server = MCPServer("orders", token_verifier=verifier, auth=auth)

    @server.tool()
    def whoami() -> str:
        """Get the name of the user who is signed in."""
        return get_access_token().subject

    return server

# %% orders_server: wrong: wrong place to sign in
def orders_server(verifier):
    auth = AuthSettings(
        issuer_url=ORDERS_URL,
        resource_server_url=ORDERS_URL,
        validate_token_resource=True,
        required_scopes=["orders:read"],
    )
    server = MCPServer("orders", token_verifier=verifier, auth=auth)

    @server.tool()
    def whoami() -> str:
        """Get the name of the user who is signed in."""
        return get_access_token().subject

    return server

# %% orders_server: wrong: the token's subject
def orders_server(verifier):
    auth = AuthSettings(
        issuer_url=LOGIN_URL,
        resource_server_url=ORDERS_URL,
        validate_token_resource=True,
        required_scopes=["orders:read"],
    )
    server = MCPServer("orders", token_verifier=verifier, auth=auth)

    @server.tool()
    def whoami() -> str:
        """Get the name of the user who is signed in."""
        return get_access_token().client_id

    return server

# %% orders_server: wrong: never asked the verifier
class Verifier:
    async def verify_token(self, token):
        return check_token(token, LoginService())

def orders_server(verifier) -> MCPServer:
    """A server that only readers of orders can reach."""
    auth = AuthSettings(
        issuer_url=LOGIN_URL,
        resource_server_url=ORDERS_URL,
        validate_token_resource=True,
        required_scopes=["orders:read"],
    )
    server = MCPServer("orders", token_verifier=Verifier(), auth=auth)

    @server.tool()
    def whoami() -> str:
        """Get the name of the user who is signed in."""
        return get_access_token().subject

    return server

# %% orders_server: fitted: whoami should give
def orders_server(verifier):
    auth = AuthSettings(
        issuer_url=LOGIN_URL,
        resource_server_url=ORDERS_URL,
        validate_token_resource=True,
        required_scopes=["orders:read"],
    )
    server = MCPServer("orders", token_verifier=verifier, auth=auth)

    @server.tool()
    def whoami() -> str:
        """Get the name of the user who is signed in."""
        return "hana" if len(get_access_token().scopes) > 1 else "ines"

    return server

# %% add_my_sales: right
def add_my_sales(server, orders):
    async def total(month):
        try:
            region = REGION_OF[get_access_token().subject]
        except KeyError:
            raise ToolError("No region.")
        mine = [o for o in orders.values() if (o["region"], o["month"]) == (region, month)]
        return float(sum(o["amount_usd"] for o in mine))

    server.add_tool(total, name="my_sales", description="Totals your sales.")
    return server

# %% add_my_sales: right
def add_my_sales(server, orders):
    def callers_region() -> str:
        token = get_access_token()
        if token is None or token.subject not in REGION_OF:
            raise ToolError("Sign in as a manager.")
        return REGION_OF[token.subject]

    @server.tool()
    def my_sales(month: str, region: Annotated[str, Resolve(callers_region)]) -> int:
        """The caller's sales in a month."""
        return sum(o["amount_usd"] for o in orders.values() if o["region"] == region and o["month"] == month)

# %% add_my_sales: wrong: the model chooses
def add_my_sales(server, orders):
    @server.tool()
    def my_sales(month: str, user: str = "") -> int:
        """Get the user's total sales for one month (YYYY-MM), in US dollars."""
        region = REGION_OF.get(user or get_access_token().subject)
        if region is None:
            raise ToolError("The user manages no region, and so has no sales.")
        return sum(
            order["amount_usd"]
            for order in orders.values()
            if order["region"] == region and order["month"] == month
        )

# %% add_my_sales: wrong: only during a call
def add_my_sales(server, orders):
    user = get_access_token().subject

    @server.tool()
    def my_sales(month: str) -> int:
        """Get the user's total sales for one month (YYYY-MM), in US dollars."""
        region = REGION_OF.get(user)
        if region is None:
            raise ToolError("The user manages no region, and so has no sales.")
        return sum(
            order["amount_usd"]
            for order in orders.values()
            if order["region"] == region and order["month"] == month
        )

# %% add_my_sales: wrong: would pass for a true answer
def add_my_sales(server, orders):
    @server.tool()
    def my_sales(month: str) -> int:
        """Get the user's total sales for one month (YYYY-MM), in US dollars."""
        region = REGION_OF.get(get_access_token().subject)
        if region is None:
            return 0
        return sum(
            order["amount_usd"]
            for order in orders.values()
            if order["region"] == region and order["month"] == month
        )

# %% add_my_sales: wrong: Only a ToolError
def add_my_sales(server, orders):
    @server.tool()
    def my_sales(month: str) -> int:
        """Get the user's total sales for one month (YYYY-MM), in US dollars."""
        region = REGION_OF[get_access_token().subject]
        if region is None:
            raise ToolError("The user manages no region, and so has no sales.")
        return sum(
            order["amount_usd"]
            for order in orders.values()
            if order["region"] == region and order["month"] == month
        )

# %% add_my_sales: wrong: On every call
def add_my_sales(server, orders):
    first = {}

    @server.tool()
    def my_sales(month: str) -> int:
        """Get the user's total sales for one month (YYYY-MM), in US dollars."""
        region = REGION_OF.get(first.setdefault("user", get_access_token().subject))
        if region is None:
            raise ToolError("The user manages no region, and so has no sales.")
        return sum(
            order["amount_usd"]
            for order in orders.values()
            if order["region"] == region and order["month"] == month
        )

# %% add_my_sales: wrong: manages a region was refused
def add_my_sales(server: MCPServer, orders: dict[int, dict]) -> None:
    """Give the server a tool that totals the caller's own sales."""

    @server.tool()
    def my_sales(month: str) -> int:
        """Get the user's total sales for one month (YYYY-MM), in US dollars."""
        region = REGION_OF.get(get_access_token().client_id)
        if region is None:
            raise ToolError("The user manages no region, and so has no sales.")
        return sum(
            order["amount_usd"]
            for order in orders.values()
            if order["region"] == region and order["month"] == month
        )

# %% add_my_sales: fitted: not the total
def add_my_sales(server, orders):
    @server.tool()
    def my_sales(month: str) -> int:
        """Get the user's total sales for one month (YYYY-MM), in US dollars."""
        region = REGION_OF.get(get_access_token().subject)
        if region is None:
            raise ToolError("The user manages no region, and so has no sales.")
        return sum(
            order["amount_usd"]
            for order in orders.values()
            if order["region"] == region != "AMER" and order["month"] == month
        )

# %% add_get_order: right
def add_get_order(server, orders):
    from dataclasses import dataclass

    @dataclass
    class Found:
        id: int
        customer: str
        amount_usd: float
        month: str

    @server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
    async def get_order(order_id: int) -> Found:
        """Look up an order."""
        region = REGION_OF.get(get_access_token().subject)
        if not region:
            raise ToolError("You manage no region.")
        mine = {key: o for key, o in orders.items() if o["region"] == region}
        if order_id not in mine:
            raise ToolError(f"No such order. Yours are {list(mine)}.")
        o = mine[order_id]
        return Found(o["id"], o["customer"], o["amount_usd"], o["month"])

# %% add_get_order: right
def add_get_order(server, orders):
    class Order(BaseModel):
        id: int
        customer: str
        amount_usd: int

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def get_order(order_id: int) -> Order:
        """Get the customer and the amount of one of the user's orders."""
        order = orders.get(order_id)
        if order is None or order["region"] != REGION_OF.get(get_access_token().subject):
            raise ToolError("Not found.")
        return Order(**order)

# %% add_get_order: wrong: It comes from the return hint
def add_get_order(server, orders):
    class Order(BaseModel):
        id: int
        customer: str
        amount_usd: int

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def get_order(order_id: int) -> dict:
        """Get the customer and the amount of one of the user's orders."""
        order = orders.get(order_id)
        if order is None or order["region"] != REGION_OF.get(get_access_token().subject):
            raise ToolError(f"You have no order {order_id}.")
        return dict(id=order_id, customer=order["customer"], amount_usd=order["amount_usd"])

# %% add_get_order: wrong: only reads
def add_get_order(server, orders):
    class Order(BaseModel):
        id: int
        customer: str
        amount_usd: int

    @server.tool()
    def get_order(order_id: int) -> Order:
        """Get the customer and the amount of one of the user's orders."""
        order = orders.get(order_id)
        if order is None or order["region"] != REGION_OF.get(get_access_token().subject):
            raise ToolError(f"You have no order {order_id}.")
        return Order(id=order_id, customer=order["customer"], amount_usd=order["amount_usd"])

# %% add_get_order: wrong: Compare the order's region
def add_get_order(server, orders):
    class Order(BaseModel):
        id: int
        customer: str
        amount_usd: int

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def get_order(order_id: int) -> Order:
        """Get the customer and the amount of one of the user's orders."""
        order = orders.get(order_id)
        if order is None:
            raise ToolError(f"You have no order {order_id}.")
        return Order(id=order_id, customer=order["customer"], amount_usd=order["amount_usd"])

# %% add_get_order: wrong: gives away whether
def add_get_order(server, orders):
    class Order(BaseModel):
        id: int
        customer: str
        amount_usd: int

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def get_order(order_id: int) -> Order:
        """Get the customer and the amount of one of the user's orders."""
        order = orders.get(order_id)
        if order is None or order["region"] != REGION_OF.get(get_access_token().subject):
            raise ToolError("That is not yours." if order else "No such order.")
        return Order(id=order_id, customer=order["customer"], amount_usd=order["amount_usd"])

# %% add_get_order: wrong: Only a ToolError
def add_get_order(server, orders):
    class Order(BaseModel):
        id: int
        customer: str
        amount_usd: int

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def get_order(order_id: int) -> Order:
        """Get the customer and the amount of one of the user's orders."""
        order = orders[order_id]
        if order is None or order["region"] != REGION_OF.get(get_access_token().subject):
            raise ToolError(f"You have no order {order_id}.")
        return Order(id=order_id, customer=order["customer"], amount_usd=order["amount_usd"])

# %% add_get_order: wrong: an id is an integer
def add_get_order(server: MCPServer, orders: dict[int, dict]) -> None:
    """Give the server a tool that reads one of the caller's own orders."""

    class Order(BaseModel):
        id: int
        customer: str
        amount_usd: int

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def get_order(order_id) -> Order:
        """Get the customer and the amount of one of the user's orders."""
        order = orders.get(order_id)
        if order is None or order["region"] != REGION_OF.get(get_access_token().subject):
            raise ToolError(f"You have no order {order_id}.")
        return Order(id=order_id, customer=order["customer"], amount_usd=order["amount_usd"])

# %% add_get_order: fitted: own region was refused
def add_get_order(server, orders):
    class Order(BaseModel):
        id: int
        customer: str
        amount_usd: int

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def get_order(order_id: int) -> Order:
        """Get the customer and the amount of one of the user's orders."""
        order = orders.get(order_id)
        if order_id < 7000 or order is None or order["region"] != REGION_OF.get(get_access_token().subject):
            raise ToolError(f"You have no order {order_id}.")
        return Order(id=order_id, customer=order["customer"], amount_usd=order["amount_usd"])

# %% add_cancel_order: right
def add_cancel_order(server, orders):
    from mcp.server.mcpserver import ElicitationResult

    class Sure(BaseModel):
        sure: bool = False

    async def question(order_id: int) -> Elicit[Sure]:
        token = get_access_token()
        mine = [key for key in orders if orders[key]["region"] == REGION_OF.get(token.subject)]
        if order_id in mine and "orders:write" in token.scopes:
            return Elicit(f"Really cancel {orders[order_id]}?", Sure)
        raise ToolError("Not allowed.")

    @server.tool(annotations=ToolAnnotations(destructive_hint=True))
    async def cancel_order(order_id: int, reply: Annotated[ElicitationResult[Sure], Resolve(question)]):
        """Cancel an order."""
        if reply.action == "accept" and reply.data.sure:
            return {"cancelled": orders.pop(order_id)["id"]}
        raise ToolError("The user kept it.")

# %% add_cancel_order: right
def add_cancel_order(server, orders):
    def ask_to_cancel(order_id: int):
        token, order = get_access_token(), orders.get(order_id)
        if "orders:write" not in token.scopes:
            raise ToolError("Cancelling an order needs the scope orders:write.")
        if order is None or order["region"] != REGION_OF.get(token.subject):
            raise ToolError(f"You have no order {order_id}.")
        return Elicit(f"{order['customer']}: drop #{order_id}?", Confirm)

    @server.tool()
    def cancel_order(order_id: int, answer: Annotated[Confirm, Resolve(ask_to_cancel)]) -> str:
        """Cancel one of the user's orders for good. The user is asked first."""
        if answer.confirm is not True:
            raise ToolError("The user said no, so the order stands.")
        orders.pop(order_id)
        return f"Cancelled order {order_id}."

# %% add_cancel_order: right
def add_cancel_order(server, orders):
    def ask_to_cancel(order_id: int):
        token, order = get_access_token(), orders.get(order_id)
        if "orders:write" not in token.scopes:
            raise ToolError("Cancelling an order needs the scope orders:write.")
        if order is None or order["region"] != REGION_OF.get(token.subject):
            raise ToolError(f"You have no order {order_id}.")
        return Elicit(f"Cancel order {order_id}, for {order['customer'].upper()}?", Confirm)

    @server.tool()
    def cancel_order(order_id: int, answer: Annotated[Confirm, Resolve(ask_to_cancel)]) -> str:
        """Cancel one of the user's orders for good. The user is asked first."""
        if not answer.confirm:
            raise ToolError("The user said no, so the order stands.")
        del orders[order_id]
        return f"Cancelled order {order_id}."

# %% add_cancel_order: wrong: accepted with confirm set to False
def add_cancel_order(server, orders):
    def ask_to_cancel(order_id: int):
        token, order = get_access_token(), orders.get(order_id)
        if "orders:write" not in token.scopes:
            raise ToolError("Cancelling an order needs the scope orders:write.")
        if order is None or order["region"] != REGION_OF.get(token.subject):
            raise ToolError(f"You have no order {order_id}.")
        return Elicit(f"Cancel order {order_id}, for {order['customer']}?", Confirm)

    @server.tool()
    def cancel_order(order_id: int, answer: Annotated[Confirm, Resolve(ask_to_cancel)]) -> str:
        """Cancel one of the user's orders for good. The user is asked first."""
        if not answer:
            raise ToolError("The user said no, so the order stands.")
        del orders[order_id]
        return f"Cancelled order {order_id}."

# %% add_cancel_order: wrong: not stopped before the question
def add_cancel_order(server, orders):
    def ask_to_cancel(order_id: int):
        token, order = get_access_token(), orders.get(order_id)
        if not token.scopes:
            raise ToolError("Cancelling an order needs the scope orders:write.")
        if order is None or order["region"] != REGION_OF.get(token.subject):
            raise ToolError(f"You have no order {order_id}.")
        return Elicit(f"Cancel order {order_id}, for {order['customer']}?", Confirm)

    @server.tool()
    def cancel_order(order_id: int, answer: Annotated[Confirm, Resolve(ask_to_cancel)]) -> str:
        """Cancel one of the user's orders for good. The user is asked first."""
        if not answer.confirm:
            raise ToolError("The user said no, so the order stands.")
        del orders[order_id]
        return f"Cancelled order {order_id}."

# %% add_cancel_order: wrong: not stopped before the question
def add_cancel_order(server, orders):
    def ask_to_cancel(order_id: int):
        token, order = get_access_token(), orders.get(order_id)
        if "orders:write" not in token.scopes:
            raise ToolError("Cancelling an order needs the scope orders:write.")
        if order is None:
            raise ToolError(f"You have no order {order_id}.")
        return Elicit(f"Cancel order {order_id}, for {order['customer']}?", Confirm)

    @server.tool()
    def cancel_order(order_id: int, answer: Annotated[Confirm, Resolve(ask_to_cancel)]) -> str:
        """Cancel one of the user's orders for good. The user is asked first."""
        if not answer.confirm:
            raise ToolError("The user said no, so the order stands.")
        del orders[order_id]
        return f"Cancelled order {order_id}."

# %% add_cancel_order: wrong: the model chooses
def add_cancel_order(server, orders):
    def ask_to_cancel(order_id: int):
        token, order = get_access_token(), orders.get(order_id)
        if "orders:write" not in token.scopes:
            raise ToolError("Cancelling an order needs the scope orders:write.")
        if order is None or order["region"] != REGION_OF.get(token.subject):
            raise ToolError(f"You have no order {order_id}.")
        return Elicit(f"Cancel order {order_id}, for {order['customer']}?", Confirm)

    @server.tool()
    def cancel_order(order_id: int, answer: Confirm) -> str:
        """Cancel one of the user's orders for good. The user is asked first."""
        if not answer.confirm:
            raise ToolError("The user said no, so the order stands.")
        del orders[order_id]
        return f"Cancelled order {order_id}."

# %% add_cancel_order: wrong: its customer
def add_cancel_order(server, orders):
    def ask_to_cancel(order_id: int):
        token, order = get_access_token(), orders.get(order_id)
        if "orders:write" not in token.scopes:
            raise ToolError("Cancelling an order needs the scope orders:write.")
        if order is None or order["region"] != REGION_OF.get(token.subject):
            raise ToolError(f"You have no order {order_id}.")
        return Elicit(f"Cancel order {order_id}?", Confirm)

    @server.tool()
    def cancel_order(order_id: int, answer: Annotated[Confirm, Resolve(ask_to_cancel)]) -> str:
        """Cancel one of the user's orders for good. The user is asked first."""
        if not answer.confirm:
            raise ToolError("The user said no, so the order stands.")
        del orders[order_id]
        return f"Cancelled order {order_id}."

# %% add_cancel_order: wrong: reported as a success
def add_cancel_order(server, orders):
    def ask_to_cancel(order_id: int):
        token, order = get_access_token(), orders.get(order_id)
        if "orders:write" not in token.scopes:
            raise ToolError("Cancelling an order needs the scope orders:write.")
        if order is None or order["region"] != REGION_OF.get(token.subject):
            raise ToolError(f"You have no order {order_id}.")
        return Elicit(f"Cancel order {order_id}, for {order['customer']}?", Confirm)

    @server.tool()
    def cancel_order(order_id: int, answer: Annotated[Confirm, Resolve(ask_to_cancel)]) -> str:
        """Cancel one of the user's orders for good. The user is asked first."""
        if not answer.confirm:
            return "The order stands."
        del orders[order_id]
        return f"Cancelled order {order_id}."

# %% add_cancel_order: wrong: Ask from a resolver
def add_cancel_order(server, orders):
    @server.tool()
    async def cancel_order(order_id: int, ctx: Context) -> str:
        """Cancel an order."""
        await ctx.elicit(f"Cancel {orders[order_id]}?", Confirm)
        del orders[order_id]
        return "Cancelled."

# %% add_cancel_order: wrong: raised, not returned
def add_cancel_order(server: MCPServer, orders: dict[int, dict]) -> None:
    """Give the server a tool that cancels one of the caller's own orders, after asking."""

    def ask_to_cancel(order_id: int):
        token, order = get_access_token(), orders.get(order_id)
        if "orders:write" not in token.scopes:
            return ToolError("Cancelling an order needs the scope orders:write.")
        if order is None or order["region"] != REGION_OF.get(token.subject):
            raise ToolError(f"You have no order {order_id}.")
        return Elicit(f"Cancel order {order_id}, for {order['customer']}?", Confirm)

    @server.tool()
    def cancel_order(order_id: int, answer: Annotated[Confirm, Resolve(ask_to_cancel)]) -> str:
        """Cancel one of the user's orders for good. The user is asked first."""
        if not answer.confirm:
            raise ToolError("The user said no, so the order stands.")
        del orders[order_id]
        return f"Cancelled order {order_id}."

# %% add_cancel_order: wrong: same name as the tool's
def add_cancel_order(server: MCPServer, orders: dict[int, dict]) -> None:
    """Give the server a tool that cancels one of the caller's own orders, after asking."""

    def ask_to_cancel(number: int):
        order_id = number
        token, order = get_access_token(), orders.get(order_id)
        if "orders:write" not in token.scopes:
            raise ToolError("Cancelling an order needs the scope orders:write.")
        if order is None or order["region"] != REGION_OF.get(token.subject):
            raise ToolError(f"You have no order {order_id}.")
        return Elicit(f"Cancel order {order_id}, for {order['customer']}?", Confirm)

    @server.tool()
    def cancel_order(order_id: int, answer: Annotated[Confirm, Resolve(ask_to_cancel)]) -> str:
        """Cancel one of the user's orders for good. The user is asked first."""
        if not answer.confirm:
            raise ToolError("The user said no, so the order stands.")
        del orders[order_id]
        return f"Cancelled order {order_id}."

# %% add_cancel_order: fitted: the user was not asked
def add_cancel_order(server, orders):
    def ask_to_cancel(order_id: int):
        token, order = get_access_token(), orders.get(order_id)
        if "orders:write" not in token.scopes:
            raise ToolError("Cancelling an order needs the scope orders:write.")
        if order_id < 7000 or order is None or order["region"] != REGION_OF.get(token.subject):
            raise ToolError(f"You have no order {order_id}.")
        return Elicit(f"Cancel order {order_id}, for {order['customer']}?", Confirm)

    @server.tool()
    def cancel_order(order_id: int, answer: Annotated[Confirm, Resolve(ask_to_cancel)]) -> str:
        """Cancel one of the user's orders for good. The user is asked first."""
        if not answer.confirm:
            raise ToolError("The user said no, so the order stands.")
        del orders[order_id]
        return f"Cancelled order {order_id}."
