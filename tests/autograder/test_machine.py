"""A mark does not depend on what else the machine was doing."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from autograder.run import supervisor
from autograder.run.turns import Turns
from tests.autograder.running import Grader
from tests.autograder.sample import RIGHT, Work, solved

# Right, unless its process is paused while it waits, as happens to an answer with a time limit.
IMPATIENT = """
import os, time
def add(a, b):
    if {when}:
        open("waiting", "w").close()
        while os.path.exists("waiting"): time.sleep(0.001)
        assert not os.path.exists("paused")
    return {{"result": a + b}}
"""


class Pausing:
    """A sandbox that stops a waiting answer's process for a moment, the first few times."""

    def __init__(self, sandbox, pauses):
        self.sandbox, self.folder, self.pauses = sandbox, sandbox.folder, pauses

    @contextmanager
    def start(self, folder, libraries, limits):
        over = threading.Event()

        def pause(process):
            while not over.wait(0.002):
                if (folder / "scratch/waiting").exists():
                    if self.pauses:
                        self.pauses -= 1
                        process.suspend()
                        time.sleep(0.3)
                        (folder / "scratch/paused").touch()
                        process.resume()
                    (folder / "scratch/waiting").unlink()

        with self.sandbox.start(folder, libraries, limits) as fork, ThreadPoolExecutor() as pool:
            pool.submit(pause, fork._process)
            try:
                yield fork
            finally:
                over.set()


@pytest.fixture
def turns_alone(monkeypatch):
    turns, alone = [], supervisor.TURNS.alone
    monkeypatch.setattr(supervisor.TURNS, "alone", lambda: turns.append(1) or alone())
    return turns


@pytest.mark.parametrize("when", ["a < 1000", "a > 1000"], ids=["visible", "hidden"])
@pytest.mark.parametrize("pauses", [1, 2])
def test_a_slow_failure_counts_only_if_it_happens_again_alone(
    sandbox, sample_solutions, turns_alone, when, pauses
):
    work = solved(add=IMPATIENT.format(when=when))
    backend = Pausing(sandbox, pauses)
    assert ("add" in Grader(backend, sample_solutions)(work).passed) == (pauses == 1)
    assert turns_alone


@pytest.mark.parametrize(
    ("work", "passed", "processes"),
    [(solved(), 3, 1), (Work(add=RIGHT["add"]), 1, 1), (Work(), 0, 0)],
)
def test_a_notebook_with_no_wrong_answer_runs_once_at_most(
    grader, sandbox, monkeypatch, work, passed, processes
):
    starts, start = [], sandbox.start
    monkeypatch.setattr(sandbox, "start", lambda *a: starts.append(a) or start(*a))
    assert (len(grader(work).passed), len(starts)) == (passed, processes)


@pytest.mark.parametrize("size", [10**5, 10**7])
def test_memory_that_one_answer_hoards_costs_no_other(grader, size):
    hoards = f"kept = []\ndef add(a, b):\n    while True: kept.append(bytes({size}))"
    marked = grader(solved(add=hoards))
    assert marked.passed == ["multiply", "divide"]
    assert "MB of memory" in marked.tests["add_test"].error


def test_what_later_cells_do_to_an_answer_costs_no_hidden_test(grader):
    work = solved(add=f"ZERO = [0]\n{RIGHT['add'].replace('a + b', 'a + b + ZERO[0]')}")
    assert "add" in grader(work.before("end", "ZERO[0] = 1")).passed


def test_a_turn_alone_overlaps_with_no_other():
    turns, running, overlaps = Turns(), [], []

    def take(number):
        is_alone = number % 4 == 0
        with turns.alone() if is_alone else turns.beside_others():
            running.append(is_alone)
            time.sleep(0.002)
            overlaps.append(list(running))
            running.remove(is_alone)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(take, range(40)))
    assert all(seen == [True] for seen in overlaps if True in seen)


def test_other_turns_are_taken_together():
    turns = Turns()
    with turns.beside_others(), turns.beside_others():
        assert turns._running == 2
