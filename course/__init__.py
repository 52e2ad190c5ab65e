"""What a lesson imports. `course.connect()` gives a real client, for the model `course.MODEL`."""

import os
import sys

from course.download import download
from course.imports import skip_iri_grammar
from course.model.clients import connect, connect_anthropic, connect_anthropic_async, connect_async
from course.model.settings import choose_model, is_grading

__all__ = ["connect", "connect_anthropic", "connect_anthropic_async", "connect_async", "download"]

# pydantic-ai would otherwise print a banner into a cell and look online for a newer version.
os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")
os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")
if "ipykernel" in sys.modules:
    skip_iri_grammar()
    if (_shell := sys.modules["IPython"].get_ipython()) and not is_grading():
        from course.tracebacks import shorten_tracebacks

        shorten_tracebacks(_shell)


def __getattr__(name: str) -> str:
    # Read on each use, so that setting COURSE_MODEL in a cell needs no restart.
    if name == "MODEL":
        return choose_model().name
    raise AttributeError(f"module 'course' has no attribute {name!r}")
