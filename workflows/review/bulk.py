"""Approving many cases. Each is decided by itself, on the version that the person saw."""

from collections.abc import Iterator, Mapping

from approvals.staff import DECIDERS
from core.errors import Invalid, Problem
from core.models import Actor
from core.roles import require_role
from refunds.models import Case
from workflows.review import claims
from workflows.review.deciding import DecisionDocument, decide

MOST = 50
_NEED_A_LOOK = {
    *("untrusted_text", "no_open_dispute", "earlier_rejection"),
    # Each of these says that the money may go back twice.
    *("stray_refund", "outside_refund", "credited_elsewhere", "open_return"),
    *("shop_payments", "one_executor"),
}


def chosen(digests: Mapping[str, str], *, by: Actor) -> list[Case]:
    """`digests` are by case id."""
    require_role(by, *DECIDERS)
    if not 0 < len(digests) <= MOST:
        raise Invalid(f"Choose from 1 to {MOST} cases.")
    related = ("merchant", "order", "payment", "proposal", "assessment", "requester", "owner")
    cases = Case.of(by.merchant).filter(pk__in=digests).select_related(*related)
    return list(cases.order_by("pk"))


def require_clean(case: Case, *, by: Actor) -> None:
    claims.require_unclaimed(case, by=by)
    for check in case.assessment.checks if case.assessment else []:
        if check.name in _NEED_A_LOOK and not check.passed:
            raise Invalid(f"Open this one by itself. {check.detail}", code=check.name)


def approve_all(digests: Mapping[str, str], *, by: Actor) -> Iterator[tuple[Case, str]]:
    """Yields each case as it now stands, with the reason if it dropped out."""
    for case in chosen(digests, by=by):
        try:
            require_clean(case, by=by)
            vote = DecisionDocument.read({"decision": "approve", "digest": digests[case.pk]})
            yield decide(case, vote, by=by), ""
        except Problem as refusal:
            yield case, refusal.message
