"""Every live cell, against stand-ins for hosted models. docs/models.md has the table of results.

This shows which requests are refused. It says nothing of what a real model would answer.
"""

import pytest

from autograder.authoring.proof import execute, new_namespace
from course.model import hosted
from course.model.local import client
from tests.lessons import stand_ins
from tests.lessons.running import LESSONS, read

VENDORS = {
    "gpt-6-luna": stand_ins.openai_model,
    "claude-opus-5-6": stand_ins.claude_model,
    "granite4": stand_ins.ollama,
}
# Words from each refusal that a lesson shows on purpose, or that the course recovers from.
EXPECTED_REFUSALS = {
    ("03", "gpt-6-luna"): ["must follow the assistant message"],
    ("03", "claude-opus-5-6"): ["must follow the assistant message", "forced tool_choice"],
    ("09", "claude-opus-5-6"): ["input_schema", "input_examples", "Not found"],
    ("12", "claude-opus-5-6"): ["must be unique"],
    ("15", "gpt-6-luna"): ["not in this API's shape"],
    ("15", "granite4"): ["not in this API's shape", *["previous_response_id"] * 2],
}
# The cells that fail, as their lessons say: Anthropic has no Responses, and Ollama stores none.
EXPECTED_FAILURES = {
    ("09", "claude-opus-5-6"): ["NotFoundError"],
    ("15", "granite4"): ["previous_response_id"] * 2,
}
NOT_OFFERED = {("15", "claude-opus-5-6")}


def cells_to_run(lesson):
    """All but the checks and the claims, as far as the last live cell."""
    cells = [cell for cell in read(lesson).cells if cell.cell_type == "code"]
    last = max(n for n, cell in enumerate(cells) if "live" in cell.metadata.get("tags", ()))
    # Lesson 4's demonstrations spend seconds asleep, and no live cell rests on them.
    skipped = {"claim", "demo"} if lesson.startswith("04") else {"claim"}
    for cell in cells[: last + 1]:
        is_check = cell.metadata.get("nbgrader", {}).get("grade")
        if not (is_check or cell.id == "install" or skipped & set(cell.metadata.get("tags", ()))):
            yield cell


@pytest.mark.parametrize(
    ("lesson", "name"),
    [(each, name) for each in LESSONS for name in VENDORS if (each[:2], name) not in NOT_OFFERED],
)
def test_the_live_cells_run(lesson, name, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(hosted, "_needs_reasoning_off", set())
    # The wheel, and Anthropic's client under another vendor's name, keep to the classroom model.
    monkeypatch.setattr(client.LocalModel, "__call__", staticmethod(stand_ins.fixed_rule))
    monkeypatch.setattr(client, "next_tokens", lambda *args, **more: [("a", 1.0)])
    namespace, failures = new_namespace(), []
    with stand_ins.serving(VENDORS[name]) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("COURSE_MODEL", name)
        for vendor, address in {"OPENAI": f"{url}/v1", "ANTHROPIC": url}.items():
            monkeypatch.setenv(f"{vendor}_BASE_URL", address)
            monkeypatch.setenv(f"{vendor}_API_KEY", "stand-in-key")
        for cell in cells_to_run(lesson):
            try:
                execute(cell.source, namespace)
            except Exception as error:
                failures.append(f"{cell.id}: {error!r}")
    assert any(status == 200 for status, _ in server.outcomes)
    assert_each(failures, EXPECTED_FAILURES.get((lesson[:2], name), []))
    refusals = [text for status, text in server.outcomes if status != 200]
    refusals = [text for text in refusals if "set reasoning_effort" not in text]
    assert_each(refusals, EXPECTED_REFUSALS.get((lesson[:2], name), []))
    for ending in ('"length"', '"max_tokens"', '"incomplete"'):
        assert not any(ending in text for _, text in server.outcomes), "thinking used every token"


def assert_each(texts, expected):
    assert len(texts) == len(expected), texts
    assert all(words in text for text, words in zip(texts, expected, strict=True)), texts
