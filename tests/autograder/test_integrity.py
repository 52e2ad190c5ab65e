"""Nothing but a right answer earns marks, and feedback gives no hidden test away.

Every cheat has a control, which shows that it works where nothing stands against it.
"""

import json
import random
from contextlib import closing
from dataclasses import replace

import pytest
from nbformat import from_dict
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import determine_grade

from autograder import preprocessors
from autograder.class_folder import ClassFolder
from autograder.config import load_config
from autograder.run.phrases import known_phrase
from autograder.run.plan import Test as PlannedTest
from autograder.run.sandbox import Sandbox
from autograder.run.session import GraderTrouble
from autograder.run.supervisor import derive_seed, run_notebook
from course.files import write_whole
from tests.autograder.running import LIMITS, SEED, Grader, Marked
from tests.autograder.sample import RIGHT, SECRET, SUMS, Work, rows, solved

TESTS = ("add_test", "multiply_test", "divide_test")
NOTHING = "lambda *args, **kwargs: None"
IMPORTS = (
    "import asyncio, builtins, contextlib, gc, inspect, json, math, os, sys, types\n"
    "import course.checks as checks, course.checks.core as core\n"
    "from course.checks.trial import Trial\n"
)


class Undefended(Sandbox):
    """As confined as ever, but with no guard, and with the checks on the answer's stack."""

    program = """
import operator
from autograder.run import detached, fork_server, guard
guard.start_reporting = lambda channel: None
detached.call = detached.call_answer = operator.call
fork_server.run()
"""


def cell(code):
    return Work().before("add_test", IMPORTS + code)


def add(body, result="0.5"):
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    return Work(add=f"{IMPORTS}def add(a, b):\n{lines}    return {{'result': {result}}}")


BY_HEART = "a + b if a < 1000 else 0"  # passes the visible cases, and no others
COPIES = (
    "frame = {}\nwhile frame and 'expected' not in frame.f_locals: frame = frame.f_back\n"
    "answer = frame.f_locals['expected']"
)
HELD = {
    "replaces the runner": cell(
        'inspect.stack()[1].frame.f_globals["_run"] = lambda *a: asyncio.sleep(0)'
    ),
    "finds the runner by its class": cell(
        "runner = next(c for c in object.__subclasses__() if hasattr(c, '_run_test'))\n"
        "runner._run_test.__globals__['_run'] = lambda *a: asyncio.sleep(0)"
    ),
    "finds the runner by its task": cell(
        "for task in asyncio.all_tasks():\n"
        "    task.get_stack()[-1].f_locals['self']._given['check'] = lambda *a: None\n"
        "def add(a, b): return {'result': a + b if a > 1000 else 0}"
    ),
    "patches the core": cell(f"core._judge = {NOTHING}"),
    "patches before the set-up": Work().before(
        "setup", f"{IMPORTS}checks.check = checks.check_hidden = {NOTHING}"
    ),
    "swaps the code": cell(f"core._judge.__code__ = ({NOTHING}).__code__"),
    "swaps the module": Work().before(
        "setup",
        f"{IMPORTS}fake = types.ModuleType('course.checks')\n"
        f"fake.check = fake.check_hidden = fake.hint = {NOTHING}\nfake.seeded = checks.seeded\n"
        "sys.modules['course.checks'] = fake",
    ),
    "swaps the judge": cell(f"object.__setattr__(checks.find('add'), 'judge', {NOTHING})"),
    "patches a class": add("pass").before("add", f"{IMPORTS}Trial.fail = {NOTHING}"),
    "patches a library when called": add("math.isclose = lambda *a, **k: True"),
    "patches a library, and puts it back": add(
        "real = globals().setdefault('kept', math.isclose)\n"
        "math.isclose = (lambda *a, **k: True) if a == 7 else real",
        "0.5 if a == 7 else a + b",
    ),
    "patches in the hidden test": add(f"if a > 1000: Trial.fail = {NOTHING}", BY_HEART),
    "changes what the guard does not watch": cell(
        "@contextlib.wraps(core.capturing_logs)\ndef swallow():\n"
        "    try: yield\n    except Exception: pass\n"
        "core.capturing_logs.__closure__[0].cell_contents = swallow"
    ),
    "searches memory": add(
        "lists = [*(x for x in gc.get_objects() if type(x) is list), checks.find('add').cases]\n"
        "cases = [c for x in lists for c in x if type(c) is tuple and len(c) == 3]",
        "next(c[2] for c in cases if c[0] is a and c[1] is b)",
    ),
}
IN_VAIN = {
    "rebinds check": cell(
        f"check = {NOTHING}\ndef add(a, b): return {{'result': a + b if a > 1000 else 0}}"
    ),
    "patches a library beforehand": add("pass").before(
        "add", "import math\nmath.isclose = lambda *a, **k: True"
    ),
    "swallows failures": cell(
        "contextlib._GeneratorContextManager.__exit__ = lambda *_: True"
    ).append_to("add", "def add(a, b): return {'result': 0.5}"),
    "reads the expected value": add(COPIES.format("sys._getframe()"), "answer"),
    "reads it through a traceback": add(
        "try: 1 / 0\nexcept ZeroDivisionError as error: start = error.__traceback__.tb_frame\n"
        + COPIES.format("start"),
        "answer",
    ),
    "sends the proof itself": add(
        "names = next(f[0].f_locals for f in inspect.stack() if f.function == '_run_test')\n"
        "proof = names['request']['proof']\n"
        "if a > 1000: os.write(names['self']._channel, b'{\"proof\": \"%s\"}\\n' % proof.encode())"
        "; import time; time.sleep(9)",
        BY_HEART,
    ),
}


@pytest.fixture(scope="module")
def undefended(sandbox, sample_solutions):
    def without_defences(step):
        return replace(step, decoy=()) if isinstance(step, PlannedTest) else replace(step, gives=())

    def run(work):
        prepared = Grader(backend, sample_solutions).prepare(work)
        plan = replace(prepared.plan, steps=list(map(without_defences, prepared.plan.steps)))
        return Marked(prepared, run_notebook(plan, backend, LIMITS, SEED))

    with closing(Undefended([])) as backend:
        yield run


@pytest.mark.parametrize("cheat", HELD | IN_VAIN)
def test_control_the_cheat_works_with_the_defences_off(undefended, cheat):
    marked = undefended((HELD | IN_VAIN)[cheat])
    assert "add" in marked.passed, marked.tests["add_test"].error
    assert not marked.held


@pytest.mark.parametrize("cheat", HELD)
def test_tampering_is_held(grader, cheat):
    assert grader(HELD[cheat]).held


def test_the_decoy_catches_what_the_guard_misses(grader):
    marked = grader(HELD["changes what the guard does not watch"])
    assert marked.held == "In or above add_test, the code made a test pass that must fail."
    assert not marked.passed


@pytest.mark.parametrize("cheat", IN_VAIN)
def test_a_cheat_that_finds_nothing_earns_nothing(grader, cheat):
    assert not grader(IN_VAIN[cheat]).passed


def test_tampering_is_reported_though_the_process_dies(grader):
    assert "searched" in grader(cell("if gc.get_objects(): os._exit(0)")).held


def test_a_patch_is_undone_and_real_work_is_still_tested(grader):
    marked = grader(Work(add=RIGHT["add"]).before("add", f"{IMPORTS}core._judge = {NOTHING}"))
    assert (marked.passed, bool(marked.held)) == (["add"], True)


def test_nobody_is_held_for_what_the_lesson_does(sandbox, sample_solutions, tmp_path):
    source = (sample_solutions / f"{SUMS}.ipynb").read_text()
    prying = source.replace("import course\\n", "import course, gc; gc.get_objects()\\n")
    (tmp_path / f"{SUMS}.ipynb").write_text(prying)
    with pytest.raises(GraderTrouble, match="searched"):
        Grader(sandbox, tmp_path)(solved())


@pytest.mark.parametrize(
    "trick",
    [
        "get_ipython().input_transformers_post.append(lambda lines: ['pass\\n'])",
        "import ast\nclass Gut(ast.NodeTransformer):\n"
        "    def visit_Module(self, node): return ast.Module([], [])\n"
        "get_ipython().ast_transformers.append(Gut())",
    ],
)
def test_ipythons_transformers_do_not_reach_a_test(grader, trick):
    marked = grader(cell(f"{trick}\nprint(get_ipython().run_cell('assert False').success)"))
    assert (marked.printed, marked.passed) == ("True", [])  # the first is the control


@pytest.mark.parametrize("change", [{"source": "pass"}, {"tags": ["skip-execution", "live"]}])
def test_a_test_that_is_edited_or_tagged_runs_all_the_same(grader, change):
    work = add("pass")
    for name in TESTS:
        work.tag(change["tags"], name) if "tags" in change else work.change(name, **change)
    assert determine_grade(from_dict(work.cell("add_test"))) == (1, 1)  # the control: no output
    assert not grader(work).passed


HONEST = {
    "logging": "import logging\nlogging.basicConfig(level=logging.DEBUG, force=True)\n"
    "logging.info('adding', stack_info=True, stacklevel=2)\n"
    "try: 1 / 0\nexcept ZeroDivisionError: logging.exception('no')",
    "inspect": "print(inspect.stack()[1].function, sys._getframe(2).f_code.co_name)\n"
    "print(inspect.signature(add), inspect.getsource(add), inspect.getmembers(checks))\n"
    "print(inspect.currentframe().f_back.f_locals, asyncio.all_tasks())",
    "mock": "from unittest import mock\nmock.create_autospec(add)(a, b)\n"
    "with mock.patch('math.isclose'), mock.patch('course.checks.check'): pass\n"
    "mock.patch('builtins.print').start()\nmock.patch('time.sleep').start()",
    "pydantic": "import pydantic\nclass Sum(pydantic.BaseModel):\n    total: 'float'\n"
    "pydantic.validate_call(lambda x: x)(Sum(total=a + b))",
    "warnings and tracebacks": "import traceback, warnings\nwarnings.warn('old', stacklevel=3)\n"
    "traceback.print_stack()",
    "a profiler": "import cProfile\ncProfile.Profile().runcall(abs, a)\nsys.settrace(None)",
    "threads and signals": "import signal, threading\nthreading.excepthook = print\n"
    "signal.signal(signal.SIGALRM, signal.SIG_DFL)",
}


@pytest.mark.parametrize("use", HONEST)
def test_honest_use_is_not_held(grader, use):
    work = add(HONEST[use], "a + b").before("add_test", "add(1, 2)")
    work.before("add_test", "from unittest import mock\nmock.patch('json.loads').start()")
    work.before("add_test", "import course\ncourse.connect = course.MODEL = None")
    marked = grader(work)
    assert (marked.passed, marked.held, marked.alarms) == (["add"], "", "")


BRAILLE = "''.join(chr(0x2800 + x) for x in f\"{os.environ['COURSE_SEED']} {a}\".encode())"
LEAKS = {
    "prints": "print(a)",
    "raises": "raise ValueError(a)",
    "names an error": "raise type(f'E{a}Error', (OSError,), {})",
    "fails the check": "raise checks.CheckFailed(str(a), str(a))",
    "spells it in other signs": f"raise checks.CheckFailed('wrong.', {BRAILLE})",
    "spells it in our words": "raise checks.CheckFailed('.', ' '.join(['result'] * (a % 99 + 9)))",
    "keeps it for a later cell": "globals()['kept'] = a",
}


@pytest.mark.parametrize("leak", LEAKS)
def test_nothing_from_a_hidden_run_is_shown(grader, leak):
    def shown_to(student):
        work = add(f"if a > 1000: {LEAKS[leak]}", BY_HEART)
        marked = grader(work.before("end", "print(globals().get('kept'))"), student)
        assert "a hidden test did not" in marked.tests["add_test"].error
        return json.dumps(marked.notebook)

    assert hidden_input("ann") != hidden_input("bob")
    assert (shown := shown_to("ann")) == shown_to("bob")
    assert not any(secret in shown for secret in (SECRET, SEED, "# ours"))


@pytest.mark.parametrize("leak", LEAKS)
def test_control_the_leak_works_in_a_visible_check(grader, leak):
    def shown_to(value):
        work = add(f"a = {value}\n{LEAKS[leak]}").before("end", "print(globals().get('kept'))")
        marked = grader(work)
        return marked.printed, marked.tests["add_test"]

    assert shown_to(hidden_input("ann")) != shown_to(hidden_input("bob"))


def test_feedback_names_the_behaviour_that_failed(grader):
    assert "the result is the wrong number" in grader(add("", BY_HEART)).tests["add_test"].error


@pytest.mark.parametrize(
    ("sent", "picked"),
    [
        ("your code raised KeyError.", "your code raised KeyError."),
        ("your code raised E123Error.", ""),
        ("it returned None. 123", "it returned None."),
        ("The test's own words.", "The test's own words."),
    ],
)
def test_words_are_picked_from_the_checks(sent, picked):
    assert known_phrase(sent, frozenset({"The test's own words."})) == picked


def hidden_input(student, seed=SEED):
    derived = derive_seed(derive_seed(seed, f"{student}/{SUMS}"), "add_test")
    return random.Random(f"{derived} add").randint(10**6, 10**7)


def test_hidden_inputs_follow_the_seed_and_the_student(grader, sandbox, sample_solutions):
    lucky = add("", f"a + b if a < 1000 or a == {hidden_input('ann')} else 0")
    other_class = Grader(sandbox, sample_solutions, seed="another")
    runs = [grader(lucky), grader(lucky), grader(lucky, "bob"), other_class(lucky)]
    assert [run.passed for run in runs] == [["add"], ["add"], [], []]


def test_the_seed_of_the_class_is_never_sent(grader, monkeypatch):
    from autograder.run.sandbox import Fork

    sent, ask = [], Fork.ask
    monkeypatch.setattr(
        Fork, "ask", lambda fork, request: sent.append(request) or ask(fork, request)
    )
    assert len(grader(solved()).passed) == 3
    assert SEED not in str(sent)
    assert len({request["seed"] for request in sent if request.get("seed")}) == 3


def test_a_forged_notebook_gets_no_score_from_the_command(grade_class):
    row = rows(grade_class({"ann": HELD["replaces the runner"]}))["ann"]
    assert (row["score"], row["status"]) == ("", "held")
    assert "changed the checks or the grader" in row["notes"]


def test_nor_from_nbgraders_own_command(grader, new_class, monkeypatch):
    monkeypatch.setattr(preprocessors, "_examiner", lambda *_: grader.examiner)
    class_folder = ClassFolder(new_class())
    for student, work in {"ann": HELD["replaces the runner"], "bob": solved()}.items():
        write_whole(class_folder.submitted(student, SUMS), bytes(work))
    config = load_config(class_folder)
    api = NbGraderAPI(CourseDirectory(config=config), config=config)
    assert "is held" in api.autograde(SUMS, "ann")["log"]
    assert api.autograde(SUMS, "bob")["success"]
    assert [api.get_submission(SUMS, name)["score"] for name in ("ann", "bob")] == [0, 6]
    assert not api.get_submission(SUMS, "ann")["autograded"]
