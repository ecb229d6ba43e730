"""Checks and converts Stripe's amounts. The connector's own table is a check on this one."""

import re
from decimal import ROUND_HALF_UP, Decimal

from sandbox.common.errors import SandboxError

_STEPS = {"isk": 100, "ugx": 100, "bhd": 10, "jod": 10, "kwd": 10, "omr": 10, "tnd": 10}
_WHOLE = "bif clp djf gnf jpy kmf krw mga pyg rwf vnd vuv xaf xof xpf"


def check_currency(currency: str, *, param: str = "currency") -> None:
    if not re.fullmatch("[a-z]{3}", currency):
        raise SandboxError(f"Invalid currency: {currency}", param=param)


def check_amount(amount: int, currency: str, *, param: str = "amount") -> None:
    check_currency(currency)
    if amount < 1:
        raise SandboxError(
            "The amount must be at least 1.", code="parameter_invalid_integer", param=param
        )
    if amount % (step := _STEPS.get(currency, 1)):
        raise SandboxError(f"An amount in {currency} must be a multiple of {step}.", param=param)


def in_major_units(amount: int, currency: str) -> Decimal:
    return Decimal(amount).scaleb(-_places(currency))


def rate_between_units(rate: Decimal, currency: str, target: str) -> Decimal:
    """Turn a rate between major units into one between Stripe's units."""
    return rate.scaleb(_places(target) - _places(currency))


def rounded(amount: Decimal | int, currency: str) -> int:
    """Round to the nearest amount that the currency can hold."""
    step = _STEPS.get(currency, 1)
    return int((Decimal(amount) / step).to_integral_value(ROUND_HALF_UP)) * step


def _places(currency: str) -> int:
    return 0 if currency in _WHOLE.split() else 3 if _STEPS.get(currency) == 10 else 2
