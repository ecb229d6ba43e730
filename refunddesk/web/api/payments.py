"""Lists payments and disputes, as we last read them from the gateways."""

from datetime import datetime
from typing import Self

from django.db.models import Prefetch
from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.documents import Name
from core.money import format_amount
from core.snapshots import snapshot
from refunddesk.web.api.access import caller_of
from refunddesk.web.api.bodies import answer_page, from_row
from refunddesk.web.api.schema import CUSTOMER_TOKEN, route
from refunddesk.web.calls.paging import Page, PageQuery
from refunds import models
from refunds.queries import has_reference
from workflows.confirm.payment_reads import look_up


class GatewayRefund(BaseModel):
    reference: str
    amount: str
    status: str
    created_at: datetime
    trace_number: str | None
    case: str | None
    bypassed_approval: bool

    @classmethod
    def of(cls, refund: models.GatewayRefund) -> Self:
        return from_row(
            cls,
            refund,
            amount=refund.amount.amount,
            trace_number=refund.trace_number or None,
            case=refund.leg.case_id if refund.leg else None,
        )


class Payment(BaseModel):
    reference: str
    parent: str | None
    connection: str
    order: str | None
    status: str
    currency: str
    authorised: str
    captured: str
    refunded: str
    reserved: str
    disputed: str
    refundable: str
    paid_at: datetime
    read_at: datetime | None
    refunds: list[GatewayRefund]

    @classmethod
    def of(cls, payment: models.Payment) -> Self:
        sums = ("authorised", "captured", "refunded", "reserved", "disputed", "refundable")
        return from_row(
            cls,
            payment,
            parent=payment.parent or None,
            connection=payment.connection.name,
            order=payment.order.reference if payment.order else None,
            status=payment.status if payment.read_at else "unconfirmed",
            refunds=[GatewayRefund.of(refund) for refund in payment.refunds.all()],
            **{n: format_amount(getattr(payment, f"{n}_minor"), payment.currency) for n in sums},
        )


class Dispute(BaseModel):
    reference: str
    payment: str
    status: str
    stage: str
    amount: str
    currency: str
    reason: str
    due_at: datetime | None
    created_at: datetime

    @classmethod
    def of(cls, dispute: models.Dispute) -> Self:
        return from_row(
            cls,
            dispute,
            payment=dispute.payment.reference,
            status=dispute.gateway_status,
            stage=dispute.status,
            amount=dispute.amount.amount,
        )


class PaymentPage(Page[Payment]):
    pass


class DisputePage(Page[Dispute]):
    pass


class PaymentQuery(PageQuery):
    reference: Name | None = None


class Payments(APIView):
    @route(
        "list_payments", headers=[CUSTOMER_TOKEN], query=PaymentQuery, responses={200: PaymentPage}
    )
    def get(self, request: Request) -> Response:
        """List payments. Without `reports:read`, only those of the caller's own cases."""
        caller, query = caller_of(request), PaymentQuery.read(request.query_params.dict())
        refunds = models.GatewayRefund.all_merchants.select_related("leg").order_by("pk")
        payments = (
            caller.payments()
            .select_related("order")
            .defer("order__contents")
            .prefetch_related(Prefetch("refunds", refunds))
        )
        if query.reference:
            if caller.sees_everything:
                look_up(caller.actor.merchant, query.reference)
            payments = payments.filter(has_reference(caller.actor.merchant, query.reference))
        with snapshot():
            return answer_page(request, query, payments, Payment.of)


class Disputes(APIView):
    @route("list_disputes", headers=[CUSTOMER_TOKEN], query=PageQuery, responses={200: DisputePage})
    def get(self, request: Request) -> Response:
        caller, query = caller_of(request), PageQuery.read(request.query_params.dict())
        disputes = models.Dispute.of(caller.actor.merchant).filter(payment__in=caller.payments())
        return answer_page(request, query, disputes.select_related("payment"), Dispute.of)
