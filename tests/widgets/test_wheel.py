import random
import re

import pytest

from course.errors import CourseError
from course.model.local import client
from course.model.prompt import END_OF_TURN
from course.widgets import wheel
from course.widgets.wheel.drawing import draw_wheel
from tests.widgets.samples import SALES, press, shown

ODDS = {
    "": [("<", 0.6), ("Hello", 0.3)],
    "<": [("tool", 0.99)],
    "<tool": [(">", 0.99)],
    "<tool>": [("sales", 0.5), ("add", 0.4)],
}


@pytest.fixture
def prompts(monkeypatch):
    """Puts a fixed table in the model's place, and lists the prompts that it was given."""
    seen = []

    def next_tokens(prompt):
        seen.append(prompt)
        return ODDS.get(prompt.split("assistant<|end_of_role|>")[-1], [(END_OF_TURN, 1.0)])

    monkeypatch.setattr(client, "next_tokens", next_tokens)
    return seen


def test_skipping_stops_at_the_next_real_choice_and_at_the_end(prompts):
    panel = wheel("Sales?", [SALES])
    press(panel, "Skip to the next real choice")
    assert panel.reply == "<tool>"
    assert "sales 50.0%" in shown(panel)
    press(panel, "Skip to the next real choice", "Spin", "Take the likeliest")
    assert panel.reply == "<tool>sales" + END_OF_TURN
    assert "has ended" in shown(panel)
    press(panel, "Back", "Back")
    assert panel.odds == ODDS["<tool>"]


def test_spins_follow_the_odds(prompts):
    random.seed(0)
    panel, replies = wheel("Sales?"), []
    for _ in range(200):
        press(panel, "Start again", "Spin")
        replies.append(panel.reply)
    assert 110 < replies.count("<") < 155
    assert set(replies) == {"<", "Hello"}


def test_a_spin_stops_with_the_chosen_slice_under_the_pointer():
    (turn,) = re.findall(r"--turn:([\d.]+)turn", draw_wheel(ODDS[""], landing=1))
    assert 0.6 < -float(turn) % 1 < 0.9


def test_edits_reach_the_prompt(prompts):
    panel = wheel("Sales?", [SALES])
    press(panel, "Take the likeliest")
    panel.descriptions[0].value = "Tells the weather."
    press(panel, "Apply my edits")
    assert "Tells the weather." in prompts[-1]
    assert panel.reply == "<"
    panel.question.value = "Rain?"
    press(panel, "Apply my edits")
    assert "Rain?" in prompts[-1]
    assert panel.reply == ""


def test_a_failure_is_shown_and_changes_nothing(prompts, monkeypatch):
    panel = wheel("Sales?")
    monkeypatch.setattr(client, "next_tokens", lambda prompt: 1 / 0)
    press(panel, "Spin")
    assert "ZeroDivisionError" in shown(panel)
    assert (panel.reply, panel.odds) == ("", ODDS[""])


def test_a_malformed_tool_is_not_dropped_in_silence():
    with pytest.raises(CourseError, match=r"tools\[1\]"):
        wheel("Sales?", [SALES, "add"])


@pytest.mark.model
def test_the_real_models_odds_move_when_a_description_changes():
    panel = wheel("What were EMEA sales in 2026-11?", [SALES])
    before = panel.odds
    assert 0 < sum(probability for _, probability in before) <= 1.001
    panel.descriptions[0].value = "Deletes a customer. Never use it to look anything up."
    press(panel, "Apply my edits")
    assert panel.status.value == ""
    assert panel.odds != before
