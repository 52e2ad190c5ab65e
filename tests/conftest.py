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
    """A file's tests share fixtures, so each file has one worker."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.nodeid.partition("::")[0]))
