"""Tell test money from live money: for a merchant, a payment, a case or an audit subject."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q

from connectors.kinds import GATEWAYS
from core.models import Connection, Merchant
from core.modes import Mode
from refunds.context import RefundContext
from refunds.models import Case, LegState, Order, OrderPayment, Payment


def default_mode(merchant: Merchant) -> Mode:
    """Choose what reports show unless asked: test money too, only while every gateway is a test."""
    gateways = Connection.of(merchant).filter(kind__in=GATEWAYS)
    return Mode.ALL if {*gateways.values_list("live", flat=True)} == {False} else Mode.LIVE


def is_test_payment(path: str = "") -> Q:
    """Match the rows whose payment, at `path` (such as "payment__"), is test money."""
    return Q(**{f"{path}connection__live": False}) | Q(**{f"{path}test": True})


def repays_live_money(context: RefundContext, case: Case) -> bool:
    """Say whether a case repays real money. With no legs, its purchase decides.

    A live gateway pays whatever else the case holds. A payout by hand beside a test is not made.
    """
    own = (leg for leg in context.legs if leg.case_id == case.pk and leg.state != LegState.VOID)
    payments = [context.payments[leg.payment_id] for leg in own] or context.paying
    return all(payment.live for payment in payments) or any(map(is_at_live_gateway, payments))


def is_at_live_gateway(payment: Payment) -> bool:
    """Say whether a payment is real money that a gateway, not a person, would repay."""
    return payment.live and not payment.connection.is_manual


def has_live_purchase(merchant: Merchant, email: str) -> bool:
    """Say whether an address has an order, or a payment without one, with no test money in it."""
    links = OrderPayment.all_merchants.filter(order=OuterRef("pk"), current=True)
    tested = Exists(links.filter(is_test_payment("payment__")))
    payments = Payment.of(merchant).filter(~is_test_payment(), email=email, order=None)
    return Order.of(merchant).filter(~tested, email=email).exists() or payments.exists()


def modes_of_subjects(merchant: Merchant, subjects: Collection[str]) -> dict[str, bool]:
    """Look up whether each audit subject that is a case or a payment is live."""
    case_ids = {subject for subject in subjects if subject.startswith("rf_")}
    payment_ids = {s.removeprefix("payment:") for s in subjects if s.startswith("payment:")}
    payments = Payment.of(merchant).filter(pk__in=payment_ids)
    return dict(Case.of(merchant).filter(pk__in=case_ids).values_list("pk", "live")) | {
        f"payment:{pk}": live and not test
        for pk, live, test in payments.values_list("pk", "connection__live", "test")
    }
