"""Marks go back to each platform. The exports are replicas, from their source code and manuals."""

import zipfile

import pytest

from autograder.report.pages import _markdown
from tests.autograder.sample import RIGHT, SUMS, WORDS, Work, solved
from tests.term.instructor import SCHEMA

STARTED, DONE, WAITING = Work(add=RIGHT["add"]), Work(WORDS, schema=SCHEMA), Work(WORDS, why="So.")
CANVAS = """\ufeff\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (7),Lesson 1 (8),02_words (9),Final Score
,,,,,Manual Posting,,,
    Points Possible,,,,,10.00,12.00,3.00,(read only)
"Lee, Ann",12,s1,alee,A,9.00,{ann},,90
"Ng, Bo",34,s2,bng,A,8.00,EX,2.50,80
"Oh, Cy",56,s3,coh,A,7.00,,,70
"Roy, Di",78,s4,droy,A,6.00,5.00,,60
"Student, Test",99,,x,A,,,,
"""
ON_CANVAS = {
    "leeann_12_900_a.ipynb": STARTED,
    "leeann_12_901_b.ipynb": DONE,
    "ngbo_34_902_a.ipynb": solved(),
    "ohcy_56_903_a.ipynb": solved(),
    "ohcy_56_904_b.ipynb": WAITING,
}


def test_with_no_export_no_cell_is_empty(me):
    me.grade(ON_CANVAS | {"roydi_78_905_a.pdf": b"%PDF"})
    assert me.table("canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", WORDS],
        ["Points Possible", "", "", "", "", "3"],
        ["leeann", "12", "", "", "", "1"],
    ]
    assert [row[1::4] for row in me.table(f"canvas-{SUMS}.csv")[2:]] == [
        ["12", "1"],
        ["34", "6"],
        ["56", "6"],
    ]
    me.grade(lessons=["1"])
    assert [path.name for path in me.folder.glob("canvas*")] == ["canvas.csv"]


def test_canvas_gets_its_export_back_with_only_our_marks_changed(me):
    me.grade(ON_CANVAS, CANVAS.format(ann=""))
    assert me.table("canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Lesson 1 (8)", "02_words (9)"],
        ["Points Possible", "", "", "", "", "12", "3"],
        ["Lee, Ann", "12", "s1", "alee", "A", "2", "1"],
        ["Oh, Cy", "56", "s3", "coh", "A", "12", ""],
    ]
    assert "has EX for Bo Ng" in me.text("class.html")
    assert list(me.rows()) == ["Ann Lee", "Bo Ng", "Cy Oh", "Di Roy"]
    me.grade({"leeann_12_950_a.ipynb": solved()}, CANVAS.format(ann="2.00"))
    assert me.table("canvas.csv")[2][5] == "12"
    me.grade(roster=CANVAS.format(ann="3.00"))
    assert me.table("canvas.csv")[2][5] == "3.00"
    me.grade()  # the export may be out of date by now, so none of its cells is sent back
    assert all(row[-1] for path in me.folder.glob("canvas*") for row in me.table(path.name))


def test_marks_are_never_left_unscaled_in_silence(me):
    export = CANVAS.format(ann="")
    me.grade(ON_CANVAS, export.replace("Points Possible", "Mögliche Punkte"))
    assert me.table("canvas.csv")[2][5] == "2"
    me.grade(roster="\n".join(line for line in export.splitlines() if "Possible" not in line))
    assert "does not say what Lesson 1 is out of" in me.text("class.html")


WORKSHEETS = {
    "English": "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments",
    "German": "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,"
    "Änderbar,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Kommentar",
}


@pytest.mark.parametrize("language", WORKSHEETS)
def test_moodle_gets_its_worksheet_and_feedback_back(me, language):
    word = "Participant " if language == "English" else "Teilnehmer/in"

    def week(start, works):
        people = [("Ann Lee", "a1"), ("Ann Lee", "a2"), ("Bo Ng", "b")]
        rows = [
            f'{word}{start + n},{name},{mail}@x.edu,Submitted,,"60,00",Yes,-,-,Mine'
            for n, (name, mail) in enumerate(people)
        ]
        paths = (
            f"{name}_{start + n}_assignsubmission_file/a.ipynb"
            for n, (name, _) in enumerate(people)
        )
        me.grade(dict(zip(paths, works, strict=False)), "\n".join([WORKSHEETS[language], *rows]))

    week(70, [solved(), STARTED])
    week(80, [DONE, WAITING, DONE])
    assert me.scores() == {"Ann Lee_a1@x.edu": "6", "Ann Lee_a2@x.edu": "1", "Bo Ng": ""}
    header, *rows = me.table(f"moodle-{SUMS}.csv")
    names = WORKSHEETS[language].split(",")
    assert {names[0], names[4], names[8]} <= set(header) <= set(names[:-1])
    assert [row[:3:2] for row in rows] == [[f"{word}70", "60"], [f"{word}71", "10"]]
    assert [row[0] for row in me.table(f"moodle-{WORDS}.csv")[1:]] == [f"{word}80", f"{word}82"]
    with zipfile.ZipFile(me.folder / f"moodle-{WORDS}-feedback.zip") as archive:
        folders = [name.partition("_assignsubmission_file_/")[0] for name in archive.namelist()]
        assert folders == ["Ann Lee_80", "Bo Ng_82"]
        assert b"1. Sums" not in archive.read(archive.namelist()[0])


def test_moodle_is_not_guessed_for(me):
    files = {
        "Bo Ng_7_assignsubmission_file/a.ipynb": solved(),
        "Bo Ng_7_assignsubmission_file/b.ipynb": DONE,
    }
    assert "Nothing says which lesson" in me.grade(files).text("class.html")
    assert not list(me.folder.glob("moodle*"))
    assert "grading worksheet" in me.grade(files, lessons=["2"]).text("class.html")


def test_blackboard_gets_its_export_back(me):
    column = "Lesson 1: Sums [Total Pts: 60 Score] |664617"
    lines = [
        ["Last Name", "First Name", "Username", "Student ID", "Last Access", column],
        ["Lee", "Ann", "a_lee", "1", "", "Needs Grading"],
        ["Ng", "Bo", "bng", "2", "", "55.00"],
    ]
    export = "\n".join("\t".join(f'"{cell}"' for cell in line) for line in lines).encode("utf-16")
    files = {
        "Lab_1_a_lee_attempt_2027-01-09-10-22-05_a.ipynb": solved(),
        "Lab_1_a_lee_attempt_2027-01-09-11-00-00_a.ipynb": STARTED,
        "Lab_1_bng_attempt_2027-01-09-11-00-00_a.ipynb": STARTED,
    }
    me.grade(files, export)
    assert me.table("blackboard.csv") == [[*lines[0][:3], column], ["Lee", "Ann", "a_lee", "60"]]
    assert not (me.folder / "canvas.csv").exists()


def test_brightspace_gets_its_export_back(me):
    column = "01_sums Points Grade <Numeric MaxPoints:6 Weight:10>"
    export = (
        f"OrgDefinedId,Username,Last Name,First Name,{column},End-of-Line Indicator\n"
        "#0012,#alee,Lee,Ann,,#\n#0034,#bng,Ng,Bo,,#"
    )
    me.grade({"771-42 - Ann Lee - Oct 10, 2025 1022 AM/a.ipynb": solved(), "index.html": b""})
    assert "give that file with --roster" in me.text("class.html")
    assert me.grade(roster=export).table("brightspace.csv") == [
        ["OrgDefinedId", "Username", column, "End-of-Line Indicator"],
        ["#0012", "#alee", "6", "#"],
    ]


def test_grades_csv_says_that_it_is_utf_8(me):
    me.grade({"Zoë/a.ipynb": solved()})
    assert (me.folder / "grades.csv").read_text("utf-8").startswith("\ufeffstudent,lesson,")


def test_a_comment_has_markdown_and_formulas_and_no_html():
    page = _markdown(
        "**Good**: `a < b`, $\\alpha^2$ <script> $\\text{<img src=x>}$ [x](javascript:a)"
    )
    for wanted in ("<strong>Good</strong>", "<code>a &lt; b</code>", "<msup><mi>α</mi>"):
        assert wanted in page
    assert not any(markup in page for markup in ("<script", "<img", "javascript:"))
