import gc
import importlib

import pytest


@pytest.fixture(scope="module", autouse=True)
def quick_collections():
    """A failed async check collects garbage, which is slow if it must walk these libraries."""
    for library in ("anthropic", "mcp.server", "openai", "pydantic_ai.models.openai"):
        importlib.import_module(library)
    gc.freeze()
    yield
    gc.unfreeze()
