"""The documents that integrations send."""

from datetime import timedelta

import factory
from django.utils import timezone


def days_ago(days):
    return (timezone.now() - timedelta(days=days)).isoformat()


class LineFactory(factory.DictFactory):
    id = "1"
    sku = "MUG"
    title = "Mug"
    quantity = 2
    unit_price = "50.00"


class OrderFactory(factory.DictFactory):
    """100.00 USD for two mugs, delivered two days ago."""

    reference = factory.Sequence(lambda n: str(1001 + n))
    currency = "USD"
    status = "delivered"
    placed_at = factory.LazyFunction(lambda: days_ago(5))
    delivered_at = factory.LazyFunction(lambda: days_ago(2))
    customer = factory.Dict({"id": "c_17", "email": "c17@example.com"})
    lines = factory.List([factory.SubFactory(LineFactory)])
    payments = factory.List([])


class RequestFactory(factory.DictFactory):
    """For all that remains, from a signed-in customer."""

    reason = "changed_mind"
    claimant = factory.Dict({"customer": "c_17", "verified_by": "signed_in"})
