"""Checks for lesson 10, pydantic-ai."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from course.checks.agents import as_agent_model
from course.checks.core import exercise
from course.checks.prose import describes
from course.checks.time_limits import in_thread
from course.checks.trial import Trial, attempt, attempt_async
from course.checks.values import dig, from_json, same, show, show_call
from course.model.conversation import Tool
from course.model.scripted import Ask, ScriptedModel, ask


async def _play(
    agent: Any, script: ScriptedModel, asked: Ask, **options: Any
) -> tuple[Trial, Tool]:
    """Run an agent on the script. The trial's value is what the model was sent for its call."""
    assert isinstance(asked.arguments, dict)
    trial = await attempt_async(
        agent.run,
        "Go.",
        **options,
        shown=f"a scripted model that asks for {show_call(asked.name, **asked.arguments)}",
    )
    trial.value = script.results[0].text if script.results else None
    trial.explain("'Login' object is not sub", "Reach a Login's fields with dots: ctx.deps.region.")
    trial.explain("^UserError.*model", "Pass `model` to Agent.")
    trial.finished()
    trial.require(
        script.requests,
        "the agent did not use the model that it was given.",
        "Pass `model` to Agent.",
    )
    tools = {tool.name: tool for tool in script.requests[0].conversation.tools}
    trial.require(
        asked.name in tools,
        "the agent lacks a tool that it should have.",
        "Is each function registered, under the name asked for?",
        f"a tool named {asked.name}",
    )
    return trial, tools[asked.name]


@exercise(
    cases=[
        ("add", -7, 8.125, 1.125),
        ("multiply", 487, 356, 173372),
        ("multiply", -0.25, 3.5, -0.875),
    ],
    hints=[
        "Make the Agent inside the function. How did the cell above hand it a tool?",
        "Give each tool float hints and a docstring with an Args: section, then return the agent.",
    ],
)
async def judge_calculator_agent(
    calculator_agent: Any, name: str, a: float, b: float, expected: float
) -> None:
    from pydantic_ai import Agent

    asked = ask(name, a=a, b=b)
    script = ScriptedModel(asked, "Done.")
    made = attempt(
        calculator_agent, as_agent_model(script), shown="calculator_agent(a scripted model)"
    )
    made.require(
        isinstance(made.returned(), Agent),
        "it should return the Agent.",
        "Return the agent itself, without running it.",
    )
    trial, tool = await _play(made.value, script, asked)
    trial.require(
        describes(tool.description),
        "a tool has no description.",
        "pydantic-ai takes it from the docstring.",
    )
    described = [each.description for each in script.requests[0].conversation.tools]
    trial.require(
        described.count(tool.description) == 1,
        "two tools have the same description.",
        "The model must be able to tell them apart.",
    )
    parameters = [dig(tool.parameters, "properties", each) for each in "ab"]
    trial.require(
        all(
            "number" in [dig(part, "type") for part in dig(each, "anyOf") or [each]]
            for each in parameters
        ),
        "a and b are not both declared as numbers.",
        "The schema comes from the type hints. Use float.",
    )
    trial.require(
        all(describes(dig(each, "description")) for each in parameters),
        "a parameter has no description.",
        "The Args: section needs a blank line above it, and an indented line for each parameter.",
    )
    trial.require(
        same(from_json(trial.value), expected),
        "a tool gave the wrong result.",
        "Return the plain number, worked out from a and b.",
        str(expected),
    )


PRICES = {"standing desk": 640, "desk chair": 310, "bookshelf": 180, "desk lamp": 45}


@exercise(
    cases=[(product,) for product in [*PRICES, "lamp", "hammock"]],
    hints=[
        "Which exception goes back to the model, where others end the run?",
        'Raise ModelRetry with a message that includes ", ".join(PRICES).',
    ],
)
def judge_get_price(get_price: Any, product: str) -> None:
    from pydantic_ai import ModelRetry

    trial = attempt(get_price, product)
    if product in PRICES:
        trial.expect(
            PRICES[product], "a known product should give its price.", "Look it up in PRICES."
        )
        return
    trial.require(
        trial.error,
        "an unknown product should raise ModelRetry.",
        "Raise it, don't return it: that is how pydantic-ai knows to count a retry.",
    )
    trial.expect_raised(
        ModelRetry,
        "this exception would end the whole run.",
        "Raise ModelRetry instead.",
    )
    trial.require(
        all(name in str(trial.error) for name in PRICES),
        "the retry message does not list the products.",
        "The model needs their names to do better.",
    )


@dataclass
class Login:
    region: str
    orders: list[dict[str, Any]]


SALES = [
    ("EMEA", "2026-11", 100),
    ("EMEA", "2026-11", 20),
    ("EMEA", "2026-10", 7),
    ("EMEA", "2025-11", 3),
    ("EMEA", "2026-11", 20),
    ("APAC", "2026-11", 5000),
]


@exercise(
    cases=[
        (SALES, "EMEA", "2026-11", 140),
        (SALES, "APAC", "2026-11", 5000),
        (SALES, "APAC", "2026-10", 0),
    ],
    hints=[
        "Two things come from the login and one from the model. Which?",
        "Add up amount_usd over ctx.deps.orders, where the region is ctx.deps.region and the "
        "month matches.",
    ],
)
async def judge_my_sales(
    my_sales: Any, sales: list[tuple[str, str, int]], region: str, month: str, expected: int
) -> None:
    from pydantic_ai import Agent, Tool

    rows = [dict(zip(("region", "month", "amount_usd"), sale, strict=True)) for sale in sales]
    asked = ask("my_sales", month=month)
    script = ScriptedModel(asked, "Done.")
    made = attempt(
        lambda: Agent(as_agent_model(script), tools=[Tool(my_sales, name="my_sales")]),
        shown="registering it with an Agent",
    )
    made.explain("", "The first parameter must be `ctx: RunContext[Login]`.")
    trial, tool = await _play(made.value, script, asked, deps=Login(region, rows))
    trial.evidence["Logged in for"] = f"{region}, with the orders {show(sales)}"
    trial.require(
        list(tool.parameters["properties"]) == ["month"],
        "the model can set more than the month.",
        "Whatever is a parameter, the model chooses. Take the region from ctx.deps.",
    )
    trial.require(
        same(from_json(trial.value), expected),
        "the total is wrong.",
        "Use ctx.deps.orders, and keep only the login's region and the month asked for.",
        str(expected),
    )


def _calculator(
    multiply: Any = operator.mul,
    divide: Any = operator.truediv,
    on_zero: Callable[[], Any] | None = None,
) -> Any:
    from pydantic_ai import Agent, ModelRetry

    agent = Agent()

    @agent.tool_plain(name="multiply")
    def product(a: float, b: float) -> Any:
        return multiply(a, b)

    @agent.tool_plain(name="divide")
    def quotient(a: float, b: float) -> Any:
        if b == 0 and on_zero is None:
            raise ModelRetry("Cannot divide by zero.")
        return on_zero() if b == 0 and on_zero else divide(a, b)

    return agent


def _failure(tests: list[Any], agent: Any) -> BaseException | None:
    for test in tests:
        try:
            in_thread(lambda test=test: test(agent))  # type: ignore[misc]
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # pytest.fail raises no ordinary Exception
            return error
    return None


@exercise(
    cases=[
        ("", {}),
        ("multiply adds", {"multiply": operator.add}),
        ("multiply drops the fraction", {"multiply": lambda a, b: int(a * b)}),
        ("divide drops the fraction", {"divide": operator.floordiv}),
        ("dividing by zero gives 0", {"on_zero": lambda: 0}),
        ("multiply gives too much", {"multiply": lambda a, b: a * b + 100}),
        ("divide gives too much", {"divide": lambda a, b: a / b + 100}),
        ("dividing by zero returns a message", {"on_zero": lambda: "Cannot divide by zero."}),
    ],
    hints=[
        "2 × 2 and 2 + 2 are both 4. Which numbers would show each bug?",
        'use_tool(agent, "divide", a=7, b=2).content is the result. For a retry, look at '
        ".outcome instead.",
    ],
)
def judge_calculator_tests(tests: Any, bug: str, parts: dict[str, Any]) -> None:
    trial = Trial(
        tests, f"your tests on an agent where {bug}" if bug else "your tests on a correct agent"
    )
    # Any failure will do, so start from the test that is named for the broken part.
    first = max((["multiply", "divide", "on_zero"].index(part) for part in parts), default=0)
    failure = _failure([*tests[first:], *tests[:first]], _calculator(**parts))
    if bug:
        trial.require(
            failure,
            "your tests pass on a broken agent.",
            "Assert the exact result, with numbers for which a wrong operation gives a different "
            "one. Only a result with a fraction can show that fractions are kept.",
        )
    elif failure:
        trial.note(failure)
        trial.fail(
            "your tests fail on a correct agent.",
            "Does each assert expect what the exercise describes? use_tool gives a part with "
            ".content and .outcome.",
        )
