"""Match chargebacks and their reversals. They are few, so each match reads them all."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from core.models import Connection
from core.money import Money
from ledger.coverage import Coverage
from ledger.models import Break, Entry, SettlementRow
from ledger.reconciliation import sql, suggestions
from ledger.reconciliation.compare import TIMING, Difference, Mirror, Movement, Sides, listed, total
from ledger.reconciliation.match_refunds import Finding, searched_since, unnamed_finding

Kind = Break.Kind

ENTRY_KINDS = (Entry.Kind.DISPUTE, Entry.Kind.DISPUTE_REVERSAL)


@dataclass
class Chargeback(Sides):
    """One chargeback in the books and the reports. `failed` holds our reversals of it."""

    payment: str = ""  # set only if it is booked
    rows: list[int] = field(default_factory=list)
    unnamed: bool = False  # its one row has no id, and fits no chargeback by its payment
    posted: list[datetime] = field(default_factory=list)

    @property
    def booked_minor(self) -> int:
        return total(self.issued) - total(self.failed)


def gather(
    entries: QuerySet[Entry], rows: QuerySet[SettlementRow], *, as_of: datetime | None = None
) -> dict[str, Chargeback]:
    """Sort one connection's entries and rows by chargeback. Pairings after `as_of` are ignored."""
    found: dict[str, Chargeback] = defaultdict(Chargeback)
    booked = entries.filter(kind__in=ENTRY_KINDS).exclude(kind=Entry.Kind.REFUND)  # for its index
    for entry in booked.order_by("occurred_at", "pk").iterator(sql.BATCH):
        chargeback = found[entry.gateway_reference]
        side = chargeback.issued if entry.kind == Entry.Kind.DISPUTE else chargeback.failed
        side.append(Movement(Money(abs(entry.amount_minor), entry.currency), entry.occurred_at))
        chargeback.payment = entry.subject
        chargeback.posted.append(entry.posted_at)

    groups: dict[str, list[Any]] = defaultdict(list)
    for row in _reported(rows):
        hidden = as_of and row.paired_at and row.paired_at > as_of
        groups[row.identity if hidden else row.reference or row.identity].append(row)
    aliases = _aliases(found, groups)
    for name, group in groups.items():
        chargeback = found[aliases.get(name, name)]
        chargeback.unnamed = name not in aliases and not group[0].reference
        for row in group:
            side = chargeback.paid if row.amount_minor <= 0 else chargeback.returned
            side.append(Movement(Money(abs(row.amount_minor), row.currency), row.occurred_at))
            chargeback.rows.append(row.pk)
            chargeback.posted.append(row.posted_at)
    return dict(found)


def of_connection(connection: Connection) -> dict[str, Chargeback]:
    entries = Entry.of(connection.merchant).filter(connection=connection)
    return gather(entries, SettlementRow.active(connection))


def _reported(rows: QuerySet[SettlementRow]) -> list[Any]:
    found = rows.filter(kind__in=SettlementRow.DISPUTES).values_list(
        *("pk", "identity", "reference", "payment", "amount_minor", "currency"),
        *("occurred_at", "posted_at", "paired_at"),
        named=True,
    )
    return sorted(found, key=lambda row: (row.occurred_at, row.pk))


def _aliases(booked: dict[str, Chargeback], groups: dict[str, list[Any]]) -> dict[str, str]:
    """Place rows by their payment where, as at PayPal, a report has ids of its own for them."""
    by_payment = defaultdict(list)
    for name, chargeback in booked.items():
        if name not in groups:
            by_payment[chargeback.payment].append(name)
    aliases: dict[str, str] = {}
    taken: set[tuple[str, bool]] = set()
    for name, group in groups.items():
        parent, net_minor = group[0].payment, -sum(row.amount_minor for row in group)
        if name in booked:  # booked as a reversal of its own, until its dispute was known
            moved = net_minor and not booked[name].booked_minor
            others = by_payment[booked[name].payment] if moved else []
            fitting = [other for other in others if booked[other].booked_minor == net_minor]
        elif parent in groups and parent != name and aliases.get(parent, parent) in booked:
            fitting = [aliases.get(parent, parent)]  # a reversal that names what it reverses
        else:
            fitting = by_payment[parent] if parent else []
        if fitting:
            out = net_minor > 0
            ranks = {
                other: (
                    all(each.amount.minor != abs(net_minor) for each in booked[other].issued),
                    (other, out) in taken,
                    not (out or booked[other].failed),
                )
                for other in fitting
            }
            aliases[name] = min(fitting, key=ranks.__getitem__)
            taken.add((aliases[name], out))
    return aliases


def compare(chargeback: Chargeback, is_certain: Callable[[datetime], bool]) -> Difference | None:
    """Say how the two sides differ. `is_certain` says whether reports must show that moment."""
    issued, failed = chargeback.issued, chargeback.failed
    paid, returned = chargeback.paid, chargeback.returned
    if not issued:
        if not (paid or returned):
            return None
        detail = f"The report has {_phrase(paid, returned)}, and our books have no such chargeback."
        return Difference(Kind.UNKNOWN_TO_US, detail, *[*paid, *returned][0])
    both = f"Our books have {_phrase(issued, failed)}; the report has {_phrase(paid, returned)}."
    if len({amount.currency for amount, _ in (*issued, *paid, *returned)}) > 1:
        return Difference(Kind.CURRENCY_MISMATCH, both, *issued[0])
    extra_out, extra_back = _unmatched(paid, issued), _unmatched(returned, failed)
    if not chargeback.gaps and (chargeback.booked_minor or not extra_out):
        return None  # a part that was won back may be booked in other steps than it is reported
    if any(each.amount == ours.amount for each in extra_out for ours in issued):
        return Difference(Kind.POSTED_TWICE, both, *extra_out[-1])
    if extra_out or (extra_back and failed):
        return Difference(Kind.AMOUNT_MISMATCH, both, *issued[0])
    if extra_back:
        detail = f"The report gives {listed(returned)} back, but we know of no reversal."
        return Difference(Kind.REVERSED_AT_GATEWAY, detail, *returned[0])
    return _unreported(chargeback, is_certain, both)


def _unreported(
    chargeback: Chargeback, is_certain: Callable[[datetime], bool], both: str
) -> Difference:
    """Say whether unreported money is missing or late. Only some gateways take it at once."""
    seen = chargeback.seen
    prompt = bool(seen and seen.withdrawn_at_once and not seen.via)
    out = _unmatched(chargeback.issued, chargeback.paid)
    back = _unmatched(chargeback.failed, chargeback.returned)
    due = [*(out if prompt else ()), *(back if prompt or chargeback.paid else ())]
    if missing := [each for each in due if is_certain(each.at)]:
        amount, at = missing[0]
        return Difference(Kind.MISSING_FROM_REPORT, both, amount, at, matched=True)
    amount, at = [*out, *back][0]
    return Difference(TIMING, "No report has all of it yet.", amount, at, matched=True)


def _unmatched(movements: Sequence[Movement], others: Sequence[Movement]) -> list[Movement]:
    """Return the movements that are left once each of the others has cancelled one as large."""
    spare, left = Counter(each.amount for each in others), []
    for each in movements:
        spare[each.amount] -= 1
        if spare[each.amount] < 0:
            left.append(each)
    return left


def _phrase(out: Sequence[Movement], back: Sequence[Movement]) -> str:
    parts = [f"a chargeback of {listed(out)}"] if out else []
    parts += [f"a reversal of {listed(back)}"] if back else []
    return ", and ".join(parts) or "nothing for its days"


def findings(
    connection: Connection, mirror: Mirror, *, touched: datetime | None = None
) -> Iterator[list[Finding]]:
    """Examine each chargeback that moved in an open period, and each that differed before."""
    known, coverage = of_connection(connection), Coverage.of(connection)
    since = searched_since(connection, touched)
    earlier = Break.all_merchants.filter(connection=connection, chargeback=True)
    standing = earlier.filter(resolution__in=["", Break.Resolution.WRITTEN_OFF])
    in_question = {*standing.values_list("reference", flat=True)}
    in_question |= {name for name, each in known.items() if max(each.posted) >= since}
    names = sorted(in_question)
    for start in range(0, len(names), sql.BATCH):
        batch = {name: known.get(name, Chargeback()) for name in names[start : start + sql.BATCH]}
        for name, seen in mirror([name for name, each in batch.items() if each.gaps]).items():
            batch[name].seen = seen
        unnamed = SettlementRow.all_merchants.in_bulk(
            [each.rows[0] for each in batch.values() if each.unnamed]
        )
        offered = suggestions.candidates(connection, [*unnamed.values()])
        yield [
            unnamed_finding(unnamed[each.rows[0]], offered=bool(offered[each.rows[0]]))
            if each.unnamed
            else Finding(name, compare(each, coverage.is_certain), each.gaps)
            for name, each in batch.items()
        ]
