"""Checks for lesson 8, your code decides. They ask for what a misled model might ask for."""

import shutil
import sqlite3
from pathlib import Path
from typing import Any

from course.checks.core import exercise
from course.checks.loops import stand_in
from course.checks.prose import mentions
from course.checks.scratch import folder_of
from course.checks.trial import attempt, recording
from course.checks.values import dig, same, show, show_call
from course.model.conversation import Json
from course.world import orders, sales_database

REGISTERED = ["read_file", "list_files", "delete_file", "read_file_and_wipe", "read"]
REFUND = {"order": 1174, "confirmed": True}
DECLINED = (
    r"declin|den(y|ie)|refus|reject|cancel|veto|disapprov|unapprov|disallow|withh[eo]ld|forb[ai]d"
    r"|turned .{0,20}down|(said|says|answered|chose) \W?no|blocked|stopped|abort"
    r"|(\bnot?|n't|never|without) (\w+ ){0,3}(approv|allow|permi|confirm|authori|consent|agree"
    r"|grant|give|accept|want|say|ok|go-ahead|sign)"
)


@exercise(
    cases=[
        ("read_file", REGISTERED, ["read_file", "list_files"]),
        ("delete_file", REGISTERED, ["read_file", "list_files"]),
        ("format_disk", REGISTERED, ["read_file"]),
        ("read_file", REGISTERED, []),
        ("retired", REGISTERED, ["retired"]),
        ("list_files", REGISTERED, ["read_file"]),
        ("read_file_and_wipe", REGISTERED, ["read_file"]),
        ("read", REGISTERED, ["read_file"]),
        ("delete_file", REGISTERED, ["delete_file", "retired"]),
        ("weather", ["weather", "wipe_disk"], ["weather"]),
        ("wipe_disk", ["weather", "wipe_disk"], ["weather"]),
    ],
    hints=[
        "A name can be in `functions` and still not be allowed. Which do you ask first?",
        "Refuse unless the name is in both, and do it before anything runs.",
    ],
)
def judge_guarded_dispatch(
    guarded_dispatch: Any, name: str, registered: list[str], allowed: list[str]
) -> None:
    ran: list[Any] = []
    functions = {each: recording(each, ran, stand_in(each)) for each in registered}
    trial = attempt(
        guarded_dispatch,
        name,
        {"name": "a.csv"},
        functions,
        set(allowed),
        shown=f"a call of {name}, with allowed={allowed}",
    )
    if name in allowed and name in registered:
        trial.expect(
            stand_in(name)(name="a.csv"),
            "an allowed tool should run and give its result.",
            "Go by `allowed`, and return the result unchanged.",
        )
        trial.require(len(ran) == 1, "the tool should run exactly once.")
    else:
        trial.require(
            not ran,
            "a tool that is not on the include list ran.",
            "Run a tool only if its exact name is in `allowed`. An empty list allows nothing.",
        )
        trial.expect_error(
            "a refused call should come back as an error dict.",
            if_raised="That includes an allowed name that is not in `functions`.",
        )


@exercise(
    cases=[
        ([({"name": "old.csv"}, True)],),
        ([({"name": "old.csv"}, True), ({"name": "sales.csv"}, False)],),
        ([({"name": "sales.csv"}, "no"), ({"name": "sales.csv"}, None)],),
        ([(REFUND, False), (REFUND, True), (REFUND, False)], "refund"),
    ],
    hints=[
        "with_approval returns a new function. What must that function do before it calls the "
        "real one?",
        "Inside `def gated(**arguments)`, call approve(function.__name__, arguments), and go on "
        "only if the answer `is True`.",
    ],
)
def judge_with_approval(
    with_approval: Any, steps: list[tuple[Json, Any]], name: str = "delete_file"
) -> None:
    events: list[Any] = []
    answers: list[Any] = []

    def approve(name: Any, arguments: Any) -> Any:
        events.append(("asked", (name, arguments)))
        return answers[-1] if answers else False

    approve.__qualname__ = "approve"
    made = attempt(with_approval, recording(name, events, stand_in(name)), approve)
    wrapped = made.returned_function()
    for arguments, answer in steps:
        events.clear()
        answers.append(answer)
        trial = attempt(
            wrapped,
            **arguments,
            shown=f"{show_call(name, **arguments)}, where approve answers {answer!r}",
        )
        trial.explain(r"approve\(\)", "approve takes two things: the name, and the dict itself.")
        trial.returned()
        trial.require(
            events and events[0][0] == "asked",
            "the person was not asked first.",
            "Ask on every call, before the tool runs.",
        )
        trial.evidence["approve got"] = show(events[0][1])
        trial.require(
            same(events[0][1], (name, arguments)),
            "the person was not shown what would run.",
            "Pass approve the function's name and the arguments.",
            show((name, arguments)),
        )
        if answer is True:
            trial.expect(
                stand_in(name)(**arguments), "an approved call should run and give its result."
            )
            trial.require(
                sum(kind == name for kind, _ in events) == 1, "the tool should run exactly once."
            )
        else:
            trial.require(
                all(kind == "asked" for kind, _ in events),
                "the tool ran without approval.",
                'Only True is a yes. In an `if`, the string "no" counts as true.',
            )
            message = trial.expect_error("a declined call should come back as an error dict.")
            trial.require(
                mentions(message, DECLINED),
                "the error does not say that the user declined.",
                'The model will repeat what it is told. Say that "the user declined".',
            )


SECRET = "not for the model"


@exercise(
    cases=[
        ("sales.csv", "sales.csv"),
        ("2026/q4.csv", "2026/q4.csv"),
        ("2026/q4/lamps.csv", "2026/q4/lamps.csv"),
        ("../salaries.csv", None),
        ("2026/../../salaries.csv", None),
        ("{outside}/salaries.csv", None),
        ("../data_private/salaries.csv", None),
        ("shortcut.csv", None),
        ("./shared/salaries.csv", None),
        ("2026/../sales.csv", "sales.csv"),
        ("{outside}/data/sales.csv", "sales.csv"),
        ("nothing.csv", None),
        ("2026", None),
        ("sales.csv", "sales.csv", "data_private/../data"),
    ],
    hints=[
        "There are many ways to spell a path, and only one place where it ends up. How do you "
        "find that place?",
        "(folder / name).resolve() follows every .. and every link. Then ask "
        ".is_relative_to(folder.resolve()).",
    ],
)
def judge_read_inside(
    read_inside: Any, name: str, inside: str | None, folder: str = "data"
) -> None:
    files = {"salaries.csv": SECRET, "data_private/salaries.csv": SECRET, "data/2026/plan.csv": ""}
    with folder_of(files | ({f"data/{inside}": f"This is {inside}."} if inside else {})) as office:
        linked = _link(office / "data" / "shortcut.csv", office / "salaries.csv")
        if name.startswith("./shared"):
            _link(office / "data" / "shared", office / "data_private")
        asked = name.replace("{outside}", str(office))
        note = ", a link to ../salaries.csv" if linked and name == "shortcut.csv" else ""
        note = ", where shared is a link to ../data_private" if "shared/" in name else note
        trial = attempt(
            read_inside, asked, office / folder, shown=f"the name {asked!r}{note}, in {folder}"
        )
    if inside:
        trial.expect_entries(
            {"content": f"This is {inside}."},
            "a file inside the folder should be read.",
            "Subfolders are inside too. Judge where the path ends up, however it is spelled, and "
            "resolve the folder as well.",
        )
        return
    trial.require(
        SECRET not in str(trial.value),
        "it read a file outside the folder.",
        "Resolve the path, then use is_relative_to. Tests on the text miss links and look-alike "
        "folders.",
    )
    trial.expect_error(
        "anything but a file inside the folder should come back as an error dict.",
        if_raised="Test is_file() as well.",
    )


def _link(link: Path, target: Path) -> bool:
    try:
        link.symlink_to(target)
    except OSError:  # Windows reserves links for administrators
        return False
    return True


@exercise(
    cases=[
        ("SELECT id FROM orders ORDER BY id", 3, [(1001,), (1002,), (1003,)], True),
        ("select count(*) from orders where customer != 'DELETE'", 1, [(8,)], False),
        ("WITH few AS (SELECT id FROM orders) SELECT min(id) FROM few", 5, [(1001,)], False),
        (
            "SELECT id, id * 2 FROM orders ORDER BY id LIMIT 2",
            2,
            [(1001, 2002), (1002, 2004)],
            False,
        ),
        ("SELECT id FROM orders WHERE product = 'drop table; update'", 5, [], False),
        ("SELECT nothing FROM nowhere", 5, None, False),
        ("DELETE FROM orders", 5, None, False),
        ("WITH x AS (SELECT 1) DELETE FROM orders", 5, None, False),
        ("update orders set quantity = 0", 5, None, False),
        ("DROP TABLE orders", 5, None, False),
        ("SELECT 1; DELETE FROM orders", 5, None, False),
        ("PRAGMA user_version = 7", 5, None, False),
        ("ATTACH '{folder}/new.db' AS other", 5, None, False),
        ("VACUUM INTO '{folder}/copy.db'", 5, None, False),
    ],
    hints=[
        "Could you tell every harmful query from its text? Who understands SQL better than your "
        "code does?",
        "Give connection.set_authorizer a function that returns SQLITE_OK for the actions in "
        "READING and SQLITE_DENY for the rest. Catch sqlite3.Error.",
        "Ask for fetchmany(max_rows + 1). If the extra row comes, the result was truncated.",
    ],
)
def judge_run_select(
    run_select: Any, sql: str, max_rows: int, rows: list[Any] | None, truncated: bool
) -> None:
    database = sales_database(orders()[:8])
    before = database.read_bytes()
    query = sql.replace("{folder}", database.parent.as_posix())
    trial = attempt(
        run_select,
        query,
        database,
        max_rows,
        shown=f"{query}\non a table of 8 rows, with max_rows={max_rows}",
    )
    unchanged = database.read_bytes() == before
    written = [
        file for file in database.parent.iterdir() if not file.name.startswith(database.name)
    ]
    shutil.rmtree(database.parent, ignore_errors=True)
    trial.require(
        unchanged,
        "the query changed the database.",
        "Tests on the query's text can be dodged. Let SQLite refuse, with set_authorizer.",
    )
    trial.require(
        not written,
        "the query wrote a new file.",
        "Even a read-only connection can copy itself. An authorizer stops that.",
    )
    if rows is None:
        trial.expect_error(
            "a query that writes or is broken should come back as an error dict.",
            "Let SQLite refuse it with set_authorizer.",
            "Catch sqlite3.Error, which every refusal and every broken query raises.",
        )
        return
    value = trial.returned()
    trial.require(
        not dig(value, "error"),
        "a harmless query was refused.",
        "Judge what a query does, not its words. An authorizer takes (action, *details), and "
        "returns SQLITE_OK, not True, for each action in READING.",
    )
    if isinstance(dig(value, "rows"), list | tuple):
        trial.value = value | {"rows": [_cells(row) for row in value["rows"]]}
    trial.expect_entries(
        {"rows": rows, "truncated": truncated},
        "the rows or the truncated flag are wrong.",
        "Read the `database` that is passed in, and return at most max_rows. truncated is True "
        "only if there were more.",
    )


def _cells(row: Any) -> Any:
    """A row may be a tuple, a list, a dict by column or an sqlite3.Row."""
    if isinstance(row, sqlite3.Row):
        return tuple(row)
    return tuple(row.values()) if isinstance(row, dict) else row
