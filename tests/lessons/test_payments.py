"""The sample payment service pays just when lesson 16 says that it does."""

import pytest

from course.world.payments import LOST_REPLY, PaymentError, Payments


@pytest.mark.parametrize(("key", "payments_made"), [(None, 2), ("", 2), ("T-102/1174", 1)])
def test_a_lost_reply_was_paid_and_only_a_key_stops_a_second_payment(key, payments_made):
    payments = Payments(PaymentError(503, "Down."), LOST_REPLY)
    with pytest.raises(PaymentError):
        payments.refund(1174, 180, key)
    assert payments.paid == []
    with pytest.raises(TimeoutError):
        payments.refund(1174, 180, key)
    assert payments.refund(1174, 180, key) == payments.paid[-1]
    assert len(payments.paid) == payments_made


@pytest.mark.parametrize(
    ("order", "amount", "key"),
    [(99, 1, "new"), (1174, 0, "new"), (1174, 181, "new"), (1174, 90, "old"), (1175, 9, "old")],
)
def test_a_refused_request_pays_nothing(order, amount, key):
    payments = Payments()
    payments.refund(1174, 9, "old")
    with pytest.raises(PaymentError, match="400"):
        payments.refund(order, amount, key)
    assert len(payments.paid) == 1
