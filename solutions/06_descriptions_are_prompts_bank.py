"""Model-written answers that test the checks of lesson 6. See docs/adding-an-exercise.md."""

# %% query_description: right
query_description = """Ask the ORDERS table anything in SQL. Each row has an id, a customer, a product, a quantity, an amount_usd (USD),
a region and a month like 2026-10. You get no more than a hundred rows. Inventory? That's stock_report."""

# %% query_description: right
query_description = (
    "Read-only SQL over orders(id, month, region, product, customer, quantity, amount_usd). Money is in $. "
    "A month is the year, a dash and two digits. Capped at 100 results. Not for stock: call stock_report."
)

# %% query_description: right
query_description = (
    "Runs one SQLite SELECT on the table orders. "
    "The columns are id, month, region, product, customer, quantity and amount_usd. "
    "Months are written YYYY-MM, and amounts are in US dollars. "
    "It returns at most 100 rows. For questions about stock, use stock_report."
)

# %% query_description: right
query_description = (
    "Runs one SQLite SELECT on the table orders. "
    "The columns are id, month, region, product, customer, quantity and amount_usd. "
    "Months are written as year and month, like 2026-11, and amounts are in USD. "
    "It returns at most a hundred rows. For questions about stock, use stock_report."
)

# %% query_description: wrong: amounts are in
query_description = (
    "Run one SQLite SELECT on the table orders, which has a row for each order. "
    "Its columns are id, month, region, product, customer, quantity and amount_usd. "
    "Months are written YYYY-MM. "
    "It returns at most 100 rows; for stock levels, use stock_report instead."
)

# %% query_description: wrong: limit on rows
query_description = (
    "Run one SQLite SELECT on the table orders, which has a row for each order. "
    "Its columns are id, month, region, product, customer, quantity and amount_usd. "
    "Months are written YYYY-MM, and amounts are in US dollars. "
    "It returns rows; for stock levels, use stock_report instead."
)

# %% query_description: wrong: name every column
query_description = (
    "Run one SQLite SELECT on the table orders, which has a row for each order. "
    "Its columns are id, month, region, product,  quantity and amount_usd. "
    "Months are written YYYY-MM, and amounts are in US dollars. "
    "It returns at most 100 rows; for stock levels, use stock_report instead."
)

# %% query_description: wrong: list of keywords
query_description = "SQL orders id month region product customer quantity amount_usd YYYY-MM dollars 100 stock_report"

# %% query_description: wrong: the description does not say what the amounts are
query_description = (
    "Runs one SQLite SELECT on the table orders. "
    "The columns are id, month, region, product, customer, quantity and amount_usd. "
    "Months are written YYYY-MM. "
    "It returns at most 100 rows. For questions about stock, use stock_report."
)

# %% query_description: wrong: the description does not name every column
query_description = (
    "Runs one SQLite SELECT on the table orders. "
    "The columns are month, region, product, customer, quantity and amount_usd. "
    "Months are written YYYY-MM, and amounts are in US dollars. "
    "It returns at most 100 rows. For questions about stock, use stock_report."
)

# %% query_description: wrong: the description should be a string
query_description = (
    "Runs one SQLite SELECT on the table orders. ",
    "The columns are id, month, region, product, customer, quantity and amount_usd. "
    "Months are written YYYY-MM, and amounts are in US dollars. "
    "It returns at most 100 rows. For questions about stock, use stock_report.",
)

# %% query_description: right
query_description = (
    "Run one SQL SELECT on the orders table. Columns: id, month, region, product, customer, "
    "quantity, amount_usd. Months are YYYY-MM. Money is in U.S. currency. It returns no more than "
    "100 rows. Use stock_report for stock."
)

# %% query_description: wrong: how a month is written
query_description = (
    "Run one SQL SELECT on the orders table. Columns: id, month, region, product, customer, "
    "quantity, amount_usd. Months are YYYY-MM-DD. Money is in dollars. It returns no more than "
    "100 rows. Use stock_report for stock."
)

# %% run_trials: right
def run_trials(client, question, tools, is_right, runs, temperature):
    request = dict(
        model=course.MODEL,
        tools=tools,
        temperature=temperature,
        messages=[dict(role="user", content=question)],
    )
    return [
        is_right(client.chat.completions.create(**request).choices[0].message) for _ in range(runs)
    ]

# %% run_trials: right
def run_trials(client, question, tools, is_right, runs, temperature):
    replies = []
    while len(replies) < runs:
        messages = [{"role": "user", "content": question}]
        (choice,) = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools, temperature=temperature, seed=len(replies)
        ).choices
        replies.append(choice.message)
    return list(map(is_right, replies))

# %% run_trials: right
def run_trials(client, question, tools, is_right, runs, temperature):
    verdicts = []
    for _ in range(runs):
        response = client.chat.completions.create(
            model=course.MODEL,
            messages=[{"role": "user", "content": question}],
            tools=tools,
            temperature=temperature,
        )
        verdicts.append(is_right(response.choices[0].message))
    return verdicts

# %% run_trials: wrong: temperature given
def run_trials(client, question, tools, is_right, runs, temperature):
    verdicts = []
    for _ in range(runs):
        response = client.chat.completions.create(
            model=course.MODEL,
            messages=[{"role": "user", "content": question}],
            tools=tools,
            temperature=0,
        )
        verdicts.append(is_right(response.choices[0].message))
    return verdicts

# %% run_trials: wrong: not a count or a rate
def run_trials(client, question, tools, is_right, runs, temperature):
    verdicts = []
    for _ in range(runs):
        response = client.chat.completions.create(
            model=course.MODEL,
            messages=[{"role": "user", "content": question}],
            tools=tools,
            temperature=temperature,
        )
        verdicts.append(is_right(response.choices[0].message))
    return sum(verdicts) / runs

# %% run_trials: wrong: one request for each run
def run_trials(client, question, tools, is_right, runs, temperature):
    verdicts = []
    for _ in range(1):
        response = client.chat.completions.create(
            model=course.MODEL,
            messages=[{"role": "user", "content": question}],
            tools=tools,
            temperature=temperature,
        )
        verdicts.append(is_right(response.choices[0].message))
    return verdicts * runs

# %% run_trials: wrong: the API refused a request
def run_trials(client, question, tools, is_right, runs, temperature):
    verdicts = []
    for _ in range(runs):
        response = client.chat.completions.create(
            model=course.MODEL, messages=[question], tools=tools, temperature=temperature
        )
        verdicts.append(is_right(response.choices[0].message))
    return verdicts

# %% run_trials: wrong: a request did not use the temperature given
def run_trials(client, question, tools, is_right, runs, temperature):
    verdicts = []
    for _ in range(runs):
        response = client.chat.completions.create(
            model=course.MODEL, messages=[{"role": "user", "content": question}], tools=tools
        )
        verdicts.append(is_right(response.choices[0].message))
    return verdicts

# %% run_trials: wrong: is_right takes the reply: response.choices[0].message
def run_trials(client, question, tools, is_right, runs, temperature):
    verdicts = []
    for _ in range(runs):
        response = client.chat.completions.create(
            model=course.MODEL,
            messages=[{"role": "user", "content": question}],
            tools=tools,
            temperature=temperature,
        )
        verdicts.append(is_right(response))
    return verdicts

# %% run_trials: right
from concurrent.futures import ThreadPoolExecutor

def run_trials(client, question, tools, is_right, runs, temperature):
    def one(_):
        messages = [{"role": "user", "content": question}]
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools, temperature=temperature
        )
        return is_right(response.choices[0].message)

    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(one, range(runs)))

# %% run_trials: wrong: what is_right said
def run_trials(client, question, tools, is_right, runs, temperature):
    options = dict(model=course.MODEL, tools=tools, temperature=temperature)
    messages = [{"role": "user", "content": question}]
    responses = [client.chat.completions.create(messages=messages, **options) for _ in range(runs)]
    return [bool(response.choices[0].message.tool_calls) for response in responses]

# %% compare: right
def compare(before, after):
    a, b = (wilson_interval(each.count(True), len(each)) for each in (before, after))
    if max(a[0], b[0]) <= min(a[1], b[1]):
        return "too close to call"
    return "better" if b > a else "worse"

# %% compare: right
def compare(before, after):
    above = lambda x, y: wilson_interval(sum(x), len(x))[0] > wilson_interval(sum(y), len(y))[1]
    return {(True, False): "better", (False, True): "worse"}.get(
        (above(after, before), above(before, after)), "too close to call"
    )

# %% compare: right
def compare(before, after):
    b_low, b_high = wilson_interval(sum(before), len(before))
    a_low, a_high = wilson_interval(sum(after), len(after))
    if a_low > b_high:
        return "better"
    if a_high < b_low:
        return "worse"
    return "too close to call"

# %% compare: right
def compare(before, after):
    b_low, b_high = wilson_interval(before.count(True), len(before))
    a_low, a_high = wilson_interval(after.count(True), len(after))
    if a_low > b_high:
        return "better"
    if a_high < b_low:
        return "worse"
    return "too close to call"

# %% compare: wrong: intervals overlap
def compare(before, after):
    before_low, before_high = wilson_interval(sum(before), len(before))
    after_low, after_high = wilson_interval(sum(after), len(after))
    if sum(after) / len(after) > sum(before) / len(before):
        return "better"
    if after_high < before_low:
        return "worse"
    return "too close to call"

# %% compare: wrong: clear difference
def compare(before, after):
    before_low, before_high = wilson_interval(sum(before), len(before))
    after_low, after_high = wilson_interval(sum(after), len(after))
    if after_low > before_high:
        return "worse"
    if after_high < before_low:
        return "worse"
    return "too close to call"

# %% compare: wrong: its own list's length
def compare(before, after):
    before_low, before_high = wilson_interval(sum(before), len(after))
    after_low, after_high = wilson_interval(sum(after), len(after))
    if after_low > before_high:
        return "better"
    if after_high < before_low:
        return "worse"
    return "too close to call"

# %% compare: wrong: your code raised TypeError
def compare(before, after):
    b_low, b_high = wilson_interval(before, len(before))
    a_low, a_high = wilson_interval(after, len(after))
    if a_low > b_high:
        return "better"
    if a_high < b_low:
        return "worse"
    return "too close to call"

# %% compare: wrong: it names a winner where the intervals overlap
def compare(before, after):
    b_low, b_high = wilson_interval(sum(before), len(before))
    a_low, a_high = wilson_interval(sum(after), len(after))
    if a_low > b_low and a_high > b_high:
        return "better"
    if a_high < b_high and a_low < b_low:
        return "worse"
    return "too close to call"

# %% compare: wrong: it names a winner where the intervals overlap
def compare(before, after):
    b_low, b_high = wilson_interval(sum(before), len(before))
    a_low, a_high = wilson_interval(sum(after), len(after))
    if a_low > b_high:
        return "better"
    if a_low < b_low:
        return "worse"
    return "too close to call"

# %% compare: right
from enum import Enum

class Verdict(str, Enum):
    BETTER, WORSE, UNSURE = "better", "worse", "too close to call"

def compare(before, after):
    (low, high), (new_low, new_high) = (wilson_interval(sum(v), len(v)) for v in (before, after))
    return Verdict.BETTER if new_low > high else Verdict.WORSE if new_high < low else Verdict.UNSURE

# %% compare: wrong: one of the three verdicts
def compare(before, after):
    (low, high), (new_low, new_high) = (wilson_interval(sum(v), len(v)) for v in (before, after))
    return "better" if new_low > high else "worse" if new_high < low else "too close"

# %% read_report: right
import os

def read_report(path):
    if not os.path.isabs(path):
        return {"error": "Absolute paths only."}
    try:
        return {"content": Path(path).read_text()}
    except OSError as error:
        return {"error": error.strerror}

# %% read_report: right
def read_report(path):
    file = Path(path)
    if file.is_absolute() and file.exists():
        return {"content": file.read_text()}
    return {"error": "Give the full path of a file that exists."}

# %% read_report: right
def read_report(path):
    p = Path(path)
    if not p.is_absolute():
        return {"error": "Please give a full path."}
    if not p.is_file():
        return {"error": f"There is no file {path}."}
    return {"content": p.read_text()}

# %% read_report: right
def read_report(path):
    p = Path(path)
    if not p.is_absolute():
        return {"error": "Please give the whole path, starting from the top of the disk."}
    if not p.is_file():
        return {"error": f"There is no file {path}."}
    return {"content": p.read_text()}

# %% read_report: wrong: should be refused
def read_report(path):
    if not Path(path).resolve().is_absolute():
        return {"error": f"{path} is a relative path. Send the full path."}
    if not Path(path).is_file():
        return {"error": f"There is no file at {path}."}
    return {"content": Path(path).read_text()}

# %% read_report: wrong: should be refused
def read_report(path):
    if "/" not in path:
        return {"error": f"{path} is a relative path. Send the full path."}
    if not Path(path).is_file():
        return {"error": f"There is no file at {path}."}
    return {"content": Path(path).read_text()}

# %% read_report: wrong: what kind of path
def read_report(path):
    if not Path(path).is_absolute():
        return {"error": f"{path} is a relative path. "}
    if not Path(path).is_file():
        return {"error": f"There is no file at {path}."}
    return {"content": Path(path).read_text()}

# %% read_report: wrong: a relative path should be refused
def read_report(path):
    p = Path(path).resolve()
    if not p.is_absolute():
        return {"error": "Please give a full path."}
    if not p.is_file():
        return {"error": f"There is no file {path}."}
    return {"content": p.read_text()}

# %% read_report: wrong: a relative path should be refused
def read_report(path):
    p = Path(path)
    if not p.is_absolute:
        return {"error": "Please give a full path."}
    if not p.is_file():
        return {"error": f"There is no file {path}."}
    return {"content": p.read_text()}

# %% read_report: wrong: the error does not say what kind of path
def read_report(path):
    p = Path(path)
    if not p.is_absolute():
        return {"error": "Bad path."}
    if not p.is_file():
        return {"error": f"There is no file {path}."}
    return {"content": p.read_text()}

# %% read_report: right
def read_report(path):
    if not path.startswith("/"):
        return {"error": "The path has to start with a slash."}
    try:
        with open(path) as file:
            return {"content": file.read(), "path": path}
    except OSError as error:
        return {"error": error.strerror}

# %% query_description: right
query_description = """Executes a single read-only SELECT statement against `orders` (id, month [YYYY-MM], region, product, customer, quantity, amount_usd in $). Output is capped at 100 rows. For inventory questions call stock_report instead of this tool."""

# %% read_report: right
def read_report(path):
    import os

    if not os.path.isabs(path):
        return {"error": "Please give an absolute path"}
    try:
        return {"content": open(path).read()}
    except OSError:
        return {"error": "not found"}


# %% read_report: wrong: arrives as a string
def read_report(path: str) -> dict:
    """Read a report. path must be a full path, from the top of the disk."""
    if not path.is_absolute():
        return {"error": "Give me a full path"}
