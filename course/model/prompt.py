"""The literal text that the classroom model reads, and its length in tokens. No model is needed."""

import json
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from course.model.conversation import Call, Conversation, Json, Tool, Turn
from course.model.dialects.chat import write_call
from course.model.reading import read
from course.paths import ASSETS

if TYPE_CHECKING:
    import jinja2
    import tiktoken

TEMPLATE = ASSETS / "chat-template.jinja"
TOKENIZER = ASSETS / "tokenizer.json"
# SmolLM2 splits text as GPT-2 does, except that every digit stands alone.
WORDS = r"'(?:s|t|re|ve|m|ll|d)| ?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+|\s+(?![^\s\p{N}])|\s+"


def as_chat(conversation: Conversation) -> Json:
    """The messages and tools that a chat template is given."""
    messages = [_message(turn) for turn in _results_in_call_order(conversation.turns)]
    tools = [{"type": "function", "function": _definition(tool)} for tool in conversation.tools]
    return {"messages": _inert(messages), "tools": _inert(tools)}


def render(conversation: Conversation, reply_slot: bool = True) -> str:
    chat = as_chat(conversation)
    for message in chat["messages"]:
        for call in message.get("tool_calls", ()):
            call["function"]["arguments"] = json.loads(call["function"]["arguments"])
    return _template().render(**chat, add_generation_prompt=reply_slot)


def render_chat(messages: Any, tools: Any = None, reply_slot: bool = True) -> str:
    return render(read(messages, tools), reply_slot)


def count_tokens(text: str) -> int:
    return len(_encoding().encode(text, allowed_special="all"))


def split_tokens(text: str) -> list[str]:
    encoding = _encoding()
    return [encoding.decode([token]) for token in encoding.encode(text, allowed_special="all")]


def tool_tokens(definition: Any) -> int:
    """What one tool adds to every request. It takes a definition in any dialect."""
    tools = (definition,) if isinstance(definition, Tool) else read([], [definition]).tools
    if not tools:
        raise ValueError(f"This is not a tool definition: {definition!r:.80}")
    line = json.dumps(_definition(tools[0]), ensure_ascii=False, separators=(",", ":"))
    return count_tokens("\n" + line)


def _definition(tool: Tool) -> Json:
    return {"name": tool.name, "description": tool.description, "parameters": tool.parameters}


def _message(turn: Turn) -> Json:
    message: Json = {"role": turn.role, "content": ("Error: " if turn.is_error else "") + turn.text}
    if turn.role == "tool":
        message["tool_call_id"] = turn.call_id
    if turn.calls:
        # llama.cpp answers HTTP 500 to broken arguments in the history.
        message["tool_calls"] = [
            write_call(Call(call.id, call.name, json.dumps(call.parsed(), ensure_ascii=False)))
            for call in turn.calls
        ]
    return message


def _results_in_call_order(turns: tuple[Turn, ...]) -> list[Turn]:
    """The prompt carries no ids, so only their order ties results to calls."""
    keyed, order, asked_at = [], {}, 0
    for position, turn in enumerate(turns):
        if turn.role != "tool":
            order, asked_at = {call.id: n for n, call in enumerate(turn.calls)}, position
        rank = order.get(turn.call_id, len(order)) if turn.role == "tool" else -1
        keyed.append(((asked_at, rank), turn))
    return [turn for _, turn in sorted(keyed, key=lambda pair: pair[0])]


def _inert(value: Any) -> Any:
    """Break up markers such as <|im_end|>, so that no text can close its turn and open another."""
    if isinstance(value, dict):
        return {_inert(key): _inert(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_inert(item) for item in value]
    return value.replace("<|", "< |") if isinstance(value, str) else value


@cache
def _template() -> "jinja2.Template":
    import jinja2

    environment = jinja2.Environment(trim_blocks=True)
    environment.filters["tojson"] = partial(json.dumps, ensure_ascii=False)
    return environment.from_string(TEMPLATE.read_text(encoding="utf-8"))


@cache
def _encoding() -> "tiktoken.Encoding":
    import tiktoken

    tokenizer = json.loads(TOKENIZER.read_bytes())
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    # The vocabulary spells each unprintable byte as a character from 256 up.
    unprintable = [*range(33), *range(127, 161), 173]
    spelling = {256 + position: byte for position, byte in enumerate(unprintable)}
    ranks = {
        token.translate(spelling).encode("latin-1"): rank
        for token, rank in tokenizer["model"]["vocab"].items()
        if token not in special
    }
    for byte in range(256):  # a few have no token, and tiktoken needs them all
        ranks.setdefault(bytes([byte]), len(ranks) + len(special))
    return tiktoken.Encoding(
        "smollm2", pat_str=WORDS, mergeable_ranks=ranks, special_tokens=special
    )
