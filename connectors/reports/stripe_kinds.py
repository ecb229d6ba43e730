"""Classify Stripe's balance transactions. Files and the API use the same words."""

from connectors.reports.rows import Kind

BY_CATEGORY = {
    "charge": Kind.PAYMENT,
    "refund": Kind.REFUND,
    "refund_failure": Kind.REFUND_FAILURE,
    "dispute": Kind.DISPUTE,
    "dispute_reversal": Kind.DISPUTE_REVERSAL,
    "fee": Kind.FEE,
    "network_cost": Kind.FEE,
    "tax": Kind.FEE,
    "currency_conversion": Kind.CONVERSION,
    "payout": Kind.PAYOUT,
    "payout_reversal": Kind.PAYOUT,
}
"""A `charge_failure` or a `partial_capture_reversal` looks like a refund, and is none."""

_BY_TYPE = BY_CATEGORY | {
    "payment": Kind.PAYMENT,
    "payment_refund": Kind.REFUND,
    "stripe_fee": Kind.FEE,
    "stripe_fx_fee": Kind.FEE,
    "tax_fee": Kind.FEE,
    "payout_cancel": Kind.PAYOUT,
    "payout_failure": Kind.PAYOUT,
}


def by_type(word: str, source: str, amount: int) -> Kind:
    """Classify a transaction that has no category. An adjustment is told by what it adjusts."""
    if word == "adjustment" and source.startswith(("du_", "dp_")):
        return Kind.DISPUTE if amount <= 0 else Kind.DISPUTE_REVERSAL
    if word == "adjustment" and source.startswith(("re_", "pyr_")) and amount > 0:
        return Kind.REFUND_FAILURE
    return _BY_TYPE.get(word, Kind.OTHER)
