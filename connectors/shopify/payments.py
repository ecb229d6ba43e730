"""Read the payments that Shopify executes, with their refunds and disputes."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import TypeVar

from connectors.connector import NotFound, Unsupported
from connectors.gateway import (
    UNLISTED_REFUND,
    CreditAccount,
    CreditFacts,
    DisputeFacts,
    DisputeStatus,
    Page,
    PaymentFacts,
    RefundFacts,
    RefundStatus,
)
from connectors.http.objects import convert_supported, utc_text
from connectors.shopify import documents
from connectors.shopify.client import Client
from connectors.shopify.objects import (
    NUMBER,
    Accounts,
    Dispute,
    DisputeSummary,
    Nodes,
    PaidOrder,
    Transaction,
    gid,
)
from connectors.shopify.settings import Settings
from connectors.shopify.tenders import OWN_GATEWAY, Tender, tenders_of
from core.money import Money

F = TypeVar("F", PaymentFacts, RefundFacts)

ADDRESS = re.compile(rf"(?P<order>{NUMBER})/(?P<target>{NUMBER})/(?P<gateway>[^\x00-\x1f]+)")
"""A payment's second id. It holds all that Shopify asks for in a refund."""
_TRANSACTION = re.compile(rf"(?:gid://shopify/OrderTransaction/)?({NUMBER})")
_DISPUTE = re.compile(rf"gid://shopify/ShopifyPaymentsDispute/({NUMBER})")
_MISSING = "Shopify has no such payment, or shows it only with read_all_orders."
_ENDS = {
    "WON": DisputeStatus.WON,
    "LOST": DisputeStatus.LOST,
    "ACCEPTED": DisputeStatus.LOST,
    "PREVENTED": DisputeStatus.LOST,  # by Rapid Dispute Resolution, which repays the customer
    "CHARGE_REFUNDED": DisputeStatus.CLOSED,
}


def refund_facts(refund: Transaction, *, payment: str, marker: str) -> RefundFacts:
    status = RefundStatus.SUCCEEDED if refund.succeeded else RefundStatus.PENDING
    return RefundFacts(
        reference=refund.id,
        payment=payment,
        amount_minor=refund.amount_set.minor,
        currency=refund.amount_set.currency,
        status=RefundStatus.FAILED if refund.failed else status,
        detail=(refund.error_code or "").lower(),
        marker=marker,
        trace_number="",
        created_at=refund.created_at,
    )


class Payments:
    def __init__(self, client: Client, settings: Settings) -> None:
        self._client, self._settings = client, settings

    def locate(self, reference: str) -> tuple[PaidOrder, Tender]:
        """Find a payment by any of its transactions' ids, by its address, or by a dispute's id."""
        order, tender = None, None
        if found := _DISPUTE.fullmatch(reference):
            if (dispute := self._dispute(found[1])) and (order := dispute.order):
                tender = self._disputed(order, dispute)
        elif found := _TRANSACTION.fullmatch(reference) or ADDRESS.fullmatch(reference):
            number = found.groupdict().get("target") or found[1]
            answer = self._client.ask(documents.PAYMENT, id=gid("OrderTransaction", number))
            if order := answer.at("node.order", PaidOrder):
                tender = next((each for each in tenders_of(order) if number in each.ids), None)
        if order is None or tender is None:
            raise NotFound(_MISSING)
        if executor := tender.executor(self._settings):
            raise Unsupported(f"Shopify only recorded this payment. {executor} refunds it.")
        return order, tender

    def read(self, reference: str) -> PaymentFacts:
        order, tender = self.locate(reference)
        disputes = []
        for summary in order.disputes:
            dispute = self._dispute(summary.id)
            if self._disputed(order, dispute) == tender:
                disputes.append(_dispute_facts(order, tender, dispute or summary))
        return _facts(order, tender, disputes=tuple(disputes))

    def read_credit_account(self, reference: str) -> CreditAccount | None:
        """Read the store credit of the order's customer, or return None if it has no customer.

        With legacy customer accounts, the checkout does not take store credit.
        """
        order, tender = self.locate(reference)
        credits = tuple(
            CreditFacts(
                reference=each.id,
                amount_minor=each.amount_set.minor,
                currency=each.amount_set.currency,
                marker=order.notes[each.id].marker,
            )
            for each in order.transactions
            if order.notes[each.id].credit_for == tender.first.id and each.succeeded
        )
        if order.customer is None:
            return None
        accounts = self._client.ask(documents.ACCOUNTS).need("shop.customerAccountsV2", Accounts)
        spendable = accounts.customer_accounts_version != "CLASSIC"
        return CreditAccount(holder=order.customer.id, credits=credits, spendable=spendable)

    def list_payments(self, since: datetime, cursor: str | None) -> Page[PaymentFacts]:
        return self._recent(since, cursor, lambda order, tender: [_facts(order, tender)])

    def list_refunds(self, since: datetime, cursor: str | None) -> Page[RefundFacts]:
        return self._recent(since, cursor, _refunds)

    def list_disputes(self, since: datetime, cursor: str | None) -> Page[DisputeFacts]:
        def convert(dispute: Dispute) -> DisputeFacts | None:
            if dispute.order and (tender := self._disputed(dispute.order, dispute)):
                return _dispute_facts(dispute.order, tender, dispute)
            return None

        query = f"initiated_at:>='{utc_text(since)}'"
        answer = self._client.ask(documents.DISPUTES, query=query, after=cursor)
        page = answer.need("disputes", Nodes[Dispute])
        return Page(convert_supported(convert, page.nodes), page.cursor)

    def _recent(
        self, since: datetime, cursor: str | None, take: Callable[[PaidOrder, Tender], Iterable[F]]
    ) -> Page[F]:
        """List what `take` finds in recent orders, as Shopify lists no payments or refunds."""
        query = f"updated_at:>='{utc_text(since)}'"
        answer = self._client.ask(documents.RECENT, query=query, after=cursor)
        page = answer.need("orders", Nodes[PaidOrder])
        by_order = convert_supported(
            lambda order: [each for tender in self._own(order) for each in take(order, tender)],
            page.nodes,
        )
        found = [facts for of_order in by_order for facts in of_order]
        found.sort(key=lambda facts: facts.created_at, reverse=True)
        items = tuple(facts for facts in found if facts.created_at >= since)
        return Page(items, page.cursor, page.nodes[-1].updated_at if page.nodes else None)

    def _own(self, order: PaidOrder) -> list[Tender]:
        return [tender for tender in tenders_of(order) if not tender.executor(self._settings)]

    def _dispute(self, number: str) -> Dispute | None:
        """Read a dispute, or return None for another gateway's, which has only a summary."""
        answer = self._client.ask(documents.DISPUTE, id=gid("ShopifyPaymentsDispute", number))
        return answer.at("dispute", Dispute)

    def _disputed(self, order: PaidOrder, dispute: Dispute | None) -> Tender | None:
        """Choose the payment that best fits a dispute, which Shopify ties only to its order."""
        taken = dispute.amount.minor if dispute else 0

        def misfit(tender: Tender) -> tuple[bool, bool, bool, int]:
            other_gateway = (tender.gateway == OWN_GATEWAY) != bool(dispute)
            captured = tender.captured_minor
            return other_gateway, tender.gateway == "gift_card", captured != taken, -captured

        paid = [tender for tender in tenders_of(order) if tender.captured_minor]
        best = min(paid, key=misfit, default=None)
        return None if best is None or best.executor(self._settings) else best


def _facts(
    order: PaidOrder, tender: Tender, *, disputes: tuple[DisputeFacts, ...] | None = None
) -> PaymentFacts:
    via = "" if tender.gateway == OWN_GATEWAY else tender.gateway.lower()
    return PaymentFacts(
        reference=tender.first.id,
        parent=f"{order.id}/{tender.target.id}/{tender.gateway}",
        status=tender.status,
        currency=tender.target.amount_set.currency,
        authorised_minor=tender.first.amount_set.minor,
        captured_minor=tender.captured_minor,
        customer=order.customer.id if order.customer else "",
        email=order.email or "",
        description=f"Order {order.name}",
        created_at=tender.first.created_at,
        test=order.test,
        via=via,
        via_reference=via and tender.id_at_gateway,
        holds=_unlisted(order),
        refunds=_refunds(order, tender),
        disputes=disputes or (),
        complete=disputes is not None or not order.disputes,
    )


def _unlisted(order: PaidOrder) -> dict[str, str]:
    """Return a hold if the order's refunded total has a gap, which no one payment can be given."""
    total = order.total_refunded_set
    listed_minor = sum(t.amount_set.minor for t in order.transactions if t.kind == "REFUND")
    if total is None or total.minor <= listed_minor:
        return {}
    gap = Money(total.minor - listed_minor, total.currency)
    return {
        UNLISTED_REFUND: f"Shopify counts {gap} more as refunded on {order.name} than its"
        " transactions show. Look there for what it was."
    }


def _refunds(order: PaidOrder, tender: Tender) -> tuple[RefundFacts, ...]:
    return tuple(
        refund_facts(refund, payment=tender.first.id, marker=order.notes[refund.id].marker)
        for refund in tender.refunds
    )


def _dispute_facts(
    order: PaidOrder, tender: Tender, shown: Dispute | DisputeSummary
) -> DisputeFacts:
    """Convert a dispute. With no amount in the payment's currency, the whole payment counts."""
    full = shown if isinstance(shown, Dispute) else None
    currency = tender.target.amount_set.currency
    inquiry = (shown.type if isinstance(shown, Dispute) else shown.initiated_as) == "INQUIRY"
    status = _ENDS.get(shown.status, DisputeStatus.INQUIRY if inquiry else DisputeStatus.OPEN)
    known = full and full.amount.currency_code == currency
    facts = DisputeFacts(
        reference=shown.id,
        payment=tender.first.id,
        amount_minor=abs(full.amount.minor) if full and known else tender.captured_minor,
        currency=currency,
        status=DisputeStatus.CLOSED if inquiry and status == DisputeStatus.WON else status,
        gateway_status=f"{'inquiry_' if inquiry else ''}{shown.status.lower()}",
        reason=full.reason_details.reason.lower() if full else "",
        due_at=full.evidence_due_by if full else None,
        created_at=full.initiated_at if full else datetime.now(UTC),
    )
    if shown.status != "PREVENTED":
        return facts
    # A summary has no date, so no refund can be told to be the one that settled it.
    return facts.closed_if_refunded(_refunds(order, tender) if full else ())
