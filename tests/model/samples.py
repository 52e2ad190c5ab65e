from course.toolkit import define
from course.world import region_manager, sales_total

SALES, MANAGER = define(sales_total), define(region_manager)
USER = {"role": "user", "content": "What were EMEA's sales in November 2026 and in October 2026?"}
OLDER_ANTHROPIC = {"anthropic-version": "2023-06-01"}


def asked(*ids):
    function = {"name": "sales_total", "arguments": '{"region": "EMEA", "month": "2026-11"}'}
    calls = [{"id": each, "type": "function", "function": function} for each in ids]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def result(call_id, content="1"):
    return {"role": "tool", "tool_call_id": call_id, "content": content}


def tool(**changes):
    return {"type": "function", "function": SALES["function"] | changes}


def anthropic_tool(**changes):
    return {"name": "sales_total", "input_schema": SALES["function"]["parameters"]} | changes
