"""Checks for lesson 5, error results."""

import json
import threading
import time
from typing import Any

from course.checks.core import exercise
from course.checks.loops import definition, stand_in
from course.checks.prose import mentions
from course.checks.schemas import object_of
from course.checks.scratch import folder_of
from course.checks.time_limits import wait_patiently
from course.checks.trial import Trial, attempt, recording
from course.checks.values import show, show_call
from course.model.conversation import Json
from course.toolkit import tool_call

Q4 = {"sales_q4.csv": "region,sales_usd", "targets_q4.csv": "region,target_usd"}


@exercise(
    cases=[
        (Q4, "sales_q4.csv"),
        (Q4, "targets_q4.csv"),
        (Q4, "sales.csv"),
        (Q4 | {"notes.txt": "Call Ines.", "plan.md": "Sell more."}, "memo.txt"),
    ],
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
        trial.expect_entries(
            {"content": files[name]},
            "a file that exists should come back as its content.",
            "Read it from the folder that is passed in. iterdir() gives paths, so compare `name` "
            "with each path.name.",
        )
        return
    message = trial.expect_error(
        "a missing file should come back as an error dict.",
        if_raised="Look before you read, or catch FileNotFoundError.",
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


SECRET = "admin:s3cret@ledger"
TOOLS = [
    definition(
        "restock",
        object_of("product units", product="string", units={"type": "integer", "minimum": 1}),
    ),
    definition("connect", object_of("password", password="string")),
]


def _login_failure(password: str) -> Exception:
    text = f"{SECRET} refused {password}"
    if "{" in password:  # as when a tool cannot read what its own service sent
        return json.JSONDecodeError(text, "", 0)
    return (ConnectionError, KeyError)[len(password) % 2](text)


def _refuse_login(password: str) -> None:
    raise _login_failure(password)


@exercise(
    cases=[
        ("fine", "restock", '{"product": "desk lamp", "units": 5}', ""),
        ("unknown", "reorder", "{}", ""),
        ("not JSON", "restock", '{"product": "desk la', ""),
        ("invalid", "restock", '{"product": "desk lamp", "units": "five"}', "units"),
        ("invalid", "restock", '{"units": 5}', "product"),
        ("invalid", "restock", '{"product": "desk lamp", "units": 0}', "units"),
        ("invalid", "restock", '{"product": 7, "units": 5}', "product"),
        ("not JSON", "connect", "{'password': 'hunter2'}", ""),
        ("crash", "connect", '{"password": "hunter2"}', "hunter2"),
        ("crash", "connect", '{"password": "hunter22"}', "hunter22"),
        ("crash", "connect", '{"password": "{hunter"}', "{hunter"),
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
            "Validate the dict that json.loads gave, and after the three tests call the function "
            "with **arguments.",
        )
        trial.expect(
            stand_in(name)(**json.loads(arguments)),
            "a good call should return its tool's result unchanged.",
        )
    elif kind == "unknown":
        message = trial.expect_error(
            "an unknown tool should come back as an error dict.", if_raised="Test the name first."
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
            "broken JSON should come back as an error dict.",
            if_raised="Catch json.JSONDecodeError.",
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
            "Validate them against this tool's own schema, schemas[name], before you call it.",
        )
        message = trial.expect_error(
            "invalid arguments should come back as an error dict.",
            if_raised="Catch ValidationError.",
        )
        trial.require(
            detail in message,
            "the error does not name the parameter at fault.",
            "Use both error.json_path and error.message.",
        )
        if detail == "units":
            other = tool_call(name, {"product": "desk lamp", "units": -2.5})
            trial.require(
                attempt(safe_dispatch, other, TOOLS, functions).value != trial.value,
                "the error does not say what is wrong with the parameter.",
                "It is the same for different faults. error.message gives the reason.",
            )
    else:
        trial.require(
            ran,
            "valid arguments were rejected.",
            "Are they validated against the schema of the tool that was called?",
        )
        message = trial.expect_error(
            "a tool that raises should come back as an error dict.",
            if_raised="Catch Exception around the call.",
        )
        kind = type(_login_failure(**json.loads(arguments))).__name__
        trial.require(
            kind != "JSONDecodeError" or (name in message and kind in message),
            "a tool's own JSONDecodeError was reported as a fault in the arguments.",
            "Give the tool's call a try of its own, after the parsing and validating.",
        )
        trial.require(
            "Traceback" not in message and SECRET not in str(trial.value),
            "the error passes on the exception's own text, which held a password.",
            "Give the tool's name and the exception's type, and no more.",
        )
        trial.require(
            name in message,
            "the error does not say which tool failed.",
            "Put the tool's name in the message.",
        )
        trial.require(
            kind in message,
            "the error does not give the exception's type.",
            "Put type(error).__name__ in the message.",
        )


STILL_GOING = (
    r"\bstill\b|running|background|continu|carr\w+ on|go\w* on|keeps? (going|working)|in progress"
    r"|ongoing|under ?way|pending|\byet\b|eventually|unknown|un(sure|certain|clear|confirmed)"
    r"|whether|possib|perhaps|maybe|(not|n't|never) (\w+ ){0,2}(know|sure|assume|cancel|stop|abort"
    r"|kill|interrupt|terminat|tell)|\b(may|might|could|can|will) (\w+ ){0,3}(have|finish|complet"
    r"|succeed|go |happen|take effect|run|arrive)"
)
# A denial earlier in the sentence, as in "Do not assume that nothing happened", makes it true.
NO_EFFECT = (
    r"(^|[.!;:] )((?!not|n't|never|may|might|if|whether)[^.!;:])*"
    r"(nothing (has )?(happened|changed|was done)|(was|been) (cancel|abort|stopped|killed))"
)


def _race(answer: Any, arguments: Json, seconds: float, takes: float) -> tuple[Trial, int]:
    """Try the answer on a tool that takes this long, and say how often the tool got to finish."""
    released, finished = threading.Event(), []

    def tool(**given: Any) -> Any:
        if takes < seconds:
            time.sleep(takes)
        else:
            wait_patiently(released, takes)
        finished.append(given)
        if given.get("city") == "Nowhere":
            raise LookupError("no such city")
        return stand_in("tool")(**given)

    shown = f"a tool that takes {takes} s, with {show(arguments)} and seconds={seconds}"
    trial = attempt(answer, tool, arguments, seconds, shown=shown)
    runs = len(finished)
    released.set()
    return trial, runs


@exercise(
    cases=[
        ({"city": "Oslo", "days": 2}, 5, 0.02),
        ({"city": "Oslo"}, 0.01, 0.25),
        ({"city": "Nowhere"}, 5, 0),
    ],
    hints=[
        "future.result(timeout=...) gives up waiting. What does it raise when it does?",
        "Leaving a `with ThreadPoolExecutor()` block waits for the thread after all. Make the "
        "pool without `with`, and end with pool.shutdown(wait=False).",
    ],
)
def judge_with_time_limit(
    with_time_limit: Any, arguments: Json, seconds: float, takes: float
) -> None:
    # The answer's own limit goes by the clock. A try that a pause could have decided is repeated.
    for _ in range(3):
        started = time.monotonic()
        trial, finished = _race(with_time_limit, arguments, seconds, takes)
        if time.monotonic() - started < seconds if takes < seconds else not finished:
            break
    trial.explain(
        "new futures after shutdown",
        "That pool has been shut down. Make a new ThreadPoolExecutor inside your function.",
    )
    if arguments.get("city") == "Nowhere":
        trial.expect_raised(
            LookupError,
            "a tool's own exception did not come through.",
            "Catch only TimeoutError, and let the rest through.",
        )
    elif takes < seconds:
        trial.expect(
            stand_in("tool")(**arguments),
            "a tool that finishes in time should give its result.",
            "Pass it the arguments, and wait for as long as `seconds` says.",
        )
        trial.require(finished == 1, "the tool should run exactly once.")
    else:
        message = trial.expect_error(
            "a tool that takes too long should come back as an error dict.",
            "Give result() a timeout of `seconds`, and catch TimeoutError.",
        )
        trial.require(
            not finished,
            "it reported the time-out only after waiting for the tool to finish.",
            "Leaving a `with` block waits for the pool's threads. Use pool.shutdown(wait=False).",
        )
        trial.require(
            mentions(message, STILL_GOING) and not mentions(message, NO_EFFECT),
            "the error does not warn that the tool may still finish.",
            'Its thread carries on, so say that it "may still finish", and never that nothing '
            "happened.",
        )


SALES, TARGETS = {"name": "sales.csv"}, {"name": "targets.csv"}
FEW, NONE, BROKEN = {"ids": [1, 2], "all": True}, {"ids": [], "all": True}, {"name": "broken.csv"}
TRY_OTHERWISE = (
    r"else|differ|other|chang|instead|\bnew\b|alternat|\bvar(y|i)|modif|adjust|rephras|revis|switch"
    r"|\bfix|correct|reconsider|rethink|\buser\b|give up|move on|\bstop\b"
    r"|(do not|don't) (\w+ )?(repeat|retry|try|call|send)"
)


def _read(**arguments: Any) -> Any:
    if arguments == BROKEN:
        raise OSError("the disk is not answering")
    return stand_in("tool")(**arguments)


@exercise(
    cases=[
        (2, [(SALES, True), (SALES, True), (SALES, False), (TARGETS, True)]),
        (1, [(SALES, True), (TARGETS, True), (SALES, False)]),
        (1, [({"a": 1, "b": [2]}, True), ({"b": [2], "a": 1}, False)]),
        (4, [(FEW, True), (NONE, True)] * 4 + [(FEW, False), (NONE, False), (FEW, False)]),
        (1, [(BROKEN, True), (BROKEN, False)]),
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
    made = attempt(guard_repeats, recording("tool", ran, _read), limit)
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
        if arguments == BROKEN:
            trial.evidence["The tool"] = "raises OSError for this file"
            trial.require(
                len(ran) <= limit,
                "a call that raised was not counted.",
                "Those are the calls that a stuck model repeats. Count each before it runs.",
            )
        elif runs:
            trial.expect(
                stand_in("tool")(**arguments),
                "a call within the limit did not give the tool's result.",
                "Count each set of arguments apart, start afresh for each guard, and allow "
                "`limit` runs.",
            )
            trial.require(len(ran) <= before + 1, "one call ran the tool more than once.")
        else:
            trial.require(
                len(ran) == before,
                "a call past the limit still ran.",
                "Keep counts between calls, and treat arguments in another order as the same.",
            )
            message = trial.expect_error("a call past the limit should come back as an error dict.")
            trial.require(
                mentions(message, TRY_OTHERWISE),
                "the error does not tell the model what to do next.",
                'Tell it to "try something else".',
            )
