"""Read payments from their gateways. Never call these inside a transaction."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from connectors.connector import ConnectorError, NotFound, Unsupported
from core.batched_reads import Rows
from core.errors import Problem, Unavailable
from core.models import Connection, Merchant
from core.read_order import begin_read
from core.unit_of_work import UnitOfWork
from refunds.context import RefundContext
from refunds.models import Case, OrderPayment, Payment
from refunds.queries import payments_named, with_connections
from workflows.confirm import mirror, missing_payments
from workflows.connections import gateway_connections, use_gateway


def read(connection: Connection, reference: str, *, brief: bool = False) -> Payment:
    """Read a payment from its gateway, and store it in the mirror.

    A `brief` read is for intake's first look. It can take fewer calls, and never precedes a send.
    """
    return mirror.store(_ask(connection, reference, brief=brief))


def refresh(payment: Payment) -> bool:
    """Read a known payment again. Return false if its gateway has none such that we can handle."""
    if reading := _ask_about(payment, brief=False):
        mirror.store(reading)
    return reading is not None


class Readings:
    """Readings of known payments, kept to be merged by the transaction that acts on them.

    `for_case` names a case that this transaction will advance itself.
    """

    def __init__(self, for_case: str | None = None) -> None:
        self.asked: set[int] = set()
        self._for_case = for_case
        self._readings: dict[int, mirror.Reading] = {}

    def add(self, payment: Payment, *, brief: bool = False) -> bool:
        """Read a payment. Return false if its gateway has none such that we can handle."""
        reading = _ask_about(payment, brief=brief)
        self.asked.add(payment.pk)
        if reading and reading.is_of(payment) and not _finds_alias(reading, payment):
            self._readings[payment.pk] = reading
        elif reading:  # it needs the locks of other rows
            mirror.store(reading, for_case=self._for_case)
        return reading is not None

    def merge(self, uow: UnitOfWork, context: RefundContext) -> None:
        """Merge the reads into a locked context. After a rollback, this can be done again."""
        with uow.as_system():
            for pk, reading in self._readings.items():
                if (payment := context.payments.get(pk)) and reading.is_of(payment):
                    mirror.merge(uow, context, payment, reading, for_case=self._for_case)

    @contextmanager
    def kept_if_refused(self) -> Iterator[None]:
        """Store the readings by themselves if the block refuses, and so rolls their merge back."""
        try:
            yield
        except Problem:
            for reading in self._readings.values():
                mirror.store(reading)
            raise


def _finds_alias(reading: mirror.Reading, payment: Payment) -> bool:
    """Say whether a reading is the first to show that another row names the same payment."""
    if (parent := reading.facts.parent) in ("", payment.parent):
        return False
    where = "merchant_id = %s AND reference = %s AND account = %s"
    return bool(Rows(Payment, where, payment.merchant_id, parent, payment.account, only=("id",)))


def _ask(connection: Connection, reference: str, *, brief: bool) -> mirror.Reading:
    began = begin_read()
    with use_gateway(connection) as gateway:
        facts = gateway.read_new_payment(reference) if brief else gateway.read_payment(reference)
    return mirror.Reading(connection, facts, began, reference)


def _ask_about(payment: Payment, *, brief: bool) -> mirror.Reading | None:
    try:
        return _ask(payment.connection, payment.reference, brief=brief)
    except (NotFound, Unsupported):
        missing_payments.mark_missing(payment)
        return None


def refresh_all(payments: Iterable[Payment]) -> bool:
    """Read payments again, and say whether their gateways answered."""
    try:
        for payment in payments:
            refresh(payment)
    except ConnectorError:
        return False
    return True


def payments_of(case: Case) -> list[Payment]:
    """Return the case's payments that a gateway can be asked about."""
    links = OrderPayment.all_merchants.filter(order=case.order_id or 0)
    ids = [*links.values_list("payment", flat=True), case.payment_id, case.duplicate_of_id]
    return with_connections([pk for pk in ids if pk])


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
