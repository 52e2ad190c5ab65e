"""End a reply at the first of the caller's stop sequences, and say which one it was."""

from collections.abc import Iterable, Iterator

from course.model.conversation import Request
from course.model.pieces import End, Piece, Text
from course.model.prompt import count_tokens, request_tokens


def until_stop(pieces: Iterable[Piece], request: Request) -> Iterator[Piece]:
    if not request.stop:
        yield from pieces
        return
    # A sequence may arrive in several pieces, so the end of the text is held back.
    held_back = max(map(len, request.stop)) - 1
    text, sent = "", 0
    for piece in pieces:
        if not isinstance(piece, Text):
            if text[sent:]:
                yield Text(text[sent:])
            sent = len(text)
            yield piece
            continue
        text += piece.text
        starts = {stop: start for stop in request.stop if (start := text.find(stop, sent)) >= 0}
        met = min(starts, key=lambda stop: starts[stop] + len(stop), default=None)
        certain = len(text) - held_back if met is None else starts[met]
        if certain > sent:
            yield Text(text[sent:certain])
            sent = certain
        if met is not None:
            yield End(False, request_tokens(request), count_tokens(text[:sent] + met), met)
            return
