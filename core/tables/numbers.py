"""Read the values that a written number could have, under each decimal mark."""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from core.money import DECIMALS

MARKS = ("point", "comma")

_SYMBOLS = {
    "$": "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU DOP JMD TTD BBD BSD BZD BMD FJD NAD XCD",
    "US$": "USD", "C$": "CAD NIO", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD",
    "HK$": "HKD", "S$": "SGD", "MX$": "MXN", "NT$": "TWD", "R$": "BRL",
    "€": "EUR", "£": "GBP EGP GIP", "¥": "JPY CNY", "￥": "JPY CNY", "円": "JPY", "元": "CNY TWD",
    "₹": "INR", "RS": "INR PKR LKR NPR", "₩": "KRW", "₪": "ILS", "₺": "TRY", "₽": "RUB",
    "₴": "UAH", "₫": "VND", "₱": "PHP", "₦": "NGN", "฿": "THB", "KR": "SEK NOK DKK ISK",
    "ZŁ": "PLN", "KČ": "CZK", "FT": "HUF", "LEI": "RON", "FR": "CHF", "R": "ZAR", "RM": "MYR",
    "RP": "IDR",
}  # fmt: skip
_PARTS = re.compile(r"(\D*?)((?:(?<![^\W\d])[.,])?[0-9](?:[0-9.,' ]*[0-9])?)(\D*)")
_TYPOGRAPHY = str.maketrans("\u2212\u2013\u2019\u00a0\u202f\u2009", "--'   ")
_TYPOGRAPHY |= {full: full - 0xFEE0 for full in range(0xFF01, 0xFF5F)}  # full-width ASCII
# An exponent counts only if the digits reach the hundredths: 1.25E+03 may have been 1,254.99.
_SCIENTIFIC = re.compile(r"-?[0-9][.,][0-9]{1,20}[eE][-+]?[0-9]{1,2}")
_SIGNS = {"": "", "+": "", "-": "-", "()": "-"}


def _pattern(mark: str, other: str) -> re.Pattern[str]:
    # Thousands come in threes, or in India's twos before the last three.
    groups = rf"[1-9]\d{{0,2}}(?P<by>[{other}' ])(?:(?:\d{{3}}(?P=by))*|(?:\d\d(?P=by))+)\d{{3}}"
    return re.compile(rf"(?P<whole>\d*|{groups})(?:[{mark}](?P<fraction>\d+))?")


_PATTERNS = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}


class Written(NamedTuple):
    values: Mapping[str, Decimal]  # by decimal mark; empty if it is no number
    currencies: tuple[str, ...] = ()  # those that its symbol or code can stand for


@lru_cache(maxsize=8192)
def read_number(text: str) -> Written:
    if _SCIENTIFIC.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        exact = int(number.as_tuple().exponent) <= -2
        return Written({"comma" if "," in text else "point": number} if exact else {})
    parts = _PARTS.fullmatch(text.translate(_TYPOGRAPHY)) if len(text) <= 60 else None
    if parts is None:
        return Written({})
    before, digits, after = parts.groups()
    sign = _SIGNS.get("".join(re.findall(r"[-+()]", before + after)))
    symbol = re.sub(r"[-+()\s]", "", before + after).upper().removeprefix("'")
    currencies = _currencies(symbol)
    if sign is None or (symbol and not currencies):
        return Written({})
    values = {}
    for mark, pattern in _PATTERNS.items():
        if found := pattern.fullmatch(digits):
            whole = re.sub(r"\D", "", found["whole"])
            values[mark] = Decimal(f"{sign}{whole or 0}.{found['fraction'] or ''}")
    return Written(values, currencies)


def _currencies(symbol: str) -> tuple[str, ...]:
    code = symbol.strip("$€£¥")  # as in "$5.00 CAD"
    if code in DECIMALS:
        return (code,)
    name = symbol.removesuffix(".") if len(symbol) > 2 else symbol
    return tuple(_SYMBOLS.get(name, "").split())
