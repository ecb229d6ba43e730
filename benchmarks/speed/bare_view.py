"""Serves intake's baseline: a DRF view that authenticates and runs 8 queries in a transaction."""

from django.db import transaction
from django.db.models import F
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from refunddesk.web import health
from refunddesk.web.api.access import actor_of
from refunds.models import Case, Order, OrderPayment, Payment


class Bare(APIView):
    def post(self, request: Request) -> Response:
        merchant = actor_of(request).merchant
        with transaction.atomic():
            order = Order.of(merchant).select_for_update().get(reference=request.data["order"])  # type: ignore[call-overload]
            link = OrderPayment.all_merchants.get(order=order)
            payments = Payment.all_merchants.filter(pk=link.payment_id)
            payment = payments.select_for_update().get()
            for rows in (Case.all_merchants.filter(order=order), payment.refunds, payment.disputes):
                list(rows.all())
            payments.update(reserved_minor=F("reserved_minor"))
            Order.all_merchants.filter(pk=order.pk).update(currency=order.currency)
        return Response({"verdict": "issued"}, status=201)


urlpatterns = [path("healthz", health.healthz), path("api/v1/refunds/", Bare.as_view())]
