"""Post entries to the journal. Nothing is edited: a mistake or a failure is reversed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from core.models import Connection
from core.money import Money
from core.unit_of_work import UnitOfWork
from core.writes import insert
from ledger import periods
from ledger.models import Account, Entry, Posting


@dataclass(frozen=True)
class Line:
    account: str
    amount_minor: int  # a debit is positive
    tax_rate: str = ""
    tax_country: str = ""


def unsettled_account(connection: Connection) -> Account:
    """Return the account where a refund waits between being issued and showing in a report."""
    return Account.MANUAL_PAYOUTS if connection.is_manual else Account.GATEWAY_UNSETTLED


def post(
    uow: UnitOfWork,
    *,
    key: str,
    kind: str,
    subject: str,
    connection: Connection,
    gateway_reference: str,
    paid: Money,
    lines: Sequence[Line],
    occurred_at: datetime | None = None,
    reverses: Entry | None = None,
    live: bool | None = None,
) -> Entry:
    """Post a balanced entry. What occurred in a locked period is posted in the first open one.

    It is `live` if its connection is, unless the caller knows better.
    """
    if sum(line.amount_minor for line in lines) != 0:
        raise ValueError(f"The journal entry {key} does not balance.")
    occurred_at = occurred_at or uow.now
    entry = Entry(
        merchant=uow.merchant,
        key=key,
        kind=kind,
        subject=subject,
        occurred_at=occurred_at,
        posted_at=max(occurred_at, periods.locked_until_for_posting(uow.merchant) or occurred_at),
        connection=connection,
        live=connection.live if live is None else live,
        gateway_reference=gateway_reference,
        amount_minor=paid.minor,
        currency=paid.currency,
        reverses=reverses,
    )
    postings = [
        Posting(merchant=uow.merchant, entry_id=entry.pk, currency=paid.currency, **vars(line))
        for line in lines
        if line.amount_minor
    ]
    insert(postings)
    insert([entry])
    return entry


def reverse(uow: UnitOfWork, entry: Entry, *, kind: str = Entry.Kind.REVERSAL) -> Entry:
    """Post an entry's opposite: a rebooking on that entry's day, and anything else today."""
    same_day = kind == Entry.Kind.REBOOKING
    return post(
        uow,
        key=f"{entry.key}:reversed",
        kind=kind,
        subject=entry.subject,
        connection=entry.connection,
        gateway_reference=entry.gateway_reference,
        paid=Money(-entry.amount_minor, entry.currency),
        lines=[
            Line(posting.account, -posting.amount_minor, posting.tax_rate, posting.tax_country)
            for posting in entry.postings.order_by("pk")
        ],
        occurred_at=entry.occurred_at if same_day else max(uow.now, entry.occurred_at),
        reverses=entry,
        live=entry.live,
    )
