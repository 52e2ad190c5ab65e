"""Checks for lesson 5, error results."""

import threading
from typing import Any

from course.checks.core import exercise
from course.checks.loops import definition, stand_in
from course.checks.schemas import object_of
from course.checks.scratch import folder_of
from course.checks.trial import Trial, attempt, recording
from course.checks.values import show, show_call
from course.model.conversation import Json
from course.toolkit import tool_call

Q4 = {"sales_q4.csv": "region,sales_usd", "targets_q4.csv": "region,target_usd"}


@exercise(
    cases=[(Q4, "sales_q4.csv"), (Q4, "sales.csv"), ({"notes.txt": "Call Ines."}, "memo.txt")],
    hints=[
        "If you asked a colleague for a file that was not there, what would you want to hear?",
        "(folder / name).is_file() says whether it is there. folder.iterdir() gives the paths "
        "that are, and each has a .name.",
    ],
)
def judge_read_file(read_file: Any, files: dict[str, str], name: str) -> None:
    with folder_of(files) as folder:
        trial = attempt(
            read_file,
            name,
            folder,
            shown=f"read_file({name!r}) in a folder with {', '.join(files)}",
        )
    if name in files:
        trial.expect(
            {"content": files[name]},
            "a file that exists should come back as its content.",
            "Read it from the folder that is passed in.",
        )
        return
    message = trial.expect_error(
        "a missing file should come back as an error dict.",
        "Look before you read, or catch FileNotFoundError.",
    )
    trial.require(
        folder.name not in message,
        "the error gives away the folder's full path.",
        "The model needs only names. Use path.name, and write the message yourself.",
    )
    trial.require(
        name in message,
        "the error does not say which file is missing.",
        "Repeat the name that was asked for.",
    )
    trial.require(
        all(each in message for each in files),
        "the error does not list the files that are there.",
        "That list is what lets the model try again. Read it from the folder.",
    )


TOOLS = [
    definition(
        "restock",
        object_of("product units", product="string", units={"type": "integer", "minimum": 1}),
    ),
    definition("connect", object_of("password", password="string")),
]


def _refuse_login(password: str) -> None:
    raise {0: ConnectionError, 1: KeyError}[len(password) % 2](f"login failed for admin:{password}")


@exercise(
    cases=[
        ("fine", "restock", '{"product": "desk lamp", "units": 5}', ""),
        ("unknown", "reorder", "{}", ""),
        ("not JSON", "restock", '{"product": "desk la', ""),
        ("invalid", "restock", '{"product": "desk lamp", "units": "five"}', "units"),
        ("invalid", "restock", '{"units": 5}', "product"),
        ("crash", "connect", '{"password": "hunter2"}', "hunter2"),
    ],
    hints=[
        "There are four ways to fail, and each can be found before the next. In which order?",
        "Build {name: schema} from tools. Then: name not in it; json.JSONDecodeError from "
        "json.loads; ValidationError from validate; any Exception from the tool.",
        "For the last, type(error).__name__ is safe to pass on. str(error) is not.",
    ],
)
def judge_safe_dispatch(
    safe_dispatch: Any, kind: str, name: str, arguments: str, detail: str
) -> None:
    ran: list[Any] = []
    functions = {
        "restock": recording("restock", ran, stand_in("restock")),
        "connect": recording("connect", ran, _refuse_login),
    }
    trial = attempt(
        safe_dispatch,
        tool_call(name, arguments),
        TOOLS,
        functions,
        shown=f"a call of {name} with {arguments}",
    )
    trial.evidence["The tools"] = (
        "restock(product: string, units: integer from 1)\nconnect(password: string), which "
        "always raises"
    )
    if kind == "fine":
        trial.returned()
        trial.require(
            len(ran) == 1,
            "a good call should run once.",
            "After the three tests, call the function with **arguments.",
        )
        trial.expect(
            stand_in(name)(**ran[0][1]), "a good call should return its tool's result unchanged."
        )
    elif kind == "unknown":
        message = trial.expect_error(
            "an unknown tool should come back as an error dict.", "Test the name first."
        )
        trial.require(
            "<function" not in message,
            "the error shows the functions themselves.",
            "Only their names mean anything to the model.",
        )
        trial.require(
            all(each in message for each in functions),
            "the error does not list the tools that exist.",
            "Their names let the model correct itself.",
        )
    elif kind == "not JSON":
        message = trial.expect_error(
            "broken JSON should come back as an error dict.", "Catch json.JSONDecodeError."
        )
        trial.require(
            "json" in message.lower(),
            "the error does not say that the JSON was broken.",
            "Use the word JSON in the message.",
        )
    elif kind == "invalid":
        trial.require(
            not ran,
            "the tool ran with arguments that break its schema.",
            "Validate them before you call it.",
        )
        message = trial.expect_error(
            "invalid arguments should come back as an error dict.", "Catch ValidationError."
        )
        trial.require(
            detail in message,
            "the error does not name the parameter at fault.",
            "Use both error.json_path and error.message.",
        )
    else:
        trial.require(
            ran,
            "valid arguments were rejected.",
            "Are they validated against the schema of the tool that was called?",
        )
        message = trial.expect_error(
            "a tool that raises should come back as an error dict.",
            "Catch Exception around the call.",
        )
        trial.require(
            "Traceback" not in message and detail not in str(trial.value),
            "the error passes on the exception's own text, which held a password.",
            "Give the tool's name and the exception's type, and no more.",
        )
        trial.require(
            name in message,
            "the error does not say which tool failed.",
            "Put the tool's name in the message.",
        )


def _race(answer: Any, arguments: Json, seconds: float, takes: float) -> tuple[Trial, bool]:
    """Try the answer on a tool that takes this long, and say whether the tool got to finish."""
    released, finished = threading.Event(), threading.Event()

    def tool(**given: Any) -> Json:
        released.wait(takes)
        finished.set()
        if given.get("city") == "Nowhere":
            raise LookupError("no such city")
        return stand_in("tool")(**given)

    shown = f"a tool that takes {takes} s, with {show(arguments)} and seconds={seconds}"
    trial = attempt(answer, tool, arguments, seconds, shown=shown)
    in_time = finished.is_set()
    released.set()
    return trial, in_time


@exercise(
    cases=[({"city": "Oslo"}, 5, 0), ({"city": "Oslo"}, 0.02, 0.45), ({"city": "Nowhere"}, 5, 0)],
    hints=[
        "future.result(timeout=...) gives up waiting. What does it raise when it does?",
        "Leaving a `with ThreadPoolExecutor()` block waits for the thread after all. Make the "
        "pool without `with`, and end with pool.shutdown(wait=False).",
    ],
)
def judge_with_time_limit(
    with_time_limit: Any, arguments: Json, seconds: float, takes: float
) -> None:
    # A stalled computer could let a slow tool finish once, but hardly three times running.
    for _ in range(3):
        trial, finished = _race(with_time_limit, arguments, seconds, takes)
        if takes < seconds or not finished:
            break
    if arguments.get("city") == "Nowhere":
        trial.require(
            trial.error or "no such city" in str(trial.value) or "LookupError" in str(trial.value),
            "a tool's own exception was reported as a time-out.",
            "Catch only TimeoutError, and let the rest through.",
        )
    elif takes < seconds:
        trial.expect(
            stand_in("tool")(**arguments),
            "a tool that finishes in time should give its result.",
            "Pass it the arguments, and wait for as long as `seconds` says.",
        )
    else:
        trial.expect_error(
            "a tool that takes too long should come back as an error dict.",
            "Give result() a timeout of `seconds`, and catch TimeoutError.",
        )
        trial.require(
            not finished,
            "it reported the time-out only after waiting for the tool to finish.",
            "Leaving a `with` block waits for the pool's threads. Use pool.shutdown(wait=False).",
        )


SALES, TARGETS = {"name": "sales.csv"}, {"name": "targets.csv"}


@exercise(
    cases=[
        (2, [(SALES, True), (SALES, True), (SALES, False), (TARGETS, True)]),
        (1, [(SALES, True), (TARGETS, True), (SALES, False)]),
        (1, [({"a": 1, "b": [2]}, True), ({"b": [2], "a": 1}, False)]),
    ],
    hints=[
        "What must the guarded function remember between calls, and where can it keep that?",
        "Make a dict of counts inside guard_repeats. Then define `def guarded(**arguments)` "
        "below it, and return guarded.",
        "A dict cannot be a key, but json.dumps(arguments, sort_keys=True) can.",
    ],
)
def judge_guard_repeats(guard_repeats: Any, limit: int, steps: list[tuple[Json, bool]]) -> None:
    ran: list[Any] = []
    made = attempt(guard_repeats, recording("tool", ran, stand_in("tool")), limit)
    wrapped = made.returned_function()
    history = []
    for arguments, runs in steps:
        history.append(show_call("guarded", **arguments))
        before = len(ran)
        trial = attempt(
            wrapped, **arguments, shown=f"with limit={limit}: " + ", then ".join(history)
        )
        trial.explain(
            "unhashable",
            "Arguments may hold lists. json.dumps(..., sort_keys=True) makes a key of them.",
        )
        if runs:
            trial.expect(
                stand_in("tool")(**arguments),
                "a call within the limit did not give the tool's result.",
                "Count each set of arguments apart, start afresh for each guard, and allow "
                "`limit` runs.",
            )
        else:
            trial.require(
                len(ran) == before,
                "a call past the limit still ran.",
                "Keep counts between calls, and treat arguments in another order as the same.",
            )
            trial.expect_error(
                "a call past the limit should come back as an error dict.",
                "Tell the model to try something else.",
            )
