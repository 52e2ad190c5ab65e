"""How much of the context a request takes, by the classroom model's count. No model is needed."""

from functools import lru_cache
from os.path import commonprefix
from typing import Any

from course.model.prompt import END_OF_TURN, count_tokens, render_chat

# A growing conversation is counted again and again, and most of its turns are the same each time.
_turn_tokens = lru_cache(maxsize=1024)(count_tokens)


def tokens_in(messages: Any, tools: Any = None) -> int:
    """The tokens that the model reads when it is sent these messages and tools."""
    return prompt_tokens(render_chat(messages, tools))


def tokens_shared(earlier: Any, later: Any, tools: Any = None) -> int:
    """The tokens at the start of two requests that are the same, and so could be cached."""
    return shared_tokens(render_chat(earlier, tools), render_chat(later, tools))


def prompt_tokens(prompt: str) -> int:
    turns = prompt.split(END_OF_TURN)  # that marker is one token, which joins with no other
    return sum(map(_turn_tokens, turns)) + len(turns) - 1


def shared_tokens(earlier: str, later: str) -> int:
    same = commonprefix([earlier, later])  # noqa: RUF071, since these are no paths
    # A word that is cut in half can take more tokens than the whole one.
    return min(prompt_tokens(same), prompt_tokens(later))
