"""All that differs between one API and another."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from course.model.conversation import Json, Request
from course.model.dialects.reader import Reader
from course.model.pieces import Piece


class Dialect(NamedTuple):
    path: str
    reader: type[Reader]
    read_request: Callable[[Json], Request]
    write_reply: Callable[[Iterable[Piece], str], Json]
    write_stream: Callable[[Iterable[Piece], str], Iterator[Json]] | None = None
    longest_name: int = 64
