"""Find the order and payments that a request names, asking the gateway where we must."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from connectors.connector import ConnectorError, NotFound, Unsupported
from core.errors import Invalid
from core.models import Merchant
from core.prepared import prepared
from refunds.models import Order, OrderPayment, Payment
from refunds.queries import (
    has_reference,
    known_payments,
    paying_connections,
    payments_named,
    with_connections,
)
from workflows.confirm import payment_reads
from workflows.features import features
from workflows.intake import customer_tokens
from workflows.intake.orders import choose_connection
from workflows.intake.request_document import RequestDocument
from workflows.models import CustomerToken


@dataclass(frozen=True)
class Target:
    """The order and payments that a request names."""

    order: Order | None
    payment: Payment | None
    duplicate_of: Payment | None

    def payments(self) -> list[Payment]:
        """Return its payments that a gateway can be asked about."""
        ids = {payment.pk for payment in (self.payment, self.duplicate_of) if payment}
        if self.order:
            ids |= _paid_with(self.order)
        return with_connections([*ids])


def find_target(
    merchant: Merchant, request: RequestDocument, *, within: CustomerToken | None = None
) -> Target:
    """Find what a request names, or raise `Invalid`. It may call a shop or a gateway.

    `within` a token, what is another customer's gets the same answer as what does not exist.
    """
    began = timezone.now()
    order = find_order(merchant, request.order, within=within) if request.order else None
    if order:
        order = features.shops.refresh_order(order, began)

    def find(reference: str, field: str) -> Payment:
        if within:
            return _own_payment(within, request, reference, field)
        return _find_payment(merchant, request, reference, field, order)

    original = find(request.duplicate_of, "duplicate_of") if request.duplicate_of else None
    payment = None
    if request.payment:
        payment = find(request.payment, "payment")
        paid_with = _paid_with(order) if order else set()
        if payment.pk not in paid_with:
            # A second charge for an order is often one that the shop never heard of.
            if order and not (original and original.pk in paid_with):
                message = (
                    f'This payment is not one of the payments of the order "{order.reference}".'
                )
                raise Invalid(message, code="unknown_payment", field="payment")
            order = payment.order if order or original else _order_of(payment)
    elif order is None:
        raise Invalid("Name an order, a payment, or both.", field="order")
    _require_lines(request, order)
    return Target(order, payment, original)


def find_order(merchant: Merchant, reference: str, *, within: CustomerToken | None = None) -> Order:
    """Find an order by its exact reference, or else as people type it or at a connected shop."""
    if not within and (found := _orders(merchant.pk, reference)):
        return found[0]
    among = customer_tokens.orders_of(within) if within else None
    return features.shops.find_order(merchant, reference, among)


def _order_of(payment: Payment) -> Order | None:
    return features.shops.order_paid_by(payment) or features.billing.order_paid_by(payment)


def _paid_with(order: Order) -> set[int]:
    return {real or pk for pk, real in _links(order.pk)}


@prepared
def _links(order_id: int) -> QuerySet[OrderPayment, Any]:
    links = OrderPayment.all_merchants.filter(order=order_id, current=True)
    return links.values_list("payment", "payment__same_as")


@prepared
def _orders(merchant: int, reference: str) -> QuerySet[Order]:
    return Order.all_merchants.filter(merchant=merchant, reference=reference)


def _own_payment(
    token: CustomerToken, request: RequestDocument, reference: str, field: str
) -> Payment:
    """Find the customer's payment without asking the gateway, which would tell that it exists."""
    own = customer_tokens.payments_of(token).filter(has_reference(token.merchant, reference))
    if request.connection:
        own = own.filter(connection__name=request.connection)
    if not own:
        message = f'This customer has no payment "{reference}".'
        raise Invalid(message, code="unknown_payment", field=field)
    if len({payment.account for payment in own}) > 1:
        raise Invalid("Several gateways have this payment. Name one.", field="connection")
    return max(own, key=lambda p: (p.read_at is not None, p.paid_minor))


def _find_payment(
    merchant: Merchant, request: RequestDocument, reference: str, field: str, order: Order | None
) -> Payment:
    known = list(payments_named(merchant, reference))
    if request.connection:
        account = choose_connection(
            paying_connections(merchant), request.connection, field="connection"
        )
        known = [payment for payment in known if payment.account == account.account]
    elif order and len(known) > 1:
        known = [payment for payment in known if payment.pk in _paid_with(order)]
    if known and len({payment.account for payment in known}) == 1:
        payment = max(known, key=lambda p: (p.read_at is not None, p.paid_minor))
        if payment.read_at or payment.connection.is_manual or payment.order_id:
            return payment
        connection = payment.connection
    else:
        connection = choose_connection(
            paying_connections(merchant), request.connection, field="connection"
        )
    try:
        if connection.is_manual:
            raise NotFound("A manual payment is known only through its order.")
        return payment_reads.read(connection, reference, new=not known)
    except (NotFound, Unsupported) as error:
        message = f'The payment "{reference}" cannot be used. {error}'
        raise Invalid(message, code="unknown_payment", field=field) from None
    except ConnectorError:
        unread, _ = Payment.all_merchants.get_or_create(
            merchant=merchant,
            account=connection.account,
            reference=reference,
            defaults={"connection": connection, "paid_at": timezone.now()},
        )
        return known_payments(merchant).get(pk=unread.same_as_id or unread.pk)


def _require_lines(request: RequestDocument, order: Order | None) -> None:
    if order is None:
        if request.lines or request.shipping:
            message = "This payment has no order, so ask for an amount or for all that remains."
            raise Invalid(message, field="lines" if request.lines else "shipping")
        return
    ids = {line["id"] for line in order.contents["lines"]}
    for index, asked in enumerate(request.lines or ()):
        if asked.line not in ids:
            message = f'The order has no line "{asked.line}".'
            raise Invalid(message, code="unknown_line", field=f"lines[{index}].line")
