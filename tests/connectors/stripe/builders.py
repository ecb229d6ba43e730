from datetime import UTC, datetime

from connectors.gateway import Instruction
from connectors.stripe import StripeGateway

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


def connect(server, *, timeout_seconds=10, pace=lambda rate: None, **settings):
    settings = {"api_key": server.api_key, "base_url": server.url} | settings
    return StripeGateway(settings, timeout_seconds=timeout_seconds, pace=pace)


def instruct(payment, amount_minor, *, cancel=False):
    return Instruction(
        marker="leg-1",
        case="case-1",
        payment=payment.id,
        parent=payment.intent or "",
        amount_minor=amount_minor,
        currency=payment.currency.upper(),
        cancel=cancel,
    )


def send(gateway, payment, amount_minor, *, key="key-1", cancel=False):
    return gateway.send(gateway.prepare(instruct(payment, amount_minor, cancel=cancel)), key=key)


def first_page(listing):
    return listing(since=LONG_AGO, cursor=None).items
