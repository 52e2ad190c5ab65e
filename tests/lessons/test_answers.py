"""Every exercise, against its bank of answers.

`right` ones pass. `wrong` ones fail the visible check, with the diagnosis that they name.
`fitted` ones hard-code the visible cases: they pass that check, and fail the hidden tests.
"""

import pytest

from course.checks import CheckFailed, find
from tests.lessons.bank import LESSON_OF, answers, our_answer, run_test_cell

# Its hidden tests hold nothing back, since a description has no other inputs to be tried on.
ALL_VISIBLE = {"query_description"}


def each(kind):
    return [
        pytest.param(answer, id=f"{name}-{number}")
        for name in LESSON_OF
        for number, answer in enumerate(answers(name, kind))
    ]


@pytest.mark.parametrize("name", LESSON_OF)
def test_each_exercise_has_enough_answers_and_hints(name):
    assert len(answers(name, "right")) >= 2
    assert len(answers(name, "wrong")) >= (3 if name in ALL_VISIBLE else 2)
    assert name in ALL_VISIBLE or answers(name, "fitted")
    assert 2 <= len(find(name).hints) <= 3


@pytest.mark.parametrize("name", LESSON_OF)
def test_our_solution_passes_whatever_the_seed(name, monkeypatch, capsys):
    for seed in range(4):
        monkeypatch.setenv("COURSE_SEED", str(seed))
        run_test_cell(name, our_answer(name), hidden=True)
    assert capsys.readouterr().out.count(f"✓ {name}") == 4


@pytest.mark.parametrize("answer", each("right"))
def test_right_answers_pass(answer, capsys):
    run_test_cell(answer.exercise, answer.code, hidden=True)
    assert f"✓ {answer.exercise}" in capsys.readouterr().out


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
@pytest.mark.parametrize("answer", each("wrong"))
def test_wrong_answers_are_diagnosed(answer):
    with pytest.raises(CheckFailed) as failure:
        run_test_cell(answer.exercise, answer.code, hidden=False)
    assert answer.says in f"{failure.value.headline} {failure.value.advice}"


@pytest.mark.parametrize("answer", each("fitted"))
def test_hard_coding_the_visible_cases_fails(answer):
    run_test_cell(answer.exercise, answer.code, hidden=False)
    with pytest.raises(CheckFailed) as failure:
        run_test_cell(answer.exercise, answer.code, hidden=True)
    assert answer.says in f"{failure.value.headline} {failure.value.advice}"
    assert not failure.value.evidence
