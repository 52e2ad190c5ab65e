"""The literal text that the classroom model reads, and its length in tokens. No model is needed."""

import json
import re
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from course.model.conversation import Call, Conversation, Json, Request, Tool, Turn
from course.model.dialects.chat import write_call, write_tool
from course.model.reading import read
from course.paths import ASSETS

if TYPE_CHECKING:
    import jinja2
    import tokenizers

TEMPLATE = ASSETS / "chat-template.jinja"
TOKENIZER = ASSETS / "tokenizer.json"
CONTEXT_TOKENS = 8192
END_OF_TURN = "<|end_of_text|>"
# The start of each token that gives a prompt its structure.
MARKER = re.compile(r"<(?=\||/?(tools|tool_call|tool_response)>)")


def as_chat(conversation: Conversation) -> Json:
    """The messages and tools that a chat template is given."""
    messages = [_message(turn) for turn in _results_in_call_order(conversation.turns)]
    tools = [_definition(tool) for tool in conversation.tools]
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
    return len(_token_ids(text))


def split_tokens(text: str) -> list[str]:
    return [tokenizer().decode([token], skip_special_tokens=False) for token in _token_ids(text)]


def shown_for(request: Request) -> Conversation:
    """What a model reads for this request."""
    shown = replace(request.conversation, tools=request.offered)
    return shown if request.output_schema is None else asking_for(request.output_schema, shown)


def request_tokens(request: Request) -> int:
    return count_tokens(render(shown_for(request)))


def asking_for(schema: Json, conversation: Conversation) -> Conversation:
    turns, instruction = conversation.turns, schema_instruction(schema)
    if turns and turns[0].role == "system":
        turns, instruction = turns[1:], f"{turns[0].text}\n\n{instruction}"
    return replace(conversation, turns=(Turn("system", instruction), *turns))


def schema_instruction(schema: Json) -> str:
    """The words that ask for structured output. They end the system prompt."""
    return "Give the final answer as JSON that fits this schema: " + _compact(schema)


def tool_tokens(definition: Any) -> int:
    """What one tool adds to every request. It takes a definition in any dialect."""
    tools = (definition,) if isinstance(definition, Tool) else read([], [definition]).tools
    if not tools:
        raise ValueError(f"This is not a tool definition: {definition!r:.80}")
    return count_tokens(_compact(_definition(tools[0])["function"]) + "\n")


def _compact(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _definition(tool: Tool) -> Json:
    return write_tool(tool.name, tool.description, tool.parameters)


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
    """Break up markers, so that no text can close its turn and open another."""
    if isinstance(value, dict):
        return {_inert(key): _inert(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_inert(item) for item in value]
    return MARKER.sub("< ", value) if isinstance(value, str) else value


@cache
def _template() -> "jinja2.Template":
    import jinja2

    environment = jinja2.Environment(trim_blocks=True)
    environment.filters["tojson"] = partial(json.dumps, ensure_ascii=False)
    return environment.from_string(TEMPLATE.read_text(encoding="utf-8"))


@cache
def tokenizer() -> "tokenizers.Tokenizer":
    import psutil
    import tokenizers

    loaded = tokenizers.Tokenizer.from_file(str(TOKENIZER))
    if hasattr(psutil, "heap_trim"):  # reading the file leaves 30 MB free but held, in each kernel
        psutil.heap_trim()
    return loaded


def _token_ids(text: str) -> list[int]:
    # Half of a surrogate pair, which JSON can hold, is no text to the tokenizer.
    ids: list[int] = tokenizer().encode(text.encode(errors="replace").decode()).ids
    return ids
