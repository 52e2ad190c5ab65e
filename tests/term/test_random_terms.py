"""The rules of a term, over seeded random terms: any order, with repeats and kills."""

import json
import random
import re
from contextlib import suppress

import pytest

from tests.autograder.sample import RIGHT, SUMS, WORDS, Work
from tests.term.instructor import SCHEMA, Killed, killed_at, zipped

PEOPLE = {"Ann Lee": 12, "Bo Ng": 34, "Zoë Roy": 56}
ROSTER = "name\n" + "\n".join(PEOPLE)
POINTS = {"add": 1, "multiply": 2, "divide": 3}
BY_HAND = {"Weak.": 0.5, "Fair.": 1, "Good.": 2}
DUE, EARLY, LATE = "2027-01-10", b"2027-01-09 12:00:00 UTC", b"2027-01-12 12:00:00 UTC"


def random_copy(dice):
    """A lesson, a notebook with some work in it, and what that is worth once it is marked."""
    if dice.random() < 0.5:
        names = dice.sample(sorted(POINTS), dice.randint(1, 3))
        return SUMS, bytes(Work(**{n: RIGHT[n] for n in names})), sum(POINTS[n] for n in names)
    text, is_right = dice.choice(sorted(BY_HAND)), dice.random() < 0.5
    work = Work(WORDS, why=text, schema=SCHEMA if is_right else "schema = {}")
    return WORDS, bytes(work), BY_HAND[text] + is_right


def random_term(dice):
    """The downloads, every copy in them, and the marks that the rules call for."""
    pools = {name: [random_copy(dice) for _ in range(4)] for name in PEOPLE}
    downloads, copies, best = [], set(), {}
    for week in range(4):
        files, layout = {}, dice.choice(["canvas", "moodle", "folders", "folders"])
        for name in dice.sample(sorted(PEOPLE), dice.randint(2, 3)):
            lesson, work, worth = dice.choice(pools[name])
            other = Work(WORDS if lesson == SUMS else SUMS)
            own = dice.choice(
                [{"a.ipynb": work}, {"w.zip": zipped({"a.ipynb": work, "b.ipynb": other})}]
            )
            if dice.random() < 0.2:
                own["broken.ipynb"] = work[:-99]
            number = 1000 * week + PEOPLE[name]
            start = {
                "canvas": f"{''.join(reversed(name.lower().split()))}_{PEOPLE[name]}_{number}_",
                "moodle": f"{name}_{number}_assignsubmission_file/",
                "folders": f"{dice.choice([name, name.lower()])}/",
            }[layout]
            if layout == "folders":
                own["timestamp.txt"] = dice.choice([EARLY, LATE])
            files |= {start + file: content for file, content in own.items()}
            copies.add(work)
            earned = 0 if own.get("timestamp.txt") == LATE else worth
            best[name, lesson] = max(best.get((name, lesson), 0), earned)
        downloads.append(files)
    return downloads, copies, best


def marks(me):
    rows = (
        (name, lesson, row) for lesson in (SUMS, WORDS) for name, row in me.rows(lesson).items()
    )
    return {(name, lesson): float(row["score"]) for name, lesson, row in rows if row["score"]}


def written_answer(me, student):
    path = me.folder / "autograded" / student / WORDS / f"{WORDS}.ipynb"
    cells = json.loads(path.read_bytes())["cells"] if path.exists() else []
    return next((cell["source"] for cell in cells if cell["id"] == "id-why"), None)


def mark_what_waits(me):
    """All that Formgrader shows as waiting, whether or not the last run was finished."""
    with me.gradebook() as book:
        waiting = [s.student_id for s in book.assignment_submissions(WORDS) if s.needs_manual_grade]
    for student in waiting:
        if text := written_answer(me, student):
            me.mark(student, WORDS, "why", BY_HAND[text], f"About {text}")
    return waiting


@pytest.mark.parametrize("seed", range(5))
def test_the_rules_hold(me, seed):
    dice = random.Random(seed)
    downloads, copies, best = random_term(dice)
    me.penalise_after(DUE, SUMS, WORDS)
    before = marks(me.grade(roster=ROSTER))
    order = downloads + dice.sample(downloads, 1)
    dice.shuffle(order)
    for files in order:
        while dice.random() < 0.5:
            with suppress(Killed), killed_at(dice.randrange(90)):
                me.grade(files)
            if dice.random() < 0.5:
                mark_what_waits(me)
        now = marks(me.grade(files))
        assert all(now[place] >= score for place, score in before.items()), "a mark fell"
        told = {(row[1], row[2]): row[4] for row in me.table("changes.csv")[1:]}
        assert {place: float(told[place].split()[0]) for place in now} == now
        before = now
        if dice.random() < 0.5:
            mark_what_waits(me)
    while mark_what_waits(me):
        me.grade()
    assert marks(me.grade()) == best
    assert copies <= {path.read_bytes() for path in me.folder.glob(".course/copies/*/*")}
    with me.gradebook() as book:
        for (name, lesson), score in best.items():
            student = me.rows(lesson)[name]["id"]
            submission = book.find_submission(lesson, student)
            assert submission.score - (submission.late_submission_penalty or 0) == score
            if lesson == WORDS:
                comments = re.findall(r"About (\w+\.)", me.feedback(name))
                assert comments == [written_answer(me, student)]
