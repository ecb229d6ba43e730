"""What a case tells the customer and the requester. Each sentence is true in its state."""

from collections.abc import Sequence

from core.money import Money
from refunds.models import Case, CaseState, Leg, LegKind, LegState

_UNDER_REVIEW = "We have received your request and a person will review it."

_CLOSED: dict[str, str] = {
    CaseState.REFUSED: "We cannot make this refund as it was requested.",
    CaseState.REJECTED: "We have reviewed your request and cannot approve it.",
    CaseState.EXPIRED: "We did not complete your request in time. A person will follow it up.",
    CaseState.WITHDRAWN: "This request was withdrawn, and no refund was made for it.",
}

_WAITING = {
    "received": "We will handle your refund once the goods are back with us.",
    "shipped": "We will handle your refund once your return is on its way.",
}

_PAID: dict[str, str] = {
    LegKind.REFUND: (
        "We have refunded {} to your original payment method."
        " Your bank may take several days to show it."
    ),
    LegKind.CANCELLATION: "We have released the hold of {} on your card. You were not charged.",
    LegKind.STORE_CREDIT: "We have recorded {} of store credit for you.",
    LegKind.MANUAL: "We have paid {} back to you.",
}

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


def next_step(case: Case, legs: Sequence[Leg]) -> str:
    if case.state == CaseState.FAILED and not any(leg.state == LegState.FAILED for leg in legs):
        return "A person closed it without paying the rest. Nothing more will be sent."
    if case.state == CaseState.WAITING:
        awaited = "the gateway to answer" if case.waiting_for == "gateway" else "the return"
        return f"Wait for {awaited}. Do not request it again."
    return _NEXT_STEPS[case.state]


def customer_message(case: Case, legs: Sequence[Leg]) -> str:
    """Before approval it names no amount, so an unverified claimant learns nothing from it."""
    if case.state in _CLOSED:
        return _CLOSED[case.state]
    if case.owed_minor is None or case.proposal is None:
        return _WAITING.get(case.waiting_for, _UNDER_REVIEW) if case.verified_by else _UNDER_REVIEW
    if case.owed_minor == 0:
        return "Your request is complete. No money was due back."

    currency = case.proposal.currency
    sentences = []
    for kind, words in _PAID.items():
        paid = [leg for leg in legs if leg.state == LegState.VERIFIED and leg.kind == kind]
        if paid:
            total = Money(sum(leg.amount_minor + leg.bonus_minor for leg in paid), currency)
            sentences.append(words.format(total))
    for states, words in (
        (
            Leg.IN_FLIGHT,
            "Your refund of {} is approved and being processed. It is not complete yet.",
        ),
        ({LegState.FAILED}, "We could not pay {} yet. A person is arranging it."),
    ):
        if total_minor := sum(leg.amount_minor for leg in legs if leg.state in states):
            sentences.append(words.format(Money(total_minor, currency)))
    return " ".join(sentences) or "This refund could not be completed, and has been closed."
