"""Open and close breaks. The caller holds the connection's lock."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from core.models import Connection
from core.money import Money
from core.unit_of_work import UnitOfWork
from ledger import journal
from ledger.models import Account, Break, Entry
from ledger.reconciliation.match_refunds import Finding

TIME_ALLOWED = timedelta(hours=24)

Resolution = Break.Resolution


def update(
    uow: UnitOfWork,
    connection: Connection,
    findings: Sequence[Finding],
    *,
    chargebacks: bool,
    owner_role: str,
) -> tuple[list[Break], int]:
    """Bring the breaks into line with the findings. Returns those opened, and how many closed."""
    references = [finding.reference for finding in findings]
    history = Break.all_merchants.filter(
        connection=connection, reference__in=references, chargeback=chargebacks
    )
    latest = {each.reference: each for each in sorted(history, key=lambda each: each.pk)}
    write_offs = _write_offs(connection, references, {f"break:{each.pk}" for each in history})
    opened, closed = [], defaultdict(list)
    for finding in findings:
        last = latest.get(finding.reference)
        if last and _still_says(last, finding, written_off=finding.reference in write_offs):
            continue
        for entry in write_offs.get(finding.reference, ()):
            journal.reverse(uow, entry, kind=Entry.Kind.WRITE_OFF)
        replaced = last if last and last.resolved_at is None else None
        if replaced:
            closed[Resolution.SUPERSEDED if finding.broken else Resolution.EXPLAINED].append(
                replaced.pk
            )
        if difference := finding.broken:
            opened.append(
                Break(
                    merchant=uow.merchant,
                    connection=connection,
                    kind=difference.kind,
                    chargeback=chargebacks,
                    reference=finding.reference,
                    row=finding.row,
                    detail=difference.detail,
                    gaps=finding.gaps,
                    amount_minor=difference.amount.minor,
                    currency=difference.amount.currency,
                    occurred_at=difference.at,
                    opened_at=uow.now,
                    due_at=replaced.due_at if replaced else uow.now + TIME_ALLOWED,
                    owner_id=replaced.owner_id if replaced else None,
                    owner_role=owner_role,
                )
            )
    for resolution, ids in closed.items():
        Break.all_merchants.filter(pk__in=ids).update(resolved_at=uow.now, resolution=resolution)
    return Break.all_merchants.bulk_create(opened), sum(map(len, closed.values()))


def _still_says(last: Break, finding: Finding, *, written_off: bool) -> bool:
    """Say whether the last break covers the finding. A decision lasts while its gaps do."""
    if not finding.broken or last.gaps != finding.gaps:
        return False
    if last.resolved_at is None:
        return (last.kind, last.detail) == (finding.broken.kind, finding.broken.detail)
    return last.resolution == Resolution.ACCEPTED or written_off


def _write_offs(
    connection: Connection, references: Sequence[str], subjects: set[str]
) -> dict[str, list[Entry]]:
    """Return the standing write-offs of these breaks. A chargeback may share a refund's id."""
    found = defaultdict(list)
    for entry in Entry.all_merchants.filter(
        connection=connection,
        gateway_reference__in=references,
        kind=Entry.Kind.WRITE_OFF,
        reverses=None,
        reversal=None,
    ):
        if entry.subject in subjects:
            found[entry.gateway_reference].append(entry)
    return dict(found)


def close(uow: UnitOfWork, found: Break, resolution: Resolution, note: str = "") -> None:
    """Resolve a break by a person's decision, and post its gaps if it is written off."""
    found.resolved_at, found.resolved_by = uow.now, uow.actor
    found.resolution, found.note = resolution, note
    found.save(update_fields=["resolved_at", "resolved_by", "resolution", "note"])
    if resolution == Resolution.WRITTEN_OFF:
        of_refunds = journal.unsettled_account(found.connection)
        unsettled = Account.DISPUTES_UNSETTLED if found.chargeback else of_refunds
        for currency, minor in sorted(found.gaps.items()):
            journal.post(
                uow,
                key=f"write_off:{found.pk}:{currency}",
                kind=Entry.Kind.WRITE_OFF,
                subject=f"break:{found.pk}",
                connection=found.connection,
                gateway_reference=found.reference,
                paid=Money(-minor, currency),
                lines=[
                    journal.Line(unsettled, minor),
                    journal.Line(Account.WRITE_OFFS, -minor),
                ],
            )
