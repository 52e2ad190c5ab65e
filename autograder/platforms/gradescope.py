"""Gradescope: a zip that grades one lesson on its machines, with the same code as `course grade`.

Gradescope unpacks it to /autograder/source, runs setup.sh once, and then run_autograder for each
submission. That runs this module.
"""

import json
import secrets
import sys
import zipfile
from contextlib import closing
from pathlib import Path
from typing import Any

import course
from autograder.examiner import Examiner
from autograder.intake.listing import files_in_folder
from autograder.intake.recognise import Recogniser
from autograder.lesson import Lesson, find_lesson, load_lesson
from autograder.marked import marked_notebook
from autograder.run.sandbox import start_backend
from autograder.run.session import Backend, Limits
from autograder.term.copies import errors_in, exercises, summarise
from course.errors import CourseError
from course.files import replacing, write_whole
from course.paths import ASSETS

LIMITS = Limits(memory_mb=400)  # a container has 768 MB, for the grader too
SETTINGS = "gradescope.json"
SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
if ! python3 -m pip --version >/dev/null || [[ "$(ldconfig -p)" != *libseccomp.so.2* ]]; then
  apt-get update
  apt-get install -y python3-pip libseccomp2
fi
# The image's own Python may be too old. If so, uv fetches one.
python3 -m pip install --quiet --target ../uv uv
../uv/bin/uv venv --no-project --python '>=3.11,<3.14' ../venv
../uv/bin/uv pip install --python ../venv/bin/python --compile-bytecode \\
  --constraints requirements.txt --requirements pyproject.toml --extra teach
"""
RUN = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
PYTHONPATH="$PWD/source" exec venv/bin/python -P -m autograder.platforms.gradescope "$PWD"
"""


def write_zip(target: Path, solutions: Path, lesson: str, sandbox: bool) -> Lesson:
    """Every lesson goes in, so that a notebook of another lesson is known for what it is."""
    chosen = find_lesson(_lessons(solutions), lesson)
    seed = secrets.token_hex(16)
    settings = json.dumps({"lesson": chosen.name, "seed": seed, "sandbox": sandbox})
    with (
        replacing(target) as partial,
        zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as zipped,
    ):
        for name, text in {"setup.sh": SETUP, "run_autograder": RUN, SETTINGS: settings}.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100755 << 16  # Unix, and executable
            zipped.writestr(entry, text)
        for name in ("pyproject.toml", "requirements.txt"):
            zipped.write(solutions.parent / name, name)
        for path in solutions.glob("*.ipynb"):
            zipped.write(path, f"solutions/{path.name}")
        for folder in (Path(course.__file__).parent, Path(__file__).parents[1], ASSETS):
            for path in filter(Path.is_file, sorted(folder.rglob("*"))):
                inside = path.relative_to(folder.parent)
                if not {"__pycache__", "bundled", "adapter"} & set(inside.parts):
                    zipped.write(path, inside.as_posix())
    return chosen


def _lessons(solutions: Path) -> list[Lesson]:
    lessons = map(load_lesson, sorted(solutions.glob("*.ipynb")))
    return [lesson for lesson in lessons if lesson.max_score]


def grade_submission(root: Path, backend: Backend, settings: dict[str, Any]) -> dict[str, Any]:
    """The content of results.json: the best of the submission's copies of the lesson."""
    recogniser = Recogniser(_lessons(root / "source" / "solutions"))
    lesson = recogniser.lessons[settings["lesson"]]
    found = recogniser.sort(files_in_folder(root / "submission"))
    copies = found.lessons.get(lesson.name, [])
    examiner, results = Examiner(backend, LIMITS, settings["seed"]), []
    for copy in copies:
        if copy.notebook:
            prepared = examiner.prepare(copy.notebook, lesson, _student(root))
            results.append(
                _result(copy.file.path, marked_notebook(prepared, examiner.run(prepared)))
            )
    if results:
        return max(results, key=lambda result: result["score"])
    problems = "".join(f"{each.problem}. " for each in copies or found.strays)
    advice = f"Nothing was graded. Hand in your notebook of {lesson.name}, which ends in .ipynb."
    return {"score": 0, "output": problems + advice, "output_format": "text"}


def _student(root: Path) -> str:
    """Who handed it in, so that each student has hidden inputs of their own."""
    users = json.loads((root / "submission_metadata.json").read_bytes()).get("users", [])
    return " ".join(sorted(str(user.get("email")) for user in users))


def _result(file: str, marked: Any) -> dict[str, Any]:
    run, tests = summarise(marked, "", ""), []
    lines = [f"Graded {file}.", *marked.metadata.grading.notes]
    for cell, answers in exercises(marked):
        name = cell.metadata.nbgrader.grade_id
        if name not in run.scores:
            continue
        if any(answer is cell for answer in answers):
            lines.append(f"{name} is marked by hand, and is not in this score.")
            continue
        scored = run.scores[name]
        tests.append(
            {
                "name": name.removesuffix("_test"),
                "score": scored.auto,
                "max_score": scored.points,
                "status": "passed" if scored.auto == scored.points else "failed",
                "output": "\n\n".join(filter(None, map(errors_in, [*answers, cell]))),
            }
        )
    # Only the instructor sees what is printed.
    print(*marked.metadata.grading.alarms, sep="\n")
    if run.held:
        lines, tests = [f"HELD: your instructor has to look at {file} before it is marked."], []
    score = sum(test["score"] for test in tests)
    formats = dict.fromkeys(("output_format", "test_output_format"), "text")
    return {"score": score, "output": "\n".join(lines), "tests": tests, **formats}


def main(root: Path) -> None:
    """Our own trouble leaves no results, which Gradescope shows as a failure and not as a zero."""
    settings = json.loads((root / "source" / SETTINGS).read_bytes())
    hidden = [root / "submission", root / "results", root / "source" / SETTINGS]
    with closing(start_backend(settings["sandbox"], hidden)) as backend:
        results = grade_submission(root, backend, settings)
    write_whole(root / "results" / "results.json", json.dumps(results, indent=1))


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except CourseError as error:
        sys.exit(str(error).replace("`course grade`", "`course gradescope`"))
