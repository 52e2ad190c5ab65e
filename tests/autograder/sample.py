"""A small lesson on the first lesson's real checks, and ways to fill it in."""

import copy
import csv
import json
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.source import student_version

SUMS, WORDS = "01_sums", "02_words"
FULL = 6
SECRET = "only_in_the_hidden_test"
RIGHT = {
    "add": 'def add(a, b):\n    return {"result": a + b}',
    "multiply": 'def multiply(a, b):\n    return {"result": a * b}',
    "divide": "def divide(a, b):\n"
    '    return {"result": a / b} if b else {"error": "Cannot divide by zero."}',
}


def text(cell_id, source):
    return new_markdown_cell(source, id=cell_id)


def graded(grade_id, source, make=new_code_cell, **settings):
    flags = {"grade": False, "solution": False, "locked": False, "task": False}
    metadata = {"nbgrader": {**flags, "schema_version": 3, "grade_id": grade_id, **settings}}
    return make(source, id=f"id-{grade_id}", metadata=metadata)


def exercise(name, sign, points):
    head, body = RIGHT[name].split("\n")
    answer = f"{head}\n    ### BEGIN SOLUTION\n{body}  # ours\n    ### END SOLUTION"
    test = f"""check("{name}", {name})
### BEGIN HIDDEN TESTS
from course.checks import check_hidden, seeded

{SECRET} = seeded("{name}").randint(10**6, 10**7)
check_hidden("{name}", {name}, [({SECRET}, 4, {SECRET} {sign} 4)])
### END HIDDEN TESTS"""
    return [
        text(f"about-{name}", f"## Write `{name}`"),
        graded(name, answer, solution=True),
        graded(f"{name}_test", test, grade=True, locked=True, points=points),
    ]


def sources():
    set_up = "import course\nfrom course.checks import check, hint\n\nclient = course.connect()"
    live = 'import operator\nclient.chat.completions.create(model="m", messages=[])'
    demo = "import time\n\nwhile True:\n    time.sleep(1)"
    schema = 'schema = {\n    "type": "object",  ### STARTER: "type": ...,\n}'
    lessons = {
        "00_index": [text("title", "# Start here")],
        SUMS: [
            text("title", "# 1. Sums"),
            graded("setup", set_up, locked=True),
            new_code_cell(live, id="live", metadata={"tags": ["live"]}),
            *exercise("add", "+", 1),
            *exercise("multiply", "*", 2),
            new_code_cell(demo, id="demo", metadata={"tags": ["demo"]}),
            *exercise("divide", "/", 3),
            text("end", "That is all."),
        ],
        WORDS: [
            text("title", "# 2. Words"),
            graded("schema", schema, solution=True),
            graded("schema_test", 'assert schema["type"] == "object"', grade=True, points=1),
            text("ask", "Why does a description matter?"),
            graded(
                "why", "It is a prompt.", new_markdown_cell, grade=True, solution=True, points=2
            ),
            text("end", "Thank you."),
        ],
    }
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {
        name: new_notebook(cells=cells, metadata={"course": {"lesson": name}, "kernelspec": kernel})
        for name, cells in lessons.items()
    }


def write_solutions(folder):
    folder.mkdir(parents=True)
    for name, notebook in sources().items():
        nbformat.write(notebook, folder / f"{name}.ipynb")
    return folder


class Work:
    """A student's copy of a lesson. Each change returns the copy, so that they can be chained."""

    def __init__(self, lesson=SUMS, **answers):
        self.notebook = json.loads(json.dumps(student_version(sources()[lesson], lesson)))
        for name, source in answers.items():
            self.cell(name)["source"] = source

    @property
    def cells(self):
        return self.notebook["cells"]

    def at(self, name):
        return next(i for i, c in enumerate(self.cells) if c.get("id") in (name, f"id-{name}"))

    def cell(self, name):
        return self.cells[self.at(name)]

    def before(self, name, source, kind="code"):
        cell = new_code_cell(source) if kind == "code" else {"cell_type": kind, "source": source}
        self.cells.insert(self.at(name), cell)
        return self

    def append_to(self, name, source):
        self.cell(name)["source"] += f"\n{source}"
        return self

    def change(self, name, **fields):
        self.cell(name).update(fields)
        return self

    def delete(self, *names):
        for name in names:
            del self.cells[self.at(name)]
        return self

    def duplicate(self, name, **fields):
        self.cells.insert(self.at(name) + 1, copy.deepcopy(self.cell(name)) | fields)
        return self

    def move(self, name, before):
        cell = self.cells.pop(self.at(name))
        self.cells.insert(self.at(before), cell)
        return self

    def followed_by(self, other):
        self.cells.extend(other.cells)
        return self

    def tag(self, tags, *names):
        for name in names:
            self.cell(name)["metadata"]["tags"] = tags
        return self

    def stripped(self):
        self.notebook |= {"metadata": {}, "nbformat_minor": 4}
        for cell in self.cells:
            cell["metadata"] = {}
            cell.pop("id", None)
        return self

    def saved_by_colab(self):
        self.notebook |= {"metadata": {"colab": {"provenance": []}}, "nbformat_minor": 0}
        for cell in self.cells:
            cell["metadata"]["id"] = cell.pop("id")
            cell["source"] = cell["source"].splitlines(keepends=True)
        return self

    def __bytes__(self):
        return json.dumps(self.notebook, indent=1).encode()


def solved(**changes):
    return Work(**RIGHT | changes)


def hand_in(folder, students):
    """Write {student: work}, or {student: {file name: work}}."""
    for student, files in students.items():
        for name, work in (files if isinstance(files, dict) else {f"{SUMS}.ipynb": files}).items():
            path = Path(folder, student, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(bytes(work))
    return folder


def rows(folder, lesson=SUMS):
    with open(folder / "grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file) if row["lesson"] == lesson}


def feedback(folder, student):
    return (folder / "feedback" / rows(folder)[student]["id"] / "index.html").read_text()


def configure(folder, line):
    with open(folder / "nbgrader_config.py", "a") as config:
        print(line, file=config)
