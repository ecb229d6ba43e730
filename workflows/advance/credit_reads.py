"""Read the store credit that a gateway holds, which a read of the payment does not show."""

from connectors.gateway import CreditAccount, CreditFacts
from core.money import Money
from refunds.models import Case, Leg, LegKind, LegState, Payment
from workflows.advance.case import advance
from workflows.case_file import CaseFile, open_case
from workflows.confirm.verify import accept_leg, verify_leg
from workflows.connections import use_gateway


def refresh(case: Case) -> dict[int, CreditAccount]:
    """Read a case's store credit, verify the legs that it pays, and return accounts by payment.

    Never call it inside a transaction. It raises `ConnectorError` if a gateway cannot be read.
    """
    accounts = {}
    legs = Leg.all_merchants.filter(case=case, kind=LegKind.STORE_CREDIT)
    credited = Payment.all_merchants.filter(pk__in=legs.values("payment"))
    for payment in credited.select_related("connection"):
        if payment.connection.is_readable:
            with use_gateway(payment.connection) as gateway:
                if account := gateway.read_credit_account(payment.reference):
                    accounts[payment.pk] = account
    if any(account.credits for account in accounts.values()):
        with open_case(case) as file:
            for payment_id, account in accounts.items():
                for credit in account.credits:
                    _follow(file, payment_id, credit)
            advance(file)
    return accounts


def unaccounted(file: CaseFile, account: CreditAccount) -> list[CreditFacts]:
    """Return our credits that count against no payment, as after a restore from a backup."""
    holding = [leg for leg in file.context.legs if leg.state in Leg.HOLDING]
    known = {leg.pk for leg in holding} | {leg.gateway_reference for leg in holding}
    return [credit for credit in account.credits if not {credit.marker, credit.reference} & known]


def _follow(file: CaseFile, payment_id: int, credit: CreditFacts) -> None:
    leg = _leg_paid_by(file, payment_id, credit)
    if leg and leg.state != LegState.VERIFIED:
        accept_leg(file, leg, credit.reference)
        leg.gateway_reference = credit.reference
        verify_leg(file, leg)


def _leg_paid_by(file: CaseFile, payment_id: int, credit: CreditFacts) -> Leg | None:
    """Find the leg that a credit names or, if that was given up, the unsent one in its place."""
    legs = [leg for leg in file.legs(*LegState.values) if leg.payment_id == payment_id]
    named = next((leg for leg in legs if leg.pk == credit.marker), None)
    if named is None or any(leg.gateway_reference == credit.reference for leg in legs):
        return None
    candidates = [named] if named.state in Leg.HOLDING else []
    if named.state == LegState.VOID:
        candidates = [leg for leg in legs if leg.state in (LegState.APPROVED, LegState.FAILED)]
    given = Money(credit.amount_minor, credit.currency)
    fitting = (x for x in candidates if x.kind == LegKind.STORE_CREDIT and x.with_bonus == given)
    return next(fitting, None)
