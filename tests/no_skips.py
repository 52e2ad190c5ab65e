"""A pytest plugin for CI, where a skipped test means that something was not installed."""

import pytest


def pytest_sessionfinish(session):
    terminal = session.config.pluginmanager.get_plugin("terminalreporter")
    if terminal and (skipped := terminal.stats.get("skipped")):
        terminal.write_line(f"\n{len(skipped)} skipped, and no skip is allowed here.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
