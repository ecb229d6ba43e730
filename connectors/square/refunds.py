"""Send refunds and cancellations, and tell what each of Square's answers says about the money."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from connectors.connector import Unreachable, Unsupported
from connectors.gateway import Accepted, Declined, Deferred, Instruction, Outcome, Unknown
from connectors.http import Http, Reply
from connectors.http.error_codes import may_have_paid, printable
from connectors.square.objects import Error, Errors, OnePayment, OneRefund, reason_for

MAX_KEY_LENGTH = 45

_MALFORMED = (
    *("BAD_REQUEST", "MISSING_REQUIRED_PARAMETER", "INVALID_VALUE", "VALUE_TOO_LONG"),
    *("VALUE_TOO_LOW", "VALUE_TOO_HIGH", "CURRENCY_MISMATCH", "UNSUPPORTED_CURRENCY"),
    "INVALID_FEES",
)
_BAD_CARD = ("CARD_MISMATCH", "CARD_TOKEN_USED", "INVALID_CARD", "INVALID_CARD_DATA")
_UNSUPPORTED = (
    *("UNSUPPORTED_CARD_BRAND", "UNSUPPORTED_COUNTRY"),
    *("UNSUPPORTED_INSTRUMENT_TYPE", "UNSUPPORTED_SOURCE_TYPE"),
)
_REFUSING = ("INVALID_REQUEST_ERROR", "PAYMENT_METHOD_ERROR", "REFUND_ERROR")
"""The categories of error that blame the request, and not Square or a system behind it."""
REFUSALS = {
    **dict.fromkeys(_MALFORMED, "Square does not accept this request for this payment."),
    **dict.fromkeys(_BAD_CARD, "Square cannot refund to this card."),
    **dict.fromkeys(_UNSUPPORTED, "Square does not refund this kind of payment from here."),
    "CARD_PRESENCE_REQUIRED": "Square needs the card present, as for Interac. Use the till.",
    "GENERIC_DECLINE": "The refund was declined, with no reason given.",
    "VERSION_MISMATCH": "The payment changed while Square was looking at it.",
    "FORBIDDEN": "Square does not let this token refund this payment.",
    "NOT_FOUND": "Square has no such payment.",
    "PAYMENT_NOT_REFUNDABLE": "Square does not refund this payment, which may be too old.",
    "PAYMENT_NOT_REFUNDABLE_DUE_TO_DISPUTE": "The payment is disputed.",
    "REFUND_AMOUNT_INVALID": "The amount is more than remains of the payment.",
    "REFUND_DECLINED": "The card's issuer declined the refund.",
    "REFUND_ERROR_PAYMENT_NEEDS_COMPLETION": "The payment has not been completed.",
    "INSUFFICIENT_PERMISSIONS_FOR_REFUND": "This application may not refund this payment.",
}
"""Each speaks of one attempt. After an unclear one, the sender still looks for the refund."""
_UNKNOWN_OUTCOMES = {
    "IDEMPOTENCY_KEY_REUSED": "Square has already seen this key with other parameters.",
    "TEMPORARY_ERROR": "Square met a temporary error.",
}


def prepare(instruction: Instruction) -> dict[str, Any]:
    if instruction.cancel:
        return {"cancel": instruction.payment}
    if instruction.amount_minor <= 0:
        raise Unsupported("Square refunds only amounts above zero.")
    return {
        "marker": instruction.marker,
        "body": {
            "payment_id": instruction.payment,
            "amount_money": {"amount": instruction.amount_minor, "currency": instruction.currency},
            "reason": reason_for(instruction.case, instruction.marker),
        },
    }


def send(http: Http, parameters: Mapping[str, Any], *, key: str) -> Outcome:
    if not 0 < len(key) <= MAX_KEY_LENGTH or not parameters.keys() & {"cancel", "body"}:
        raise ValueError("send needs a key, and parameters from prepare.")
    if held := parameters.get("cancel"):
        return http.write(f"/v2/payments/{held}/cancel", _cancelled, json={})
    body = {**parameters["body"], "idempotency_key": key}
    return http.write("/v2/refunds", partial(_refunded, body["payment_id"]), json=body)


def _refunded(payment: str, reply: Reply) -> Outcome:
    if not reply.ok:
        return _refused(reply)
    refund = reply.parse(OneRefund).refund
    if refund.payment_id != payment:
        return Unknown("Square answered with a refund of another payment.")
    return Accepted(refund.facts())


def _cancelled(reply: Reply) -> Outcome:
    if not reply.ok:
        return _refused(reply)
    if reply.parse(OnePayment).payment.status == "CANCELED":
        return Accepted(None)
    return Unknown("Square does not show the payment as cancelled.")


def _refused(reply: Reply) -> Outcome:
    body = reply.parse(Errors)
    code, shown = body.code, printable(*(error.code for error in body.errors))
    if doubt := next(
        (_UNKNOWN_OUTCOMES[e.code] for e in body.errors if e.code in _UNKNOWN_OUTCOMES), None
    ):
        return Unknown(f"{doubt} Its code is {shown}.")
    if body.refund and body.refund.get("status") not in ("FAILED", "REJECTED"):
        return Unknown(f"Square answered with both a refund and an error ({shown}).")
    if all(_is_refusal(error, reply.status) for error in body.errors):
        unlisted = "Square refused it, for a reason that we do not know."
        return Declined(printable(code).lower(), REFUSALS.get(code, unlisted))
    if code == "REFUND_ALREADY_PENDING":  # the next try begins with a read, which shows whose
        return Deferred(Unreachable("Square first has to finish another refund of this payment."))
    if reply.status == 403:
        return Deferred(reply.error())
    return Unknown(f"Square gave an answer that we do not know (HTTP {reply.status}, {shown}).")


def _is_refusal(error: Error, status: int) -> bool:
    blames_us = status in (400, 402, 404, 422) and error.category in _REFUSING
    return error.code in REFUSALS or (blames_us and not may_have_paid(error.code))
