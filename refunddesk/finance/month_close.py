"""Summarise and lock a month, and set the account codes that it is locked under."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from core.batches import batched
from core.errors import Invalid
from core.models import Actor, Connection, Merchant
from core.modes import Mode
from core.unit_of_work import begin
from ledger import periods, queries, roll_forward
from ledger.chart import Chart, Key
from ledger.coverage import Coverage, Days
from ledger.models import Account, AccountCode, Entry, Period
from refunddesk.finance.models import LockedOrder
from refunddesk.finance.permissions import AUDIT_SUBJECT, require_bookkeeper
from refunddesk.finance.queries import breaks_in_mode
from refunds.models import GatewayRefund
from refunds.modes import default_mode
from refunds.queries import paying_connections
from workflows.confirm.journal_entries import OUTSIDE_KEY, first_key

MAX_CODE = 64
BATCH = 2000


@dataclass(frozen=True)
class MonthSummary:
    """Holds the figures that a controller reviews before and after locking a month."""

    month: periods.Month
    mode: Mode
    refunds: list[roll_forward.RollForward]
    disputes: list[roll_forward.RollForward]
    totals: list[queries.Total]
    open_breaks: int  # on refunds of this month or earlier
    uncovered: list[tuple[Connection, list[Days]]]
    bypassed: int
    late: int  # entries for what occurred in a month that was already locked


def mode_in(merchant: Merchant, month: periods.Month | None) -> Mode:
    """Choose the money that a month shows unless asked. A locked month keeps what it showed."""
    if month and month.lock:
        return Mode(month.lock.mode or Mode.ALL)
    return default_mode(merchant)


def summarise_month(
    merchant: Merchant, first_day: date, *, today: date, mode: Mode | None = None
) -> MonthSummary:
    month = periods.month_of(merchant, first_day)
    mode = mode or mode_in(merchant, month)
    entries = mode.select(Entry.of(merchant))
    span = month.starts_at, month.ends_at
    refunds = roll_forward.roll_forward(merchant, *span, mode)
    used = {line.connection for line in refunds}
    last = min(month.last_day, today)
    return MonthSummary(
        month=month,
        mode=mode,
        refunds=refunds,
        disputes=roll_forward.roll_forward(merchant, *span, mode, roll_forward.DISPUTES),
        totals=queries.totals(merchant, *span, Chart.of(merchant, month.lock), mode),
        open_breaks=_open_breaks(merchant, month, mode),
        uncovered=[
            (connection, days)
            for connection in paying_connections(merchant)
            if mode.shows(connection.live)
            and (connection.name in used or not connection.is_manual)
            and (days := Coverage.of(connection).uncovered(first_day, last))
        ],
        bypassed=queries.posted(mode.select(queries.bypassed(merchant)), *span).count(),
        late=entries.filter(posted_at=span[0], occurred_at__lt=span[0]).count(),
    )


def _open_breaks(merchant: Merchant, month: periods.Month, mode: Mode) -> int:
    breaks = breaks_in_mode(merchant, mode)
    return breaks.filter(resolved_at=None, occurred_at__lt=month.ends_at).count()


def lock_month(first_day: date, *, by: Actor) -> list[Period]:
    """Lock a month. Open breaks do not stop it: what explains them posts to an open month."""
    require_bookkeeper(by)
    with begin(by.merchant, by) as uow:
        mode = default_mode(by.merchant)
        locked = periods.lock(uow, first_day, mode, by=by)
        for period in locked:
            month = periods.month_of(by.merchant, period.month)
            _record_locked_orders(by.merchant, period)
            uow.record(
                AUDIT_SUBJECT,
                "period_locked",
                month=f"{period.month:%Y-%m}",
                entries=period.entries,
                digest=period.digest,
                open_breaks=_open_breaks(by.merchant, month, mode),
            )
    return locked


def _record_locked_orders(merchant: Merchant, period: Period) -> None:
    outside = Entry.of(merchant).filter(kind=Entry.Kind.OUTSIDE_REFUND)
    keys = queries.posted(outside, period.starts_at, period.ends_at).values_list("key", flat=True)
    for batch in batched(keys, BATCH):
        ids = [first_key(key).removeprefix(OUTSIDE_KEY) for key in batch]
        refunds = GatewayRefund.of(merchant).filter(pk__in=ids, payment__order__isnull=False)
        kept = [
            LockedOrder(merchant=merchant, entry_key=f"{OUTSIDE_KEY}{pk}", reference=reference)
            for pk, reference in refunds.values_list("pk", "payment__order__reference")
        ]
        LockedOrder.all_merchants.bulk_create(kept, ignore_conflicts=True)


def set_codes(codes: Mapping[Key, str], *, by: Actor) -> None:
    """Set account codes. An empty code removes one, and accounts not named keep theirs."""
    require_bookkeeper(by)
    names = {connection.name for connection in paying_connections(by.merchant)}
    for (account, qualifier), code in codes.items():
        if account not in Account.values:
            raise Invalid(f'There is no account "{account}".', field="account")
        if code and qualifier and account != Account.TAX and qualifier not in names:
            raise Invalid(f'There is no connection "{qualifier}".', field="qualifier")
        if not qualifier.isprintable():
            raise Invalid("A qualifier is one line of text.", field="qualifier")
        if len(code) > MAX_CODE or not code.isprintable():
            raise Invalid(f"A code is one line of up to {MAX_CODE} characters.", field="code")
    with begin(by.merchant, by) as uow:
        before = Chart.current(by.merchant).codes
        for (account, qualifier), code in sorted(codes.items()):
            if code == before.get((account, qualifier), ""):
                continue
            key: dict[str, Any] = {
                "merchant": by.merchant,
                "account": account,
                "qualifier": qualifier,
            }
            if code:
                AccountCode.all_merchants.update_or_create(**key, defaults={"code": code})
            else:
                AccountCode.all_merchants.filter(**key).delete()
            uow.record(AUDIT_SUBJECT, "code_set", account=account, qualifier=qualifier, code=code)
