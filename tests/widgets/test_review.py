from collections import Counter

import pytest

from course.errors import CourseError
from course.widgets import flashcards, quiz, review_file
from course.widgets.quiz import shuffled
from tests.widgets.samples import live, press, shown, static

REVIEW = """
[[question]]
ask = "Who runs `add(<x>)`?"
right = ["Your code", "Only it can."]
wrong = [["The model", "It only writes."], ["The provider", "It never sees it."]]
[[question]]
ask = "What ties a result to its call?"
right = ["The id", "It is repeated."]
wrong = [["The name", "Names repeat."]]
[[card]]
front = "First front"
back = "First back"
[[card]]
front = "Second front"
back = "Second back"
"""


@pytest.fixture(autouse=True)
def reviews(tmp_path, monkeypatch):
    (tmp_path / "03.toml").write_text(REVIEW)
    monkeypatch.setattr(review_file, "files_named", lambda name: {"03": tmp_path / "03.toml"})


def choose(panel, question, text):
    press(panel, "ABC"[[option.text for option in panel.questions[question].options].index(text)])


def test_a_wrong_choice_gives_only_its_own_reason_and_the_right_one_gives_all():
    panel = quiz("03")
    assert '<code class="tc-inline">add(&lt;x&gt;)</code>' in live(panel)
    choose(panel, 0, "The model")
    assert "✗ Not this one. It only writes." in shown(panel)
    assert "Only it can" not in shown(panel)
    choose(panel, 0, "Your code")
    assert "✓ Right. Only it can." in shown(panel)
    assert "It never sees it" in shown(panel)


def test_the_score_counts_first_tries():
    panel = quiz("03")
    choose(panel, 0, "The model")
    choose(panel, 0, "Your code")
    assert "Finished" not in shown(panel)
    press(panel, "Next question")
    assert "The provider" not in shown(panel)
    choose(panel, 1, "The id")
    assert "1 of 2 right at the first try" in shown(panel)
    press(panel, "Start again")
    assert "✓" not in shown(panel)


def test_position_gives_nothing_away_and_never_changes():
    entries = [
        {"ask": f"Question {n}", "right": ["r", ""], "wrong": [["w", ""]] * 3} for n in range(400)
    ]
    places = Counter([o.text for o in shuffled(entry).options].index("r") for entry in entries)
    assert all(70 < places[place] < 130 for place in range(4))
    assert quiz("03").questions == quiz("03").questions


def test_static_pictures_keep_answers_closed():
    for panel, secret in ((quiz("03"), "Only it can"), (flashcards("03"), "First back")):
        before = static(panel).split("</style>")[1].split(secret)[0]
        assert before.rindex("</summary>") > before.rindex("<summary")
        assert before.count("<details") == before.count("</details>") + 1
        assert " open" not in before.split("<details")[-1]


def test_a_card_not_known_comes_round_again():
    panel = flashcards("03")
    assert "First back" not in shown(panel)
    press(panel, "Turn it over")
    assert "First back" in shown(panel)
    press(panel, "Ask me again later", "Turn it over", "I knew it")
    assert "1 card to goFirst front" in shown(panel)
    press(panel, "Turn it over", "I knew it")
    assert "You knew every card" in shown(panel)


def test_an_unknown_lesson_lists_the_known_ones():
    with pytest.raises(CourseError, match="Try: 03"):
        quiz("99")
