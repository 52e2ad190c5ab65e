"""A long conversation with the sales assistant. Code writes both sides of it, and no model."""

import json
from itertools import cycle, islice
from typing import Any

from course.model.conversation import Call, Json
from course.model.dialects.chat import write_call, write_result
from course.world.sales import orders

SHOWN = ("id", "month", "product", "quantity", "amount_usd")


def customer_orders(customer: str) -> dict[str, Any]:
    """List the orders of one customer."""
    found = [order for order in orders() if order["customer"].lower() == customer.lower()]
    if not found:
        return {"error": f"There is no customer {customer}. Use one of: {', '.join(_customers())}."}
    return {"orders": [{key: order[key] for key in SHOWN} for order in found]}


def long_chat(turns: int) -> list[Json]:
    """A system prompt, and then a turn of four messages about each customer."""
    messages: list[Json] = [
        {"role": "system", "content": "You are the sales assistant of Juniper Desks."}
    ]
    for number, customer in enumerate(islice(cycle(_customers()), turns), 1):
        call = Call(f"call_{number}", "customer_orders", json.dumps({"customer": customer}))
        result = customer_orders(customer)
        messages += [
            {"role": "user", "content": f"How many orders has {customer} placed?"},
            {"role": "assistant", "content": None, "tool_calls": [write_call(call)]},
            write_result(call.id, json.dumps(result)),
            {"role": "assistant", "content": f"{customer} has placed {len(result['orders'])}."},
        ]
    return messages


def _customers() -> list[str]:
    return sorted({order["customer"] for order in orders()})
