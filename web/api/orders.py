"""Posting orders, and finding them and payments that have no order."""

from datetime import datetime
from typing import Literal, Self, TypeVar

from django.db.models import Prefetch, Q, QuerySet
from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from approvals.models import Permit
from core.documents import Email, Name
from core.errors import Invalid
from core.models import Role
from core.money import format_amount
from refunds.models import Order, OrderPayment, Payment
from refunds.queries import known_payments
from web.api import paging
from web.api.access import caller, require_permit, sees_everything
from web.api.parsing import body_of
from web.api.schema import route
from workflows.intake.order_document import OrderDocument
from workflows.intake.orders import save_order

Row = TypeVar("Row", Order, Payment)


class PurchaseLine(BaseModel):
    id: str
    sku: str
    title: str
    quantity: int
    unit_price: str


class Purchase(BaseModel):
    """An order, or a payment that has none. Name its `reference` as the `kind` in a request."""

    kind: Literal["order", "payment"]
    reference: str
    date: datetime
    description: str
    status: str
    currency: str
    refundable: str
    lines: list[PurchaseLine]
    payments: list[str]

    @classmethod
    def of(cls, row: Order | Payment) -> Self:
        if isinstance(row, Payment):
            return cls(
                kind="payment",
                reference=row.reference,
                date=row.paid_at,
                description=row.description,
                status=row.status,
                currency=row.currency,
                refundable=format_amount(row.refundable_minor, row.currency),
                lines=[],
                payments=[row.reference],
            )
        sale = row.sale
        payments = [link.payment.same_as or link.payment for link in row.links.all()]
        left_minor = sum(p.refundable_minor for p in payments if p.currency == row.currency)
        return cls(
            kind="order",
            reference=row.reference,
            date=row.placed_at,
            description=row.description,
            status=sale.status,
            currency=row.currency,
            refundable=format_amount(left_minor, row.currency),
            lines=[
                PurchaseLine(
                    id=line.id,
                    sku=line.sku,
                    title=line.title,
                    quantity=line.quantity,
                    unit_price=format_amount(line.unit_price_minor, row.currency),
                )
                for line in sale.lines
            ],
            payments=[payment.reference for payment in payments],
        )


class PurchasePage(paging.Page[Purchase]):
    pass


class PurchaseQuery(paging.PageQuery):
    email: Email | None = None
    reference: Name | None = None


def _with_payments(orders: QuerySet[Order]) -> QuerySet[Order]:
    links = OrderPayment.all_merchants.filter(current=True).select_related("payment__same_as")
    return orders.prefetch_related(Prefetch("links", links.order_by("payment")))


def _rank(row: Order | Payment) -> tuple[datetime, bool, int]:
    return (row.placed_at, True, row.pk) if isinstance(row, Order) else (row.paid_at, False, row.pk)


def _after(rows: QuerySet[Row], last: tuple[str, bool, int] | None, *, limit: int) -> list[Row]:
    """The next rows of one table, in the order that `_rank` gives both."""
    is_order = rows.model is Order
    date = "placed_at" if is_order else "paid_at"
    if last:
        moment, was_order, pk = last
        later = Q(**{f"{date}__lt": moment})
        if is_order == was_order:
            later |= Q(**{date: moment}, pk__lt=pk)
        elif was_order:
            later |= Q(**{date: moment})
        rows = rows.filter(later)
    return list(rows.order_by(f"-{date}", "-pk")[:limit])


class Orders(APIView):
    @route("find_orders", query=PurchaseQuery, responses={200: PurchasePage})
    def get(self, request: Request) -> Response:
        """Orders and order-less payments, newest first."""
        actor, query = caller(request), PurchaseQuery.read(request.query_params.dict())
        orders = _with_payments(Order.of(actor.merchant))
        payments = known_payments(actor.merchant).filter(order=None, read_at__isnull=False)
        if query.email:
            orders, payments = orders.filter(email=query.email), payments.filter(email=query.email)
        if query.reference:
            orders = orders.filter(reference=query.reference)
            payments = payments.filter(Q(reference=query.reference) | Q(parent=query.reference))
        if not (query.email or query.reference or sees_everything(actor)):
            raise Invalid("Give an email or a reference.", field="email")
        last, limit = paging.position(request, query), query.limit + 1
        rows: list[Order | Payment] = [
            *_after(orders, last, limit=limit),
            *_after(payments, last, limit=limit),
        ]
        rows.sort(key=_rank, reverse=True)
        page, next_url = paging.cut(
            request, query, rows, key=lambda row: [_rank(row)[0].isoformat(), *_rank(row)[1:]]
        )
        results = [Purchase.of(row) for row in page]
        return Response(PurchasePage(results=results, next=next_url).model_dump(mode="json"))

    @route("save_order", body=OrderDocument, responses={201: Purchase, 200: Purchase})
    def post(self, request: Request) -> Response:
        """Create or update one order by its `reference`. Needs `orders:write`."""
        actor = caller(request)
        require_permit(actor, Permit.ORDERS_WRITE, or_roles=(Role.ADMIN,))
        order, new = save_order(OrderDocument.read(body_of(request)), by=actor)
        saved = Purchase.of(_with_payments(Order.all_merchants.filter(pk=order.pk)).get())
        return Response(saved.model_dump(mode="json"), status=201 if new else 200)
