"""Checks for lesson 6, descriptions are prompts."""

from contextlib import chdir
from itertools import cycle
from typing import Any

from course.checks.core import exercise
from course.checks.loops import QUESTION, definition, judge_model_name
from course.checks.prose import describes, mentions, words_in
from course.checks.scratch import folder_of
from course.checks.trial import Trial, attempt
from course.checks.values import same, same_items, show
from course.model.scripted import ScriptedModel, ask

# Each fact is a set of patterns that must all appear, in any wording around them.
FACTS = {
    "language": ([r"sql|select"], "say what kind of query it takes.", "Mention SQL, or SELECT."),
    "table": ([r"\borders\b"], "name the table.", "A query needs its exact name: orders."),
    "columns": (
        [
            rf"\b{name}\b"
            for name in ("id", "month", "region", "product", "customer", "quantity", "amount_usd")
        ],
        "name every column.",
        "The model cannot look. Spell out id, month, region, product, customer, quantity and "
        "amount_usd.",
    ),
    "format": (
        [
            r"y{4}[-‑–]mm(?![-‑–]d)|\b\d{4}-\d\d\b(?!-\d)|%Y-%m(?!-)|year[-‑–]month"
            r"|year\W.{0,40}(dash|hyphen)|(dash|hyphen).{0,40}year"
        ],
        "say how a month is written.",
        "Give the format, YYYY-MM, or an example.",
    ),
    "currency": (
        [
            r"dollar|\busd\b|\$|\bbucks\b|(\bU\.?S\.?A?|american|united states)\W+(currency|money)"
            r"|(currency|money) of the (U\.?S|united states)"
        ],
        "say what the amounts are in.",
        "They are US dollars. Say so in words, not only in a column's name.",
    ),
    "limit": (
        [r"\b100\b|hundred"],
        "mention the limit on rows.",
        "Without it, a list cut off at 100 rows looks complete.",
    ),
    "otherwise": (
        [r"stock_report"],
        "say when to use another tool.",
        "Name stock_report, and what it is for.",
    ),
}


@exercise(
    cases=[(fact,) for fact in FACTS],
    hints=[
        "Imagine a new colleague who cannot open the database. What would they ask before "
        "writing a query?",
        "Try four sentences: what it does; the table and its columns; formats and units; the row "
        "limit and when to use stock_report.",
    ],
)
def judge_query_description(description: Any, fact: str) -> None:
    trial = Trial(description, show(description))
    trial.require(
        isinstance(description, str),
        "the description should be a string.",
        "Put your text in quotes. Commas between several strings would make a tuple.",
    )
    patterns, missing, advice = FACTS[fact]
    trial.require(
        all(mentions(description, each) for each in patterns),
        f"the description does not {missing}",
        advice,
    )
    trial.require(
        len(words_in(description)) >= 25 and describes(description, 18),
        "this is a list of keywords, not yet a description.",
        "Write sentences that a colleague could act on: 25 words or more.",
    )


@exercise(
    cases=[
        ([True, False, True], 0.7),
        ([False, False, True, False, True, False], 1.0),
        ([False], 0),
    ],
    hints=[
        "A trial is one request, with no tool run and no second turn. What must be the same in "
        "each?",
        "In a loop of `runs`: send a new one-message list with tools and temperature, then "
        "append is_right(reply) for response.choices[0].message.",
    ],
)
def judge_run_trials(run_trials: Any, outcomes: list[bool], temperature: float) -> None:
    # A wrong reply is words, or a call of the wrong tool: only is_right can tell.
    wrong = cycle([ask("guess"), "I would only be guessing."])
    script = iter([ask("look_up") if right else next(wrong) for right in outcomes])
    model = ScriptedModel(lambda request: next(script, "Again?"))  # safe from several threads

    def is_right(reply: Any) -> bool:
        return any(call.function.name == "look_up" for call in reply.tool_calls or ())

    runs = len(outcomes)
    trial = attempt(
        run_trials,
        model.connect(),
        QUESTION,
        [definition("look_up"), definition("guess")],
        is_right,
        runs=runs,
        temperature=temperature,
        shown=f"run_trials on a scripted model, with runs={runs} and temperature={temperature}",
    )
    requests = [*model.requests, *(request for request, _ in model.refusals)]
    for request in requests:
        trial.require(
            not request.conversation.faults,
            "the API refused a request.",
            'messages is a list that holds one dict: {"role": "user", "content": question}.',
        )
        turns = [(turn.role, turn.text) for turn in request.conversation.turns]
        trial.require(
            turns == [("user", QUESTION)],
            "a trial did not start from the question alone.",
            "Trials must not see each other. Send a new list with one user message each time.",
        )
        trial.require(
            len(request.conversation.tools) == 2,
            "a request went out without the tools.",
            "Pass tools= every time.",
        )
        trial.require(
            request.sampling.get("temperature") == temperature,
            "a request did not use the temperature given.",
            "Pass it on as it is. Left at 0, every trial would be the same.",
        )
        trial.require(
            request.tool_choice == "auto",
            "a request took the choice away from the model.",
            "Whether it calls a tool is part of what is measured, so leave tool_choice out.",
        )
    trial.explain(
        "no attribute 'tool_calls'", "is_right takes the reply: response.choices[0].message."
    )
    trial.finished()
    judge_model_name(trial, model)
    trial.require(
        len(requests) == runs,
        "there should be one request for each run.",
        "Ask the model again in every trial.",
        f"{runs} requests, and there were {len(requests)}",
    )
    trial.require(
        same_items(trial.returned(), outcomes),  # trials on threads have no order
        "it did not return each trial's verdict.",
        "Return a list of what is_right said, not a count or a rate.",
        show(outcomes),
    )


@exercise(
    cases=[
        ((1, 12), (11, 12), "better"),
        ((11, 12), (2, 12), "worse"),
        ((6, 12), (8, 12), "too close to call"),
        ((8, 12), (7, 12), "too close to call"),
        ((1, 3), (50, 60), "too close to call"),
        ((1, 10), (80, 100), "better"),
        ((500, 1000), (570, 1000), "better"),
        ((600, 1000), (260, 500), "worse"),
        ((500, 1000), (550, 1000), "too close to call"),
        ((550, 1000), (500, 1000), "too close to call"),
        ((1, 4), (3, 4), "too close to call"),
        ((40, 100), (40, 100), "too close to call"),
    ],
    hints=[
        "sum() of a list of booleans counts the True ones. What does wilson_interval need?",
        "Draw two intervals on a line. Which two ends do you compare to see that `after` lies "
        "wholly above `before`?",
    ],
)
def judge_compare(
    compare: Any, before: tuple[int, int], after: tuple[int, int], verdict: str
) -> None:
    lists = [[True] * right + [False] * (runs - right) for right, runs in (before, after)]
    trial = attempt(
        compare,
        *lists,
        shown="before: {} of {} right; after: {} of {} right".format(*before, *after),
    )
    trial.require(
        any(same(trial.returned(), each) for each in ("better", "worse", "too close to call")),
        "it did not return one of the three verdicts.",
        'They are "better", "worse" and "too close to call", spelled just so.',
    )
    if verdict == "too close to call":
        trial.expect(
            verdict,
            "it names a winner where the intervals overlap.",
            "Compare the ends of the intervals, each from its own list's length, not the rates.",
        )
    else:
        trial.expect(
            verdict,
            "it gives the wrong verdict on a clear difference.",
            "The verdict is about `after`. Is its whole interval above, or below, the other?",
        )


@exercise(
    cases=[
        ("q4.txt", "full"),
        ("q4.txt", "relative"),
        ("reports/q4.txt", "relative"),
        ("./q4.txt", "relative"),
        ("q5.txt", "relative and missing"),
        ("reports/q3.md", "full"),
        ("q5.txt", "missing"),
    ],
    hints=[
        "Path(path).is_absolute() tells the two kinds apart. When should you ask it?",
        "Refuse a relative path before looking for the file, even if a file of that name happens "
        "to be there.",
    ],
)
def judge_read_report(read_report: Any, name: str, kind: str) -> None:
    text = f"The report in {name}."
    with folder_of({} if "missing" in kind else {name: text}) as folder, chdir(folder):
        trial = attempt(read_report, name if "relative" in kind else str(folder / name))
    trial.explain(
        "'str' object has no attribute '(is_absolute|is_file|exists|read_text|resolve)'",
        "`path` arrives as a string. Path(path) makes a Path of it.",
    )
    if kind == "full":
        trial.expect_entries(
            {"content": text},
            "a full path should give the file's content.",
            "Read the file at that path.",
        )
    elif kind == "missing":
        trial.expect_error(
            "a missing file should come back as an error dict.",
            if_raised="Test is_file() before reading.",
        )
    else:
        message = trial.expect_error(
            "a relative path should be refused.",
            "Refuse it even when such a file exists: it may be the wrong one.",
        )
        trial.require(
            mentions(
                message,
                r"full|absolute|whole|complete|entire|top of|root"
                r"|(start|begin|lead)\w* .{0,12}(/|slash)",
            ),
            "the error does not say what kind of path to send.",
            "Ask for a full, or absolute, path.",
        )
