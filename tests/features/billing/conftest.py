from datetime import timedelta

import pytest

from sandbox.stripe import NewLine

SUBSCRIPTIONS = """
name: standard
effective_from: 2020-01-02
reasons:
  cancellation: {prorate: daily, cancel_subscription: true}
  with_notice: {prorate: daily, notice_days: 30, cancel_subscription: true}
  duplicate_charge: {duplicate_payment: {within_hours: 72}}
  goodwill:
    amount_only: {max: ["1000.00 USD"]}
"""


@pytest.fixture
def subscribe(shop):
    """Pays for 100 days, of which 25 have passed. Nobody posts an order."""
    shop.publish(SUBSCRIPTIONS)
    start = shop.morning() - timedelta(days=25)

    def pay(*, quantity=1, **options):
        period = {"start": start, "end": start + timedelta(days=100)}
        line = NewLine(amount=12000, quantity=quantity, discount=2000, tax=2000, **period)
        options = {"email": "c17@example.com", "created": start} | options
        return shop.sandbox.create_invoice([line], **options)

    return pay
