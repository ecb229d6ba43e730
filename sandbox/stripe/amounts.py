"""Which amounts Stripe takes. The connector has its own table, so that each checks the other."""

import re

from sandbox.stripe.errors import SandboxError

_STEPS = {"isk": 100, "ugx": 100, "bhd": 10, "jod": 10, "kwd": 10, "omr": 10, "tnd": 10}


def check_amount(amount: int, currency: str, *, param: str = "amount") -> None:
    if not re.fullmatch("[a-z]{3}", currency):
        raise SandboxError(f"Invalid currency: {currency}", param="currency")
    if amount < 1:
        raise SandboxError(
            "The amount must be at least 1.", code="parameter_invalid_integer", param=param
        )
    if amount % (step := _STEPS.get(currency, 1)):
        raise SandboxError(f"An amount in {currency} must be a multiple of {step}.", param=param)
