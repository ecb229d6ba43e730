"""An order with its payments, or a payment alone: what one decision about money must see."""

from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import Q

from policies.facts import Sale
from refunds.models import Case, Dispute, GatewayRefund, Leg, Order, Payment


@dataclass
class Scope:
    order: Order | None
    payments: dict[int, Payment]
    """Every payment that a case here may name, including those the order has since dropped."""
    paying: list[Payment] = field(default_factory=list)
    """The payments that a refund can now be made from."""

    @cached_property
    def sale(self) -> Sale | None:
        return self.order.sale if self.order else None

    @cached_property
    def refunds(self) -> list[GatewayRefund]:
        rows = GatewayRefund.all_merchants.filter(payment__in=self.payments)
        return list(rows.order_by("pk"))

    @cached_property
    def disputes(self) -> list[Dispute]:
        return list(Dispute.all_merchants.filter(payment__in=self.payments).order_by("pk"))

    @cached_property
    def legs(self) -> list[Leg]:
        """Of every case. These are the instances to change, so that balances see the change."""
        return list(Leg.all_merchants.filter(payment__in=self.payments))

    @cached_property
    def cases(self) -> list[Case]:
        mine = Q(payment__in=self.payments)
        if self.order:
            mine |= Q(order=self.order)
        return list(Case.all_merchants.filter(mine).order_by("pk"))

    def holding(self, *, but: str | None = None) -> list[Leg]:
        """The legs that count against the payments, leaving out one case's."""
        paying = {payment.pk for payment in self.paying}
        own = {case.pk for case in self.cases if self.order and case.order_id == self.order.pk}
        return [
            leg
            for leg in self.legs
            if leg.state in Leg.HOLDING
            and leg.case_id != but
            and (leg.payment_id in paying or leg.case_id in own)
        ]

    def refund_of(self, leg: Leg) -> GatewayRefund | None:
        return next((refund for refund in self.refunds if refund.leg_id == leg.pk), None)

    def disputes_on(self, payment: Payment) -> list[Dispute]:
        return [dispute for dispute in self.disputes if dispute.payment_id == payment.pk]

    def refunds_on(self, payment: Payment) -> list[GatewayRefund]:
        return [refund for refund in self.refunds if refund.payment_id == payment.pk]

    @property
    def strays(self) -> list[GatewayRefund]:
        return [refund for refund in self.refunds if refund.stray]
