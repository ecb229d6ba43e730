"""Read where a dispute stands at its gateway, and what the customer already had back."""

from connectors.gateway import EvidenceTerms, Gateway, RefundStatus
from connectors.kinds import GATEWAYS
from refunds.context import RefundContext
from refunds.models import Dispute, GatewayRefund, Leg, LegKind, LegState, Payment


def evidence_terms_of(payment: Payment) -> EvidenceTerms | None:
    return GATEWAYS.get(payment.connection.kind, Gateway).evidence_terms


def is_in_review(dispute: Dispute, payment: Payment) -> bool:
    endings = GATEWAYS.get(payment.connection.kind, Gateway).review_statuses
    return dispute.gateway_status.lower().endswith(endings)


def repaid(context: RefundContext, payment: Payment) -> list[GatewayRefund]:
    """Return the refunds that the gateway has confirmed, since only those may be put to a bank."""
    return [
        refund
        for refund in context.refunds_on(payment)
        if refund.confirmed and refund.status == RefundStatus.SUCCEEDED
    ]


def repaid_otherwise(context: RefundContext, payment: Payment) -> list[Leg]:
    """Return what was repaid as store credit or by hand, of which the gateway knows nothing."""
    kinds = (LegKind.STORE_CREDIT, LegKind.MANUAL)
    legs = (leg for leg in context.legs if leg.payment_id == payment.pk and leg.kind in kinds)
    return sorted((leg for leg in legs if leg.state == LegState.VERIFIED), key=lambda leg: leg.pk)
