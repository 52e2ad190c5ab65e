"""Who is who: in one download, across weeks, and against a roster."""

import unicodedata

import pytest

from autograder.intake.collect import collect_roster
from autograder.intake.download import read_download
from autograder.intake.listing import listed
from autograder.term.record import Term
from autograder.term.students import who_is_who
from course.errors import CourseError
from tests.autograder.sample import RIGHT, SUMS, WORDS, Work, hand_in, solved
from tests.term.instructor import SCHEMA, zipped

WHEN = "attempt_2027-01-09-10-22-05"
BRIGHT = "771-42 - Ann Lee - Oct 10, 2025 1022 AM"


def owners(tmp_path, files, roster=None):
    term = Term()
    if roster:
        (tmp_path / "roster.csv").write_text(roster)
        collect_roster(tmp_path / "roster.csv", term, [])
    files = files if isinstance(files, dict) else dict.fromkeys(files, b"")
    (tmp_path / "in.zip").write_bytes(zipped(files))
    with listed(tmp_path / "in.zip") as listing:
        batches = read_download(listing.path, listing.files, term, set())
    found = {}
    for sender in (sender for batch in batches for sender in batch.senders):
        found.setdefault(sender.account.key, []).extend(file.name for file in sender.files)
    return {key: " ".join(names) for key, names in found.items()}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["leeann_12_900_01_sums.ipynb"], {"canvas 12": "01_sums.ipynb"}),
        (["leeann_12_900_1_sums.ipynb"], {"canvas 12": "1_sums.ipynb"}),
        (["leeann_LATE_12_900_a-1.ipynb"], {"canvas 12": "a-1.ipynb"}),
        (["LATE_anon_x7Qz_900_a.ipynb"], {"anonymous x7Qz": "a.ipynb"}),
        (["submissions/leeann_12_900_a.ipynb"], {"canvas 12": "a.ipynb"}),
        (["team_2_502_9002_x.ipynb"], {"canvas 502": "x.ipynb"}),
        (
            ["red_2_502_9002_x.ipynb", "leeann_12_9001_20231001_x.ipynb", "ngbo_34_9003_x.ipynb"],
            {"canvas 502": "x.ipynb", "canvas 12": "20231001_x.ipynb", "canvas 34": "x.ipynb"},
        ),
        (["Ann Lee_7_assignsubmission_file_/a.ipynb"], {"moodle 7 Ann Lee": "a.ipynb"}),
        (["Ann Lee_7_assignsubmission_file/a.ipynb"], {"moodle 7 Ann Lee": "a.ipynb"}),
        (["Ann Lee_7_assignsubmission_file_a.ipynb"], {"moodle 7 Ann Lee": "a.ipynb"}),
        (
            [f"Lab_1_20231001_{WHEN}_a.ipynb", f"Lab_1_20231002_{WHEN}_a.ipynb"],
            {"blackboard 20231001": "a.ipynb", "blackboard 20231002": "a.ipynb"},
        ),
        (
            {
                f"Lab_1_a_lee_{WHEN}_a.ipynb": b"",
                f"Lab_1_a_lee_{WHEN}.txt": b"Name: Ann Lee (a_lee)",
            },
            {"blackboard a_lee": "a.ipynb"},
        ),
        ([f"{BRIGHT}/a.ipynb", "index.html"], {"brightspace 771": "a.ipynb"}),
        ([f"{BRIGHT} - a - 2025.ipynb"], {"brightspace 771": "a - 2025.ipynb"}),
        (["x/ann/a.ipynb", "x/bo/a.ipynb"], {"folder ann": "a.ipynb", "folder bo": "a.ipynb"}),
        (["week1/ann/a.ipynb", "late/ann/b.ipynb"], {"folder ann": "b.ipynb a.ipynb"}),
        (["ann/a.ipynb", "late/bo/a.ipynb"], {"folder ann": "a.ipynb", "folder bo": "a.ipynb"}),
        (["ann/01_sums/a.ipynb"], {"folder ann": "a.ipynb"}),
        (["ann/hw1/a.ipynb", "bo/hw1/a.ipynb"], {"folder ann": "a.ipynb", "folder bo": "a.ipynb"}),
        (
            ["ann\\a.ipynb", "__MACOSX/ann/._a.ipynb", "ann/.ipynb_checkpoints/a"],
            {"folder ann": "a.ipynb"},
        ),
        (
            ["ann_2026_1_a.ipynb", "bo_2026_1_a.ipynb"],
            {
                "folder ann_2026_1_a": "ann_2026_1_a.ipynb",
                "folder bo_2026_1_a": "bo_2026_1_a.ipynb",
            },
        ),
        (
            ["a.ipynb", "b.ipynb", "c_1_2_x.ipynb"],
            {f"folder {name}": f"{name}.ipynb" for name in ("a", "b", "c_1_2_x")},
        ),
        (["ann.ipynb", "README.txt"], {"folder ann": "ann.ipynb"}),
    ],
)
def test_files_find_their_owners(tmp_path, names, expected):
    assert owners(tmp_path, names) == expected


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["hw_1_20231001_Ann.ipynb", "hw_1_20231002_Bo.ipynb"], "a student called hw"),
        (["ps_1_20231001_Ann.ipynb", "ps_1_20231002_Bo.ipynb"], "a student called ps"),
        (["red_2_502_9002_x.ipynb"], "may be 2 or 502"),
        (["monday/ann/a.ipynb", "extra/ann/a.ipynb"], "who the student is in extra/ann/"),
        ([f"{BRIGHT}/a.ipynb", "Bo_7_assignsubmission_file/a.ipynb"], "mix Moodle's"),
        (["cs/ann.ipynb", "cs/bo.ipynb", "cs/cy.ipynb"], r"student is in cs/ann\.ipynb"),
        (["submissions.zip"], r"submissions\.zip belongs to no student"),
    ],
)
def test_what_would_take_a_guess_is_refused(tmp_path, names, cause):
    with pytest.raises(CourseError, match=cause):
        owners(tmp_path, names)


def test_a_roster_settles_what_was_refused(tmp_path):
    names = ["monday/ann/a.ipynb", "extra/ann/a.ipynb"]
    assert list(owners(tmp_path, names, "username\nann")) == ["folder ann"]
    assert len(owners(tmp_path, names, "username\nmonday\nextra")) == 2
    loose = ["cs/ann.ipynb", "cs/bo.ipynb"]
    assert list(owners(tmp_path, loose, "username\nann")) == ["folder ann", "folder bo"]
    export = "Student,ID,Section\nRed 2,502,A"
    assert list(owners(tmp_path, ["red_2_502_9002_x.ipynb"], export)) == ["canvas 502"]


ROSTERS = {
    "plain": "name,email\nZoë Lee,zl@x.edu\nBo Ng,bn@x.edu\n".encode(),
    "excel": "\ufeffE-mail;Surname;First\r\nzl@x.edu;Lee;Zoë\r\n;;\r\nbn@x.edu;Ng;Bo\r\n".encode(),
    "windows": 'Name,Email\r\n"Lee, Zoë",ZL@x.edu\r\n"Ng, Bo",bn@x.edu'.encode("cp1252"),
    "unicode text": "Student\tEmail address\nZoë Lee\tzl@x.edu\nBo Ng\tbn@x.edu".encode("utf-16"),
    "titled": "sep=;\nCS1, 2027\n\nName ; Email\n Zoë  Lee ;zl@x.edu\nBo Ng;bn@x.edu;\n".encode(),
}


@pytest.mark.parametrize("saved", ROSTERS)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "roster.csv").write_bytes(ROSTERS[saved])
    collect_roster(tmp_path / "roster.csv", term := Term(), [])
    found = {student.label: student.ids_on("email") for student in who_is_who(term)}
    assert found == {"Bo Ng": ["bn@x.edu"], "Zoë Lee": ["zl@x.edu"]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"Ann\nBo", "lists no students"), (zipped({"a": b""}), "Save it as CSV")],
)
def test_what_is_no_roster_is_refused(tmp_path, content, cause):
    (tmp_path / "roster.csv").write_bytes(content)
    with pytest.raises(CourseError, match=cause):
        collect_roster(tmp_path / "roster.csv", Term(), [])


def test_a_name_is_one_student_in_any_case_or_encoding(me):
    me.grade({"Zoë Lee/a.ipynb": Work(add=RIGHT["add"])})
    me.grade({f"{unicodedata.normalize('NFD', 'zoë lee')}/a.ipynb": Work(WORDS, schema=SCHEMA)})
    from_a_mac = zipped({"Zo@@ Lee/a.ipynb": solved()}).replace(b"Zo@@", "Zoë".encode())
    (me.desk / "mac.zip").write_bytes(from_a_mac)
    me.grade(me.desk / "mac.zip")
    assert (me.scores(), me.scores(WORDS)) == ({"Zoë Lee": "6"}, {"Zoë Lee": "1"})


def test_moodle_gives_one_row_a_student_but_never_guesses_between_namesakes(me):
    def week(work, *names):
        return {f"{name}_assignsubmission_file/a.ipynb": work for name in names}

    me.grade(week(solved(), "Bo Ng_1", "Ann Lee_2", "Ann Lee_3"))
    me.grade(week(Work(WORDS, schema=SCHEMA), "Bo Ng_4", "Ann Lee_5"))
    assert me.scores(WORDS) == {"Ann Lee_2": "", "Ann Lee_3": "", "Ann Lee_5": "1", "Bo Ng": "1"}
    assert "Kept apart from" in me.text("class.html")
    me.grade(merge=[("Ann Lee_5", "Ann Lee_3")])
    assert me.scores(WORDS) == {"Ann Lee_2": "", "Ann Lee_3": "1", "Bo Ng": "1"}


def test_a_roster_gives_names_and_those_who_handed_in_nothing(me):
    roster = "name,username\nAnn Lee,al1\nAnn Lee,al2\nBo Ng,bng\nCy Oh,coh\nZoë Roy,zr"
    names = ("Ann Lee", "BNG", "guest", "roy_zoe")
    me.grade({f"{name}/a.ipynb": solved() for name in names}, roster)
    assert {name: row["status"] for name, row in me.rows().items()} == {
        "Ann Lee": "unclear whose",
        "Ann Lee_al1": "missing",
        "Ann Lee_al2": "missing",
        "Bo Ng": "graded",
        "Cy Oh": "missing",
        "guest": "graded",
        "Zoë Roy": "graded",
    }
    assert me.scores()["Ann Lee"] == ""
    assert "Not on the roster" in me.text("class.html")
    assert "Not handed in" in me.feedback("Cy Oh")
    assert "2. Words" not in me.feedback("Cy Oh")
    me.grade(merge=[("Ann Lee", "al2")], drop=["guest"])
    assert [name for name, score in me.scores().items() if score] == [
        "Ann Lee_al2",
        "Bo Ng",
        "Zoë Roy",
    ]


def test_a_roster_that_lost_its_leading_zeros_lists_the_same_people(me, capsys):
    me.grade(roster="name,student id\nAnn Lee,0012").grade(roster="name,student id\nAnn Lee,12")
    assert list(me.rows()) == ["Ann Lee"]
    assert "Read roster.csv as a plain list" in capsys.readouterr().out


def test_a_username_finds_one_of_two_namesakes(me):
    files = {"al1/a.ipynb": solved(), "tools-al2/a.ipynb": Work(add=RIGHT["add"])}
    me.grade(files | {"Ann Lee/a.ipynb": solved()}, "name,username\nAnn Lee,al1\nAnn Lee,al2")
    assert me.scores() == {"Ann Lee": "", "Ann Lee_al1": "6", "Ann Lee_al2": "1"}


def test_what_else_is_in_a_students_folder_needs_no_look(me, capsys):
    scrap = b'{"cells": [{"cell_type": "code", "source": "def add(x): print(x)"}]}'
    folder = dict.fromkeys(("00_index.ipynb", "00_python_warm_up.ipynb", "Untitled.ipynb"), scrap)
    folder |= {"b.ipynb": Work(WORDS, schema=SCHEMA), "agent/README.md": b"# Mine"}
    folder["tools.py"] = "\n".join(RIGHT.values()).encode()
    me.grade({"leeann_12_900_my-work.zip": zipped(folder)})
    assert me.result("leeann_12") == ("", "missing")
    assert "To look at: 0." in capsys.readouterr().out


def test_merging_and_dropping_lose_nothing_and_can_be_undone(me, capsys):
    files = {"ann/a.ipynb": solved(), "annie/a.ipynb": Work(WORDS, why="Because.")}
    me.grade(files).mark("annie", WORDS, "why", 2, "Good.")
    assert me.grade(merge=[("annie", "ann")]).scores(WORDS) == {"ann": "2"}
    assert "the same student as ann" in capsys.readouterr().out
    assert "Good." in me.feedback("ann")
    assert me.grade(files, drop=["ann"]).scores() == {}
    with me.gradebook() as book:
        assert book.students == []
    assert list(me.folder.glob("feedback/*")) == []
    assert me.grade(restore=["ann", "ann"]).scores(WORDS) == {"ann": "", "annie": "2"}
    with pytest.raises(CourseError, match="no student called zed"):
        me.grade(drop=["zed"])


def test_files_that_are_not_what_they_seem(me):
    unrelated = b'{"cells": [{"cell_type": "code", "source": "def add(x): print(x)"}]}'
    files = {
        "leeann_12_900_a-1.ipynb": solved(add="from helpers import add"),
        "leeann_12_901_helpers-1.py": RIGHT["add"].encode(),
        f"ngbo_34_902_{SUMS}.ipynb": unrelated,
        "ohcy_56_903_homework.pdf": b"%PDF",
        "roydi_78_904_a.ipynb": solved(),
        "roydi_78_905_b.ipynb": Work(WORDS, schema=SCHEMA),
    }
    me.grade(files)
    assert me.scores() == {"leeann_12": "6", "ngbo_34": "", "ohcy_56": "", "roydi_78": "6"}
    assert "not one of this course's lessons" in me.result("ngbo_34")[1]
    assert "PDF" in me.result("ohcy_56")[1]
    assert me.result("ohcy_56", WORDS) == ("", "missing")


def test_a_folder_of_clones_gives_nothing_to_look_at(me, capsys):
    ours = {
        "README.md": b"# Tool calling",
        "course/__init__.py": b"",
        "course/lessons/checks.py": b"def add(a): check('add', add)",
        "notebooks/a.ipynb": Work(),
        "notebooks/b.ipynb": Work(WORDS),
        "solutions/a.ipynb": solved(),
        ".git/HEAD": b"",
    }
    own = {"my-work/a.ipynb": Work(add=RIGHT["add"]), "my-work/b.ipynb": Work(WORDS)}
    clones = hand_in(me.desk / "clones", {"tools-alee": ours | own, "tools-b-ng": ours | own})
    me.grade(clones, "name,github\nAnn Lee,alee\nBo Ng,b-ng")
    assert me.scores() == {"Ann Lee": "1", "Bo Ng": "1"}
    assert "To look at: 0." in capsys.readouterr().out
