"""Approve many cases. Each is decided by itself, on the version that the person saw."""

import time
from collections.abc import Iterator, Mapping

from approvals.staff import DECIDERS
from core.errors import Invalid, Problem
from core.models import Actor
from core.roles import require_role
from refunddesk.staff import review_locks
from refunds.models import Case
from workflows.confirm import payment_reads
from workflows.review.decisions import DecisionDocument, GatewaySilent, bulk_conflict, decide

MAX_CASES = 50
MAX_SECONDS = 30
"""Each case takes a read of its gateway, and a proxy ends a request that goes on for too long."""
OUT_OF_TIME = "The gateways were slow, and there was no time left for this one."


def chosen(digests: Mapping[str, str], *, by: Actor) -> list[Case]:
    """Return the cases whose ids are the keys of `digests`."""
    require_role(by, *DECIDERS)
    if not 0 < len(digests) <= MAX_CASES:
        raise Invalid(f"Choose from 1 to {MAX_CASES} cases.")
    related = ("merchant", "order", "payment", "proposal", "assessment", "requester", "owner")
    cases = Case.of(by.merchant).filter(pk__in=digests).select_related(*related)
    return list(cases.order_by("pk"))


def require_clean(case: Case, *, by: Actor) -> None:
    review_locks.require_unlocked(case, by=by)
    if case.state in Case.UNDECIDED and (conflict := bulk_conflict(case)):
        raise conflict


def approve_all(digests: Mapping[str, str], *, by: Actor) -> Iterator[tuple[Case, str]]:
    """Yield each case as it now stands, with the reason if it dropped out."""
    deadline = time.monotonic() + MAX_SECONDS
    silent: set[int] = set()  # connections, each of which is waited for only once
    for position, case in enumerate(chosen(digests, by=by)):
        if position and time.monotonic() > deadline:
            yield case, OUT_OF_TIME
            continue
        gateways = {payment.connection_id for payment in payment_reads.payments_of(case)}
        try:
            require_clean(case, by=by)
            if gateways & silent:
                raise GatewaySilent
            vote = DecisionDocument.read({"decision": "approve", "digest": digests[case.pk]})
            yield decide(case, vote, by=by, in_bulk=True), ""
        except Problem as refusal:
            if isinstance(refusal, GatewaySilent):
                silent |= gateways
            yield case, refusal.message
