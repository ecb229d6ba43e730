"""Send refunds and voids, and tell what each of PayPal's answers says about the money."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from connectors.gateway import Accepted, Declined, Instruction, Outcome, Unknown
from connectors.http import Http, Reply
from connectors.http.error_codes import may_have_paid, printable
from connectors.paypal.objects import Amount, Error, Movement, Refund
from connectors.paypal.payments import LEG_PREFIX, refund_facts
from core.money import Money

_MALFORMED = (
    *("CANNOT_BE_ZERO_OR_NEGATIVE", "CANNOT_BE_NEGATIVE", "DECIMAL_PRECISION"),
    *("DECIMALS_NOT_SUPPORTED", "INVALID_CURRENCY_CODE", "CURRENCY_MISMATCH"),
    *("REFUND_CAPTURE_CURRENCY_MISMATCH", "PLATFORM_FEE_EXCEEDED", "PLATFORM_FEE_NOT_ENABLED"),
    "REFUND_CURRENCY_MISMATCH",
)
REFUSALS = {
    **dict.fromkeys(_MALFORMED, "PayPal does not accept this amount."),
    **dict.fromkeys(
        ("CAPTURE_FULLY_REFUNDED", "CAPTURED_AMOUNT_FULLY_REFUNDED"),
        "The payment has already been refunded in full.",
    ),
    **dict.fromkeys(
        ("REFUND_NOT_SUPPORTED_FOR_PAYMENT_SOURCE", "REFUND_FAILED_BY_PAYMENT_SOURCE"),
        "The buyer's payment method does not take this refund. Pay it another way.",
    ),
    **dict.fromkeys(
        ("REFUND_REFUSED_BY_PROCESSOR", "INSTRUMENT_DECLINED"),
        "The card or bank account for this refund was declined.",
    ),
    **dict.fromkeys(
        ("REFUND_TRANSACTION_REFUSED", "TRANSACTION_REFUSED"),
        "PayPal's controls, or the account's settings, forbid this refund.",
    ),
    "REFUND_TIME_EXCEEDED_FOR_PAYMENT_SOURCE": "The payment is too old for its payment method.",
    "REFUND_FUNDS_NOT_AVAILABLE": "The PayPal account has nothing to pay the refund from.",
    "MAX_REFUND_LIMIT_EXCEEDED": "The amount is above PayPal's limit for a refund.",
    "REFUND_AMOUNT_EXCEEDED": "The amount is more than remains of the payment.",
    "REFUND_AMOUNT_TOO_LOW": "The amount comes to nothing in the buyer's currency.",
    "REFUND_TIME_LIMIT_EXCEEDED": "The payment is too old for PayPal to refund.",
    "REFUND_NOT_ALLOWED": "PayPal does not refund this payment.",
    "PARTIAL_REFUND_NOT_ALLOWED": "PayPal refunds this payment only in full.",
    "REFUND_FAILED_INSUFFICIENT_FUNDS": "The PayPal balance is too low.",
    "MAX_NUMBER_OF_REFUNDS_EXCEEDED": "The payment has had as many refunds as PayPal allows.",
    "PENDING_CAPTURE": "The payment has not arrived yet.",
    "TRANSACTION_DISPUTED": "The payment is disputed.",
    "REFUND_NOT_PERMITTED_DUE_TO_CHARGEBACK": "The payment has a chargeback.",
    "REFUND_IS_RESTRICTED": "Only the platform that took the payment may refund it.",
    "PAYEE_ACCOUNT_LOCKED_OR_CLOSED": "The merchant's PayPal account is locked or closed.",
    "PAYEE_ACCOUNT_RESTRICTED": "The merchant's PayPal account is restricted.",
    "PAYER_ACCOUNT_LOCKED_OR_CLOSED": "The buyer's PayPal account is locked or closed.",
    "PREVIOUSLY_CAPTURED": "The authorisation has been captured.",
    "CANNOT_BE_VOIDED": "PayPal cannot void this authorisation.",
}
"""Each speaks of one attempt. After an unclear one, the sender still looks for the refund."""
_UNKNOWN_OUTCOMES = {
    "PREVIOUS_REQUEST_IN_PROGRESS": "PayPal is still working on an earlier request.",
    **dict.fromkeys(
        ("DUPLICATE_INVOICE_ID", "DUPLICATE_REFUND"),
        "PayPal already has a refund with this reference.",
    ),
}


def prepare(instruction: Instruction) -> dict[str, Any]:
    if instruction.cancel:
        return {"void": instruction.payment}
    amount = Amount.of(Money(instruction.amount_minor, instruction.currency))
    return {
        "capture": instruction.payment,
        "marker": instruction.marker,
        "body": {
            "amount": amount.model_dump(),
            "invoice_id": f"{LEG_PREFIX}{instruction.marker}",
            "custom_id": f"{LEG_PREFIX}{instruction.marker}.{instruction.case}",
        },
    }


def send(http: Http, parameters: Mapping[str, Any], *, key: str) -> Outcome:
    # Without an amount, PayPal would refund all that remains.
    if not key or not (parameters.get("void") or parameters.get("body", {}).get("amount")):
        raise ValueError("send needs a key, and parameters from prepare.")
    headers = {"Prefer": "return=representation", "Content-Type": "application/json"}
    if held := parameters.get("void"):
        return http.write(f"/v2/payments/authorizations/{held}/void", _voided, headers=headers)
    capture = parameters["capture"]
    return http.write(
        f"/v2/payments/captures/{capture}/refund",
        partial(_refunded, capture),
        json=parameters["body"],
        headers=headers | {"PayPal-Request-Id": key},
    )


def _refunded(capture: str, reply: Reply) -> Outcome:
    if not reply.ok:
        return _refused(reply)
    refund = reply.parse(Refund)
    if refund.above("captures") not in (capture, ""):
        return Unknown("PayPal answered with a refund of another payment.")
    return Accepted(refund_facts(refund, payment=capture))


def _voided(reply: Reply) -> Outcome:
    if reply.status == 204 or (reply.ok and reply.parse(Movement).status == "VOIDED"):
        return Accepted(None)
    if reply.status == 422 and reply.parse(Error).code == "PREVIOUSLY_VOIDED":
        return Accepted(None)
    return _refused(reply)


def _refused(reply: Reply) -> Outcome:
    """Classify an error. A 422 is a decline, unless its code hints at an earlier request."""
    if reply.status == 403:  # the same token has just read this payment, so it is not the key
        return Declined(
            "permission_denied",
            "PayPal does not let this app refund this payment. Another app may have taken it, or"
            " ours may lack the permission to refund.",
        )
    error = reply.parse(Error)
    shown = printable(*error.codes)
    if doubt := next(
        (_UNKNOWN_OUTCOMES[code] for code in error.codes if code in _UNKNOWN_OUTCOMES), None
    ):
        return Unknown(f"{doubt} Its code is {shown}.")
    if reply.status == 404:
        return Declined("not_found", "PayPal has no such payment.")
    unsettled = any(may_have_paid(code) for code in error.codes if code not in REFUSALS)
    if reply.status in (400, 422) and not unsettled:
        unlisted = "PayPal refused it, for a reason that we do not know."
        return Declined(printable(error.code).lower(), REFUSALS.get(error.code, unlisted))
    return Unknown(f"PayPal gave an answer that we do not know (HTTP {reply.status}, {shown}).")
