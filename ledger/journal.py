"""Posting to the journal. Nothing is edited: a mistake or a failure is reversed."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.models import Connection
from core.money import Money
from core.steps import Step
from ledger.models import Entry, Posting


@dataclass(frozen=True)
class Line:
    account: str
    amount_minor: int  # a debit is positive
    tax_rate: str = ""
    tax_country: str = ""


def post(
    step: Step,
    *,
    key: str,
    kind: str,
    subject: str,
    connection: Connection,
    gateway_reference: str,
    paid: Money,
    lines: Sequence[Line],
    reverses: Entry | None = None,
) -> Entry:
    if sum(line.amount_minor for line in lines) != 0:
        raise ValueError(f"The journal entry {key} does not balance.")
    entry = Entry(
        merchant=step.merchant,
        key=key,
        kind=kind,
        subject=subject,
        posted_at=step.now,
        connection=connection,
        gateway_reference=gateway_reference,
        amount_minor=paid.minor,
        currency=paid.currency,
        reverses=reverses,
    )
    Posting.all_merchants.bulk_create(
        Posting(merchant=step.merchant, entry_id=entry.pk, currency=paid.currency, **vars(line))
        for line in lines
        if line.amount_minor
    )
    entry.save()
    return entry


def reverse(step: Step, entry: Entry) -> Entry:
    return post(
        step,
        key=f"{entry.key}:reversed",
        kind="reversal",
        subject=entry.subject,
        connection=entry.connection,
        gateway_reference=entry.gateway_reference,
        paid=Money(-entry.amount_minor, entry.currency),
        lines=[
            Line(posting.account, -posting.amount_minor, posting.tax_rate, posting.tax_country)
            for posting in entry.postings.order_by("pk")
        ],
        reverses=entry,
    )
