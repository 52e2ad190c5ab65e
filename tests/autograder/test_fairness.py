"""Right work keeps its marks, however it was saved and whatever else is in the notebook."""

import codecs
import io
import zipfile

import pytest

from tests.autograder.sample import FULL, RIGHT, SUMS, WORDS, Work, feedback, rows, solved

ADD, MULTIPLY, DIVIDE = RIGHT.values()
WRONG_ADD = 'def add(a, b):\n    return {"result": a - b}'
NEEDS_HELPER = "def add(a, b):\n    return wrap(a + b)"
HELPER = 'def wrap(x):\n    return {"result": x}'


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, work in files.items():
            archive.writestr(name, bytes(work))
    return data.getvalue()


FULL_MARKS = {
    "plain": solved(),
    "duplicated answer": solved().duplicate("add"),
    "duplicated test and set-up": solved().duplicate("add_test").duplicate("setup"),
    "wrong, then a corrected copy": solved(add=WRONG_ADD).duplicate("add", source=ADD),
    "copy switched off": solved().duplicate("add", source=WRONG_ADD, cell_type="raw"),
    "split cell": solved(add=HELPER).duplicate("add", source=NEEDS_HELPER),
    "copy of a test reused": solved(
        multiply="def multiply(a, b):\n    return wrap(a * b)"
    ).duplicate("add_test", source=HELPER),
    "renamed": {"Copy of lesson (1).ipynb": solved()},
    "named as another lesson": {f"{WORDS}.ipynb": solved()},
    "wrong suffix": {"deep/down/work.txt": solved().stripped()},
    "zipped": {"my-work.zip": zipped({"my-work/a.ipynb": solved()})},
    "blank beside": {f"{SUMS}.ipynb": Work(), "mine.ipynb": solved(), "z.ipynb": Work(add=ADD)},
    "export beside": {f"{SUMS}.pdf": b"%PDF-1.7", "mine.ipynb": solved()},
    "stripped": solved().stripped(),
    "stripped and cut down": solved().delete("setup", "add_test", "about-multiply").stripped(),
    "stripped, with a helper": solved(add=NEEDS_HELPER).before("add_test", HELPER).stripped(),
    "only the answers left": Work()
    .before("title", "\n\n".join(RIGHT.values()))
    .delete(*(cell["id"] for cell in Work().cells))
    .stripped(),
    "colab": solved().delete("multiply_test").saved_by_colab(),
    "cells deleted": solved().delete("setup", "add_test", "divide_test"),
    "test moved up": solved().move("divide_test", before="about-add"),
    "answer made markdown": solved().change("add", cell_type="markdown"),
    "warns": solved(
        add="import sys, warnings\ndef add(a, b):\n    warnings.warn('old')\n"
        "    print('hm', file=sys.stderr)\n    return {'result': a + b}"
    ),
    "byte-order mark": codecs.BOM_UTF8 + bytes(solved()),
    "windows": bytes(solved()).replace(b"\\n", b"\\r\\n").decode().encode("utf-16"),
    "helper": solved(add=NEEDS_HELPER).before("add", HELPER),
    "helper in a file": {
        "a.ipynb": solved(add=f"from helpers import wrap\n{NEEDS_HELPER}"),
        "helpers.py": b"from more import wrap",
        "more.py": HELPER.encode(),
    },
    "helper called check": solved(add="def add(a, b):\n    return check(a + b)").before(
        "add", HELPER.replace("wrap", "check")
    ),
    "helper in a live cell": solved(add=NEEDS_HELPER).append_to("live", HELPER),
    "helper in a demo cell": solved(add=NEEDS_HELPER).append_to("demo", HELPER).move("demo", "add"),
    "helper in the set-up": solved(add=NEEDS_HELPER).append_to("setup", HELPER),
    "import from a live cell": solved(add=ADD.replace("a + b", "operator.add(a, b)")),
    "answer in the test": Work(multiply=MULTIPLY, divide=DIVIDE).append_to("add_test", ADD),
    "answer in a new cell": Work(add=ADD, divide=DIVIDE).before("multiply_test", MULTIPLY),
    "answer above the blank": Work(add=ADD, divide=DIVIDE).before("multiply", MULTIPLY),
    "answer below its test": Work(add=ADD, divide=DIVIDE).before("demo", MULTIPLY),
    "all answers at the end": Work().before("end", "\n".join(RIGHT.values())).stripped(),
    "corrected below its test": solved(add=WRONG_ADD).before("end", ADD),
    "wrong below its test": solved().before("end", WRONG_ADD),
    "answers swapped": solved(add=DIVIDE, divide=ADD),
    "helper at the end": solved(add=NEEDS_HELPER).before("end", HELPER),
    "blank copy below": solved().duplicate("add", source=Work().cell("add")["source"]),
    "answer in place of the blank": solved().before("add", ADD).delete("add", "add_test"),
    "answer tagged live": solved().tag(["live", "skip-execution"], "add"),
    "magics": solved(
        add=f"%%time\n{ADD}", multiply=f"%matplotlib inline\n%time x = 1\nprint?\n{MULTIPLY}"
    ),
    "module written by a magic": solved(add="from mine import add").before(
        "add", f"%%writefile mine.py\n{ADD}"
    ),
    "await": solved(add=f"import asyncio\nzero = await asyncio.sleep(0, 0)\n{ADD[:-1]} + zero}}"),
    "leftovers": solved(add=f"name = input('Name? ')\n!pip install cowsay\n{ADD}")
    .before("multiply", "%pip install numpy\nbreakpoint()\nexit()")
    .before("divide", "this is not Python"),
    "experiment": solved(
        add="client.chat.completions.create(model='m', messages=[{'role': 'user', 'content': '?'}])"
        f"\n{ADD}"
    ),
    "shadows built-ins": solved().before("add", "print = int = list = None"),
    "closes stdout": solved().before("add", "import sys\nsys.stdout.close()"),
    "loops below the answer": solved(add=f"{ADD}\nwhile True: print('x' * 99)"),
    "exits above the answer": solved(add=f"import os\nos._exit(1)\n{ADD}"),
    "hoards in its own cell": solved().before("add", "a = []\nwhile True: a.append(bytes(10**8))"),
}

BROKEN_MULTIPLY = {
    "loops": "while True: pass",
    "swallows interrupts": "while True:\n        try:\n            while True: pass\n"
    "        except BaseException: pass",
    "loops in C": "return 9 ** 9 ** 9 ** 9",
    "exits": "import os; os._exit(0)",
    "kills itself": "import os; os.kill(os.getpid(), 9)",
    "segfaults": "import ctypes; ctypes.string_at(0)",
    "raises SystemExit": "raise SystemExit",
    "interrupts": "raise KeyboardInterrupt",
    "hoards": "while True: globals().setdefault('kept', []).append(bytes(10**8))",
    "loops on hidden inputs": "while a > 10**5: pass\n    return {'result': a * b}",
    "does not parse": "return {",
}

UNREADABLE = {
    "truncated": ({"work.ipynb": bytes(solved())[:-900]}, "truncated"),
    "truncated beside a blank": ({"a.ipynb": Work(), "b.ipynb": bytes(solved())[:-9]}, "truncated"),
    "script": ({"work.py": f"{ADD}\ncheck('add', add)".encode()}, "Python script"),
    "pdf": ({"homework.pdf": b"%PDF-1.7"}, "PDF"),
    "pdf in disguise": ({f"{SUMS}.ipynb": b"%PDF-1.7"}, "PDF"),
    "empty": ({f"{SUMS}.ipynb": b""}, "empty"),
    "nested": ({f"{SUMS}.ipynb": b"{" + b'"a": [' * 10**5}, "not valid JSON"),
    "foreign": ({"x.ipynb": b'{"cells": [{"cell_type": "code", "source": "1"}]}'}, "not one of"),
}

WRITTEN = {
    "written": Work(WORDS, why="Because."),
    "written, stripped": Work(WORDS, why="Because.").stripped(),
    "written as a comment": Work(WORDS).before("end", "# Because."),
    "written in a code cell": Work(WORDS).before("end", "Because. It is a prompt."),
    "written under the question": Work(WORDS).append_to("ask", "Because."),
    "written below": Work(WORDS).before("end", "Because.", "markdown"),
}


@pytest.fixture(scope="module")
def folder(grade_class):
    broken = {
        name: solved(multiply=f"def multiply(a, b):\n    {body}")
        for name, body in BROKEN_MULTIPLY.items()
    }
    others = {
        "blank": Work(),
        "right, then a wrong copy": solved().duplicate("add", source=WRONG_ADD),
        "fails hidden tests below": Work().before("end", ADD.replace("a + b", "min(a + b, 10**5)")),
        "signals from the hidden run": Work(add=ADD, divide=DIVIDE)
        .before("multiply", "import os\nran = 'COURSE_SEED' in os.environ and os._exit(0)")
        .before("end", "def multiply(a, b):\n    raise ValueError(f'ran: {\"ran\" in globals()}')"),
        "two lessons": solved().followed_by(Work(WORDS, why="Because.")),
        "two tries": {"x.ipynb": solved(add=WRONG_ADD), "x (1).ipynb": solved()},
    }
    unreadable = {name: files for name, (files, _) in UNREADABLE.items()}
    return grade_class(FULL_MARKS | broken | unreadable | WRITTEN | others)


@pytest.mark.parametrize("student", FULL_MARKS)
def test_right_work_gets_full_marks(folder, student):
    row = rows(folder)[student]
    assert (row["score"], row["status"]) == (str(FULL), "graded")


@pytest.mark.parametrize("student", BROKEN_MULTIPLY)
def test_a_broken_answer_loses_only_its_own_marks(folder, student):
    assert rows(folder)[student]["score"] == str(FULL - 2)


@pytest.mark.parametrize("student", UNREADABLE)
def test_an_unreadable_file_has_no_score_and_a_cause(folder, student):
    row = rows(folder)[student]
    assert row["score"] == ""
    assert UNREADABLE[student][1] in row["status"]
    assert "not a zero" in feedback(folder, student)


@pytest.mark.parametrize("student", WRITTEN)
def test_a_written_answer_waits_for_the_instructor(folder, student):
    assert rows(folder, WORDS)[student]["status"] == "needs marking"
    assert "Because." in feedback(folder, student)


def test_blank_and_missing_are_told_apart(folder):
    assert [rows(folder)["blank"][key] for key in ("score", "status")] == ["0", "blank"]
    assert [rows(folder, WORDS)["blank"][key] for key in ("score", "status")] == ["", "missing"]


def test_copies_of_a_cell_run_in_order(folder):
    assert rows(folder)["right, then a wrong copy"]["score"] == str(FULL - 1)


def test_the_choice_between_files_is_explained(folder):
    assert "mine.ipynb counts: it has the best" in rows(folder)["blank beside"]["notes"]
    assert "x (1).ipynb counts: it has the best" in rows(folder)["two tries"]["notes"]


def test_repairs_and_stops_are_reported(folder):
    assert "setup, add_test, divide_test" in rows(folder)["cells deleted"]["notes"]
    assert "multiply_test, the code was still running" in rows(folder)["loops"]["notes"]
    assert "SyntaxError" in feedback(folder, "does not parse")
    assert rows(folder)["plain"]["notes"] == ""


def test_an_answer_below_its_test_faces_the_hidden_tests(folder):
    assert rows(folder)["fails hidden tests below"]["score"] == "0"
    assert "a hidden test did not" in feedback(folder, "fails hidden tests below")


def test_a_second_lesson_in_one_notebook_is_not_called_missing(folder):
    assert rows(folder)["two lessons"]["score"] == str(FULL)
    assert "holds several lessons" in rows(folder, WORDS)["two lessons"]["status"]


def test_a_second_try_learns_nothing_from_the_hidden_run(folder):
    assert "ran: True" in feedback(folder, "signals from the hidden run")
