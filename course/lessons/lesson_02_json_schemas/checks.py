"""Checks for lesson 2, JSON schemas."""

from typing import Any

from course.checks.core import exercise
from course.checks.loops import definition
from course.checks.prose import describes, words_in
from course.checks.schemas import judge_verdict, object_of, valid_tool
from course.checks.trial import Trial, attempt
from course.checks.values import dig, same, same_items, show
from course.model.conversation import Json, Tool

ADVICE = {
    "number": 'a and b may be any numbers, decimals too, and nothing else. Is each type "number"?',
    "both": 'A division needs both numbers. Are both names in "required"?',
    "region": 'region is one of exactly three strings. Does its "enum" list all three?',
    "required": 'Only region is required. What is in "required"?',
    "products": 'products is an array of any strings. What is in its "items"?',
    "limit": 'limit is an "integer" with a "minimum" of 1 and a "maximum" of 100.',
}


def _described_tool(trial: Trial, answer: Any, name: str, parameters: set[str]) -> Tool:
    tool = valid_tool(trial, answer)
    trial.require(
        tool.name == name,
        "the tool has the wrong name.",
        "The name is how your code will find the function.",
        name,
    )
    trial.require(
        describes(tool.description),
        "the tool has no description.",
        "Say in a sentence what it does.",
    )
    properties = tool.parameters.get("properties", {})
    trial.require(
        set(properties) == parameters,
        "the parameters are not the ones asked for.",
        'Each is a key of "properties".',
        ", ".join(sorted(parameters)),
    )
    trial.require(
        all(describes(dig(part, "description")) for part in properties.values()),
        "a parameter has no description.",
        'Give each one a "description": it is all that the model knows about it.',
    )
    texts = {tuple(words_in(part["description"])) for part in properties.values()}
    trial.require(
        len(texts) == len(properties),
        "two parameters have the same description.",
        "The model must be able to tell them apart.",
    )
    return tool


@exercise(
    cases=[
        ({"a": 7, "b": 2}, True, "number"),
        ({"a": 0.5, "b": 0.1}, True, "number"),
        ({"a": -5000, "b": 5000}, True, "number"),
        ({"a": 5000, "b": -5000}, True, "number"),
        ({"a": [7], "b": 2}, False, "number"),
        ({"a": "7", "b": 2}, False, "number"),
        ({"a": 7, "b": "2"}, False, "number"),
        ({"a": 7}, False, "both"),
        ({"b": 2}, False, "both"),
        ({}, False, "both"),
    ],
    hints=[
        "Put it beside multiply_tool. Which parts differ between multiplying and dividing?",
        'Types are JSON\'s words, in quotes. "required" is a list of parameter names, also in '
        "quotes.",
    ],
)
def judge_divide_tool(answer: Any, arguments: Json, accepted: bool, topic: str) -> None:
    trial = Trial(answer, "your definition")
    tool = _described_tool(trial, answer, "divide", {"a", "b"})
    judge_verdict(trial, tool.parameters, arguments, accepted, ADVICE[topic])


@exercise(
    cases=[
        ({"region": "EMEA"}, True, "required"),
        ({}, False, "required"),
        ({"region": "Europe"}, False, "region"),
        ({"region": "emea"}, False, "region"),
        ({"limit": 5}, False, "required"),
        ({"region": "APAC", "products": ["desk lamp"]}, True, "products"),
        ({"region": "AMER", "products": ["hammock", "Chair no. 7"]}, True, "products"),
        ({"region": "EMEA", "products": "desk lamp"}, False, "products"),
        ({"region": "EMEA", "products": [3]}, False, "products"),
        ({"region": "AMER", "limit": 100}, True, "limit"),
        ({"region": "EMEA", "limit": 1}, True, "limit"),
        ({"region": "APAC", "limit": 37}, True, "limit"),
        ({"region": "EMEA", "limit": 0}, False, "limit"),
        ({"region": "EMEA", "limit": 101}, False, "limit"),
        ({"region": "EMEA", "limit": 2.5}, False, "limit"),
    ],
    hints=[
        "Start from a copy of multiply_tool. Which keyword in the table above expresses each rule?",
        'region needs "enum"; products needs "items"; limit needs "minimum", "maximum" and '
        '"default".',
        'A list of numbers would be {"type": "array", "items": {"type": "number"}, '
        '"description": "..."}.',
    ],
)
def judge_orders_tool(answer: Any, arguments: Json, accepted: bool, topic: str) -> None:
    trial = Trial(answer, "your definition")
    tool = _described_tool(trial, answer, "find_orders", {"region", "products", "limit"})
    default = dig(tool.parameters, "properties", "limit", "default")
    trial.require(
        same(default, 10),
        "limit's default is not the number 10.",
        'Its schema needs a "default", with no quotes around the 10.',
    )
    for region in dig(tool.parameters, "properties", "region", "enum") or ():
        if region not in ("EMEA", "AMER", "APAC"):
            judge_verdict(trial, tool.parameters, {"region": region}, False, ADVICE["region"])
    judge_verdict(trial, tool.parameters, arguments, accepted, ADVICE[topic])


BOOKING = object_of(
    "room seats",
    room={"enum": ["Birch", "Oak"]},
    seats={"type": "integer", "minimum": 1, "maximum": 12},
    projector="boolean",
    host="string",
)


@exercise(
    cases=[
        (BOOKING, {"room": "Oak", "seats": 4}, []),
        (BOOKING, {"room": "Oak"}, ["seats"]),
        (BOOKING, {"room": "Oak", "seats": "four"}, ["seats"]),
        (BOOKING, {"room": "Elm", "seats": 0}, ["room", "seats"]),
        (
            BOOKING,
            {"seats": 13, "projector": "yes", "host": 7},
            ["room", "seats", "projector", "host"],
        ),
        (object_of("city", city="string"), {"city": "Oslo"}, []),
    ],
    hints=[
        "Which part of a definition is the schema? The validator wants only that part.",
        "validator.iter_errors(arguments) gives every problem, and none when all is well.",
        "error.message alone may not say which parameter it means. error.json_path does.",
    ],
)
def judge_argument_problems(
    argument_problems: Any, schema: Json, arguments: Json, at_fault: list[str]
) -> None:
    trial = attempt(
        argument_problems,
        definition("book", schema),
        arguments,
        shown=f"the arguments {show(arguments)}",
    )
    trial.evidence["On the schema"] = show(schema)
    trial.explain("^ValidationError", "Problems should be returned, not raised: use iter_errors.")
    problems = trial.returned()
    trial.require(
        isinstance(problems, list | tuple) and all(isinstance(each, str) for each in problems),
        "it should return a list of strings.",
        "Turn each error into a sentence.",
    )
    trial.require(
        at_fault or not problems,
        "it complains about good arguments.",
        "With nothing wrong, return an empty list. Is the validator made from the schema in "
        "`definition`?",
        "[]",
    )
    trial.require(
        problems or not at_fault,
        "it finds nothing wrong with bad arguments.",
        'Is the validator given the schema under "parameters", not the whole definition?',
    )
    trial.require(
        len(problems) == len(at_fault),
        "there should be one string for each problem.",
        "Does it stop at the first error?" if len(problems) == 1 else "",
        f"{len(at_fault)} strings",
    )
    trial.require(
        all(any(name in problem for problem in problems) for name in at_fault)
        and all(any(name in problem for name in at_fault) for problem in problems),
        "a problem does not name its parameter.",
        "Put error.json_path in front of error.message.",
        f"mention of {' and '.join(at_fault)}",
    )


def book_room(room: str, seats: int, projector: bool = False) -> None:
    """Book a meeting room."""


def convert(amount: float, currency: str = "EUR", digits: int = 0) -> None:
    """Convert US dollars to another currency.

    The rate is that of the last working day.
    """


def current_time() -> None:
    """Get the time."""


def greet(name: str = "", loudly: bool = True) -> None:
    """Say hello."""


@exercise(
    cases=[
        (
            book_room,
            {"room": "string", "seats": "integer", "projector": "boolean"},
            ["room", "seats"],
        ),
        (convert, {"amount": "number", "currency": "string", "digits": "integer"}, ["amount"]),
        (current_time, {}, []),
        (greet, {"name": "string", "loudly": "boolean"}, []),
    ],
    hints=[
        "A definition needs a name, a description and parameters. Which line of the cell above "
        "gives you each?",
        "Loop over inspect.signature(function).parameters.items(), filling a dict of properties "
        "and a list of required names.",
        "A parameter is required when parameter.default is inspect.Parameter.empty. A default of "
        "0 or False is still a default.",
    ],
)
def judge_definition_from(
    definition_from: Any, function: Any, types: dict[str, str], required: list[str]
) -> None:
    trial = attempt(definition_from, function)
    tool = valid_tool(trial, trial.returned())
    trial.require(
        tool.name == function.__name__,
        "the name is not the function's.",
        "Read it from function.__name__.",
        function.__name__,
    )
    trial.require(
        tool.description.split() == function.__doc__.split(),
        "the description is not the docstring.",
        "Read it with inspect.getdoc.",
        function.__doc__,
    )
    found = {
        name: dig(part, "type") for name, part in tool.parameters.get("properties", {}).items()
    }
    trial.require(
        found.keys() == types.keys(),
        "the parameters are not the function's.",
        "Give each parameter of inspect.signature(function) an entry in the properties.",
        ", ".join(types) or "none",
    )
    trial.require(
        same(found, types),
        "the parameters' types do not match the hints.",
        "Look up each parameter's annotation in JSON_TYPES.",
        show(types),
    )
    trial.require(
        same_items(tool.parameters.get("required", []), required),
        "the wrong parameters are required.",
        "Required means it has no default at all. False, 0 and None are defaults too.",
        show(required),
    )
