"""The company's payment service, which fails on demand. It is a list in memory: no money moves."""

from typing import Any

from course.world.sales import orders

LOST_REPLY = "lost reply"


class PaymentError(Exception):
    """The service's answer when it does not pay. `retry_after` is in seconds."""

    def __init__(self, status: int, message: str, retry_after: float | None = None) -> None:
        super().__init__(f"{status}: {message}")
        self.status = status
        self.retry_after = retry_after


class Payments:
    """Each request meets the next of `troubles`, and once they run out all goes well.

    A trouble is an exception, raised before anything is paid, or LOST_REPLY: the request is carried
    out, and then times out.
    """

    def __init__(self, *troubles: Exception | str) -> None:
        self.paid: list[dict[str, Any]] = []
        self._troubles = list(troubles)
        self._receipts: dict[str, dict[str, Any]] = {}

    def refund(self, order_id: int, amount_usd: float, key: str | None = None) -> dict[str, Any]:
        """Pay a refund and return its receipt. A key that was seen before gets its old receipt."""
        if not isinstance(key, str | None):
            raise TypeError(f"key must be a string, not a {type(key).__name__}.")
        trouble = self._troubles.pop(0) if self._troubles else None
        if isinstance(trouble, Exception):
            raise trouble
        receipt = self._receipts.get(key or "") or self._pay(order_id, amount_usd)
        if (receipt["order_id"], receipt["refunded_usd"]) != (order_id, amount_usd):
            raise PaymentError(400, "That key was already used for a different refund.")
        if key:
            self._receipts[key] = receipt
        if trouble == LOST_REPLY:
            raise TimeoutError("The payment service did not answer in time.")
        return dict(receipt)

    def _pay(self, order_id: int, amount_usd: float) -> dict[str, Any]:
        price = next((order["amount_usd"] for order in orders() if order["id"] == order_id), None)
        if price is None:
            raise PaymentError(400, f"There is no order {order_id}.")
        if not 0 < amount_usd <= price:
            raise PaymentError(400, f"A refund must be above 0, and at most the order's ${price}.")
        number = f"R-{len(self.paid) + 1}"
        self.paid.append({"receipt": number, "order_id": order_id, "refunded_usd": amount_usd})
        return self.paid[-1]
