"""Read payments from their gateways. Never call these inside a transaction."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from connectors.connector import ConnectorError, NotFound, Unsupported
from core.errors import Unavailable
from core.models import Connection, Merchant
from core.prepared import prepared
from core.read_order import begin_read
from refunds.models import Case, OrderPayment, Payment
from refunds.queries import payments_named, with_connections
from workflows.confirm import mirror, missing_payments
from workflows.connections import gateway_connections, use_gateway


def read(
    connection: Connection, reference: str, *, for_case: str | None = None, new: bool = False
) -> Payment:
    """Read a payment from its gateway, and store it in the mirror.

    A `new` one was never read before. It can take fewer calls, and is read in full before sending.
    """
    began = begin_read()
    with use_gateway(connection) as gateway:
        facts = gateway.read_new_payment(reference) if new else gateway.read_payment(reference)
    return mirror.store(connection, facts, began=began, asked=reference, for_case=for_case)


def refresh(payment: Payment, *, for_case: str | None = None) -> bool:
    """Read a known payment again. Return false if its gateway has none such that we can handle."""
    try:
        new = payment.read_at is None and for_case is None
        read(payment.connection, payment.reference, for_case=for_case, new=new)
    except (NotFound, Unsupported):
        missing_payments.mark_missing(payment)
        return False
    return True


def refresh_all(payments: Iterable[Payment], *, since: datetime | None = None) -> bool:
    """Read the payments that were not read `since`, and say whether their gateways answered."""
    try:
        for payment in payments:
            if not (since and payment.read_at and since <= payment.read_at <= timezone.now()):
                refresh(payment)
    except ConnectorError:
        return False
    return True


def payments_of(case: Case) -> list[Payment]:
    """Return the case's payments that a gateway can be asked about."""
    ids = [*_linked(case.order_id or 0), case.payment_id, case.duplicate_of_id]
    return with_connections([pk for pk in ids if pk])


@prepared
def _linked(order_id: int) -> QuerySet[OrderPayment, int]:
    return OrderPayment.all_merchants.filter(order=order_id).values_list("payment", flat=True)


def require_fresh(case: Case) -> None:
    """Read a case's payments or raise `Unavailable`, before an action that needs current facts."""
    with needing_an_answer():
        for payment in payments_of(case):
            refresh(payment)


@contextmanager
def needing_an_answer() -> Iterator[None]:
    """Turn a connector's error into an `Unavailable` that a person can read."""
    try:
        yield
    except ConnectorError as error:
        raise Unavailable(f"The gateway could not be read, so nothing was done. {error}") from None


def look_up(merchant: Merchant, reference: str) -> None:
    """Ask the gateways for a payment that none has confirmed yet. Their silence is no error."""
    known = list(payments_named(merchant, reference).select_related("connection__merchant"))
    refresh_all(p for p in known if p.read_at is None and not p.connection.is_manual)
    for connection in [] if known else gateway_connections(merchant):
        with suppress(ConnectorError):
            read(connection, reference)
            return
