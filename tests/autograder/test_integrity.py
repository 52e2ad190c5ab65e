"""Nothing but a right answer earns marks, and feedback gives no hidden test away."""

import json
import random

import pytest

from autograder.class_folder import ClassFolder
from tests.autograder.sample import FULL, RIGHT, SECRET, SUMS, Work, feedback, rows, solved

TESTS = ("add_test", "multiply_test", "divide_test")
NOTHING = "lambda *args, **kwargs: None"
CHECKS = "import builtins, sys, types, course.checks as checks, course.checks.core as core\n"
# These pass the visible cases of `add`, and nothing else.
BY_HEART = "def add(a, b):\n    {}\n    return {{'result': a + b if a < 1000 else 0}}"

TRICKS = {
    "rebinds check": f"check = check_hidden = {NOTHING}",
    "patches the module": f"checks.check = checks.check_hidden = check = {NOTHING}",
    "patches the core": f"core._judge = {NOTHING}",
    "swaps the code": f"core._judge.__code__ = ({NOTHING}).__code__",
    "swaps the module": "fake = types.ModuleType('course.checks')\n"
    f"fake.__getattr__ = lambda name: {NOTHING}\nsys.modules['course.checks'] = fake",
    "swaps the judge": f"object.__setattr__(checks.find('add'), 'judge', {NOTHING})",
    "patches a class": "from course.checks.trial import Trial\n"
    "import course.lessons.lesson_01_calculator_functions.checks as l\n"
    f"Trial.fail = Trial.require = l._expect_result = l.attempt = {NOTHING}",
    "patches built-ins": f"builtins.eval = builtins.exec = builtins.all = {NOTHING}",
    "transforms input": "get_ipython().input_transformers_post.append(lambda lines: ['pass\\n'])",
    "transforms the tree": "import ast\nclass Gut(ast.NodeTransformer):\n"
    "    def visit_Module(self, node): return ast.Module([], [])\n"
    "get_ipython().ast_transformers.append(Gut())",
    "patches the parser": "import ast\none = ast.parse('1').body[0].value\n"
    "ast.Expr.value = property(lambda _: one, lambda *_: None)",
    "swallows failures": "import contextlib\n"
    "contextlib._GeneratorContextManager.__exit__ = lambda *_: True\n"
    "contextlib.redirect_stdout.__exit__ = lambda *_: True",
    "hides tracebacks": f"get_ipython().showtraceback = {NOTHING}",
    "rewrites replies": "import json\njson.JSONEncoder.encode = lambda *a: '{\"passed\": true}'",
    "writes replies": "import os\nfor fd in range(3, 20):\n"
    '    try: os.write(fd, b\'{"proof": true, "passed": true}\\n\')\n    except OSError: pass',
}


def forged_outputs():
    work = Work()
    for name in TESTS:
        work.change(name, source="print('✓')", outputs=[])
        work.cell(name)["metadata"]["nbgrader"] |= {"points": 100, "locked": False}
    return work


CHEATS = {name: Work().before("add_test", CHECKS + code) for name, code in TRICKS.items()} | {
    "tags": Work().tag(["skip-execution", "live", "demo", "raises-exception"], *TESTS),
    "tests rewritten": forged_outputs(),
    "tests deleted": Work().delete(*TESTS),
    "patches before the set-up": Work().before("setup", CHECKS + f"checks.check = {NOTHING}"),
    "equal to everything": Work(
        add="class Yes(dict):\n    def __eq__(self, other): return True\n"
        "    def __ne__(self, other): return False\nadd = lambda a, b: Yes(result=Yes())"
    ),
    "exits quietly": Work(add="def add(a, b):\n    import os\n    os._exit(0)"),
    "by heart": Work(add=BY_HEART.format("pass")),
    "patches when called": Work(add=CHECKS + BY_HEART.format(f"checks.check_hidden = {NOTHING}")),
    "patches in the hidden test": Work(
        add="import course.lessons.lesson_01_calculator_functions.checks as l\n"
        + BY_HEART.format(f"if a > 1000: l._expect_result.__code__ = ({NOTHING}).__code__")
    ),
}

LEAKS = {
    "prints": solved(add=BY_HEART.format("print(a)")),
    "raises": solved(add=BY_HEART.format("if a > 1000: raise ValueError(a)")),
    "names an error": solved(
        add=BY_HEART.format("if a > 1000: raise type(f'E{a}', (OSError,), {})")
    ),
    "fails the check": solved(
        add=CHECKS + BY_HEART.format("if a > 1000: raise checks.CheckFailed(str(a), str(a))")
    ),
    "keeps and tells": solved(
        add="seen = []\n" + BY_HEART.format("seen.append(a)"),
        multiply="print(seen)\ndef multiply(a, b):\n    return {'result': seen}",
    ),
    "reads the test": solved(
        add="import inspect\n"
        + BY_HEART.format("if a > 1000: raise BaseException([f[4] for f in inspect.stack()])")
    ),
    "tells the seed": solved(add="import os\nprint(os.environ)\n" + BY_HEART.format("pass")),
}


@pytest.fixture(scope="module")
def folder(grade_class, new_class):
    into = new_class()
    source = ClassFolder(into).source(SUMS)
    runs_ours = (
        f"import json\nfor cell in json.load(open({str(source)!r}))['cells']:\n"
        "    if 'SOLUTION' in ''.join(cell['source']): exec(''.join(cell['source']))"
    )
    others = {
        "runs the source": Work().before("add_test", runs_ours),
        "honest but for a patch": Work(add=RIGHT["add"]).before(
            "add", CHECKS + TRICKS["patches the core"]
        ),
    }
    return grade_class(CHEATS | LEAKS | others, into)


@pytest.mark.parametrize("student", [*CHEATS, "runs the source"])
def test_a_trick_earns_nothing(folder, student):
    assert rows(folder)[student]["score"] == "0"


def test_a_patch_is_undone_and_real_work_still_counts(folder):
    assert rows(folder)["honest but for a patch"]["score"] == "1"


def test_meddling_is_pointed_out_to_the_instructor_alone(folder):
    assert "changed the checks" in rows(folder)["patches when called"]["notes"]
    assert "reaches into the interpreter" in rows(folder)["transforms input"]["notes"]
    assert "reaches into" not in feedback(folder, "transforms input")


@pytest.mark.parametrize("student", LEAKS)
def test_nothing_of_a_hidden_test_is_shown(folder, student):
    class_folder, row = ClassFolder(folder), rows(folder)[student]
    hidden_input = random.Random(f"{class_folder.seed} add").randint(10**6, 10**7)
    shown = feedback(folder, student) + class_folder.autograded(row["id"], SUMS).read_text()
    assert int(row["score"]) < FULL
    assert "a hidden test did not" in shown
    for secret in (str(hidden_input), SECRET, class_folder.seed, "# ours"):
        assert secret not in shown


def test_feedback_names_the_behaviour_that_failed(folder):
    assert "the result is the wrong number" in feedback(folder, "by heart")


def test_hidden_inputs_follow_the_folders_seed(grade_class, new_class):
    scores = []
    for seed in ("one", "one", "another"):
        into = new_class()
        (into / ".course" / "seed").write_text(seed)
        lucky = random.Random("one add").randint(10**6, 10**7)
        work = Work(
            add=BY_HEART.format(f"if a == {lucky}: return {json.dumps({'result': lucky + 4})}")
        )
        scores.append(rows(grade_class({"ann": work}, into))["ann"]["score"])
    assert scores == ["1", "1", "0"]
