"""Three months of orders, and the functions that lessons offer to the model as tools."""

import csv
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from functools import cache, wraps
from pathlib import Path
from typing import Annotated, Any, Literal, ParamSpec, TypeVar, get_args

from course.world.files import COMPANY, scratch_folder

Region = Literal["EMEA", "AMER", "APAC"]
Month = Annotated[str, "The month as YYYY-MM, such as 2026-03."]
MANAGERS = {"EMEA": "Ines Duarte", "AMER": "Marcus Bell", "APAC": "Hana Sato"}
IN_STOCK = "In stock in every region."
STOCK_REPORTS = {
    "bookshelf": IN_STOCK,
    "desk chair": IN_STOCK,
    "desk lamp": IN_STOCK,
    "standing desk": (
        "Out of stock in EMEA since 6 November, because the supplier recalled its motors."
    ),
}
P = ParamSpec("P")
R = TypeVar("R")


def orders(region: str | None = None, month: str | None = None) -> list[dict[str, Any]]:
    """Every order, or those of one region or month."""
    return [
        dict(order)
        for order in _all_orders()
        if region in (None, order["region"]) and month in (None, order["month"])
    ]


def sales_total(region: Region, month: Month) -> dict[str, Any]:
    """Get one region's total sales for one month, in US dollars."""
    if not (region and month and (found := orders(region, month))):
        raise ValueError(
            f"No sales for {region} in {month}. The regions are EMEA, AMER and APAC, "
            "and the months run from 2026-09 to 2026-11."
        )
    return {"region": region, "month": month, "total_usd": sum(o["amount_usd"] for o in found)}


def best_region(month: Month) -> dict[str, str]:
    """Find the region that sold the most in a month."""
    if not (month and orders(month=month)):
        return {"error": f"No sales in {month}. The months run from 2026-09 to 2026-11."}
    return {"region": max(get_args(Region), key=lambda r: sales_total(r, month)["total_usd"])}


def region_manager(region: Region) -> dict[str, str]:
    """Get the name of the manager of a region."""
    if region not in MANAGERS:
        return {"error": f"There is no region {region}. Use one of: {', '.join(MANAGERS)}."}
    return {"region": region, "manager": MANAGERS[region]}


def stock_report(product: str) -> str:
    """Get the warehouses' latest report on a product."""
    name = product.strip().lower().replace("_", " ").replace("shelves", "shelf").removesuffix("s")
    if name not in STOCK_REPORTS:
        # Lessons offer this one over MCP, where no other kind of error reaches the model as one.
        from mcp.server.mcpserver.exceptions import ToolError

        raise ToolError(f"There is no product {product}. Use one of: {', '.join(STOCK_REPORTS)}.")
    return STOCK_REPORTS[name]


def sales_database(rows: list[dict[str, Any]] | None = None) -> Path:
    """Write a new SQLite file with one table, `orders`, and return its path."""
    path = scratch_folder() / "sales.db"
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("PRAGMA synchronous = OFF")
        database.execute(
            "CREATE TABLE orders (id INTEGER PRIMARY KEY, month TEXT, region TEXT, product TEXT,"
            " customer TEXT, quantity INTEGER, amount_usd INTEGER)"
        )
        database.executemany(
            "INSERT INTO orders VALUES (:id, :month, :region, :product, :customer, :quantity, "
            ":amount_usd)",
            orders() if rows is None else rows,
        )
    return path


def slow(function: Callable[P, R], seconds: float = 1.0) -> Callable[P, R]:
    """The same function after a wait, as if it had to cross a network."""

    @wraps(function)
    def after_a_wait(*args: P.args, **kwargs: P.kwargs) -> R:
        time.sleep(seconds)
        return function(*args, **kwargs)

    return after_a_wait


@cache
def _all_orders() -> list[dict[str, Any]]:
    with (COMPANY / "orders.csv").open(encoding="utf-8", newline="") as file:
        return [
            row | {name: int(row[name]) for name in ("id", "quantity", "amount_usd")}
            for row in csv.DictReader(file)
        ]
