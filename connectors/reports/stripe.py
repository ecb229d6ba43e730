"""Read Stripe's itemised reports, and the balance history that its dashboard exports."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, tzinfo
from operator import itemgetter

from connectors.reports import stripe_kinds
from connectors.reports.rows import Kind, ReportRow
from connectors.reports.sheet import MAX_ID_CHARACTERS, FastReader, Sheet
from core.money import DECIMALS

ITEMISED = ("balance_transaction_id", "reporting_category", "source_id", "gross", "fee", "net")
HISTORY = ("id", "Type", "Source", "Amount", "Fee", "Net", "Created (UTC)", "Available On (UTC)")

_REMEMBERED = 50_000
_PLAIN_AMOUNT = re.compile(r"(-?[0-9]{1,11})(?:\.([0-9]{1,2}))?")


def read_itemised(sheet: Sheet) -> Iterator[ReportRow]:
    columns = {
        "kind": "reporting_category",
        "entry": sheet.first("balance_transaction_id"),
        "reference": sheet.first("source_id"),
        "gross": "gross",
    }
    zone = _bind(sheet, columns)
    fast = None if sheet.notation.decimal_mark == "comma" else _fast_reader(sheet, zone)
    return sheet.rows(lambda: _row(sheet, zone, by_type=False), fast)


def read_history(sheet: Sheet) -> Iterator[ReportRow]:
    zone = _bind(sheet, {"kind": "Type", "entry": "id", "reference": "Source", "gross": "Amount"})
    return sheet.rows(lambda: _row(sheet, zone, by_type=True))


def _bind(sheet: Sheet, columns: dict[str, str | None]) -> tzinfo:
    """Bind the columns that both layouts have, and return the zone of the file's times."""
    in_utc = sheet.first("created_utc", "Created date (UTC)")
    seen = sheet.first("customer_facing_amount", "customer_facing_currency")
    columns |= {
        "date": in_utc or "created",
        "currency": "currency",
        "fee": sheet.first("fee"),
        "charge": sheet.first("charge_id"),
        "intent": sheet.first("payment_intent_id"),
        "seen": seen and "customer_facing_amount",
        "seen_currency": seen and "customer_facing_currency",
    }
    sheet.bind(columns, figures=["gross", "fee", "seen"])
    report = sheet.report
    report.has_references, report.has_customer_amounts = sheet.has("reference"), bool(seen)
    if not report.has_references:
        report.notes.append("The file has no source_id, so its refunds have no ids to match on.")
    if not in_utc:
        report.notes.append(
            f"The file has no created_utc, so its times were read in {sheet.notation.zone}."
            " If the report was run in another zone, add --timezone."
        )
    return UTC if in_utc else sheet.notation.zone


def _row(sheet: Sheet, zone: tzinfo, *, by_type: bool) -> ReportRow | None:
    if sheet.is_remark():
        return None
    word = re.sub(r"[\s-]+", "_", sheet.text("kind").lower())
    reference, settled_currency = sheet.id("reference"), sheet.currency("currency")
    settled = sheet.amount("gross", settled_currency)
    kind = stripe_kinds.BY_CATEGORY.get(word, Kind.OTHER)
    if by_type:
        kind = stripe_kinds.by_type(word, reference, settled)
    if kind is Kind.REFUND and settled > 0:
        raise sheet.fault("gross", "Stripe writes a refund with a minus sign, and this has none.")
    amount, currency = settled, settled_currency
    if sheet.text("seen"):
        currency = sheet.currency("seen_currency")
        if currency != settled_currency:
            amount = abs(sheet.amount("seen", currency)) * (-1 if settled < 0 else 1)
    payment = sheet.id("charge") or sheet.id("intent")
    return ReportRow(
        kind=kind,
        entry=sheet.id("entry"),
        reference=reference,
        payment=(reference if kind is Kind.PAYMENT else "") or payment,
        at=sheet.time(kind, zone),
        amount_minor=amount,
        currency=currency,
        settled_minor=settled,
        settled_currency=settled_currency,
        fee_minor=sheet.amount_or_zero("fee", settled_currency),
        number=sheet.number,
    )


class _Amounts(dict[str, int]):
    """Caches the amounts of a currency with two decimals, where their spelling leaves no doubt."""

    def __missing__(self, text: str) -> int:
        found = _PLAIN_AMOUNT.fullmatch(text)
        if found is None:
            raise KeyError(text)
        if len(self) == _REMEMBERED:
            self.clear()
        minor = self[text] = int(found[1] + (found[2] or "").ljust(2, "0"))
        return minor


def _fast_reader(sheet: Sheet, zone: tzinfo) -> FastReader:
    """Build a reader several times as fast as `_row`, for rows exactly as Stripe writes them."""
    keys = ("kind", "entry", "reference", "charge", "intent", "date", "currency", "gross", "fee")
    pick = itemgetter(*(sheet.places[key] for key in (*keys, "seen", "seen_currency")))
    cents = [code for code, places in DECIMALS.items() if places == 2]
    codes = {spelling: code for code in cents for spelling in (code, code.lower())}
    amounts, kinds, make = _Amounts(), stripe_kinds.BY_CATEGORY, tuple.__new__
    paid, refunded, parse = Kind.PAYMENT, Kind.REFUND, datetime.fromisoformat

    def read(number: int, cells: list[str]) -> ReportRow | None:
        word, entry, reference, charge, intent, date, code, gross, fee, seen, seen_in = pick(cells)
        try:
            kind, settled_currency, settled = kinds[word], codes[code], amounts[gross]
            fee_minor = amounts[fee] if fee else 0
            amount, currency = settled, codes[seen_in] if seen else settled_currency
            if currency != settled_currency:
                amount = -abs(amounts[seen]) if settled < 0 else abs(amounts[seen])
            at = parse(date + "Z")
        except (KeyError, ValueError):
            return None
        payment = reference if kind is paid and reference else charge or intent
        ids = f"{entry}{reference}{payment}"
        if not ids.isidentifier() or len(ids) > MAX_ID_CHARACTERS:
            return None
        if len(date) != 19 or not date.startswith("20") or (kind is refunded and settled > 0):
            return None
        if zone is not UTC:
            at = datetime.combine(at, at.time(), zone)
        return make(
            ReportRow,
            (
                kind,
                entry,
                reference,
                payment,
                at,
                amount,
                currency,
                settled,
                settled_currency,
                fee_minor,
                number,
            ),
        )

    return read
