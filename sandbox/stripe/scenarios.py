"""Special payments: those made with a scenario's name or with one of Stripe's test cards."""

from sandbox.common.errors import SandboxError
from sandbox.common.faults import Fault, QueuedFault
from sandbox.stripe import disputes
from sandbox.stripe.records import Charge
from sandbox.stripe.store import Store, missing

LATE_SECONDS = 10
HANG_SECONDS = 60

SCENARIOS = (*Fault, "dispute", "inquiry")
DECLINED = "declined"

# Stripe's name for the card (after `tok_` or `pm_card_`), its number, and its scenario.
_CARDS = (
    ("visa", "4242424242424242", None),
    ("mastercard", "5555555555554444", None),
    ("amex", "378282246310005", None),
    ("bypassPending", "4000000000000077", None),
    ("chargeDeclined", "4000000000000002", DECLINED),
    ("visa_chargeDeclined", "4000000000000002", DECLINED),
    ("pendingRefund", "4000000000007726", Fault.PENDING_THEN_SUCCEEDS),
    ("refundFail", "4000000000005126", Fault.SUCCEEDS_THEN_FAILS),
    ("createDispute", "4000000000000259", "dispute"),
    ("createDisputeInquiry", "4000000000001976", "inquiry"),
)
_BY_CARD: dict[str, str | None] = {
    card: scenario
    for name, number, scenario in _CARDS
    for card in (f"tok_{name}", f"pm_card_{name}", number)
}


def of_card(card: str, *, param: str) -> str | None:
    if card not in _BY_CARD:
        raise missing("test card", card, param=param)
    return _BY_CARD[card]


def check(scenario: str | None) -> None:
    if scenario is not None and scenario not in SCENARIOS:
        raise SandboxError(f"Use one of these scenarios: {', '.join(SCENARIOS)}.", param="scenario")


def arm(store: Store, charge: Charge, scenario: str, *, times: int | None) -> None:
    """Open the scenario's dispute, or queue its fault for the charge's refunds."""
    if scenario in ("dispute", "inquiry"):
        if charge.amount_captured:
            disputes.create(store, charge, inquiry=scenario == "inquiry")
        return
    fault = Fault(scenario)
    seconds = HANG_SECONDS if fault in (Fault.HANG_BEFORE, Fault.HANG_AFTER) else LATE_SECONDS
    store.faults.add(QueuedFault(fault, times, seconds), on="write", payment=charge.id)
