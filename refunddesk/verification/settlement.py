"""Check promise 4: the journal holds what gateways report, and locked months hold still."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import CharField, Count, Exists, OuterRef, Sum, Value
from django.db.models.functions import Cast, Concat

from connectors.gateway import DisputeStatus
from core.models import AuditEvent, Connection, Merchant
from ledger import journal, queries
from ledger.models import Account, Break, Entry, Period, Posting, SettlementRow
from ledger.reconciliation import chargebacks
from refunddesk.finance.match_reports import SETTLE_JOB
from refunddesk.finance.permissions import AUDIT_SUBJECT
from refunddesk.verification.scan import BATCH, Finding, money
from refunds.models import Dispute
from workflows.follow_ups import still_open
from workflows.models import FollowUp, Job


def disputes(merchant: Merchant) -> Iterator[Finding]:
    taken = Dispute.of(merchant).filter(
        status__in=[DisputeStatus.OPEN, DisputeStatus.LOST], amount_minor__gt=0, same_as=None
    )
    active = Entry.of(merchant).filter(kind=Entry.Kind.DISPUTE, reversal=None)
    booked = Counter(active.values_list("gateway_reference", "amount_minor", "currency"))
    owed = Counter(taken.values_list("reference", "amount_minor", "currency"))
    for reference, minor, currency in owed - booked:
        yield reference, f"This chargeback takes {money(minor, currency)}, which is not booked."
    for reference, minor, currency in booked - owed:
        yield reference, f"{money(minor, currency)} is booked that no chargeback takes."


def rows(merchant: Merchant) -> Iterator[Finding]:
    for connection in Connection.of(merchant):
        active = SettlementRow.active(connection)
        twice = active.values_list("identity").annotate(n=Count("pk")).filter(n__gt=1)
        for identity, times in twice.iterator(BATCH):
            yield connection.name, f"The row {identity} is counted {times} times."
        due, posted = _due(connection), _posted(connection)
        for account, currency in sorted({*due, *posted}):
            shown, held = (money(side[account, currency], currency) for side in (due, posted))
            if shown != held:
                yield connection.name, f"Its reports put {shown} in {account}, the journal {held}."


def _due(connection: Connection) -> Counter[tuple[str, str]]:
    due: Counter[tuple[str, str]] = Counter()
    booked = SettlementRow.active(connection).filter(kind__in=SettlementRow.BOOKED)
    groups = booked.values_list("kind", "currency", "settled_currency").annotate(
        total=Sum("amount_minor"),
        total_settled=Sum("settled_minor"),
        fee=Sum("fee_minor"),
        exchange=Sum("exchange_minor", default=0),
    )
    for kind, currency, settled_in, amount, settled, fee, exchange in groups:
        due[Account.GATEWAY_BALANCE, settled_in] += settled - fee
        due[Account.GATEWAY_FEES, settled_in] += fee
        due[Account.EXCHANGE_DIFFERENCES, settled_in] += exchange
        if kind == SettlementRow.Kind.FEE:
            due[Account.GATEWAY_FEES, settled_in] -= settled
            continue
        disputed = kind in SettlementRow.DISPUTES
        account = Account.DISPUTES_UNSETTLED if disputed else journal.unsettled_account(connection)
        due[account, currency] -= amount
        if currency == settled_in:
            due[Account.EXCHANGE_DIFFERENCES, currency] += amount - settled
    return due


def _posted(connection: Connection) -> Counter[tuple[str, str]]:
    postings = Posting.all_merchants.filter(
        entry__merchant=connection.merchant_id,
        entry__connection=connection,
        entry__kind__in=[Entry.Kind.SETTLEMENT, Entry.Kind.EXCHANGE],
    ).exclude(account=Account.CONVERSIONS)
    sums = postings.values_list("account", "currency").annotate(Sum("amount_minor"))
    return Counter({(account, currency): minor for account, currency, minor in sums})


def breaks(merchant: Merchant) -> Iterator[Finding]:
    raised = still_open(merchant).filter(
        kind=FollowUp.Kind.BREAK, connection=OuterRef("connection")
    )
    unowned = Break.of(merchant).filter(~Exists(raised), resolved_at=None)
    for name in unowned.values_list("connection__name", flat=True).distinct():
        yield name, "It has open breaks, and no open follow-up."
    decided = Break.of(merchant).annotate(name=Concat(Value("break:"), Cast("pk", CharField())))
    decided = decided.filter(
        connection=OuterRef("connection"),
        reference=OuterRef("gateway_reference"),
        name=OuterRef("subject"),
        resolution=Break.Resolution.WRITTEN_OFF,
    )
    write_offs = Entry.of(merchant).filter(~Exists(decided), kind=Entry.Kind.WRITE_OFF)
    for entry in write_offs.values_list("pk", flat=True).iterator(BATCH):
        yield entry, "It writes off a break that nobody wrote off."
    for connection in Connection.of(merchant):
        yield from _chargebacks_without_break(connection)


def _chargebacks_without_break(connection: Connection) -> Iterator[Finding]:
    """Find reported chargebacks that differ from the books, unless a match is still to run."""
    if Job.all_merchants.filter(kind=SETTLE_JOB.name, subject=f"match:{connection.pk}").exists():
        return
    ever = Break.all_merchants.filter(connection=connection, chargeback=True)
    owned = {*ever.filter(resolution__in=["", *Break.DECIDED]).values_list("reference", flat=True)}
    for batch in chargebacks.findings(connection, lambda references: {}):
        for found in batch:
            if found.broken and not found.broken.matched and found.reference not in owned:
                yield found.reference, f"{found.broken.detail} It has no break."


def periods(merchant: Merchant) -> Iterator[Finding]:
    events = AuditEvent.of(merchant).filter(subject=AUDIT_SUBJECT, kind="period_locked")
    recorded = {data["month"]: data["digest"] for data in events.values_list("data", flat=True)}
    for period in Period.of(merchant).order_by("month"):
        month = f"{period.month:%Y-%m}"
        count = queries.posted(Entry.of(merchant), period.starts_at, period.ends_at).count()
        if recorded.pop(month, None) != period.digest:
            yield month, "It is not as the audit trail says that it was locked."
        elif count != period.entries:
            yield month, f"It was locked with {period.entries:,} entries, and now has {count:,}."
    for month in recorded:
        yield month, "The audit trail says that it was locked, and it is open."
