"""The timeline, the evaluation board and its intervals."""

import asyncio
import inspect
import re
from itertools import cycle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.errors import CourseError
from course.stats import wilson_interval
from course.widgets import Timeline, evaluation_board, timeline
from tests.widgets.samples import words


def test_labels_share_a_scale_and_each_starts_from_its_own_first_call(monkeypatch):
    monkeypatch.setattr(timeline, "perf_counter", iter([10, 11, 11, 12, 50, 51]).__next__)
    chart = Timeline()
    twice = chart.watch("twice", {"abs": abs})
    assert [twice["abs"](-1), twice["abs"](-2)] == [1, 2]
    with pytest.raises(TypeError):
        chart.watch("once", {"abs": abs})["abs"]("<i>")
    bars = re.findall(r"left:([\d.]+)%;width:([\d.]+)%", chart._repr_html_())
    assert bars == [("0.00", "50.00"), ("50.00", "50.00"), ("0.00", "50.00")]
    assert "abs('<i>')✗ failed" in words(chart._repr_html_())


def test_async_functions_stay_async_and_overlap():
    async def meet(barrier):
        await barrier.wait()

    async def both():
        barrier = asyncio.Barrier(2)
        await asyncio.gather(watched(barrier), watched(barrier))

    chart = Timeline()
    watched = chart.watch("together", {"meet": meet})["meet"]
    assert inspect.iscoroutinefunction(watched)
    asyncio.run(both())
    first, second = chart.spans["together"]
    assert max(first.start, second.start) <= min(first.end, second.end)


def test_trials_are_interleaved_and_counted():
    outcomes = cycle([True, False])  # taken in turn, one trial gets every True
    board = evaluation_board({"a": outcomes.__next__, "b": outcomes.__next__}, runs=10)
    assert board.results == {"a": [True] * 10, "b": [False] * 10}
    assert "10 of 1072% to 100%" in words(board.html())
    assert "“a” is ahead" in words(board.html())


def test_a_few_runs_name_no_winner():
    board = evaluation_board({"a": lambda: True, "b": lambda: False}, runs=2)
    assert "overlaps that of “b”" in words(board.html())


def test_the_stop_button_keeps_the_runs_so_far():
    outcomes = [True, False]

    def trial():
        if not outcomes:
            raise KeyboardInterrupt
        return outcomes.pop()

    board = evaluation_board({"a": trial})
    assert board.results == {"a": [False, True]}
    assert "Stopped early: 2 of 12" in words(board.html())


@pytest.mark.parametrize("trials", [{}, {"a": True}, {"a": lambda: None}, {"a": lambda: "no"}])
def test_a_trial_that_gives_no_verdict_is_never_counted(trials):
    with pytest.raises(CourseError):
        evaluation_board(trials)


def test_half_of_a_hundred_is_about_forty_to_sixty_percent():
    assert wilson_interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 500), st.integers(0, 500))
def test_each_end_of_the_interval_is_1_96_standard_errors_from_the_rate(successes, failures):
    runs = successes + failures
    low, high = wilson_interval(successes, runs)
    assert 0 <= low < successes / runs <= high <= 1
    for end in (low, high):
        error = (end * (1 - end) / runs) ** 0.5
        assert abs(successes / runs - end) == pytest.approx(1.96 * error, rel=1e-3)
