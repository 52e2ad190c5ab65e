"""What a check shows, and what it keeps back."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.authoring.proof import execute
from course.checks import CheckFailed, check, check_hidden, hint, seeded
from course.checks.values import same
from course.errors import CourseError


def answer(source, name):
    namespace = {"__name__": "__main__"}
    execute(source, namespace)
    return namespace[name]


def test_a_failure_shows_the_input_the_result_and_what_was_expected():
    with pytest.raises(CheckFailed) as failure:
        check("add", answer("def add(a, b):\n    return {'result': a - b}", "add"))
    text = "\n".join(failure.value._render_traceback_())
    for part in ("✗ add:", "add(7, 8)", "{'result': -1}", "{'result': 15}", 'hint("add")'):
        assert part in text


def test_an_exception_shows_the_students_line_and_none_of_ours():
    with pytest.raises(CheckFailed) as failure:
        check("add", answer("def add(a, b):\n    return {'result': a + c}", "add"))
    assert "return {'result': a + c}    (line 2, in add)" in str(failure.value)
    assert ".py" not in str(failure.value)


def test_a_hidden_case_cannot_be_printed_or_raised_into_view(capsys):
    nosy = answer("def add(a, b):\n    print(a)\n    raise ValueError(a)", "add")
    with pytest.raises(CheckFailed) as failure:
        check_hidden("add", nosy, [(4321, 1, 4322)])
    assert "4321" not in str(failure.value) + capsys.readouterr().out


def test_hints_come_one_at_a_time(capsys):
    hint("waves")
    assert "Hint 2" not in capsys.readouterr().out
    hint("waves")
    assert "Hint 2 of 3" in capsys.readouterr().out
    with pytest.raises(CourseError, match="no exercise"):
        hint("wave")


def test_hidden_inputs_follow_the_seed(monkeypatch):
    draws = []
    for seed in "aab":
        monkeypatch.setenv("COURSE_SEED", seed)
        draws.append(seeded("add").random())
    assert draws[0] == draws[1] != draws[2]


class Anything:
    __hash__ = None

    def __eq__(self, other):
        return True


data = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(data)
def test_a_value_is_the_same_as_itself_and_not_as_an_impostor(value):
    assert same(value, value)
    assert not same(Anything(), value)
    assert not same([Anything()], [value])


def test_the_students_side_loads_nothing_heavy():
    code = (
        "import sys, course.checks, course.toolkit, course.world, course.widgets, course.servers;"
    )
    code += "course.checks.find('evaluate'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "course.lessons.lesson_13_capstone.checks" in loaded
    assert not {"autograder", "nbgrader", "torch", "openai", "mcp", "jsonschema"} & set(loaded)
