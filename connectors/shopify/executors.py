"""Tie each of an order's payments to its one executor. Nothing is matched by amount or date."""

import re

from connectors.gateway import PaymentStatus
from connectors.shop import ShopPayment
from connectors.shopify.objects import Order
from connectors.shopify.settings import Settings
from connectors.shopify.tenders import MANUAL, Tender, tenders_of
from core.money import Money, format_amount

_ARRIVED = (PaymentStatus.CAPTURED, PaymentStatus.AUTHORISED)


def payments_of(
    order: Order, settings: Settings
) -> tuple[tuple[ShopPayment, ...], tuple[str, ...]]:
    """Return the order's payments, and whatever about them needs a person."""
    currency, tenders = order.presentment_currency_code, tenders_of(order)
    payments, doubts = [], []
    elsewhere = [t for t in tenders if t.executor(settings) and t.status in _ARRIVED]
    linked = [tender for tender in elsewhere if tender.executor(settings) != MANUAL]
    for tender in tenders:
        executor, reference = tender.executor(settings), tender.first.id
        minor, assumed_from = tender.first.amount_set.minor, ""
        if tender.status == PaymentStatus.FAILED or (executor and tender not in elsewhere):
            continue
        if not executor:
            assumed_from = "" if tender.gateway.lower() in settings.executors else tender.gateway
        elif tender in linked and (named := _id_there(order, tender, alone=len(linked) == 1)):
            reference, minor = named, tender.target.amount_set.minor
        else:
            if tender in linked:
                doubts.append(
                    f"{executor} took the payment {reference}, but Shopify does not give its id"
                    " there. Put that in the order's metafield refunddesk.payment."
                )
            executor, reference = MANUAL, f"shopify-{reference}"
            minor = _left_minor(order, tender)
            if repaid := sum(r.amount_set.minor for r in tender.refunds if not r.failed):
                doubts.append(f"Shopify shows {Money(repaid, currency)} already repaid by hand.")
        amount = format_amount(minor, currency)
        payments.append(
            ShopPayment(
                executor=executor, reference=reference, amount=amount, assumed_from=assumed_from
            )
        )
    if loose := _given_otherwise_minor(order, tenders):
        doubts.append(
            f"Shopify shows {Money(loose, currency)} given back as store credit or on no payment."
            " It is not counted here."
        )
    return tuple(payments), tuple(doubts)


def _id_there(order: Order, tender: Tender, *, alone: bool) -> str:
    """Find the id at the executor, which must confirm it, in fields that no customer can write."""
    stated = order.metafield.value.strip() if order.metafield and alone else ""
    named = stated or tender.id_at_gateway
    return named if re.fullmatch(r"[!-~]{1,200}", named) else ""


def _left_minor(order: Order, tender: Tender) -> int:
    """Return what is left of a payment made by hand, since no gateway will tell what went back."""
    change = [t for t in order.transactions if t.kind == "CHANGE" and t.gateway == tender.gateway]
    given = (each.amount_set for each in (*tender.refunds, *change) if not each.failed)
    gone = sum(abs(amount.presentment_money.minor) for amount in given)
    return max(tender.captured_minor - gone, 0)


def _given_otherwise_minor(order: Order, tenders: list[Tender]) -> int:
    known = {refund.id for tender in tenders for refund in tender.refunds}
    known |= {number for number, note in order.notes.items() if note.credit_for}
    return sum(
        each.amount_set.minor
        for each in order.transactions
        if each.kind == "REFUND" and not each.failed and each.id not in known
    )
