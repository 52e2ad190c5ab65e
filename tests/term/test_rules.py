"""The rules of a term, case by case."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing, suppress
from pathlib import Path
from unittest.mock import patch

import pytest
from nbgrader.utils import compute_checksum

from autograder.intake.collect import read_time
from course.errors import CourseError
from tests.autograder.sample import RIGHT, SUMS, WORDS, Work, graded, hand_in, solved
from tests.term.instructor import SCHEMA, Instructor, Killed, killed_at, zipped

STARTED = Work(add=RIGHT["add"])


def words(text="Because."):
    return Work(WORDS, why=text, schema=SCHEMA)


def blank_of_an_earlier_version():
    work, cell = Work(), graded("add", "def add(x, y):\n    ...", solution=True)
    cell.metadata.nbgrader.checksum = compute_checksum(cell)
    return work.change("add", source=cell.source, metadata=cell.metadata)


@pytest.mark.parametrize(
    "again", [Work(), STARTED, blank_of_an_earlier_version(), bytes(solved())[:-9]]
)
def test_a_worse_copy_in_a_later_bundle_lowers_nothing(me, again):
    me.grade({"leeann_12_900_a.ipynb": solved()})
    me.grade({"leeann_12_950_my-work.zip": zipped({"a.ipynb": again, "b.ipynb": words()})})
    assert me.result("leeann_12") == ("6", "graded")
    kept = me.folder / "submitted" / "leeann_12" / SUMS / f"{SUMS}.ipynb"
    assert kept.read_bytes() == bytes(solved())


@pytest.mark.parametrize("untouched", [Work(), blank_of_an_earlier_version()])
def test_untouched_lessons_in_a_bundle_were_not_handed_in(me, untouched):
    me.grade({"leeann_12_900_my-work.zip": zipped({"a.ipynb": untouched, "b.ipynb": words()})})
    assert me.result("leeann_12") == ("", "missing")


def test_an_old_download_run_again_changes_nothing(me, capsys):
    week_1 = {"ann/a.ipynb": STARTED, "ann/b.ipynb": words()}
    me.grade(week_1).grade({"ann/a.ipynb": solved()}).mark("ann", WORDS, "why", 2)
    before, ran = me.grade().text("grades.csv"), len(me.ran)
    assert "ann, 01_sums: 1 -> 6: another copy, a.ipynb, counts" in capsys.readouterr().out
    assert me.grade(week_1).text("grades.csv") == before
    assert len(me.ran) == ran
    assert "Changed: 0." in capsys.readouterr().out
    assert [row[2:4] for row in me.table("copies.csv") if row[1] == SUMS] in (
        [["1", ""], ["6", "yes"]],
        [["6", "yes"], ["1", ""]],
    )


def test_the_best_copy_is_chosen_after_the_penalty(me):
    me.penalise_after("2027-01-10", SUMS)
    early, late = b"2027-01-09 12:00:00 UTC", b"2027-01-12 12:00:00 UTC"
    me.grade({"ann/a.ipynb": solved(), "bo/a.ipynb": STARTED} | stamps(early, "ann", "bo"))
    names = ("ann", "bo", "cy")
    me.grade({f"{name}/a.ipynb": solved() for name in names} | stamps(late, *names))
    assert me.scores() == {"ann": "6", "bo": "1", "cy": "0"}
    assert "A late penalty of 6" in me.text("class.html")
    with me.gradebook() as book:
        book.grant_extension(SUMS, "bo", days=3)
    assert me.grade().scores() == {"ann": "6", "bo": "6", "cy": "0"}


def stamps(when, *students):
    return {f"{student}/timestamp.txt": when for student in students}


@pytest.mark.parametrize(
    "text",
    [
        "2027-01-09 12:00:00",
        "\ufeff2027-01-09 12:00:00.000000 UTC\r\n",
        "2027-01-09T12:00:00Z",
        "2027-01-09 13:00:00 +0100",
        "2027-01-09T07:00-05:00",
        "2027-01-09 07:00:00 America/New_York",
        "2027-01-09 07:00:00 EST",
    ],
)
def test_a_time_is_read_with_its_zone(text):
    assert str(read_time(text.encode())) == "2027-01-09 12:00:00"


@pytest.mark.parametrize("text", [b"soon", b"12", b"01/02/2027 12:00", b"2027-01-09 12:00 XYZ"])
def test_a_time_that_would_take_a_guess_is_refused(me, text):
    with pytest.raises(CourseError, match=r"ann's timestamp\.txt holds no date"):
        me.grade({"ann/a.ipynb": solved()} | stamps(text, "ann"))


def test_a_mark_by_hand_belongs_to_its_answer(me):
    me.grade({"ann/a.ipynb": Work(WORDS, why="Because.")})
    me.mark("ann", WORDS, "why", 1.5, "Say more.")
    me.grade({"ann/a.ipynb": words()})
    assert me.result("ann", WORDS) == ("2.5", "graded")
    assert "Say more." in me.feedback("ann")
    me.grade({"ann/a.ipynb": words("Because, and more.")})
    assert me.result("ann", WORDS) == ("2.5", "needs marking")
    assert "Say more." not in me.feedback("ann")
    assert not (me.folder / "canvas.csv").exists()
    with me.gradebook() as book:
        assert book.find_grade("why", WORDS, WORDS, "ann").manual_score is None
    me.mark("ann", WORDS, "why", 1)
    assert me.grade().result("ann", WORDS) == ("2.5", "graded")
    assert "Say more." in me.feedback("ann")


def test_an_overruled_test_is_not_escaped_by_a_new_copy(me):
    me.grade({"ann/a.ipynb": solved()}).mark("ann", SUMS, "divide_test", 0)
    assert "overruled, from 3 to 0" in me.grade().text("class.html")
    me.grade({"ann/a.ipynb": solved().append_to("divide", "# changed")})
    assert me.result("ann") == ("3", "needs marking")
    me.mark("ann", SUMS, "divide_test", None)  # Formgrader's Resolve
    assert me.grade().result("ann") == ("6", "graded")


def test_a_held_copy_has_no_score_until_the_instructor_decides(me):
    me.grade({"ann/a.ipynb": solved().append_to("add", "# TAMPERS")})
    assert me.result("ann") == ("", "held")
    for name, score in {"add": 0, "multiply": None, "divide": None}.items():
        me.mark("ann", SUMS, f"{name}_test", score)
    assert me.grade().result("ann") == ("5", "graded")


def test_only_a_regrade_lowers_marks_after_an_edit(me, capsys):
    me.grade({"ann/a.ipynb": solved(), "ann/b.ipynb": words()}).mark("ann", WORDS, "why", 2)
    me.edit_lesson("### END HIDDEN TESTS", "STRICTER = 1\\n### END HIDDEN TESTS")
    assert me.grade({"bo/a.ipynb": solved()}).scores() == {"ann": "6", "bo": "0"}
    assert "until you --regrade: lesson 1" in capsys.readouterr().out
    assert me.grade(regrade=True, lessons=["2"]).scores()["ann"] == "6"
    assert me.grade(regrade=True).scores()["ann"] == "0"
    assert "6 -> 0: graded again" in capsys.readouterr().out
    assert me.result("ann", WORDS) == ("3", "graded")


def test_changed_points_lower_neither_a_score_nor_a_share(me):
    me.grade({"ann/a.ipynb": solved()})
    me.edit_lesson('"points": 3', '"points": 10')
    me.edit_lesson('"points": 2', '"points": 1')
    assert me.grade().scores() == {"ann": "13"}
    assert "fewer points" in me.rows()["ann"]["notes"]
    assert me.grade(regrade=True).scores() == {"ann": "12"}


def test_a_class_gains_a_new_lesson_and_no_mark_changes(me):
    later = (me.solutions / f"{WORDS}.ipynb").read_text().replace(WORDS, "14_more")
    before = me.grade({"ann/a.ipynb": solved()}).rows()
    (me.solutions / "14_more.ipynb").write_text(later)
    assert me.grade().rows() == before
    assert me.result("ann", "14_more") == ("", "missing")


def test_a_lesson_limits_the_run_and_its_exports(me):
    files = {"ann/a.ipynb": solved(), "ann/b.ipynb": Work(WORDS, schema=SCHEMA)}
    me.grade(files, lessons=["2"])
    assert (me.scores(), me.scores(WORDS)) == ({"ann": ""}, {"ann": "1"})
    assert me.grade(files).table("canvas.csv")[0][5:] == [SUMS, WORDS]
    assert me.grade(lessons=[SUMS]).table("canvas.csv")[0][5:] == [SUMS]
    with pytest.raises(CourseError, match="no lesson 9"):
        me.grade(lessons=["9"])


def test_work_that_a_lesson_option_leaves_out_is_told(me):
    me.grade({"ann/a.ipynb": solved(), "cy/a.ipynb": solved()})
    week_2 = {"ann/a.ipynb": solved(), "bo/a.ipynb": STARTED, "cy/a.ipynb": solved()}
    me.grade(week_2 | {"ann/b.ipynb": words(), "bo/b.ipynb": words()}, lessons=["2"])
    told = [name for name in me.rows() if "a.ipynb is a copy of 01_sums" in me.feedback(name)]
    assert told == ["bo", "cy"]
    assert "not being collected" in me.text("class.html")


def test_a_blank_goes_back_as_0_only_once_its_lesson_is_set(me):
    me.penalise_after("2999-01-01", SUMS)
    assert me.grade({"ann/a.ipynb": Work()}).result("ann") == ("0", "blank")
    assert not (me.folder / "canvas.csv").exists()
    me.penalise_after("2020-01-01", SUMS)
    assert me.grade().table("canvas.csv")[2][5] == "0"


def test_work_that_nbgrader_collected_is_taken_in_and_never_lost(me):
    me.grade({"ann/a.ipynb": solved()})
    late = {f"{SUMS}.ipynb": STARTED, "notes.txt": b"mine"}
    hand_in(me.folder / "submitted", {f"ann/{SUMS}": late, f"bo/{SUMS}": Work()})
    assert me.grade().result("bo") == ("", "not graded yet")
    assert me.grade(me.folder / "submitted").scores() == {"ann": "6", "bo": "0"}
    assert [path.read_bytes() for path in me.folder.rglob("notes.txt")] == [b"mine"]


@pytest.fixture
def old(me):
    """A class folder that version 0.1.0 made, and that was then marked by hand."""
    shutil.rmtree(me.folder)
    with zipfile.ZipFile(Path(__file__).with_name("format-1.zip")) as archive:
        archive.extractall(me.folder)
    return me


def marks_and_comments(me):
    with me.gradebook() as book:
        notebooks = [n for a in book.assignments for s in a.submissions for n in s.notebooks]
        grades = {
            g.id: (g.auto_score, g.manual_score, g.extra_credit)
            for n in notebooks
            for g in n.grades
        }
        comments = {c.id: c.manual_comment for n in notebooks for c in n.comments}
    return [row[:5] for row in me.table("grades.csv")], grades, comments


def test_format_1_opens_with_every_mark_and_comment(old, capsys):
    before = marks_and_comments(old)
    old.edit_lesson("### END HIDDEN TESTS", "STRICTER = 1\\n### END HIDDEN TESTS")
    old.grade({"leeann_12_900_a.ipynb": solved()})
    assert marks_and_comments(old) == before
    assert "New marks: 0. Changed: 0." in capsys.readouterr().out
    assert old.ran == []
    old.grade({"leeann_12_990_b.ipynb": words()})
    assert old.result("leeann_12", WORDS) == ("2.5", "graded")
    assert "Say more." in old.feedback("leeann_12")


def test_the_migration_survives_kills(old):
    before, finished = marks_and_comments(old), False
    for step in range(0, 400, 5):
        with suppress(Killed), killed_at(step):
            finished = old.grade()
        if finished:
            break
    assert finished
    assert step > 10
    assert marks_and_comments(old) == before
    assert len(old.table("copies.csv")) == 10


def test_a_marked_copy_that_format_1_overwrote_keeps_its_mark(old):
    hand_in(old.folder / "submitted", {f"leeann_12/{SUMS}": STARTED})
    assert old.grade(old.folder / "submitted").scores()["leeann_12"] == "6"


def test_a_folder_with_brackets_in_its_name_works(me):
    me = Instructor(me.desk)
    me.folder = me.desk / "CS101 [spring] 100%"
    checkpoints = me.folder / "source" / SUMS / ".ipynb_checkpoints"
    me.grade({"ann/a.ipynb": solved()})
    hand_in(checkpoints, {"": {"x.ipynb": solved()}})
    me.edit_lesson("That is all.", "The end.")
    assert me.grade().scores() == {"ann": "6"}
    assert [path.name for path in (me.folder / "release" / SUMS).iterdir()] == [f"{SUMS}.ipynb"]


def test_trouble_with_the_folder_gets_one_sentence(me):
    me.grade({"ann/a.ipynb": solved()})
    full = OSError(28, "No space left on device")
    with (
        patch.object(Path, "write_bytes", side_effect=full),
        pytest.raises(CourseError, match="is full"),
    ):
        me.grade(regrade=True, drop=["ann"])
    impatient = 'c.CourseDirectory.db_url += "?timeout=0"'
    with open(me.folder / "nbgrader_config.py", "a") as config:
        print(impatient, file=config)
    with closing(sqlite3.connect(me.folder / "gradebook.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(CourseError, match="locked by another program"):
            me.grade()
    record = me.folder / ".course" / "term.json"
    record.write_text(json.dumps({"format": 3}))
    with pytest.raises(CourseError, match="newer version"):
        me.grade()
    record.unlink()
    with pytest.raises(CourseError, match=r"term\.json is missing"):
        me.grade()
    shutil.rmtree(me.folder / ".course")
    with pytest.raises(CourseError, match=r"lost its hidden folder \.course"):
        me.grade()
