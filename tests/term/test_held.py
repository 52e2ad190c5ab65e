"""The instructor's decision on work that tampered with its tests."""

import pytest

from course.errors import CourseError
from tests.autograder.sample import RIGHT, Work, solved

TAMPERED = solved().append_to("add", "# TAMPERS")


@pytest.mark.parametrize(("decision", "score"), [("accept", "6"), ("reject", "0")])
def test_one_option_decides_and_the_decision_stays(me, decision, score):
    me.grade({"ann/a.ipynb": TAMPERED, "bo/a.ipynb": TAMPERED})
    assert f"--{decision} ann" in me.text("class.html")
    assert "tamper" not in me.feedback("ann")
    assert me.grade(**{decision: ["ann"]}).result("ann") == (score, "graded")
    assert me.grade(regrade=True).result("ann") == (score, "graded")
    assert me.result("bo") == ("", "held")


def test_a_decision_does_not_cover_a_copy_that_comes_with_it(me):
    me.grade({"ann/a.ipynb": Work(add=f"{RIGHT['add']}  # TAMPERS")})
    assert me.grade({"ann/b.ipynb": TAMPERED}, accept=["ann"]).result("ann") == ("1", "held")


def test_rejecting_leaves_an_honest_copy_its_marks(me):
    me.grade({"ann/a.ipynb": Work(add=RIGHT["add"]), "ann/b.ipynb": TAMPERED})
    assert me.grade(reject=["ann"]).result("ann") == ("1", "graded")


def test_tampering_is_told_until_it_is_decided_though_another_copy_counts(me):
    me.grade({"ann/a.ipynb": TAMPERED, "ann/a (1).ipynb": solved()})
    assert me.result("ann") == ("6", "graded")
    assert "a.ipynb does not count, but is held" in me.text("class.html")
    assert "tampers" not in me.grade(reject=["ann"]).text("class.html")


def test_a_decision_on_nothing_is_refused(me):
    with pytest.raises(CourseError, match="no notebook that is held"):
        me.grade({"ann/a.ipynb": solved()}).grade(accept=["ann"])
