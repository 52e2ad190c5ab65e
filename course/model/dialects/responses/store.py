"""The responses that previous_response_id can name. They last as long as this process."""

from collections import deque
from typing import Any, NamedTuple

from course.model.conversation import Json, Refused
from course.model.dialects.reader import as_dict

MOST_KEPT = 1000


class Stored(NamedTuple):
    id: str
    input: list[Json]  # with that of the responses before it
    output: list[Json]


_kept: deque[Stored] = deque(maxlen=MOST_KEPT)


def keep(body: Json, response: Json) -> None:
    if body.get("store") is not False:
        sent = earlier_items(body) + (new_items(body) or [])
        _kept.append(Stored(response["id"], sent, response["output"]))


def new_items(body: Json) -> Any:
    items = body.get("input")
    return [{"role": "user", "content": items}] if isinstance(items, str) else items


def earlier_items(body: Json) -> list[Json]:
    if not (wanted := body.get("previous_response_id")):
        return []
    for stored in list(_kept):
        if stored.id == wanted:
            return stored.input + stored.output
    raise Refused(
        f"previous_response_id names {wanted!r}, which is not stored. A local model keeps its last "
        f"{MOST_KEPT} responses until Python restarts, except those made with store=False."
    )


def require_reasoning(items: list[Any]) -> None:
    """An item that is sent back under its id must come with the reasoning that led to it."""
    sent = {str(as_dict(item).get("id")) for item in items}
    for stored in list(_kept):
        for before, item in zip(stored.output, stored.output[1:], strict=False):
            if before["type"] == "reasoning" and item["id"] in sent and before["id"] not in sent:
                raise Refused(
                    f"The {item['type']} item {item['id']} came back without its reasoning item, "
                    f"{before['id']}. Send back all of response.output."
                )
