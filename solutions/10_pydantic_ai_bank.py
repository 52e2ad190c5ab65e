"""Model-written answers that test the checks of lesson 10. See docs/adding-an-exercise.md."""

# %% calculator_agent: right
def calculator_agent(model):
    agent = Agent(model, instructions="Use the tools.")

    @agent.tool_plain
    async def add(a: float, b: float):
        """Sum.

        :param a: One.
        :param b: Other.
        """
        return b + a

    @agent.tool
    def multiply(ctx: RunContext, a: float, b: float):
        """Product.

        Args:
            a (float): One.
            b (float): Other.
        """
        return b * a

    return agent

# %% calculator_agent: right
def calculator_agent(model):

    def add(a: float, b: float) -> float:
        """Add two numbers.

        Args:
            a: The first number.
            b: The second number.
        """
        return a + b

    def multiply(a: float, b: float) -> float:
        """Multiply two numbers.

        Args:
            a: The first factor.
            b: The second factor.
        """
        return a * b

    return Agent(model=model, retries=2, tools=(multiply, add))

# %% calculator_agent: right
def calculator_agent(model):
    agent = Agent(model)

    @agent.tool_plain
    def add(a: float, b: float) -> float:
        """Add two numbers.

        Args:
            a: The first number.
            b: The second number.
        """
        return a + b

    @agent.tool_plain
    def multiply(a: float, b: float) -> float:
        """Multiply two numbers.

        Args:
            a: The first number.
            b: The second number.
        """
        return a * b

    return agent

# %% calculator_agent: wrong: lacks a tool
def calculator_agent(model):

    def add(a: float, b: float) -> float:
        """Add two numbers.

        Args:
            a: The first number.
            b: The second number.
        """
        return a + b

    def multiply(a: float, b: float) -> float:
        """Multiply two numbers.

        Args:
            a: The first factor.
            b: The second factor.
        """
        return a * b

    return Agent(model, tools=[add])

# %% calculator_agent: wrong: Use float
def calculator_agent(model):

    def add(a: int, b: int) -> float:
        """Add two numbers.

        Args:
            a: The first number.
            b: The second number.
        """
        return a + b

    def multiply(a: int, b: int) -> float:
        """Multiply two numbers.

        Args:
            a: The first factor.
            b: The second factor.
        """
        return a * b

    return Agent(model, tools=[add, multiply])

# %% calculator_agent: wrong: Args: section
def calculator_agent(model):

    def add(a: float, b: float) -> float:
        """Add two numbers.

        Args:

            b: The second number.
        """
        return a + b

    def multiply(a: float, b: float) -> float:
        """Multiply two numbers.

        Args:
            a: The first factor.
            b: The second factor.
        """
        return a * b

    return Agent(model, tools=[add, multiply])

# %% calculator_agent: wrong: a parameter has no description
def calculator_agent(model):
    agent = Agent(model)

    @agent.tool_plain
    def add(a: float, b: float) -> float:
        """Add two numbers.
        Args:
            a: The first number.
            b: The second number.
        """
        return a + b

    @agent.tool_plain
    def multiply(a: float, b: float) -> float:
        """Multiply two numbers.
        Args:
            a: The first number.
            b: The second number.
        """
        return a * b

    return agent

# %% calculator_agent: wrong: a and b are not both declared as numbers
def calculator_agent(model):
    agent = Agent(model)

    @agent.tool_plain
    def add(a: int, b: int) -> int:
        """Add two numbers.

        Args:
            a: The first number.
            b: The second number.
        """
        return a + b

    @agent.tool_plain
    def multiply(a: int, b: int) -> int:
        """Multiply two numbers.

        Args:
            a: The first number.
            b: The second number.
        """
        return a * b

    return agent

# %% calculator_agent: wrong: a tool gave the wrong result
def calculator_agent(model):
    agent = Agent(model)

    @agent.tool_plain
    def add(a: float, b: float) -> float:
        """Add two numbers.

        Args:
            a: The first number.
            b: The second number.
        """
        return {"result": a + b}

    @agent.tool_plain
    def multiply(a: float, b: float) -> float:
        """Multiply two numbers.

        Args:
            a: The first number.
            b: The second number.
        """
        return {"result": a * b}

    return agent

# %% calculator_agent: wrong: two tools have the same description
def calculator_agent(model):
    agent = Agent(model)

    @agent.tool_plain
    def add(a: float, b: float) -> float:
        """Add two numbers.

        Args:
            a: The first number.
            b: The second number.
        """
        return a + b

    @agent.tool_plain
    def multiply(a: float, b: float) -> float:
        """Add two numbers.

        Args:
            a: The first number.
            b: The second number.
        """
        return a * b

    return agent

# %% calculator_agent: right
class Calculator(Agent):
    pass

def calculator_agent(model):
    agent = Calculator(model, instructions="Use the tools.", retries=2)

    @agent.tool
    async def add(ctx: RunContext, a: int | float, b: int | float):
        """Sum.

        :param a: Augend
        :param b: Addend
        """
        return a + b

    @agent.tool_plain(name="multiply")
    def times(a: float, b: float):
        """Product.

        :param a: A factor
        :param b: A factor
        """
        return a * b

    return agent

# %% get_price: right
def get_price(product):
    try:
        return PRICES[product]
    except KeyError:
        raise ModelRetry(f"We sell {list(PRICES)}") from None

# %% get_price: right
def get_price(product):
    if price := PRICES.get(product.lower().strip()):
        return price
    raise ModelRetry("Try: " + " / ".join(sorted(PRICES)))

# %% get_price: right
def get_price(product):
    if product not in PRICES:
        raise ModelRetry(f"No product {product}. Choose from: {', '.join(PRICES)}")
    return PRICES[product]

# %% get_price: right
def get_price(product):
    if product not in PRICES:
        raise ModelRetry(f"No product {product}. Choose from: {PRICES.keys()}")
    return PRICES[product]

# %% get_price: wrong: end the whole run
def get_price(product):
    if product not in PRICES:
        raise ValueError(f"There is no product {product}. Use one of: {', '.join(PRICES)}.")
    return PRICES[product]

# %% get_price: wrong: don't return it
def get_price(product):
    if product not in PRICES:
        return ModelRetry(f"There is no product {product}. Use one of: {', '.join(PRICES)}.")
    return PRICES[product]

# %% get_price: wrong: list the products
def get_price(product):
    if product not in PRICES:
        raise ModelRetry(f"There is no product {product}. Use one of: the others.")
    return PRICES[product]

# %% get_price: wrong: an unknown product should raise ModelRetry
def get_price(product):
    if product not in PRICES:
        return ModelRetry(f"No product {product}. Choose from: {', '.join(PRICES)}")
    return PRICES[product]

# %% get_price: wrong: the retry message does not list the products
def get_price(product):
    if product not in PRICES:
        raise ModelRetry("No product {product}. Choose from: {', '.join(PRICES)}")
    return PRICES[product]

# %% get_price: wrong: the result is wrapped in a dict
def get_price(product):
    if product not in PRICES:
        raise ModelRetry(f"No product {product}. Choose from: {', '.join(PRICES)}")
    return {"result": PRICES[product]}

# %% get_price: right
class UnknownProduct(ModelRetry):
    pass

def get_price(product):
    try:
        return PRICES[product.strip().lower()]
    except KeyError:
        raise UnknownProduct(f"We sell {sorted(PRICES)}") from None

# %% my_sales: right
async def my_sales(ctx: RunContext[Login], month: str):
    total = 0
    for order in ctx.deps.orders:
        if (order["region"], order["month"]) == (ctx.deps.region, month):
            total += order["amount_usd"]
    return total

# %% my_sales: right
def my_sales(context: RunContext, month: str) -> float:
    mine = filter(lambda order: order["region"] == context.deps.region, context.deps.orders)
    return float(sum(order["amount_usd"] * (order["month"] == month) for order in mine))

# %% my_sales: right
def my_sales(ctx: RunContext[Login], month: str) -> int:
    """Get the user's total sales for one month, in US dollars.

    Args:
        month: The month as YYYY-MM, such as 2026-03.
    """
    total = 0
    for order in ctx.deps.orders:
        if order["region"] == ctx.deps.region and order["month"] == month:
            total += order["amount_usd"]
    return total

# %% my_sales: wrong: total is wrong
def my_sales(ctx: RunContext[Login], month: str) -> int:
    """Get the user's total sales for one month, in US dollars.

    Args:
        month: The month as YYYY-MM, such as 2026-03.
    """
    login = ctx.deps
    return sum(order["amount_usd"] for order in login.orders if order["month"] == month)

# %% my_sales: wrong: more than the month
def my_sales(ctx: RunContext[Login], month: str, region: str = "EMEA") -> int:
    """Get the user's total sales for one month, in US dollars.

    Args:
        month: The month as YYYY-MM, such as 2026-03.
    """
    login = ctx.deps
    return sum(
        order["amount_usd"]
        for order in login.orders
        if order["region"] == login.region and order["month"] == month
    )

# %% my_sales: wrong: total is wrong
def my_sales(ctx: RunContext[Login], month: str) -> int:
    """Get the user's total sales for one month, in US dollars.

    Args:
        month: The month as YYYY-MM, such as 2026-03.
    """
    login = ctx.deps
    return sum(
        order["amount_usd"]
        for order in orders()
        if order["region"] == login.region and order["month"] == month
    )

# %% my_sales: wrong: Reach a Login's fields with dots: ctx.deps.region
def my_sales(ctx: RunContext[Login], month: str) -> int:
    """Get the user's total sales for one month, in US dollars.

    Args:
        month: The month as YYYY-MM, such as 2026-03.
    """
    total = 0
    for order in ctx.deps["orders"]:
        if order["region"] == ctx.deps.region and order["month"] == month:
            total += order["amount_usd"]
    return total

# %% my_sales: wrong: the total is wrong
def my_sales(ctx: RunContext[Login], month: str) -> int:
    """Get the user's total sales for one month, in US dollars.

    Args:
        month: The month as YYYY-MM, such as 2026-03.
    """
    total = 0
    for order in ctx.deps.orders:
        if order["month"] == month:
            total += order["amount_usd"]
    return total

# %% my_sales: wrong: the total is wrong
def my_sales(ctx: RunContext[Login], month: str) -> int:
    """Get the user's total sales for one month, in US dollars.

    Args:
        month: The month as YYYY-MM, such as 2026-03.
    """
    total = 0
    for order in orders():
        if order["region"] == ctx.deps.region and order["month"] == month:
            total += order["amount_usd"]
    return total

# %% my_sales: fitted: total is wrong
def my_sales(ctx: RunContext[Login], month: str) -> int:
    """Get the user's total sales for one month, in US dollars.

    Args:
        month: The month as YYYY-MM, such as 2026-03.
    """
    login = ctx.deps
    return sum(
        order["amount_usd"]
        for order in login.orders
        if order["region"] == login.region and order["month"] == month == "2026-11"
    )

# %% calculator_tests: right
import pytest

def test_multiply(agent):
    for a, b in [(3, 5), (0.5, 9)]:
        assert use_tool(agent, "multiply", a=a, b=b).content == pytest.approx(a * b)

def test_divide(agent):
    if use_tool(agent, "divide", a=1, b=4).content != 0.25:
        pytest.fail("not a quarter")

def test_divide_by_zero(agent):
    assert use_tool(agent, "divide", a=5, b=0).outcome != "success"

# %% calculator_tests: right
def test_multiply(agent):
    assert use_tool(agent, "multiply", a=-0.5, b=3).content == -1.5

def test_divide(agent):
    assert use_tool(agent, "divide", a=7, b=2).content == 3.5

def test_divide_by_zero(agent):
    assert use_tool(agent, "divide", a=1, b=0).outcome == "retried"

# %% calculator_tests: right
def test_multiply(agent):
    assert use_tool(agent, "multiply", a=2.5, b=3).content == 7.5

def test_divide(agent):
    assert use_tool(agent, "divide", a=7, b=2).content == 3.5

def test_divide_by_zero(agent):
    assert use_tool(agent, "divide", a=7, b=0).outcome == "retried"

# %% calculator_tests: right
def test_multiply(agent):
    assert use_tool(agent, "multiply", a=2.5, b=3).content == 7.5

def test_divide(agent):
    assert use_tool(agent, "divide", a=1, b=3).content == 1 / 3

def test_divide_by_zero(agent):
    assert use_tool(agent, "divide", a=7, b=0).outcome == "retried"

# %% calculator_tests: wrong: pass on a broken agent
def test_multiply(agent):
    assert use_tool(agent, "multiply", a=2, b=2).content == 4

def test_divide(agent):
    assert use_tool(agent, "divide", a=7, b=2).content == 3.5

def test_divide_by_zero(agent):
    assert use_tool(agent, "divide", a=1, b=0).outcome == "retried"

# %% calculator_tests: wrong: pass on a broken agent
def test_multiply(agent):
    assert use_tool(agent, "multiply", a=1.5, b=7).content == 10.5

def test_divide(agent):
    assert use_tool(agent, "divide", a=8, b=2).content == 4

def test_divide_by_zero(agent):
    assert use_tool(agent, "divide", a=1, b=0).outcome == "retried"

# %% calculator_tests: wrong: fail on a correct agent
def test_multiply(agent):
    assert use_tool(agent, "multiply", a=1.5, b=7) == 10.5

def test_divide(agent):
    assert use_tool(agent, "divide", a=7, b=2).content == 3.5

def test_divide_by_zero(agent):
    assert use_tool(agent, "divide", a=1, b=0).outcome == "retried"

# %% calculator_tests: wrong: your tests pass on a broken agent
def test_multiply(agent):
    assert use_tool(agent, "multiply", a=2, b=3).content == 6

def test_divide(agent):
    assert use_tool(agent, "divide", a=7, b=2).content == 3.5

def test_divide_by_zero(agent):
    assert use_tool(agent, "divide", a=7, b=0).outcome == "retried"

# %% calculator_tests: wrong: your tests pass on a broken agent
def test_multiply(agent):
    assert use_tool(agent, "multiply", a=2.5, b=3).content == 7.5

def test_divide(agent):
    assert use_tool(agent, "divide", a=6, b=3).content == 2

def test_divide_by_zero(agent):
    assert use_tool(agent, "divide", a=7, b=0).outcome == "retried"

# %% calculator_tests: wrong: your tests pass on a broken agent
def test_multiply(agent):
    return use_tool(agent, "multiply", a=2.5, b=3).content == 7.5

def test_divide(agent):
    return use_tool(agent, "divide", a=7, b=2).content == 3.5

def test_divide_by_zero(agent):
    return use_tool(agent, "divide", a=7, b=0).outcome == "retried"

# %% calculator_tests: wrong: your tests pass on a broken agent
def test_multiply(agent):
    assert use_tool(agent, "multiply", a=1.5, b=7).content not in (8.5, 10)

def test_divide(agent):
    assert use_tool(agent, "divide", a=7, b=2).content == 3.5

def test_divide_by_zero(agent):
    assert use_tool(agent, "divide", a=1, b=0).outcome == "retried"

# %% calculator_tests: right
import pytest

def test_multiply(agent):
    for a, b in [(3, 4), (0.1, 3)]:
        assert use_tool(agent, "multiply", a=a, b=b).content == pytest.approx(a * b)

def test_divide(agent):
    if use_tool(agent, "divide", a=1, b=4).content != 0.25:
        pytest.fail("wrong quotient")

def test_divide_by_zero(agent):
    assert use_tool(agent, "divide", a=5, b=0).outcome != "success"

# %% calculator_tests: wrong: a result with a fraction
def test_multiply(agent):
    assert use_tool(agent, "multiply", a=4, b=3).content == 12


def test_divide(agent):
    assert use_tool(agent, "divide", a=7, b=2).content == 3.5


def test_divide_by_zero(agent):
    assert use_tool(agent, "divide", a=7, b=0).outcome == "retried"


# %% get_price: right
def get_price(product: str) -> int:
    """Price."""
    try:
        return PRICES[product]
    except KeyError:
        raise ModelRetry(str(PRICES.keys()))
