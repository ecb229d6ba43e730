"""Records as PayPal shows them. A payment's `extra` holds its `authorization` and `capture` ids."""

import secrets
import string

from core.money import DECIMALS, format_amount
from sandbox.common import Dispute, Json, Payment, Refund, timestamp

API = "https://api-m.sandbox.paypal.com"
WHOLE_UNITS = ("HUF", "JPY", "TWD")

_REFUNDS = {"succeeded": "COMPLETED", "failed": "FAILED", "canceled": "CANCELLED"}
_DISPUTES = {"needs_response": "WAITING_FOR_SELLER_RESPONSE", "under_review": "UNDER_REVIEW"}
_REASONS = {
    "fraudulent": "UNAUTHORISED",
    "credit_not_processed": "CREDIT_NOT_PROCESSED",
    "product_not_received": "MERCHANDISE_OR_SERVICE_NOT_RECEIVED",
    "duplicate": "DUPLICATE_TRANSACTION",
}


def new_id(length: int = 17) -> str:
    alphabet = set(string.ascii_uppercase + string.digits) - set("01IO")
    return "".join(secrets.choice(sorted(alphabet)) for _ in range(length))


def money(minor: int, currency: str) -> Json:
    whole = str(minor // 10 ** DECIMALS[currency])
    value = whole if currency in WHOLE_UNITS else format_amount(minor, currency)
    return {"currency_code": currency, "value": value}


def link(rel: str, path: str, method: str = "GET") -> Json:
    return {"href": API + path, "rel": rel, "method": method}


def _movement(payment: Payment, kind: str, status: str, minor: int) -> Json:
    reference = payment.extra[kind]
    created = payment.extra["captured_at"] if kind == "capture" else payment.created
    related = {"order_id": payment.parent} if payment.parent else {}
    if kind == "capture" and "authorization" in payment.extra:
        related["authorization_id"] = payment.extra["authorization"]
    return {
        "id": reference,
        "status": status,
        "amount": money(minor, payment.currency),
        "create_time": timestamp(created),
        "supplementary_data": {"related_ids": related},
        "links": [link("self", f"/v2/payments/{kind}s/{reference}")],
    }


def authorization(payment: Payment) -> Json:
    status = "VOIDED" if payment.cancelled else "CREATED"
    if payment.captured:
        status = "CAPTURED" if payment.captured == payment.amount else "PARTIALLY_CAPTURED"
    return _movement(payment, "authorization", status, payment.amount)


def capture(payment: Payment) -> Json:
    status = {"pending": "PENDING", "failed": "DECLINED"}.get(payment.status, "COMPLETED")
    if payment.refunded:
        status = "PARTIALLY_REFUNDED" if payment.remaining else "REFUNDED"
    return _movement(payment, "capture", status, payment.captured or payment.amount)


def refund(shown: Refund) -> Json:
    payment = shown.payment
    so_far = payment.refunds[: payment.refunds.index(shown) + 1]
    sign = -1 if shown.extra.get("reversal") else 1
    shape = {
        "id": shown.id,
        "status": _REFUNDS.get(shown.status, "PENDING"),
        "amount": money(sign * shown.amount, payment.currency),
        **shown.metadata,
        "seller_payable_breakdown": {
            "gross_amount": money(shown.amount, payment.currency),
            "total_refunded_amount": money(
                sum(r.amount for r in so_far if r.live), payment.currency
            ),
        },
        "create_time": timestamp(shown.created),
        "update_time": timestamp(shown.updated),
        "links": [
            link("self", f"/v2/payments/refunds/{shown.id}"),
            link("up", f"/v2/payments/captures/{payment.extra['capture']}"),
        ],
    }
    if shape["status"] == "PENDING":
        shape["status_details"] = {"reason": "ECHECK"}
    if shown.trace_number:
        shape["acquirer_reference_number"] = shown.trace_number
    return shape


def order(payments: list[Payment], refunds: list[Refund]) -> Json:
    first = payments[0]
    made = {
        "authorizations": [authorization(p) for p in payments if "authorization" in p.extra],
        "captures": [capture(p) for p in payments if "capture" in p.extra],
        "refunds": [refund(each) for each in refunds],
    }
    for shape in (*made["authorizations"], *made["captures"]):
        del shape["supplementary_data"]
    unit = {
        "reference_id": "default",
        "amount": money(sum(payment.amount for payment in payments), first.currency),
        "description": first.description,
        "payments": {name: shapes for name, shapes in made.items() if shapes},
    }
    return {
        "id": first.parent,
        "intent": "AUTHORIZE" if made["authorizations"] else "CAPTURE",
        "status": "COMPLETED",
        "payment_source": {
            "paypal": _given({"email_address": first.email, "account_id": first.customer})
        },
        "purchase_units": [_given(unit)],
        "create_time": timestamp(first.created),
    }


def dispute_summary(shown: Dispute) -> Json:
    shape = {
        "dispute_id": shown.id,
        "create_time": timestamp(shown.created),
        "update_time": timestamp(shown.updated),
        "reason": _REASONS.get(shown.reason, "OTHER"),
        "status": _DISPUTES.get(shown.status, "RESOLVED"),
        "dispute_amount": money(shown.amount, shown.payment.currency),
        "dispute_life_cycle_stage": "INQUIRY" if shown.inquiry else "CHARGEBACK",
        "dispute_channel": "INTERNAL" if shown.inquiry else "EXTERNAL",
        "links": [link("self", f"/v1/customer/disputes/{shown.id}")],
    }
    waiting = shown.status == "needs_response"
    return shape | ({"seller_response_due_date": timestamp(shown.due)} if waiting else {})


def dispute(shown: Dispute) -> Json:
    payment, shape = shown.payment, dispute_summary(shown)
    shape["disputed_transactions"] = [
        {
            "seller_transaction_id": payment.extra["capture"],
            "gross_amount": money(payment.captured, payment.currency),
        }
    ]
    if shown.status == "needs_response":
        path = f"/v1/customer/disputes/{shown.id}/provide-evidence"
        shape["links"].append(link("provide_evidence", path, "POST"))
    if shown.status == "won":
        shape["dispute_outcome"] = {"outcome_code": "RESOLVED_SELLER_FAVOUR"}
    if shown.status == "lost":
        paid = money(shown.awarded or shown.amount, payment.currency)
        shape["dispute_outcome"] = {
            "outcome_code": "RESOLVED_BUYER_FAVOUR",
            "amount_refunded": paid,
        }
    if shown.evidence:
        shape["evidences"] = [
            given["evidence"]
            | {"source": "SUBMITTED_BY_SELLER", "documents": [{"name": given["name"]}]}
            for given in shown.evidence
        ]
    return shape


def transaction(subject: Payment | Refund) -> Json:
    """A row of transaction search."""
    if isinstance(subject, Payment):
        info = {
            "transaction_id": subject.extra["capture"],
            "transaction_event_code": "T0006",
            "transaction_initiation_date": timestamp(subject.extra["captured_at"]),
            "transaction_amount": money(subject.captured or subject.amount, subject.currency),
        }
    else:
        info = {
            "transaction_id": subject.id,
            "paypal_reference_id": subject.payment.extra["capture"],
            "paypal_reference_id_type": "TXN",
            "transaction_event_code": "T1106" if subject.extra.get("reversal") else "T1107",
            "transaction_initiation_date": timestamp(subject.created),
            "transaction_amount": money(-subject.amount, subject.payment.currency),
            "invoice_id": subject.metadata.get("invoice_id"),
        }
    status = {"succeeded": "S", "pending": "P"}.get(subject.status, "D")
    return {"transaction_info": _given(info) | {"transaction_status": status}}


def _given(shape: Json) -> Json:
    return {name: value for name, value in shape.items() if value is not None}
