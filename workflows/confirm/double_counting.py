"""Money that a shop took through a connected gateway shows at both, and is booked at one.

The shop keeps a refund, since it knows what the refund was for. The gateway keeps a chargeback,
since only it knows the amount. Each side changes only its own rows, under its own lock, and has
the other read again.
"""

from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet

from connectors.gateway import RefundStatus
from core.models import Connection
from core.read_order import next_number
from core.unit_of_work import UnitOfWork
from refunds.models import Dispute, GatewayRefund, Payment
from refunds.queries import payments_named
from workflows import job_kinds, outbox

EARLIEST, LATEST = timedelta(minutes=10), timedelta(days=3)
"""How long before and after the shop's refund its gateway may date it."""


def pair_refund(payment: Payment, refund: GatewayRefund) -> bool:
    """Mark which of a shop's refunds this one repeats, if any, and say whether that changed."""
    if refund.leg_id or refund.marker or payment.via:
        return False
    taken = GatewayRefund.all_merchants.filter(same_as=OuterRef("pk")).exclude(pk=refund.pk)
    fitting = GatewayRefund.all_merchants.filter(
        ~Exists(taken),
        payment__in=_at_shops(payment),
        amount_minor=refund.amount_minor,
        currency=refund.currency,
        created_at__range=(refund.created_at - LATEST, refund.created_at + EARLIEST),
    ).exclude(status=RefundStatus.FAILED)
    ids = [] if refund.failed else [*fitting.order_by("created_at").values_list("pk", flat=True)]
    if refund.same_as_id in ids or not (ids or refund.same_as_id):
        return False
    refund.same_as_id = next(iter(ids), None)
    return True


def dispute_at_gateway(uow: UnitOfWork, payment: Payment) -> int | None:
    """Return the id of the dispute that a gateway shows on the same money as a shop's payment."""
    if not (gateways := _gateways(uow, payment)):
        return None
    same = payments_named(uow.merchant, payment.via_reference).filter(connection__in=gateways)
    disputes = Dispute.all_merchants.filter(payment__in=same.values("pk"))
    return disputes.order_by("pk").values_list("pk", flat=True).first()


def queue_gateway_read(uow: UnitOfWork, payment: Payment) -> None:
    """Queue a read of a shop's payment at the gateway that took it."""
    _queue_reads(uow, [(each.pk, payment.via_reference) for each in _gateways(uow, payment)])


def queue_shop_reads(uow: UnitOfWork, payment: Payment) -> None:
    """Queue a read of each shop's payment that is this money and has an unpaired dispute."""
    disputed = Dispute.all_merchants.filter(payment__in=_at_shops(payment), same_as=None)
    _queue_reads(uow, list(disputed.values_list("payment__connection", "payment__reference")))


def _queue_reads(uow: UnitOfWork, payments: list[tuple[int, str]]) -> None:
    for connection_id, reference in sorted(payments):
        subject = f"{connection_id}:{reference}"
        outbox.enqueue(
            uow.merchant, job_kinds.READ, subject, through=connection_id, read_number=next_number()
        )


def _gateways(uow: UnitOfWork, payment: Payment) -> list[Connection]:
    if not payment.via_reference:
        return []
    others = Connection.of(uow.merchant).exclude(pk=payment.connection_id)
    return [each for each in others if each.kind in payment.via and not each.is_manual]


def _at_shops(payment: Payment) -> QuerySet[Payment]:
    return Payment.all_merchants.filter(
        merchant=payment.merchant_id,
        via__contains=payment.connection.kind,
        via_reference__in={payment.reference, payment.parent} - {""},
    ).exclude(via="")  # as its index is declared
