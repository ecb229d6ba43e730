"""Word what a case tells the customer and the requester. Each sentence is true in its state."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings

from connectors.kinds import GATEWAYS
from core.money import Money
from policies.results import Check
from refunddesk.presentation import languages
from refunddesk.presentation.languages import Language
from refunds.models import Case, CaseState, Leg, LegKind, LegState, Proposal
from workflows.assess import holds
from workflows.assess.checks import BY_STAFF
from workflows.models import FollowUp

TEST = "This is a test. No real money moves."
"""Stands before whatever is said of a case in test mode."""

_NEXT_STEPS: dict[str, str] = {
    CaseState.PROPOSED: "Wait for a person to decide. Do not request it again.",
    CaseState.APPROVED: "Wait for it to be sent. Do not request it again.",
    CaseState.SUBMITTED: "Wait for it to be confirmed. Do not request it again.",
    CaseState.VERIFIED: "Nothing more is needed. Tell the customer.",
    CaseState.REFUSED: "Nothing was paid. The failed check says what is wrong.",
    CaseState.REJECTED: "Nothing was paid. A person declined it; do not request it again.",
    CaseState.EXPIRED: "Nothing was paid. A person has been asked to follow it up.",
    CaseState.WITHDRAWN: "Nothing was paid, and nothing more is needed.",
    CaseState.FAILED: "A person decides how to pay what is still owed. Do not request it again.",
}

_FEES = {
    "restocking_fee": "restocking_fee",
    "restocking_overrides": "restocking_fee",
    "return_label_fee": "label_fee",
    **dict.fromkeys(("early_termination_fee", "receipt", "revised"), "deductions"),
}
"""The sentence for each rule of the calculation that keeps money."""


def case_url(case: Case) -> str:
    return f"{settings.PUBLIC_URL}/refunds/{case.pk}/"


def follow_up_url(follow_up: FollowUp) -> str:
    return f"{settings.PUBLIC_URL}/follow-ups/{follow_up.pk}/"


def next_step(case: Case, legs: Sequence[Leg]) -> str:
    if case.state == CaseState.FAILED and not any(leg.state == LegState.FAILED for leg in legs):
        return "A person closed it without paying the rest. Nothing more will be sent."
    if case.state == CaseState.WAITING and case.waiting_for == "answer":
        return "A reviewer needs more from the customer. Answer the case's question."
    if case.state == CaseState.WAITING:
        awaited = "the gateway to answer" if case.waiting_for == "gateway" else "the return"
        return f"Wait for {awaited}. Do not request it again."
    return _NEXT_STEPS[case.state]


@dataclass(frozen=True)
class Fact:
    sentence: str  # its name in each language's file
    amount: Money | None = None
    days: tuple[int, int] = (0, 0)


def facts(case: Case, legs: Sequence[Leg]) -> list[Fact]:
    """List all that the customer may be told. Only a verified leg is ever said to be paid.

    Before approval there is no amount, so an unverified claimant learns nothing from it.
    """
    if case.state == CaseState.EXPIRED and case.return_reminded_at and may_ask_for_goods(case):
        return [Fact("never_returned")]
    if case.state in Case.ABANDONED:
        return [Fact(case.state)]
    if case.owed_minor is None or case.proposal is None:
        returning = (case.verified_by or case.accepted_holds) and case.awaits_goods
        return [Fact(case.waiting_for if returning or case.waiting_for == "answer" else "review")]
    if case.owed_minor == 0:
        return [Fact("nothing_due")]

    paid = [leg for leg in legs if leg.state == LegState.VERIFIED]
    totals = {
        kind: sum(leg.amount_minor + leg.bonus_minor for leg in paid if leg.kind == kind)
        for kind in LegKind.values
    }
    totals["processing"] = sum(leg.amount_minor for leg in legs if leg.state in Leg.IN_FLIGHT)
    totals["unpaid"] = sum(leg.amount_minor for leg in legs if leg.state == LegState.FAILED)
    currency = case.proposal.currency
    found = [Fact(name, Money(minor, currency)) for name, minor in totals.items() if minor]
    if refunds := [leg for leg in paid if leg.kind == LegKind.REFUND]:
        found.insert(1, _timing(refunds))  # after the refund, which comes first
    given_up = case.state == CaseState.FAILED and not totals["unpaid"]
    return [*found, Fact("closed")] if given_up or not found else found


def return_facts(case: Case, legs: Sequence[Leg]) -> list[Fact]:
    """Say what a return that was asked for should bring. It is for the customer's eyes alone."""
    if not (case.awaits_goods and case.proposal and case.assessment and may_ask_for_goods(case)):
        return []
    checks = case.assessment.checks
    if holds.undecided_exceptions(case, checks):
        return []
    if case.accepted_holds:  # but votes are for one version
        needs_person = not case.proposal.decisions.exists()
    else:
        by_hand = case.proposal.version > 1 or case.verified_by == BY_STAFF
        needs_person = by_hand or needs_authority(checks)
    newest = [leg for leg in legs if leg.proposal_id == case.proposal_id]
    return price_facts(case.proposal, newest, needs_person=needs_person)


def needs_authority(checks: Sequence[Check]) -> bool:
    return any(not check.passed and check.name in holds.ROUTINE for check in checks)


def price_facts(proposal: Proposal, legs: Sequence[Leg], *, needs_person: bool) -> list[Fact]:
    """Say whether a person has yet to confirm a return, its amount, and the fees."""
    credit = any(leg.kind == LegKind.STORE_CREDIT for leg in legs)
    total = Money(proposal.amount_minor + sum(leg.bonus_minor for leg in legs), proposal.currency)
    return [
        *([Fact("confirmed_later")] if needs_person else []),
        Fact("expected_credit" if credit else "expected_refund", total),
        *fee_facts(proposal),
    ]


def fee_facts(proposal: Proposal) -> list[Fact]:
    """Name each fee. If anything else was kept, or a fee was waived, give only the sum."""
    kept: Counter[str] = Counter()
    for step in proposal.breakdown_lines:
        if sentence := _FEES.get(step.rule.rpartition(".")[2].partition("[")[0]):
            kept[sentence] -= step.amount_minor
    if kept["deductions"]:
        kept = Counter(deductions=kept.total())
    return [Fact(name, Money(minor, proposal.currency)) for name, minor in (+kept).items()]


def _timing(refunds: Sequence[Leg]) -> Fact:
    gateways = [GATEWAYS.get(leg.payment.connection.kind) for leg in refunds]
    known = [gateway.usual_days for gateway in gateways if gateway and gateway.usual_days]
    if len(known) < len(gateways):
        return Fact("some_days")
    return Fact("usual_days", days=(min(d[0] for d in known), max(d[1] for d in known)))


def spoken(told: Sequence[Fact], language: Language) -> str:
    return (" " if language.spaces else "").join(
        language.sentences[fact.sentence].format(
            amount=fact.amount and language.amount(fact.amount),
            least=fact.days[0],
            most=fact.days[1],
        )
        for fact in told
    )


def is_the_customer(case: Case) -> bool:
    """Say whether the claimant was verified, and as the one who paid."""
    checks = case.assessment.checks if case.verified_by and case.assessment else []
    return any(check.name == "identity" and check.passed for check in checks)


def may_ask_for_goods(case: Case) -> bool:
    """Say whether the customer on record may be asked: it is their request, or it was approved."""
    return bool(case.accepted_holds) or is_the_customer(case)


def customer_message(case: Case, legs: Sequence[Leg]) -> str:
    """Word the status in the order's language, unless that would tell a stranger something.

    An amount of test money is said to be that, since a program passes these words on.
    """
    known = case.verified_by and (case.code != "identity" or case.owed_minor is not None)
    locale = case.order.locale if case.order and known else ""
    price = return_facts(case, legs) if is_the_customer(case) else []
    told = [*facts(case, legs), *price]
    text = spoken(told, languages.for_locale(locale))
    return text if case.live or all(fact.amount is None for fact in told) else f"{TEST} {text}"
