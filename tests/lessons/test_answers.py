"""Every exercise, against its bank of answers.

`right` ones pass. `wrong` ones fail the visible check, with the diagnosis that they name.
`fitted` ones hard-code the visible cases: they pass that check, and fail the hidden tests.
"""

import pytest

from course.checks import CheckFailed, check_hidden, find
from tests.lessons.bank import LESSON_OF, OWN_SUBJECT, answers, our_answer, run_test_cell

# Their visible cases leave no other input to try.
ALL_VISIBLE = {"query_description", *OWN_SUBJECT}


def each(kind):
    return [
        pytest.param(answer, id=f"{name}-{number}")
        for name in LESSON_OF
        for number, answer in enumerate(answers(name, kind))
    ]


@pytest.mark.parametrize("name", LESSON_OF)
def test_each_exercise_has_enough_answers_and_hints(name):
    assert len(answers(name, "right")) >= 2
    assert len(answers(name, "wrong")) >= 2
    assert 2 <= len(find(name).hints) <= 3


@pytest.mark.parametrize("name", LESSON_OF)
def test_our_solution_passes_hidden_cases_that_are_new_for_each_seed(name, monkeypatch, capsys):
    """So an answer that hard-codes the cases of the check, or of a classmate, earns nothing."""
    drawn = set()

    def spy(name, answer, cases):
        drawn.add(repr(cases))
        check_hidden(name, answer, cases)

    monkeypatch.setattr("course.checks.check_hidden", spy)
    for seed in range(3):
        monkeypatch.setenv("COURSE_SEED", str(seed))
        run_test_cell(name, our_answer(name), hidden=True)
    assert capsys.readouterr().out.count(f"✓ {name}") == 3
    assert len(drawn) > 1 or name in ALL_VISIBLE


@pytest.mark.parametrize("answer", each("right"))
def test_right_answers_pass_the_visible_and_the_hidden_cases(answer, request, monkeypatch, capsys):
    monkeypatch.setenv("COURSE_SEED", request.node.callspec.id)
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


NONSENSE = ["7", "'text'", "[]", "{}", "[[{}]]", "([], [])", "({}, {})", "{'error': [], 'rows': 1}"]


@pytest.mark.parametrize("name", LESSON_OF)
def test_nonsense_gets_a_diagnosis_and_no_traceback(name):
    is_async = f"async def {name}" in our_answer(name)
    for value in NONSENSE:
        if name == "calculator_tests":
            code = f"test_multiply = test_divide = test_divide_by_zero = lambda agent: {value}"
        elif f"def {name}" in our_answer(name):
            code = f"{'async ' * is_async}def {name}(*given, **named):\n    return {value}"
        else:
            code = f"{name} = {value}"
        with pytest.raises(CheckFailed):
            run_test_cell(name, code, hidden=False)
