"""Break our own answers in every small way, and see that the visible checks notice.

The operators are mutmut's, and one of ours that drops a statement. Each mutant runs in this
process. One that passes must pass the hidden cases too, and be listed in harmless_mutants.toml.
"""

import tomllib
from difflib import ndiff
from pathlib import Path

import libcst
import pytest
from libcst.metadata import MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators

from course.checks import CheckFailed, results, time_limits
from tests.lessons.bank import LESSON_OF, OWN_SUBJECT, our_answer, run_test_cell

HARMLESS = tomllib.loads(Path(__file__).with_name("harmless_mutants.toml").read_text("utf-8"))
OPERATORS = [
    # One way to spoil a short string is enough.
    *(
        (kind, how)
        for kind, name, how in mutation_operators
        if not name.endswith(("lower", "upper"))
    ),
    (libcst.SimpleStatementLine, lambda line: [line.with_changes(body=[libcst.Pass()])]),
]


def students_lines(source):
    """The numbers of the lines that a student writes."""
    inside = False
    for number, line in enumerate(source.splitlines(), 1):
        inside = "BEGIN SOLUTION" in line or (inside and "END SOLUTION" not in line)
        if inside or "STARTER" in line:
            yield number


def is_prose(node):
    """The wording is the student's own, so to reword it is no fault."""
    strings = libcst.SimpleString | libcst.ConcatenatedString | libcst.FormattedString
    return isinstance(node, strings) and " " in libcst.Module([]).code_for_node(node)


def mutants(source):
    """Each mutant, with the lines that it takes out and puts in."""
    wrapper, lines = MetadataWrapper(libcst.parse_module(source)), set(students_lines(source))
    for node, place in wrapper.resolve(PositionProvider).items():
        if place.start.line in lines and not is_prose(node):
            for kind, operator in OPERATORS:
                for mutated in operator(node) if isinstance(node, kind) else ():
                    code = wrapper.module.deep_replace(node, mutated).code
                    changes = ndiff(source.splitlines(), code.splitlines())
                    shown = [each[0] + each[2:].strip() for each in changes if each[0] in "-+"]
                    yield code, " ".join(shown)


def passes(name, code, hidden):
    try:
        run_test_cell(name, code, hidden)
    except CheckFailed:
        return False
    except NameError as error:  # the mutant dropped the answer itself
        assert error.name == name
        return False
    return True


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
@pytest.mark.parametrize("name", [name for name in LESSON_OF if name not in OWN_SUBJECT])
def test_every_mutant_is_caught_or_harmless(name, monkeypatch):
    monkeypatch.setattr(time_limits, "SPIN_SECONDS", 0.2)
    monkeypatch.setattr(results, "GIVE_UP_SECONDS", 0.5)
    every = dict(mutants(our_answer(name)))
    survivors = {code: change for code, change in every.items() if passes(name, code, False)}
    assert len(survivors) < len(every)
    assert [change for code, change in survivors.items() if not passes(name, code, True)] == []
    settled = [change for changes in HARMLESS.get(name, {}).values() for change in changes]
    assert sorted(set(survivors.values())) == sorted(settled)
