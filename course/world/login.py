"""The company's login service, and the orders that its sales managers sign in to see."""

import secrets
from typing import Any

from course.world.sales import orders

# Names under .example belong to nobody. These are only ever compared, and never contacted.
LOGIN_URL = "https://login.juniper.example"
ORDERS_URL = "https://orders.juniper.example/mcp"
REGION_OF = {"ines": "EMEA", "marcus": "AMER", "hana": "APAC"}


class LoginService:
    """Stands in for an OAuth authorisation server. It asks for no password."""

    def __init__(self) -> None:
        self._records: dict[str, dict[str, Any]] = {}

    def issue(
        self, user: str, scope: str, audience: str = ORDERS_URL, app: str = "sales-chat"
    ) -> str:
        """A new token. `scope` holds the names of its scopes, with spaces between them."""
        token = secrets.token_urlsafe(18)
        self._records[token] = {"sub": user, "client_id": app, "scope": scope, "aud": audience}
        return token

    def revoke(self, token: str) -> None:
        self._records.pop(token, None)

    def introspect(self, token: str) -> dict[str, Any]:
        """What is known of a token, in the fields of RFC 7662."""
        if token not in self._records:
            return {"active": False}
        return {"active": True} | self._records[token]


def order_book() -> dict[int, dict[str, Any]]:
    """A fresh copy of every order, by id."""
    return {order["id"]: order for order in orders()}
