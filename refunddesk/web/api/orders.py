"""Posting orders, and finding them and payments that have no order."""

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from approvals.models import Permit
from core.models import Role
from refunddesk.web.api import operations
from refunddesk.web.api.access import actor_of, caller_of, require_permit
from refunddesk.web.api.bodies import answer, body_of
from refunddesk.web.api.callers import Caller
from refunddesk.web.api.purchases import Purchase, PurchasePage, PurchaseQuery, with_payments
from refunddesk.web.api.schema import CUSTOMER_TOKEN, route
from refunds.models import Order
from workflows.intake.order_document import OrderDocument
from workflows.intake.orders import save_order


class Orders(APIView):
    @route(
        "find_orders", headers=[CUSTOMER_TOKEN], query=PurchaseQuery, responses={200: PurchasePage}
    )
    def get(self, request: Request) -> Response:
        """Orders and order-less payments, newest first.

        Needs a customer's token, `email` and `reference` together, or `orders:search`.
        """
        query = PurchaseQuery.read(request.query_params.dict())
        return answer(operations.find_orders(caller_of(request), query))

    @route("save_order", body=OrderDocument, responses={201: Purchase, 200: Purchase})
    def post(self, request: Request) -> Response:
        """Create or update one order by its `reference`. Needs `orders:write`."""
        actor = actor_of(request)
        require_permit(actor, Permit.ORDERS_WRITE, or_roles=(Role.ADMIN,))
        order, new = save_order(OrderDocument.read(body_of(request)), by=actor)
        row = with_payments(Order.all_merchants.filter(pk=order.pk)).get()
        saved = Purchase.of(row, Caller(actor).permits)
        return answer(saved, 201 if new else 200)
