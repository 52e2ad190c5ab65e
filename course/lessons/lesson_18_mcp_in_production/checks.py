"""Checks for lesson 18, MCP in production."""

import copy
from typing import TYPE_CHECKING, Any

from course.checks.core import exercise
from course.checks.servers import students_server
from course.checks.trial import Trial, attempt
from course.checks.values import dig, from_json, includes, same, same_items, show
from course.lessons.lesson_18_mcp_in_production.web import Tokens, call_as, web_client
from course.model.conversation import Json
from course.world.login import LOGIN_URL, ORDERS_URL, LoginService

if TYPE_CHECKING:
    from mcp.server import MCPServer

READ, BOTH = "orders:read", "orders:read orders:write"
PAYROLL_URL = "https://payroll.juniper.example/mcp"
Row = tuple[int, str, str, str, int]  # an order's id, region, month, customer and amount
ROWS = [
    (7001, "EMEA", "2026-11", "Bruun Architects", 640),
    (7002, "EMEA", "2026-11", "Granite Legal", 90),
    (7003, "EMEA", "2026-10", "Granite Legal", 310),
    (7004, "APAC", "2026-11", "Kowhai Studio", 180),
]


@exercise(
    cases=[
        ("ines", BOTH, ORDERS_URL, "sales-chat"),
        ("hana", "payroll:read", PAYROLL_URL, "editor"),
        ("marcus", "", ORDERS_URL, "sales-chat"),
    ],
    hints=[
        "What does login.introspect give for a token that it does not know? Deal with that first.",
        "The record's sub is the subject, and its aud the resource. Its scope is one string, "
        "which .split() turns into a list.",
    ],
)
def judge_check_token(check_token: Any, user: str, scope: str, audience: str, app: str) -> None:
    from mcp.server.auth.provider import AccessToken

    login = LoginService()
    token = login.issue(user, scope, audience, app)
    trial = attempt(
        check_token, token, login, shown=f"a token whose record is {login.introspect(token)}"
    )
    trial.explain(r"(?s)^ValidationError.*scopes.*valid list", "scopes is a list, not one string.")
    trial.require(
        isinstance(trial.returned(), AccessToken), "an active token should give an AccessToken."
    )
    found = trial.value
    trial.value = found.model_dump(exclude_none=True)
    trial.require(
        same(found.subject, user) and same(found.client_id, app),
        "the subject or the client_id is wrong.",
        "The subject is the person, from sub. The client_id is the app that they are using.",
    )
    trial.require(
        same_items(found.scopes, scope.split()),
        "the scopes are wrong.",
        "Each is one item of the list. With no argument, .split() gives [] for an empty string.",
        show(scope.split()),
    )
    trial.require(
        same(found.resource, audience),
        "the resource is not the one that the token was issued for.",
        "Copy the record's aud. The server compares that with its own address.",
        audience,
    )
    trial.require(same(found.token, token), "the token field should hold the token itself.")
    login.revoke(token)
    for bad, shown in [(token, "the same token, once revoked"), ("guess", "a made-up token")]:
        trial = attempt(check_token, bad, login, shown=shown)
        advice = 'Ask the login service every time, and look at "active" before anything else.'
        trial.finished("a token that is not active should give None.", advice)
        trial.require(trial.value is None, "a token that is not active should give None.", advice)


# What a caller holds: the status that it should get, and what to say if it gets another.
TURNED_AWAY = {
    "no token": (401, "Give MCPServer both token_verifier and auth."),
    "an unknown token": (401, "Give MCPServer the verifier that you were passed."),
    "a token for another server": (401, "Set resource_server_url and validate_token_resource."),
    "a token without the scope": (403, "Name the scope in required_scopes."),
}


@exercise(
    cases=[("ines", READ), ("hana", BOTH)],
    hints=[
        "Start from the canteen's server. Which of its settings are about the canteen, and which "
        "setting in the table does it lack?",
        'Use ORDERS_URL as resource_server_url, and add required_scopes=["orders:read"]. The tool '
        "returns get_access_token().subject.",
    ],
)
async def judge_orders_server(orders_server: Any, user: str, scope: str) -> None:
    tokens = Tokens()
    made = attempt(orders_server, tokens, shown="orders_server(a verifier)")
    made.explain("^ValueError.*(auth|token_verifier)", TURNED_AWAY["no token"][1])
    server = students_server(lambda: made.returned()).value
    held = [
        None,
        "guess",
        tokens.issue(user, BOTH, PAYROLL_URL),
        tokens.issue(user, "orders:write"),
    ]
    for token, (what, (status, advice)) in zip(held, TURNED_AWAY.items(), strict=True):
        async with web_client(server, token) as web:
            got = (await web.post("/mcp", json={})).status_code
        trial = Trial(orders_server, f"a request with {what}")
        trial.evidence["It got"] = f"HTTP {got}" + ("" if got in (401, 403) else ", past the door")
        trial.require(got in (401, 403), "a request that should be refused was let in.", advice)
        trial.require(
            token is None or tokens.was_asked,
            "the server never asked the verifier that it was given.",
            TURNED_AWAY["an unknown token"][1],
        )
        trial.require(
            got == status,
            "a request was refused for the wrong reason.",
            "Is resource_server_url the orders server's own address?",
            f"HTTP {status}",
        )
    token, who = tokens.issue(user, scope), f"a token of {user}'s with the scope {scope!r}"
    async with web_client(server, token) as web:
        got = (await web.post("/mcp", json={})).status_code
    Trial(orders_server, f"a request with {who}, which got HTTP {got}").require(
        got not in (401, 403),
        "a good token was refused.",
        "Require the one scope that the exercise names, spelled as it is there.",
    )
    Trial(orders_server, "reading the server's AuthSettings").require(
        str(server.settings.auth.issuer_url).rstrip("/") == LOGIN_URL,
        "the server sends clients to the wrong place to sign in.",
        "issuer_url is the address of the login service.",
        LOGIN_URL,
    )
    trial, _, result = await call_as(server, token, who, "whoami", {})
    trial.require(
        not result.is_error and same(trial.value, user),
        "whoami should give the person whose token it is.",
        "That is the token's subject, as a plain string.",
        user,
    )


def _with_tool(add_tool: Any, rows: list[Row]) -> tuple["MCPServer", Tokens, dict[int, Json]]:
    tokens = Tokens()
    fields = ("id", "region", "month", "customer", "amount_usd")
    orders = {
        row[0]: dict(zip(fields, row, strict=True)) | {"product": "bookshelf", "quantity": 1}
        for row in rows
    }
    server = tokens.server()
    made = attempt(add_tool, server, orders, shown="adding your tool to a server")
    made.explain(
        "'NoneType' object has no attribute '(subject|scopes)'",
        "There is a token only during a call. Use get_access_token() inside the tool.",
    )
    made.explain(
        "Resolver .* cannot be resolved",
        "Give the resolver's parameter the same name as the tool's, which is how it gets a value.",
    )
    made.finished()
    return server, tokens, orders


@exercise(
    cases=[
        (ROWS, "2026-11", {"ines": 730, "hana": 180, "marcus": 0, "intern": None}),
        (ROWS, "2026-10", {"ines": 310}),
    ],
    hints=[
        "The month comes from the model. Where does the region come from?",
        "Inside the tool, REGION_OF.get(get_access_token().subject) is the region, or None. Add "
        "up over orders.values().",
    ],
)
async def judge_add_my_sales(
    add_my_sales: Any, rows: list[Row], month: str, totals: dict[str, int | None]
) -> None:
    server, tokens, _ = _with_tool(add_my_sales, rows)
    for user, total in totals.items():
        trial, _, result = await call_as(
            server, tokens.issue(user, READ), f"{user}'s token", "my_sales", {"month": month}
        )
        trial.evidence["The orders"] = "\n".join(map(show, rows))
        if total is None:
            trial.require(
                result.is_error,
                "a caller who manages no region was given a figure.",
                "Raise ToolError. A total of 0 would pass for a true answer.",
            )
        else:
            trial.require(
                not result.is_error,
                "a caller who manages a region was refused.",
                "Look up the token's subject in REGION_OF. A month with no orders gives 0.",
            )
            trial.require(
                same(from_json(trial.value), total),
                "that is not the total for the caller's region and that month.",
                "On every call, find the region from the token's subject. Return a plain number.",
                str(total),
            )


@exercise(
    cases=[
        (ROWS, "ines", 7002, 7004, 7999),
        (ROWS, "hana", 7004, 7001, 7999),
        (ROWS, "intern", None, 7001, 7999),
    ],
    hints=[
        "The server builds the output schema from the return hint. What must that hint be?",
        "Declare a BaseModel with the three fields, and write `-> Order` after the parameters. "
        "The annotations go inside @server.tool(...).",
        "orders.get(order_id) is None for an unknown id. Test that and the region in one `if`, "
        "with one ToolError under it.",
    ],
)
async def judge_add_get_order(
    add_get_order: Any, rows: list[Row], user: str, own: int | None, other: int, unknown: int
) -> None:
    server, tokens, orders = _with_tool(add_get_order, rows)
    token, refusals = tokens.issue(user, READ), []
    if own:
        trial, tool, result = await call_as(
            server, token, f"{user}'s token", "get_order", {"order_id": own}
        )
        trial.require(not result.is_error, "an order of the caller's own region was refused.")
        trial.require(
            dig(tool.input_schema, "properties", "order_id", "type") == "integer",
            "the schema does not say that an id is an integer.",
            "Write order_id: int. Otherwise a model may send the id as text, and find no order.",
        )
        expected = {key: orders[own][key] for key in ("id", "customer", "amount_usd")}
        trial.evidence["Output schema"] = show(tool.output_schema)
        trial.require(
            all(dig(tool.output_schema, "properties", key) is not None for key in expected),
            "the tool's output schema does not name the three fields.",
            "It comes from the return hint, which should be a class with those fields.",
        )
        trial.require(
            includes(result.structured_content, expected),
            "the structured result does not hold that order's values.",
            expected=show(expected),
        )
        trial.require(
            tool.annotations and tool.annotations.read_only_hint,
            "the tool is not marked as one that only reads.",
            "Give @server.tool the annotations, as in the example.",
        )
    for order_id in (other, unknown):
        trial, _, result = await call_as(
            server, token, f"{user}'s token", "get_order", {"order_id": order_id}
        )
        trial.require(
            result.is_error,
            "an order that is not the caller's should be refused.",
            "Compare the order's region with the caller's, and raise ToolError.",
        )
        refusals.append(trial.value.replace(str(order_id), "N"))
    trial.evidence["Another region's got"] = refusals[0]
    trial.require(
        refusals[0] == refusals[1],
        "the error gives away whether an order exists.",
        "Use the same words for another region's order as for one that does not exist.",
    )


# How the user replies: the action, and what they put in the form.
REPLIES = {"yes": ("accept", True), "no": ("accept", False), "decline": ("decline", None)}


@exercise(
    cases=[
        (ROWS, "ines", BOTH, 7002, "yes"),
        (ROWS, "hana", BOTH, 7004, "no"),
        (ROWS, "ines", BOTH, 7001, "decline"),
        (ROWS, "ines", READ, 7001, None),
        (ROWS, "ines", BOTH, 7004, None),
        (ROWS, "ines", BOTH, 7999, None),
        (ROWS, "intern", BOTH, 7001, None),
    ],
    hints=[
        "There are two functions, as for order_lunch. Which of them runs before the question, and "
        "which after the answer?",
        "The resolver takes order_id. It looks at the token's scopes and the order's region, and "
        "either raises ToolError or returns Elicit(question, Confirm).",
        "The tool takes order_id and `answer: Annotated[Confirm, Resolve(your_resolver)]`. It "
        "deletes the order only if answer.confirm is true.",
    ],
)
async def judge_add_cancel_order(
    add_cancel_order: Any, rows: list[Row], user: str, scope: str, order_id: int, reply: str | None
) -> None:
    """With no `reply`, the call must be refused before any question."""
    from mcp.types import ElicitResult

    server, tokens, orders = _with_tool(add_cancel_order, rows)
    before, questions = copy.deepcopy(orders), []

    async def answer(_context: Any, params: Any) -> ElicitResult:
        questions.append(params.message)
        action, yes = REPLIES[reply or "yes"]
        content = dict.fromkeys(params.requested_schema.get("properties", ()), yes)
        return ElicitResult.model_validate(
            {"action": action, "content": None if yes is None else content}
        )

    trial, _, result = await call_as(
        server,
        tokens.issue(user, scope),
        f"{user}'s token and the scope {scope!r}",
        "cancel_order",
        {"order_id": order_id},
        elicitation_callback=answer,
    )
    trial.evidence["The order"] = show(before.get(order_id, "does not exist"))
    trial.evidence["It asked"] = "\n".join(questions) or "nothing"
    if reply is None:
        trial.require(
            not questions and orders == before,
            "a caller who may not cancel that order was not stopped before the question.",
            "Test the scope and the order's region in the resolver, before it returns Elicit.",
        )
    else:
        trial.evidence["The user's reply"] = reply
        trial.require(
            questions,
            "the user was not asked.",
            "For a caller who may cancel, the resolver should return Elicit(question, Confirm).",
        )
        asked = " ".join(questions).lower()
        trial.require(
            str(order_id) in asked and before[order_id]["customer"].lower() in asked,
            "the question does not say what would be cancelled.",
            "Put the order's id and its customer in it.",
        )
    if reply == "yes":
        del before[order_id]
        trial.require(
            orders == before,
            "after a yes, that order and no other should be gone.",
            "Delete it from `orders`, in the tool.",
        )
        trial.require(
            not result.is_error and trial.value.strip(),
            "a cancellation that worked should be confirmed.",
            "Return a few words, so that the model knows.",
        )
        return
    trial.require(
        orders == before,
        "an order was cancelled without a yes.",
        "A form can be accepted with confirm set to False. Change nothing until you have read it.",
    )
    trial.require(
        result.is_error,
        "a call that cancelled nothing was reported as a success.",
        "Raise ToolError, so that the result is marked is_error.",
    )
