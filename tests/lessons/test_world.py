"""The sample tools follow the course's own lessons."""

import pytest
from mcp.server.mcpserver.exceptions import ToolError

from course import world


@pytest.mark.parametrize("product", ["desk", "sofa", "EMEA", "standing", ""])
def test_there_is_no_stock_report_on_what_we_do_not_sell(product):
    with pytest.raises(ToolError, match=r"Use one of: .*standing desk"):
        world.stock_report(product)


def test_every_product_has_a_stock_report_however_it_is_written():
    assert all(world.stock_report(order["product"]) for order in world.orders())
    assert "recalled" in world.stock_report("Standing desks")
    assert "In stock" in world.stock_report("bookshelves")


@pytest.mark.parametrize("name", ["best_region", "get_ticket", "pod_logs", "region_manager"])
def test_an_unknown_value_comes_back_as_an_error_that_names_it(name):
    assert "Mars" in getattr(world, name)("Mars")["error"]
