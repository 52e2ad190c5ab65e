"""Checks for lesson 7, designing a toolset."""

import copy
import re
from functools import cache
from typing import Any

from course.checks.core import exercise
from course.checks.prose import words_in
from course.checks.trial import Trial, attempt, attempt_on_copy
from course.checks.values import dig, includes, same, show, show_call
from course.model.conversation import Json
from course.model.prompt import tool_tokens
from course.world import catalogue

ACTIONS = ("close", "reopen", "add_note")


@exercise(
    cases=[
        ("open", "close", "T-1", "", {"status": "closed", "notes": ["Seen."]}),
        ("closed", "reopen", "T-1", "", {"status": "open", "notes": ["Seen."]}),
        (
            "open",
            "add_note",
            "T-1",
            "Called back.",
            {"status": "open", "notes": ["Seen.", "Called back."]},
        ),
        ("open", "add_note", "T-1", "", None),
        ("open", "delete", "T-1", "", None),
        ("open", "close", "T-9", "", None),
        ("closed", "close", "T-1", "", {"status": "closed", "notes": ["Seen."]}),
        ("open", "reopen", "T-1", "", {"status": "open", "notes": ["Seen."]}),
        ("closed", "add_note", "T-1", "Seen.", {"status": "closed", "notes": ["Seen.", "Seen."]}),
        ("closed", "archive", "T-1", "Old.", None),
        ("open", "add_note", "T-9", "Called back.", None),
    ],
    hints=[
        "Three things can be wrong with a call. Can you rule out all three before anything "
        "changes?",
        "After those, ticket = store[ticket_id] is the stored dict itself: change it and return "
        "it.",
    ],
)
def judge_manage_ticket(
    manage_ticket: Any,
    status: str,
    action: str,
    ticket_id: str,
    note: str,
    after: Json | None,
    stored_as: str = "T-1",
) -> None:
    store = {stored_as: {"status": status, "notes": ["Seen."]}}
    store["T-200"] = {"status": "open" if action == "close" else "closed", "notes": []}
    before = copy.deepcopy(store)
    trial = attempt(
        manage_ticket,
        store,
        action,
        ticket_id,
        note,
        shown=show_call("manage_ticket", before, action, ticket_id, note),
    )
    if after:
        trial.require(
            trial.value is not store,
            "it returned the whole store.",
            "Return only the ticket that was changed, store[ticket_id].",
        )
        trial.expect_entries(
            after,
            "it did not return the ticket as it should now be.",
            "close and reopen set the status. add_note adds to the notes that are there.",
        )
        trial.require(
            includes(store.get(stored_as), after),
            "the store was not updated.",
            "Change the ticket in the store, not a copy of it.",
        )
        trial.require(
            store | {stored_as: after} == before | {stored_as: after},
            "another ticket in the store was changed.",
        )
        return
    message = trial.expect_error(
        "a call that cannot be carried out should come back as an error dict.",
        'Test for an unknown action, an unknown ticket and add_note with no note, which is "".',
    )
    trial.require(
        same(store, before),
        "a refused call changed the store.",
        "Do all the tests before any change.",
    )
    trial.require(
        action in ACTIONS or all(each in message for each in ACTIONS),
        "the error does not list the actions that exist.",
        "Name all three.",
    )


@exercise(
    cases=[
        (
            [("desk lamp", 90), ("bookshelf", 180), ("desk lamp", 45)],
            315,
            {"desk lamp": 135, "bookshelf": 180},
        ),
        ([("bookshelf", 180)] * 3, 540, {"bookshelf": 540}),
        ([], 0, {}),
    ],
    hints=[
        "One pass over the rows is enough. What do you add to, for each row?",
        "by_product[name] = by_product.get(name, 0) + amount starts a new product at zero.",
    ],
)
def judge_summarise_orders(
    summarise_orders: Any, sales: list[tuple[str, int]], total: int, by_product: Json
) -> None:
    rows = [
        {"id": 1001 + n, "product": name, "quantity": 2, "amount_usd": amount}
        for n, (name, amount) in enumerate(sales)
    ]
    trial = attempt(summarise_orders, rows)
    value, expected = (
        trial.returned(),
        {"orders": len(rows), "total_usd": total, "by_product": by_product},
    )
    trial.require(
        isinstance(value, dict) and value.keys() == expected.keys(),
        "it should return exactly the three keys.",
        "They are orders, total_usd and by_product. The rows themselves stay out.",
        show(expected),
    )
    trial.require(
        same(value["by_product"], by_product),
        "by_product is wrong.",
        "Add up amount_usd over all of a product's rows. It is already the whole order's price.",
        show(expected),
    )
    trial.expect(
        expected,
        "the count or the total is wrong.",
        "orders counts rows, and total_usd adds up amount_usd.",
    )


_catalogue = cache(catalogue)  # an answer gets only copies


def _names(trial: Trial, tools: list[Json]) -> list[str]:
    by_name = {tool["function"]["name"]: tool for tool in tools}
    advice = "Return whole definitions, not names or scores."
    trial.require(isinstance(trial.value, list | tuple), "it should return a list.", advice)
    names = [str(dig(each, "function", "name")) for each in trial.value]
    trial.require(
        set(names) <= set(by_name) and same(trial.value, [by_name[name] for name in names]),
        "it should return a list of the definitions it was given.",
        advice,
    )
    trial.value = names  # shorter to read in a failure
    return names


@exercise(
    cases=[
        ([0, 1, 2], [0, 1, 2], 50),
        ([0, 1, 2], [0, 1], 0),
        ([0, 5, 2], [0, 2], 5),
        ([5], [], 10),
        ([5, 0, 2], [5], 0),
        ([9, 8, 7, 6, 5, 4, 3], [9, 8, 7, 6, 5, 4, 3], 0),
        ([0, 1], [], 0),
    ],
    hints=[
        "What do you need to keep track of as you go down the list?",
        "Keep the tokens that are left. A tool that costs more than that is skipped, and the "
        "loop goes on.",
    ],
)
def judge_within_budget(
    within_budget: Any, offered: list[int], fitting: list[int], spare: int
) -> None:
    if len(set(offered)) < len(offered):
        return  # a hidden test of 0.1.0 can draw one tool twice, and no exercise asks about that
    everything = _catalogue()
    tools = [everything[position] for position in offered]
    budget = sum(tool_tokens(everything[position]) for position in fitting) + spare
    costs = ", ".join(f"{tool['function']['name']} ({tool_tokens(tool)})" for tool in tools)
    trial = attempt_on_copy(within_budget, tools, budget, shown=f"a budget of {budget} for {costs}")
    chosen = list(trial.value) if isinstance(trial.value, list | tuple) else []
    _names(trial, tools)
    trial.require(
        sum(map(tool_tokens, chosen)) <= budget,
        "the chosen tools cost more than the budget.",
        "Take each tool's cost off what is left.",
    )
    trial.expect(
        [everything[position]["function"]["name"] for position in fitting],
        "a tool that fits was left out, or the order changed.",
        "Keep the order, go on past a tool that is too big, and count an exact fit as fitting.",
    )


@exercise(
    cases=[
        ("refund payment", 3),
        ("Book ROOM", 2),
        ("recalls", 3),
        ("ticket", 5),
        ("send customer email", 4),
        ("tickets", 6),
        ("Stock, stock, STOCK: which room is free?", 1),
        ("zebra", 3),
    ],
    hints=[
        "words() returns a set. Which set operation gives the words that two sets share?",
        'Score each tool with len(words(query) & words(name + " " + description)), and drop '
        "those that score 0.",
        "sorted(..., key=score, reverse=True)[:limit] gives the best first.",
    ],
)
def judge_search_tools(search_tools: Any, query: str, limit: int) -> None:
    tools = _catalogue()
    asked = set(words_in(query))
    shared = {
        function["name"]: len(
            asked.intersection(
                re.split("[^a-z0-9]", f"{function['name']} {function['description']}".lower())
            )
        )
        for function in (tool["function"] for tool in tools)
    }
    trial = attempt_on_copy(
        search_tools, query, tools, limit, shown=f"search_tools({query!r}, the 58 tools, {limit})"
    )
    names = _names(trial, tools)
    scores = [shared[name] for name in names]
    best = sorted(filter(None, shared.values()), reverse=True)[:limit]
    trial.require(
        all(scores),
        "it returned a tool that shares no word with the query.",
        "Compare whole words, through words(), and drop the tools that score 0.",
    )
    trial.require(
        len(names) <= limit, "it returned more tools than the limit.", "Cut the list after sorting."
    )
    trial.require(
        scores == best and len(set(names)) == len(names),
        "these are not the best matches, best first.",
        "A score is a number: count each shared word once, in the name and description together. "
        "Sort from high to low.",
        f"tools that share {best} words; yours share {scores}",
    )
