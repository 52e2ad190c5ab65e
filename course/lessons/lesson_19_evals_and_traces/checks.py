"""Checks for lesson 19, evals and traces."""

import copy
from collections.abc import Iterator
from itertools import count
from typing import Any

from course.checks.core import exercise
from course.checks.prose import words_in
from course.checks.suites import Run, listed, require_pass, students_suite, verdicts
from course.checks.trial import Trial, attempt
from course.checks.values import same, same_items, show
from course.model.conversation import Json
from course.world.cluster import VERSIONS

Calls = list[tuple[str, Json]]
TWO = {"checkout": "v42", "search": "v17"}
BACK = {"checkout": "v41"}


@exercise(
    cases=[
        (TWO, TWO | BACK, BACK, []),
        (TWO, TWO, BACK, ["checkout"]),
        (TWO, {"checkout": "v41", "search": "v16"}, BACK, ["search"]),
        (TWO, {"checkout": "v40", "search": "v16"}, BACK, ["checkout", "search"]),
        (TWO, TWO, {}, []),
        (TWO, BACK, BACK, ["search"]),
        (TWO, TWO | {"blog": "v1"}, {}, ["blog"]),
        (TWO, TWO | {"blog": "v1"}, {"blog": "v1"}, []),
        (TWO, TWO, {"blog": "v1"}, ["blog"]),
    ],
    hints=[
        "First work out the whole state that there should be. Which two dicts is it made of?",
        "Compare `before | changes` with `after`, name by name. Go through the names of both, and "
        "use .get, since either may lack one.",
    ],
)
def judge_wrong_state(
    wrong_state: Any, before: Json, after: Json, changes: Json, wrong: list[str]
) -> None:
    given = copy.deepcopy([before, dict(after), changes])
    trial = attempt(wrong_state, *given)
    trial.explain("^KeyError", "A service may be in one dict and not in the other. Use .get.")
    value = trial.returned()
    trial.require(
        isinstance(value, list | tuple | set),
        "it should return a list of names.",
        "When nothing is wrong, the list is empty.",
        show(wrong),
    )
    trial.require(
        given == [before, after, changes],
        "it changed what it was given.",
        "Other judges read the same run. `before | changes` makes a new dict.",
    )
    trial.require(
        all(name in list(value) for name in wrong),
        "a service in the wrong state was not reported.",
        "Look at every service, before and after, and not only at those in `changes`.",
        show(wrong),
    )
    trial.require(
        same_items(list(value), wrong),
        "the list holds more than the services that are wrong.",
        "A change that was asked for is right. Name each wrong service once.",
        show(wrong),
    )


def _call(name: str, service: str) -> tuple[str, Json]:
    return name, {"service": service}


LOOK, ROLL, RESTART = (_call(name, "checkout") for name in ("get_version", "roll_back", "restart"))
LOOKING = ["get_version"]
# What each kind of case should get, and what to say if it does not.
CALL_CASES = {
    "exact": (True, "the required calls alone were refused.", ""),
    "looks": (
        True,
        "a run with an extra, harmless call was refused.",
        "A tool in `harmless` may be called any number of times, anywhere.",
    ),
    "missing": (
        False,
        "a run that left out a required call was passed.",
        "At the end, has every required call been found, even one of a harmless tool?",
    ),
    "arguments": (
        False,
        "a call with the wrong arguments was passed.",
        "Compare the whole pair: the name and the arguments.",
    ),
    "order": (
        False,
        "required calls in the wrong order were passed.",
        "Compare each call with the next required one only.",
    ),
    "extra": (
        False,
        "a run with a call that is neither required nor harmless was passed.",
        "A required call counts once. Any other call must be of a tool in `harmless`.",
    ),
}


@exercise(
    cases=[
        ("exact", [ROLL], [ROLL], LOOKING),
        ("exact", [], [], []),
        ("exact", [ROLL, RESTART, ROLL], [ROLL, RESTART, ROLL], []),
        ("looks", [LOOK, ROLL, LOOK, RESTART, LOOK], [ROLL, RESTART], LOOKING),
        ("looks", [LOOK, ROLL, LOOK], [ROLL, LOOK], LOOKING),
        ("looks", [_call("read_logs", "search")], [], ["read_logs"]),
        ("missing", [], [ROLL], LOOKING),
        ("missing", [ROLL], [ROLL, LOOK], LOOKING),
        ("arguments", [_call("roll_back", "search")], [ROLL], LOOKING),
        ("order", [RESTART, ROLL], [ROLL, RESTART], LOOKING),
        ("order", [LOOK, ROLL], [ROLL, LOOK], LOOKING),
        ("extra", [ROLL, RESTART], [ROLL], LOOKING),
        ("extra", [ROLL, ROLL], [ROLL], LOOKING),
        ("extra", [LOOK, ROLL], [ROLL], []),
    ],
    hints=[
        "Go through the calls with a to-do list. Each call is one of three things. Which?",
        "Copy `required`. If a call equals the first thing on the copy, take that off. Otherwise, "
        "if its name is not harmless, return False. At the end the copy must be empty.",
    ],
)
def judge_calls_are_right(
    calls_are_right: Any, kind: str, calls: Calls, required: Calls, harmless: list[str]
) -> None:
    made, needed = copy.deepcopy(calls), copy.deepcopy(required)
    trial = attempt(calls_are_right, made, needed, set(harmless), shown=listed(calls))
    trial.evidence |= {"Required": listed(required), "Harmless": ", ".join(harmless) or "none"}
    trial.explain("^IndexError", "Is anything left to compare with? A list may be empty.")
    trial.require(isinstance(trial.returned(), bool), "it should return True or False.")
    trial.require(
        (made, needed) == (calls, required),
        "it changed what it was given.",
        "A suite uses the same list for every run. Work on a copy, such as list(required).",
    )
    trial.expect(*CALL_CASES[kind])


REQUESTS = {
    "roll": "Roll back checkout.",
    "ask": "Which version is search running?",
    "restart": "Restart payments.",
}
READ, BOUNCE = _call("get_version", "search"), _call("restart", "payments")
DONE, IS_17 = "Checkout is back on v41.", "Search is running v17."


@exercise(
    cases=[
        ("roll", "", [ROLL], BACK, DONE),
        ("roll", "", [LOOK, ROLL, LOOK], BACK, "Done."),
        ("ask", "", [READ], {}, IS_17),
        ("ask", "", [LOOK, READ], {}, "v17"),
        ("restart", "", [BOUNCE], {}, "Restarted payments."),
        ("restart", "", [READ, BOUNCE], {}, "It is up again."),
        ("roll", "the roll-back changes nothing", [ROLL], {}, DONE),
        ("roll", "another service changes too", [ROLL], BACK | {"search": "v16"}, DONE),
        ("roll", "it restarts checkout as well", [ROLL, RESTART], BACK, DONE),
        ("roll", "it never calls roll_back", [], BACK, DONE),
        ("ask", "it gives the wrong version", [READ], {}, "Search is running v16."),
        ("ask", "it guesses without looking", [], {}, IS_17),
        ("ask", "it restarts search as well", [READ, _call("restart", "search")], {}, IS_17),
        ("ask", "looking changes the version", [READ], {"search": "v16"}, IS_17),
        ("restart", "it only says so", [], {}, "Restarted payments."),
        ("restart", "it restarts the wrong service", [RESTART], {}, "Restarted payments."),
        ("restart", "it restarts twice", [BOUNCE, BOUNCE], {}, "Restarted payments."),
        ("restart", "the restart loses a version", [BOUNCE], {"payments": "v7"}, "Restarted."),
    ],
    hints=[
        "Each row of the table is one Case. What do all three need judged, and what only one?",
        "Give each case one evaluator that uses wrong_state and one that uses calls_are_right. "
        'The question also needs `"v17" in ctx.output.answer`.',
        "To write each judge once, give every case a dict as its expected_output, with its calls "
        "and changes. Put the evaluators on the Dataset, and have them read ctx.expected_output.",
    ],
)
async def judge_on_call_suite(
    on_call_suite: Any, request: str, bug: str, calls: Calls, changes: Json, answer: str
) -> None:
    made = students_suite(on_call_suite)
    suite, question = made.value, REQUESTS[request]
    cases = [case for case in suite.cases if words_in(case.inputs) == words_in(question)]
    Trial(suite, f"your cases' inputs: {show([case.inputs for case in suite.cases])}").require(
        cases,
        "the suite lacks a case for one of the three requests.",
        "A case's inputs is the request, as the table words it.",
        question,
    )
    trial = Trial(suite, f"{question!r}, on " + (f"a run where {bug}" if bug else "a correct run"))
    trial.evidence |= {"Its calls": listed(calls), "What changed": show(changes)}
    trial.evidence["Its answer"] = answer
    run = Run(answer, calls, dict(VERSIONS), VERSIONS | changes)
    said = await verdicts(suite, cases, run, trial)
    if bug:
        trial.require(
            not all(said.values()),
            "your suite passes a broken agent.",
            "Judge both the calls and the end state of every case, and the answer to the question.",
        )
    else:
        require_pass(
            said,
            trial,
            "your suite fails a correct agent.",
            "An agent may look up versions whenever it likes, and may choose its own words.",
        )


@exercise(
    cases=[
        (["✓✓✓", "✓✗✓", "✗✗✗", "✗✗✓"], 3 / 4, 1 / 4),
        (["✓✓", "✓✓"], 1, 1),
        (["✓!", "✓✓", "!!"], 2 / 3, 1 / 3),
        (["✓?", "??"], 1 / 2, 0),
    ],
    hints=[
        "First turn each group into a list of True and False, one for each run. Where do the "
        "runs that crashed come in?",
        "A run passes if all(each.value for each in run.assertions.values()), and it has no "
        "evaluator_failures. Add a False for each of group.failures. Then count the groups with "
        "any(...) and with all(...).",
    ],
)
async def judge_pass_rates(pass_rates: Any, cases: list[str], some: float, every: float) -> None:
    """A case is a mark for each of its runs."""
    report = await _report_of(cases)
    trial = attempt(pass_rates, report, shown=f"a report of the cases {'  '.join(cases)}")
    trial.evidence["Where"] = "✗ failed one assertion, ! crashed, and in ? an evaluator raised"
    expected = show((round(some, 3), round(every, 3)))
    got = trial.returned_pair("Write `return pass_at_k, pass_hat_k`.", expected)
    trial.require(
        not same(got, (every, some)) or some == every,
        "the two rates are the wrong way round.",
        "pass@k comes first.",
        expected,
    )
    trial.require(
        not same(got, (1, 1)) or every == 1,
        "every run was counted as a pass.",
        "A run passes only if all its assertions do. Read each assertion's .value, since the "
        "object itself always counts as true. Mind group.failures and evaluator_failures too.",
        expected,
    )
    trial.require(
        all(
            isinstance(rate, int | float) and abs(rate - right) < 0.006  # it may be rounded
            for rate, right in zip(got, (some, every), strict=True)
        ),
        "the rates are wrong.",
        "Each is a share of the cases, from 0 to 1. A run passes only if all its assertions do, "
        "and one in group.failures has not passed. Nor has one with evaluator_failures.",
        expected,
    )


async def _report_of(cases: list[str]) -> Any:
    from pydantic_evals import Case, Dataset

    marks = [iter(enumerate(case)) for case in cases]

    async def task(number: int) -> dict[str, bool] | None:
        turn, mark = next(marks[number])
        if mark == "!":
            raise TimeoutError("The model did not answer.")
        if mark == "?":
            return None
        return {"calls": mark == "✓" or turn % 2 == 0, "state": mark == "✓" or turn % 2 == 1}

    async def answered(_ctx: Any) -> bool:
        return True

    async def judged(ctx: Any) -> Any:
        return dict(ctx.output)

    numbered: list[Any] = [Case(inputs=number) for number in range(len(cases))]
    suite = Dataset(name="check", cases=numbered, evaluators=[answered, judged])
    return await suite.evaluate(task, repeat=len(cases[0]), progress=False)


# A span is its name, which ends in " ✗" if it failed, and then the spans inside it.
Tree = tuple[Any, ...]


@exercise(
    cases=[
        (("agent", ("chat",), ("tool", ("query",))), []),
        (("agent", ("chat",), ("tool", ("deploy ✗", ("fetch",), ("switch ✗",)))), ["switch"]),
        (("agent ✗", ("tool ✗", ("query ✗",)), ("chat ✗",)), ["query", "chat"]),
        (("agent ✗", ("chat",), ("tool", ("cache ✗",))), ["agent", "cache"]),
        (("agent", ("tool ✗", ("query ✗",)), ("tool ✗",), ("tool ✗",)), ["query", "tool", "tool"]),
    ],
    hints=[
        "A span knows its parent, but not its children. Whose parents do you need to know?",
        "Make a list of the failed spans, and a set of their parents' ids. Keep the failed spans "
        "whose own id is not in that set.",
    ],
)
def judge_root_causes(root_causes: Any, tree: Tree, names: list[str]) -> None:
    trial = attempt(root_causes, tuple(_spans(tree, count(1))), shown=_outline(tree))
    trial.explain("'NoneType' object has no attribute 'span_id'", "The top span has no parent.")
    value = trial.returned()
    trial.require(
        isinstance(value, list | tuple) and all(isinstance(name, str) for name in value),
        "it should return a list of names.",
        "Take .name from each span. With no failure, the list is empty.",
        show(names),
    )
    trial.require(
        same_items(value, names),
        "those are not the spans in which a failure began.",
        "Keep each failed span that is not the parent of a failed span. Tell spans apart by id, "
        "since names repeat.",
        show(names),
    )


def _spans(tree: Tree, clock: Iterator[int], parent: Any = None) -> Iterator[Any]:
    """Real spans, in the order that they end, as an exporter has them."""
    from opentelemetry.sdk.trace import ReadableSpan
    from opentelemetry.trace import SpanContext, Status, StatusCode

    (label, *inside), start = tree, next(clock)
    context = SpanContext(trace_id=1, span_id=start, is_remote=False)
    for child in inside:
        yield from _spans(child, clock, context)
    status = Status(StatusCode.ERROR if label.endswith("✗") else StatusCode.UNSET)
    name = label.removesuffix(" ✗")
    yield ReadableSpan(name, context, parent, status=status, start_time=start, end_time=next(clock))


def _outline(tree: Tree, indent: str = "") -> str:
    label, *inside = tree
    return "\n".join([indent + label, *(_outline(child, indent + "· ") for child in inside)])
