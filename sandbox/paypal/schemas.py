"""Shows records and refusals as PayPal does.

A payment's `extra` holds its `authorization` and `capture` ids.
"""

import secrets

from core.money import DECIMALS, format_amount
from sandbox.common.books import Dispute, Payment, Refund
from sandbox.common.errors import Refusal
from sandbox.common.messages import Json, Reply, timestamp

API = "https://api-m.sandbox.paypal.com"
WHOLE_UNITS = ("HUF", "JPY", "TWD")

_ID_ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"
_REFUNDS = {"succeeded": "COMPLETED", "failed": "FAILED", "canceled": "CANCELLED"}
_DISPUTES = {"needs_response": "WAITING_FOR_SELLER_RESPONSE", "under_review": "UNDER_REVIEW"}
_REASONS = {
    "fraudulent": "UNAUTHORISED",
    "credit_not_processed": "CREDIT_NOT_PROCESSED",
    "product_not_received": "MERCHANDISE_OR_SERVICE_NOT_RECEIVED",
    "duplicate": "DUPLICATE_TRANSACTION",
}
_ERRORS = {
    400: (
        "INVALID_REQUEST",
        "Request is not well-formed, syntactically incorrect, or violates schema.",
    ),
    401: (
        "AUTHENTICATION_FAILURE",
        "Authentication failed due to missing authorization header, or invalid authentication"
        " credentials.",
    ),
    403: ("NOT_AUTHORIZED", "Authorization failed due to insufficient permissions."),
    404: ("RESOURCE_NOT_FOUND", "The specified resource does not exist."),
    409: ("RESOURCE_CONFLICT", "The server has detected a conflict while processing this request."),
    422: (
        "UNPROCESSABLE_ENTITY",
        "The requested action could not be performed, semantically incorrect, or failed business"
        " validation.",
    ),
    429: ("RATE_LIMIT_REACHED", "Too many requests. Blocked due to rate limiting."),
    500: ("INTERNAL_SERVER_ERROR", "An internal server error occurred."),
}


def error(status: int, issue: str | None = None, *, name: str | None = None) -> Reply:
    usual, message = _ERRORS[status]
    body = {"name": name or usual, "message": message, "debug_id": secrets.token_hex(6)}
    return Reply.of(body | ({"details": [{"issue": issue}]} if issue else {}), status)


def refusal(status: int, issue: str | None = None, *, name: str | None = None) -> Refusal:
    return Refusal(error(status, issue, name=name))


def missing() -> Refusal:
    return refusal(404, "INVALID_RESOURCE_ID")


def new_id() -> str:
    return "".join(secrets.choice(_ID_ALPHABET) for _ in range(17))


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
    body = {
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
    if body["status"] == "PENDING":
        body["status_details"] = {"reason": "ECHECK"}
    if shown.trace_number:
        body["acquirer_reference_number"] = shown.trace_number
    return body


def order(payments: list[Payment], refunds: list[Refund]) -> Json:
    first = payments[0]
    made = {
        "authorizations": [authorization(p) for p in payments if "authorization" in p.extra],
        "captures": [capture(p) for p in payments if "capture" in p.extra],
        "refunds": [refund(each) for each in refunds],
    }
    for body in (*made["authorizations"], *made["captures"]):
        del body["supplementary_data"]
    unit = {
        "reference_id": "default",
        "amount": money(sum(payment.amount for payment in payments), first.currency),
        "description": first.description,
        "payments": {name: listed for name, listed in made.items() if listed},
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
    body = {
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
    return body | ({"seller_response_due_date": timestamp(shown.due)} if waiting else {})


def dispute(shown: Dispute) -> Json:
    payment, body = shown.payment, dispute_summary(shown)
    body["disputed_transactions"] = [
        {
            "seller_transaction_id": payment.extra["capture"],
            "gross_amount": money(payment.captured, payment.currency),
        }
    ]
    if shown.status == "needs_response":
        path = f"/v1/customer/disputes/{shown.id}/provide-evidence"
        body["links"].append(link("provide_evidence", path, "POST"))
    if shown.status == "won":
        body["dispute_outcome"] = {"outcome_code": "RESOLVED_SELLER_FAVOUR"}
    if shown.status == "lost":
        paid = money(shown.awarded or shown.amount, payment.currency)
        body["dispute_outcome"] = {
            "outcome_code": "RESOLVED_BUYER_FAVOUR",
            "amount_refunded": paid,
        }
    if shown.evidence:
        body["evidences"] = [
            given["evidence"]
            | {"source": "SUBMITTED_BY_SELLER", "documents": [{"name": given["name"]}]}
            for given in shown.evidence
        ]
    return body


def transaction(subject: Payment | Refund) -> Json:
    """Show a row of transaction search."""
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


def _given(body: Json) -> Json:
    return {name: value for name, value in body.items() if value is not None}
