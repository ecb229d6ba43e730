"""Place the export's taxes, which it gives only for the whole order, on lines and shipping.

A tax is shared pro rata only where that is known to be true: there is one thing that it could be
on, or the rate in its name shows what it was charged on, or the user says so. The amounts are
always the file's; a rate only checks them.
"""

import re
from fractions import Fraction

from connectors.order_files.options import SPREADS
from connectors.order_files.rows import OrderRows
from connectors.order_files.shopify.common import Item, money
from core.money import allocate

NUMBERS = range(1, 6)

_RATE = re.compile(r"(?<![\d.,])(\d{1,2}(?:[.,]\d{1,6})?) ?%")

Base = list[tuple[Item, int]]  # what a tax is on, each with its price after all discounts


def place(
    order: OrderRows,
    items: list[Item],
    shipping: Item,
    *,
    tax_minor: int,
    discount_minor: int,
    included: bool,
    spread: str | None,
) -> None:
    shares = allocate(discount_minor, [line.price_minor for line in items])
    goods = [
        (line, line.price_minor - share)
        for line, share in zip(items, shares, strict=True)
        if line.price_minor > share
        and order.cell(line.row, "taxable", order.notation.truth) is not False
    ]
    carriage = [(shipping, shipping.price_minor)] if shipping.price_minor else []
    bases = dict(zip(SPREADS, (goods, goods + carriage), strict=True))
    taxes = _named(order, tax_minor)
    gross_up = 1 + sum(_fraction(rate) for rate, _ in taxes) if included else 1
    for rate, minor in taxes:
        candidates = [goods, goods + carriage] if carriage else [goods]
        fitting = [b for b in candidates if _fits(b, _fraction(rate) / gross_up, minor)]
        if len(goods + carriage) == 1:
            base = goods + carriage
        elif len(fitting) == 1:
            base = fitting[0]
        elif not (base := bases.get(spread or "", [])):
            raise order.bad(
                "taxes",
                f"The file does not show how {money(order, minor)} of tax falls on the lines and"
                f" shipping. To share it by price, add --spread-tax {' or '.join(SPREADS)}.",
                "tax_not_placed",
            )
        parts = allocate(minor, [price for _, price in base])
        for (bearer, _), part in zip(base, parts, strict=True):
            bearer.taxes.append((rate, part))


def _named(order: OrderRows, tax_minor: int) -> list[tuple[str, int]]:
    """Return each tax's rate and amount; or, unless they add up, the whole tax with no rate."""
    taxes = []
    for number in NUMBERS:
        if minor := order.shared(f"tax{number}", order.minor):
            rate = _RATE.search(order.shared(f"tax{number}_name", str) or "")
            taxes.append((f"{rate[1].replace(',', '.')}%" if rate else "", minor))
    if sum(minor for _, minor in taxes) == tax_minor:
        return taxes
    return [("", tax_minor)] if tax_minor else []


def _fraction(rate: str) -> Fraction:
    return Fraction(rate.removesuffix("%") or 0) / 100


def _fits(base: Base, rate: Fraction, minor: int) -> bool:
    """Say whether the rate on this base gives the tax, within one minor unit a line."""
    return bool(rate and base) and abs(rate * sum(price for _, price in base) - minor) <= len(base)
