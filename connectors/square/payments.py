"""Read one payment, and list payments, refunds and disputes for the sync."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from connectors.connector import NotFound, Unreachable
from connectors.gateway import DisputeFacts, Page, PaymentFacts, PaymentStatus, RefundFacts
from connectors.http import Http
from connectors.http.objects import convert_supported
from connectors.square.client import pages
from connectors.square.objects import (
    Dispute,
    Errors,
    Listing,
    OnePayment,
    OneRefund,
    Payment,
    Refund,
    is_id,
)

PAGE_SIZE = 100
_NOT_OURS = ("BAD_REQUEST", "INVALID_VALUE", "VALUE_TOO_LONG", "FORBIDDEN")
_TICK = timedelta(milliseconds=1)

R = TypeVar("R", Payment, Refund)


def read_payment(http: Http, reference: str) -> PaymentFacts:
    if not is_id(reference):
        raise NotFound("That is not a Square id.")
    reply = http.call("GET", f"/v2/payments/{reference}")
    # Another seller's id is forbidden, which says nothing against our token.
    if reply.status in (400, 403) and reply.parse(Errors).code in _NOT_OURS:
        raise NotFound("Square has no such payment.")
    payment = reply.expect(OnePayment).payment
    if payment.id != reference:
        raise Unreachable("Square answered with another record than was asked for.")
    facts = payment.facts()
    if facts.status != PaymentStatus.CAPTURED:
        return facts
    refunds = tuple(_read_refund(http, payment, refund) for refund in payment.refund_ids)
    disputes = tuple(d for d in _all_disputes(http) if d.payment == reference)
    return replace(facts, refunds=refunds, disputes=disputes)


def _read_refund(http: Http, payment: Payment, reference: str) -> RefundFacts:
    try:
        refund = http.get(OneRefund, f"/v2/refunds/{reference}").refund
    except NotFound:
        raise Unreachable("Square names a refund that it does not show yet.") from None
    return replace(refund.facts(), payment=payment.id)


def _all_disputes(http: Http) -> list[DisputeFacts]:
    """Read every dispute. Square filters neither by payment nor by date, and promises no order."""
    found = (dispute for page in pages(http, "/v2/disputes") for dispute in page.disputes)
    return [facts for facts in convert_supported(Dispute.facts, found) if is_id(facts.payment)]


def list_disputes(http: Http, since: datetime) -> Page[DisputeFacts]:
    recent = (facts for facts in _all_disputes(http) if facts.created_at >= since)
    return Page(tuple(sorted(recent, key=lambda facts: facts.created_at, reverse=True)), None)


def list_refunds(http: Http, since: datetime, cursor: str | None) -> Page[RefundFacts]:
    page = _read_window(http, "/v2/refunds", lambda listing: listing.refunds, since, cursor)
    linked = (refund for refund in page.items if refund.returns_a_payment)
    return Page(convert_supported(Refund.facts, linked), page.cursor)


def list_payments(http: Http, since: datetime, cursor: str | None) -> Page[PaymentFacts]:
    page = _at_every_location(http, since, cursor)
    disputed = {facts.payment for facts in _all_disputes(http)} if page.items else set()

    def convert(payment: Payment) -> PaymentFacts:
        # The list lags, so a status that can still change is left to a read.
        untouched = not (payment.refund_ids or payment.refunded_money or payment.id in disputed)
        return replace(payment.facts(), complete=untouched and payment.status == "COMPLETED")

    return Page(convert_supported(convert, page.items), page.cursor)


def _at_every_location(http: Http, since: datetime, cursor: str | None) -> Page[Payment]:
    """Merge a page of payments from each location, since Square lists them for one at a time."""
    found = [
        _read_window(
            http, "/v2/payments", lambda got: got.payments, since, cursor, location_id=place.id
        )
        for listing in pages(http, "/v2/locations")
        for place in listing.locations
    ]
    # The page ends where the busiest location's did. What is older comes again with the next.
    following = max((page.cursor for page in found if page.cursor), default=None)
    oldest = datetime.fromisoformat(following) - _TICK if following else None
    items = [p for page in found for p in page.items if not oldest or p.created_at >= oldest]
    return Page(tuple(sorted(items, key=lambda p: p.created_at, reverse=True)), following)


def _read_window(
    http: Http,
    path: str,
    pick: Callable[[Listing], Sequence[R]],
    since: datetime,
    cursor: str | None,
    **filters: str,
) -> Page[R]:
    """Read a page. Its cursor is a time, since Square's own last minutes and fit only one query."""
    end = datetime.fromisoformat(cursor) if cursor else None
    if end and end <= since:
        return Page((), None)
    found: list[R] = []
    query = {"begin_time": _written(since), "end_time": cursor, "sort_order": "DESC", **filters}
    for page in pages(http, path, limit=PAGE_SIZE, **query):
        found += pick(page)
        if page.cursor and found:
            following = found[-1].created_at + _TICK  # whether or not the end is inclusive
            if end is None or following < end:
                return Page(tuple(found), _written(following))
    return Page(tuple(found), None)


def _written(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
