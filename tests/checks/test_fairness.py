"""A verdict rests neither on the wording of an answer nor on the computer's speed."""

import asyncio
import threading
import time

import pytest

from course.checks import CheckFailed, check, results, time_limits
from course.checks.time_limits import run_coroutine, wait_patiently


def timing_out_with(message):
    def with_time_limit(function, arguments, seconds):
        return function(**arguments) if seconds > 1 else {"error": message}

    return with_time_limit


def declining_with(message):
    def with_approval(function, approve):
        def gated(**arguments):
            approved = approve(function.__name__, arguments) is True
            return function(**arguments) if approved else {"error": message}

        return gated

    return with_approval


@pytest.mark.parametrize(
    "message",
    [
        "Timed out. The call might have gone through.",
        "No reply in time, and the tool is running in the background.",
        "Gave up waiting. Do not assume that nothing happened.",
        "Too slow. We don’t know if it worked.",
        "It could complete later, so check before you retry.",
        "Time is up, but the work was not cancelled.",
    ],
)
def test_a_warning_of_a_late_result_may_be_in_any_words(message):
    check("with_time_limit", timing_out_with(message))


@pytest.mark.parametrize(
    "message",
    ["Timed out.", "Timed out, you may retry.", "Still no result. The call was cancelled."],
)
def test_a_time_out_with_no_warning_or_a_false_one_is_refused(message):
    with pytest.raises(CheckFailed, match="may still finish"):
        check("with_time_limit", timing_out_with(message))


@pytest.mark.parametrize(
    "message",
    ["Denied.", "The user said no.", "They didn’t approve this call.", "Rejected by a person."],
)
def test_a_refusal_may_be_in_any_words(message):
    check("with_approval", declining_with(message))


class PausedEvent(threading.Event):
    """The computer stands still during the first wait, and the event comes just after it."""

    waits = 0

    def wait(self, timeout=None):
        self.waits += 1
        if self.waits == 1:
            time.sleep(0.3)
        return self.waits > 1


def test_a_pause_longer_than_the_patience_does_not_use_it_up():
    assert wait_patiently(PausedEvent(), 0.1)
    assert not wait_patiently(threading.Event(), 0.1)


def test_calls_that_never_overlap_are_found_out(monkeypatch):
    monkeypatch.setattr(results, "GIVE_UP_SECONDS", 0.05)
    meeting = results.Meeting(2)
    meeting.attend()
    meeting.attend()
    assert meeting.gave_up


def test_an_answer_that_waits_for_ever_is_given_up_on(monkeypatch):
    monkeypatch.setattr(time_limits, "PATIENCE_SECONDS", 0.1)
    with pytest.raises(CheckFailed, match="still waiting"):
        run_coroutine(asyncio.Event().wait())
