import pytest


@pytest.fixture(autouse=True)
def every_press_counts(monkeypatch):
    """These tests press buttons faster than any double click."""
    monkeypatch.setattr("course.widgets.panel.DOUBLE_CLICK_SECONDS", 0)
