"""Every exercise, against the model-written answers in answers/.

An entry is whole `code`, or our solution with each [old, new] of `swap` applied.
`right` ones pass. `wrong` ones fail the visible check with a message that has `says` in it.
`fitted` ones hard-code the visible cases: they pass that check, and fail the hidden tests.
"""

import tomllib
from pathlib import Path

import pytest

from course.checks import CheckFailed, find
from tests.lessons.running import LESSONS, execute, exercises, graded_code, namespace_with

ANSWERS = {
    name: entries
    for path in (Path(__file__).parent / "answers").glob("*.toml")
    for name, entries in tomllib.loads(path.read_text(encoding="utf-8")).items()
}
LESSON_OF = {name: lesson for lesson in LESSONS for name in exercises(lesson)}
# Its hidden tests hold nothing back, since a description has no other inputs to be tried on.
ALL_VISIBLE = {"query_description"}


def entries(kind):
    return [
        pytest.param(name, entry, id=f"{name}-{number}")
        for name in LESSON_OF
        for number, entry in enumerate(ANSWERS.get(name, {}).get(kind, []))
    ]


def run_test_cell(name, entry, hidden):
    cells = graded_code(LESSON_OF[name])
    answer = entry.get("code", cells[name])
    for old, new in entry.get("swap", []):
        assert old in answer, f"the solution no longer has {old!r}"
        answer = answer.replace(old, new)
    test = cells[f"{name}_test"]
    namespace = namespace_with(LESSON_OF[name], name, answer)
    execute(test if hidden else test.partition("### BEGIN HIDDEN TESTS")[0], namespace)


@pytest.mark.parametrize("name", LESSON_OF)
def test_each_exercise_has_enough_answers_and_hints(name):
    assert len(ANSWERS[name]["right"]) >= 2
    assert len(ANSWERS[name]["wrong"]) >= (3 if name in ALL_VISIBLE else 2)
    assert name in ALL_VISIBLE or ANSWERS[name]["fitted"]
    assert 2 <= len(find(name).hints) <= 3


@pytest.mark.parametrize("name", LESSON_OF)
def test_our_solution_passes_whatever_the_seed(name, monkeypatch, capsys):
    for seed in range(4):
        monkeypatch.setenv("COURSE_SEED", str(seed))
        run_test_cell(name, {}, hidden=True)
    assert capsys.readouterr().out.count(f"✓ {name}") == 4


@pytest.mark.parametrize(("name", "entry"), entries("right"))
def test_right_answers_pass(name, entry, capsys):
    run_test_cell(name, entry, hidden=True)
    assert f"✓ {name}" in capsys.readouterr().out


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
@pytest.mark.parametrize(("name", "entry"), entries("wrong"))
def test_wrong_answers_are_diagnosed(name, entry):
    with pytest.raises(CheckFailed) as failure:
        run_test_cell(name, entry, hidden=False)
    assert entry["says"] in f"{failure.value.headline} {failure.value.advice}"


@pytest.mark.parametrize(("name", "entry"), entries("fitted"))
def test_hard_coding_the_visible_cases_fails(name, entry):
    run_test_cell(name, entry, hidden=False)
    with pytest.raises(CheckFailed) as failure:
        run_test_cell(name, entry, hidden=True)
    assert entry["says"] in f"{failure.value.headline} {failure.value.advice}"
    assert not failure.value.evidence
