"""All that differs between one API and another."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from course.model.conversation import Json, Request
from course.model.dialects.fields import Fields
from course.model.dialects.reader import Reader
from course.model.pieces import Piece


class Dialect(NamedTuple):
    """Each writer takes the pieces of a reply, and the body of the request that it answers."""

    path: str
    fields: Fields
    reader: type[Reader]  # with the API's limits
    read_request: Callable[[Json], Request]
    write_reply: Callable[[Iterable[Piece], Json], Json]
    write_stream: Callable[[Iterable[Piece], Json], Iterator[Json]]
    count_path: str | None = None  # where a request's tokens are counted
    refuse_by_version: Callable[[Mapping[str, str], Json], None] = lambda headers, body: None
