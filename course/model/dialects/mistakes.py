"""Name what was put among the messages in place of a message."""

from typing import Any

LANGCHAIN_TYPES = ("human", "ai", "system", "tool")


def is_foreign(item: dict[str, Any]) -> bool:
    """Whether this is a message of another library or vendor, such as LangChain or Gemini."""
    if "role" not in item and "content" in item and item.get("type") in LANGCHAIN_TYPES:
        return True
    return "parts" in item and "content" not in item


def with_article(kind: str) -> str:
    return f"{'an' if kind.lower().startswith(tuple('aeiou')) else 'a'} {kind}"


def name_mistake(item: Any, result_shape: str) -> str:
    as_result = f"If it is a tool's result, send it as {result_shape}."
    if isinstance(item, list):
        return "it is a list, and a message must be a dict. To add several messages, use extend."
    if not isinstance(item, dict):
        kind = "None" if item is None else with_article(type(item).__name__)
        return f"it is {kind}, and a message must be a dict. {as_result}"
    if "choices" in item:
        return "it is the whole response. Append only response.choices[0].message."
    if "stop_reason" in item:
        return (
            'it is the whole response. Append {"role": "assistant", "content": response.content}.'
        )
    if "finish_reason" in item and "message" in item:
        return "it is one of the response's choices. Append only its .message."
    if item.get("object") == "response":
        return "it is the whole response. Extend the list with response.output."
    if "function" in item and "id" in item:
        return "it is a call on its own. Append the model's whole message, which holds its calls."
    return f"it has no role, so it is not a message. {as_result}"
