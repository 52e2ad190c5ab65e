"""Checks for lesson 1, calculator functions."""

from typing import Any

from course.checks.core import exercise
from course.checks.trial import Trial, attempt, refuse_builtins
from course.checks.values import same, show


def _expect_result(trial: Trial, expected: float, advice: str) -> None:
    value, wanted = trial.returned(), show({"result": expected})
    trial.require(
        isinstance(value, dict),
        "it did not return a dict.",
        'Put the number in one: {"result": ...}.',
        wanted,
    )
    trial.require(
        "error" not in value or ("result" in value and not value["error"]),
        "it gave an error for a calculation that has an answer.",
        advice,
        wanted,
    )
    trial.require_key("result", 'the dict has no key "result".', "", wanted)
    trial.require(
        not isinstance(value["result"], str),
        "the result is a string.",
        "Leave it as a number.",
        wanted,
    )
    if any(same(value["result"], round(expected, places)) for places in range(1, 9)):
        advice = "Do not round it."
    trial.expect_entries({"result": expected}, "the result is the wrong number.", advice)


@exercise(
    cases=[(7, 8, 15), (-2, 2, 0), (0.5, 0.25, 0.75), (-900, 0.0625, -899.9375)],
    hints=[
        "What should add(7, 8) give back: a number, or a dict with a number in it?",
        'A dict is written {"key": value}, and the value can be any expression, such as a sum.',
    ],
)
def judge_add(add: Any, a: float, b: float, expected: float) -> None:
    _expect_result(attempt(add, a, b), expected, "Is it worked out from both a and b, with +?")


@exercise(
    cases=[(15, 7, 105), (487, 356, 173372), (-1.5, 3, -4.5), (3, 0.0625, 0.1875), (0, 9, 0)],
    hints=[
        "What would you change in add?",
        "Python multiplies with one star. Two stars raise to a power.",
    ],
)
def judge_multiply(multiply: Any, a: float, b: float, expected: float) -> None:
    _expect_result(
        attempt(multiply, a, b), expected, "Is it worked out from both a and b, with a single *?"
    )


@exercise(
    cases=[
        (12, 4, 3),
        (7, 2, 3.5),
        (0, 5, 0),
        (6, -3, -2),
        (3, -0.5, -6),
        (1, 3, 1 / 3),
        (1, 0, None),
        (0, 0, None),
        (2.5, 0.0, None),
    ],
    hints=[
        "Which of the two numbers must not be zero?",
        "Test for that first and return an error dict straight away. The rest is like add.",
    ],
)
def judge_divide(divide: Any, a: float, b: float, expected: float | None) -> None:
    trial = attempt(divide, a, b)
    if expected is None:
        trial.expect_error(
            "dividing by zero should come back as an error dict.",
            if_raised="An exception stops your program, and the model never hears of it. "
            "Return the bad news.",
        )
    else:
        _expect_result(
            trial, expected, "It is a / b with a single slash, and the only bad case is b == 0."
        )


@exercise(
    cases=[
        ("2 + 3 * 4", 14),
        ("(1 + 2) / 4", 0.75),
        ("-5 - 2", -7),
        ("10 - 2 - 3", 5),
        ("-(1 + 2.5) * 2", -7),
        ("1 / (3 * 1000)", 1 / 3000),
        ("3 - 3", 0),
        ("1 / 0", None),
        ("1 / (2 - 2)", None),
        ("2 +", None),
        ("(2 + ", None),
        ("len('abc')", None),
        ("2 ** 3", None),
        ("'a' * 3", None),
        ("abs(3)", None),
        ("x + 1", None),
        ("7 % 2", None),
        ("7 // 2", None),
        ("~7", None),
    ],
    hints=[
        "calculate has the same shape as to_number. What goes under its try?",
        'Under try, parse the text and return {"result": evaluate(...)} of the tree.',
        "Write `except (SyntaxError, ValueError, ZeroDivisionError) as error`, and return an error "
        "dict with a sentence in it.",
    ],
)
def judge_calculate(calculate: Any, expression: str, expected: float | None) -> None:
    refuse_builtins(
        calculate,
        {"eval", "exec"},
        "it uses eval or exec.",
        "They run whatever Python the model writes. Walk the tree, and accept only what you know.",
    )
    trial = attempt(calculate, expression)
    if expected is None:
        trial.explain("NoneType", "Does evaluate end with a raise, for the nodes it does not know?")
        trial.expect_error(
            "an expression that is broken or not allowed should come back as an error dict.",
            "Allow only numbers, + - * / and a leading minus.",
            "Allow only numbers, + - * / and a leading minus. Catch what parsing, evaluating and "
            "dividing can raise.",
        )
    else:
        _expect_result(
            trial,
            expected,
            'Does evaluate get ast.parse(expression, mode="eval").body? Does it look up '
            "type(node.op), and put left before right?",
        )
