"""Convert to and from Stripe's units, which are not always ISO 4217's. Nothing is rounded."""

from connectors.connector import Unsupported
from core.money import DECIMALS, MAX_MINOR, Money

_NO_DECIMALS = (
    *("BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA"),
    *("PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF"),
)
_THREE_DECIMALS = ("BHD", "JOD", "KWD", "OMR", "TND")
_PLACES = dict.fromkeys(_NO_DECIMALS, 0) | dict.fromkeys(_THREE_DECIMALS, 3)


def smallest_minor(currency: str) -> int:
    if currency in _THREE_DECIMALS:
        return 10
    return int(10 ** max(DECIMALS.get(currency, 0) - _PLACES.get(currency, 2), 0))


def to_stripe(minor: int, currency: str) -> int:
    places = _places(currency)
    amount, rest = _rescale(minor, have=DECIMALS[currency], want=places)
    if rest or (currency in _THREE_DECIMALS and amount % 10):
        raise Unsupported(f"{Money(minor, currency)} is finer than Stripe can pay.")
    return amount


def from_stripe(amount: int, currency: str) -> int:
    places = _places(currency)
    minor, rest = _rescale(amount, have=places, want=DECIMALS[currency])
    if rest or minor > MAX_MINOR:
        raise Unsupported(f"Stripe's amount {amount} is not an amount of {currency}.")
    return minor


def signed(amount: int, currency: str) -> int:
    """Convert an amount that may be negative, as `from_stripe` does."""
    minor = from_stripe(abs(amount), currency)
    return -minor if amount < 0 else minor


def _rescale(amount: int, *, have: int, want: int) -> tuple[int, int]:
    """Return the amount with another number of decimal places, and what did not fit."""
    return divmod(amount * int(10**want), int(10**have))


def _places(currency: str) -> int:
    if currency == "UGX":
        raise Unsupported("UGX is not supported, because Stripe documents two scales for it.")
    if currency not in DECIMALS:
        raise Unsupported("The payment's currency is not in ISO 4217.")
    return _PLACES.get(currency, 2)
