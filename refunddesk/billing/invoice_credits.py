"""Credit given at the gateway for an invoice, which a refund of the same time would repeat."""

from connectors.billing import Billing
from connectors.kinds import kinds_of
from refunddesk.billing import invoices
from refunddesk.billing.queries import invoices_of
from refunds.models import Leg
from workflows.confirm import payment_reads
from workflows.connections import using
from workflows.features import InvoiceCredits


def look(leg: Leg) -> InvoiceCredits:
    """At all of the case's invoices, so that none of its legs goes before a person has seen it.

    Never call it inside a transaction. It raises `ConnectorError` if a gateway cannot be read.
    """
    if leg.payment.connection.kind not in kinds_of(Billing):
        return {}
    if not (invoices_of([leg.payment]) or invoices.find_late_invoice(leg.payment)):
        return {}
    credited = {}
    for payment_id, row in invoices_of(payment_reads.payments_of(leg.case)).items():
        with using(row.connection, Billing) as billing:
            credited[payment_id] = billing.credited_elsewhere(row.invoice)
    return credited
