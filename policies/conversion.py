"""Convert a refund on an order that was paid in another currency, at the rate of the payment."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from policies.balances import left_minor
from policies.facts import Facts, Sale, Tender
from policies.sales import paid_toward_minor, total_minor
from policies.shortfalls import Paid, Refundable, available_minor
from policies.worksheet import Worksheet


class Rate(NamedTuple):
    """The same payments in two currencies. Conversions round down."""

    currency: str  # the one paid
    paid_minor: int
    stated_minor: int  # in the order's currency

    @classmethod
    def of(cls, sale: Sale, facts: Facts, currency: str) -> "Rate":
        """Derive the rate from the payments. If the order puts no sum on them, they paid it all."""
        paying = [t for t in _paid_in(facts, currency) if t.paid_minor > t.duplicate_minor]
        total = total_minor(sale)
        return cls(
            currency,
            paid_minor=sum(tender.paid_minor - tender.duplicate_minor for tender in paying),
            stated_minor=sum(min(tender.stated_minor or 0, total) for tender in paying) or total,
        )

    def to_paid(self, minor: int) -> int:
        return minor * self.paid_minor // (self.stated_minor or 1)

    def to_order(self, minor: int) -> int:
        return minor * self.stated_minor // (self.paid_minor or 1)

    def paid(self, sale: Sale, facts: Facts) -> Paid:
        tenders = _paid_in(facts, self.currency)
        return Paid(
            toward_minor=self.stated_minor + paid_toward_minor(sale, (), facts.used),
            outside_minor=self.to_order(
                sum(t.unexplained_minor + t.kept_fee_minor for t in tenders)
            ),
            available_minor=-self.to_order(-available_minor(tenders)),  # rounded up
            complete=len(tenders) == len(facts.tenders),
        )


def convert(sheet: Worksheet, rate: Rate, before: Refundable, facts: Facts) -> Worksheet:
    """Restate a calculation in the currency paid. `order_total` holds it.

    It is the running total that is rounded, so that all refunds sum to what was paid.
    """
    converted = replace(sheet, currency=rate.currency, breakdown=[], parts=defaultdict(int))
    fees_minor, tenders = sheet.kept_minor, _paid_in(facts, rate.currency)
    gross_minor = sheet.amount_minor + fees_minor
    if facts.ask.is_bare_amount:
        minor = facts.ask.amount_minor or 0
        converted.add("unallocated", "Amount asked for", minor, "as_requested")
    else:
        gone_minor = max(rate.stated_minor - left_minor(before.balances) + before.owed_minor, 0)
        minor = rate.to_paid(gone_minor + gross_minor) - rate.to_paid(gone_minor)
        if not (facts.ask.names_items and any(t.unexplained_minor for t in tenders)):
            minor = min(minor, available_minor(tenders))  # earlier refunds were rounded too
        whole = sheet.money(rate.stated_minor)
        label = f"{sheet.money(gross_minor)} of the {whole} paid for the order, as paid"
        converted.add("unallocated", label, minor, "share_of_payments")
        if gross_minor and not minor and not converted.obstacle:
            converted.obstacle = "Nothing remains to refund of what was asked for."
    label = f"Fees of {sheet.money(fees_minor)}, at the same rate"
    converted.add("kept_fee", label, -min(rate.to_paid(fees_minor), minor), "share_of_payments")
    return converted


def _paid_in(facts: Facts, currency: str) -> list[Tender]:
    return [tender for tender in facts.tenders if tender.currency == currency]
