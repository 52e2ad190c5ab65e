"""Juniper Desks, the invented company of the lessons. There, it is early December 2026."""

from course.world.catalogue import catalogue
from course.world.files import DATA_FOLDER, scratch_office
from course.world.sales import (
    best_region,
    orders,
    region_manager,
    sales_database,
    sales_total,
    slow,
    stock_report,
)
from course.world.support import get_ticket, list_tickets, pod_logs, ticket_server, tickets

__all__ = [
    "DATA_FOLDER",
    "best_region",
    "catalogue",
    "get_ticket",
    "list_tickets",
    "orders",
    "pod_logs",
    "region_manager",
    "sales_database",
    "sales_total",
    "scratch_office",
    "slow",
    "stock_report",
    "ticket_server",
    "tickets",
]
