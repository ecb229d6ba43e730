"""Shows records, events and refusals as Square does."""

import uuid

from sandbox.common.books import Dispute, Payment, Refund, Subject
from sandbox.common.errors import Refusal
from sandbox.common.gateway import Change
from sandbox.common.messages import Json, Reply, timestamp
from sandbox.common.webhooks import Event

MAIN_LOCATION = "LMAIN"

_REFUNDS = {"succeeded": "COMPLETED", "failed": "FAILED", "canceled": "REJECTED"}
_DISPUTES = {"needs_response": "EVIDENCE_REQUIRED", "under_review": "PROCESSING"}
_REASONS = {
    "credit_not_processed": "CUSTOMER_REQUESTS_CREDIT",
    "product_not_received": "NOT_RECEIVED",
    "duplicate": "DUPLICATE",
}
_INTERAC = {"card": {"card_brand": "INTERAC"}, "refund_requires_card_presence": True}
_CATEGORIES = {
    401: "AUTHENTICATION_ERROR",
    403: "AUTHENTICATION_ERROR",
    429: "RATE_LIMIT_ERROR",
    500: "API_ERROR",
}


def error(status: int, code: str) -> Reply:
    usual = "REFUND_ERROR" if "REFUND" in code else "INVALID_REQUEST_ERROR"
    return Reply.of(
        {"errors": [{"category": _CATEGORIES.get(status, usual), "code": code}]}, status
    )


def refusal(status: int, code: str) -> Refusal:
    return Refusal(error(status, code))


def given(fields: Json) -> Json:
    """Leave out the empty fields, as Square does."""
    return {name: value for name, value in fields.items() if value not in (None, [])}


def money(minor: int, currency: str) -> Json:
    return {"amount": minor, "currency": currency}


def location_of(shown: Payment) -> str:
    return str(shown.extra.get("location", MAIN_LOCATION))


def payment(shown: Payment) -> Json:
    status = "COMPLETED" if shown.captured else "CANCELED" if shown.cancelled else "APPROVED"
    total, tip = shown.captured or shown.amount, shown.extra.get("tip", 0)
    return given(
        {
            "id": shown.id,
            "created_at": timestamp(shown.created),
            "status": status if shown.status == "succeeded" else shown.status.upper(),
            "amount_money": money(total - tip, shown.currency),
            "tip_money": money(tip, shown.currency) if tip else None,
            "total_money": money(total, shown.currency),
            "refunded_money": money(shown.refunded, shown.currency) if shown.refunded else None,
            "refund_ids": [refund.id for refund in shown.refunds],
            "source_type": shown.extra.get("source", "CARD"),
            "card_details": _INTERAC if shown.extra.get("interac") else None,
            "location_id": location_of(shown),
            "customer_id": shown.customer,
            "buyer_email_address": shown.email,
            "note": shown.description,
        }
    )


def refund(shown: Refund) -> Json:
    return {
        "id": shown.id,
        "status": _REFUNDS.get(shown.status, "PENDING"),
        "amount_money": money(shown.amount, shown.payment.currency),
        "payment_id": shown.payment.id,
        "destination_type": shown.payment.extra.get("source", "CARD"),
        **shown.metadata,
        "created_at": timestamp(shown.created),
        "updated_at": timestamp(shown.updated),
    }


def dispute(shown: Dispute) -> Json:
    state = _DISPUTES.get(shown.status, shown.status.upper())
    if shown.inquiry:
        state = "INQUIRY_CLOSED" if shown.ended else f"INQUIRY_{state}"
    return {
        "id": shown.id,
        "amount_money": money(shown.amount, shown.payment.currency),
        "reason": _REASONS.get(shown.reason, "NO_KNOWLEDGE"),
        "state": state,
        "due_at": timestamp(shown.due),
        "disputed_payment": {"payment_id": shown.payment.id},
        "created_at": timestamp(shown.created),
        "updated_at": timestamp(shown.updated),
    }


def evidence(described: Json) -> Json:
    file = {"filename": described["name"], "filetype": "application/pdf"}
    return {"id": described["id"], "evidence_type": described["type"], "evidence_file": file}


def event_for(subject: Subject, change: Change, *, merchant: str, now: int) -> Event:
    if isinstance(subject, Dispute):
        kind, fields, about = "dispute", dispute(subject), subject.payment
    elif isinstance(subject, Refund):
        kind, fields, about = "refund", refund(subject), subject.payment
    else:
        kind, fields, about = "payment", payment(subject), subject
    name = f"{kind}.{change}".replace("dispute.updated", "dispute.state.updated")
    reference = str(uuid.uuid4())
    body = {
        "merchant_id": merchant,
        "type": name,
        "event_id": reference,
        "created_at": timestamp(now),
        "data": {"type": kind, "id": subject.id, "object": {kind: fields}},
    }
    return Event(id=reference, type=name, payment=about.id, body=body)
