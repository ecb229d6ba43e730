"""Check promise 4: the history is whole and unchanged, and the cases agree with it."""

from collections.abc import Iterator
from typing import Any

from django.db.models import CharField, Exists, OuterRef, Subquery, Value
from django.db.models.functions import Cast, Concat

from approvals.models import Approval
from core import guards
from core.batches import batched
from core.digests import instant
from core.models import AuditEvent, AuditHead, AuditSeal, Merchant
from refunddesk.verification.scan import BATCH, MALFORMED, Finding
from refunds.models import Case, CaseState, Leg, LegState, Payment

SEALS_AT_ONCE = 20  # each holds thousands of heads

_LEG_EVENTS = {f"leg_{state}": state for state in LegState.values}


def triggers(merchant: Merchant) -> Iterator[Finding]:
    for guard in guards.missing():
        yield guard.table, f"The {guard.event} trigger is missing or disabled: {guard.message}."


def chains(merchant: Merchant) -> Iterator[Finding]:
    yield from _links(merchant)
    yield from _ends(merchant)
    events = AuditEvent.of(merchant)
    headless = events.filter(~Exists(AuditHead.of(merchant).filter(subject=OuterRef("subject"))))
    for subject in headless.values_list("subject", flat=True).distinct().iterator(BATCH):
        yield subject, "Its chain has no head, so its last events may be missing."
    chain = Concat(Value("payment:"), Cast(OuterRef("pk"), CharField()), output_field=CharField())
    read = Payment.of(merchant).filter(~Exists(events.filter(subject=chain)), read_at__isnull=False)
    for reference in read.values_list("reference", flat=True).iterator(BATCH):
        yield reference, "The payment was read from its gateway, but has no audit chain."


def _links(merchant: Merchant) -> Iterator[Finding]:
    last = AuditEvent()
    for event in AuditEvent.of(merchant).order_by("subject", "sequence").iterator(BATCH):
        sequence, previous = (
            (last.sequence, last.hash) if last.subject == event.subject else (0, "")
        )
        if event.sequence != sequence + 1:
            yield event.subject, f"Event {sequence + 1} is missing."
        elif not _follows(event, previous):
            yield event.subject, f"Event {event.sequence} ({event.kind}) was changed."
        last = event


def _follows(row: AuditEvent | AuditSeal, previous: str) -> bool:
    try:
        return row.hash == row.hash_after(previous)
    except MALFORMED:
        return False


def _ends(merchant: Merchant) -> Iterator[Finding]:
    newest = AuditEvent.of(merchant).filter(subject=OuterRef("subject")).order_by("-sequence")[:1]
    heads = AuditHead.of(merchant).annotate(
        last_sequence=Subquery(newest.values("sequence")), last_hash=Subquery(newest.values("hash"))
    )
    for head in heads.iterator(BATCH):
        if head.last_sequence != head.sequence:
            found = head.last_sequence or 0
            yield head.subject, f"Its chain should end at event {head.sequence}, not {found}."
        elif head.last_hash != head.hash:
            yield head.subject, "Its last event is not the one that its head names."


def seals(merchant: Merchant) -> Iterator[Finding]:
    """Check the seals against the events. A sealed head in no seal shows a lost last seal."""
    broken: list[Finding] = []
    ends, covered = _sealed_ends(merchant, broken), 0
    for batch in batched(ends, BATCH):
        near = {"subject__in": {end[0] for _, end in batch}, "hash__in": {e[2] for _, e in batch}}
        columns = ("subject", "sequence", "hash")
        events = set(AuditEvent.of(merchant).filter(**near).values_list(*columns))
        heads = AuditHead.of(merchant).filter(sealed=True, **near).values_list(*columns)
        covered += len(set(heads) & {end for _, end in batch})
        for number, end in batch:
            if end not in events:
                yield end[0], f"Event {end[1]} is missing, or is not what seal {number} covered."
    yield from broken
    if (lost := AuditHead.of(merchant).filter(sealed=True).count() - covered) > 0:
        yield "seals", f"Chains that are marked as sealed match no seal: {lost}."


def kept_seal(merchant: Merchant, *, number: int, at: str, hash: str) -> Iterator[Finding]:
    """Compare a seal with a copy, which whoever controls the database cannot rewrite."""
    stored = AuditSeal.of(merchant).defer("heads").filter(number=number).first()
    if stored is None:
        yield f"seal {number}", "It is missing: the history was cut short, or restored from before."
    elif (stored.hash, instant(stored.at)) != (hash, at):
        yield f"seal {number}", "It differs from the copy: the history up to it was rewritten."


def _sealed_ends(
    merchant: Merchant, broken: list[Finding]
) -> Iterator[tuple[int, tuple[str, int, str]]]:
    number, previous = 0, ""
    for seal in AuditSeal.of(merchant).order_by("number").iterator(SEALS_AT_ONCE):
        if seal.number != number + 1:
            broken.append((f"seal {number + 1}", "It is missing."))
        elif not _follows(seal, previous):
            broken.append((f"seal {seal.number}", "It was changed."))
        number, previous = seal.number, seal.hash
        for end in seal.heads if isinstance(seal.heads, list) else ():
            match end:
                case [str(subject), int(sequence), str(end_hash)]:
                    yield seal.number, (subject, sequence, end_hash)


def trails(merchant: Merchant) -> Iterator[Finding]:
    cases = Case.of(merchant).values_list("pk", "state").iterator(BATCH)
    for states in map(dict, batched(cases, BATCH)):
        told, approved = _replay(merchant, list(states))
        for case, state in states.items():
            if case not in told:
                yield case, "It has no audit trail."
            elif told[case] != state:
                yield case, f"It is {state}, but its audit trail ends at {told[case]}."
        legs = Leg.all_merchants.filter(case__in=told.keys() & states)
        for leg, case, state in legs.values_list("pk", "case", "state"):
            if (last := told.get(leg, LegState.WAITING.value)) != state:
                yield case, f"{leg} is {state}, but the audit trail leaves it {last}."
        approvals = Approval.all_merchants.filter(proposal__case__in=told.keys() & states)
        for case, version, digest in approvals.values_list(
            "proposal__case", "proposal__version", "proposal__digest"
        ):
            if (case, digest) not in approved:
                yield case, f"The audit trail shows no approval of version {version} as it is now."


def _replay(merchant: Merchant, cases: list[str]) -> tuple[dict[str, str], set[tuple[str, str]]]:
    """Return the last state recorded for each case and leg, and each case's approved digests."""
    told: dict[str, str] = {}
    approved = set()
    kinds = [*CaseState.values, *_LEG_EVENTS]
    events = AuditEvent.of(merchant).filter(subject__in=cases, kind__in=kinds)
    for case, kind, data in events.order_by("sequence").values_list("subject", "kind", "data"):
        details: dict[str, Any] = data if isinstance(data, dict) else {}
        if kind in _LEG_EVENTS:
            told[str(details.get("leg"))] = _LEG_EVENTS[kind]
        else:
            told[case] = kind
        if kind == CaseState.APPROVED:
            approved.add((case, str(details.get("digest"))))
    return told, approved
