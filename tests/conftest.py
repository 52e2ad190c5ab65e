import pytest


@pytest.fixture(autouse=True)
def no_hosted_model(monkeypatch):
    """A developer's own settings must never send a test to a paid endpoint."""
    monkeypatch.delenv("COURSE_MODEL", raising=False)
    for vendor in ("OPENAI", "ANTHROPIC"):
        monkeypatch.delenv(f"{vendor}_API_KEY", raising=False)
        monkeypatch.delenv(f"{vendor}_BASE_URL", raising=False)


@pytest.hookimpl(tryfirst=True)  # before xdist reads the groups
def pytest_collection_modifyitems(items):
    """A file's tests share fixtures, and the model's share a server, so each set has one worker.

    The model's take longest, and go first.
    """
    for item in items:
        group = "model" if item.get_closest_marker("model") else item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group(group))
    items.sort(key=lambda item: not item.get_closest_marker("model"))
