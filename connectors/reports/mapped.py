"""Read any other report through a column mapping."""

from collections.abc import Iterator

from connectors.reports.mapping import ColumnMapping
from connectors.reports.rows import Kind, ReportRow
from connectors.reports.sheet import Sheet
from core.money import DECIMALS
from core.tables.table import plain
from core.tables.text import quoted

_MAX_WORDS_SHOWN = 10
_AMOUNTS = ("amount", "debit", "credit")
_DIRECTIONS = {
    Kind.PAYMENT: 1,
    Kind.REFUND: -1,
    Kind.REFUND_FAILURE: 1,
    Kind.DISPUTE: -1,
    Kind.DISPUTE_REVERSAL: 1,
}


def column_names(mapping: ColumnMapping) -> list[str]:
    named = mapping.columns.model_dump(exclude={"fees"}, exclude_none=True)
    return [*named.values(), *mapping.columns.fees]


class MappedReader:
    def __init__(self, sheet: Sheet, mapping: ColumnMapping, *, currency: str) -> None:
        self._sheet, self._mapping = sheet, mapping
        self._currency = mapping.currency or currency
        self._kinds = {plain(word): Kind(kind) for kind, words in mapping.kinds for word in words}
        self._fees = {f"fee {n}": name for n, name in enumerate(mapping.columns.fees)}
        self._signs: dict[Kind, tuple[bool, int]] = {}
        self._unknown: dict[str, None] = {}
        figures = [*_AMOUNTS, *(f"settled_{key}" for key in _AMOUNTS), *self._fees]
        sheet.bind(mapping.columns.model_dump(exclude={"fees"}) | self._fees, figures=figures)
        sheet.report.has_references = sheet.has("reference")
        if not sheet.has("currency") and not mapping.currency:
            sheet.report.notes.append(f"The file names no currency, so it was read as {currency}.")

    def rows(self) -> Iterator[ReportRow]:
        yield from self._sheet.rows(self._row)
        if self._unknown:
            words = ", ".join(map(quoted, self._unknown))
            self._sheet.report.notes.append(f"Rows of these kinds are not refunds here: {words}.")

    def _row(self) -> ReportRow | None:
        sheet = self._sheet
        if sheet.is_remark():
            return None
        kind = self._kinds.get(plain(sheet.text("kind")), Kind.OTHER)
        if kind is Kind.OTHER and len(self._unknown) < _MAX_WORDS_SHOWN:
            self._unknown[sheet.text("kind")] = None
        seen, settled = self._money(""), self._money("settled_")
        if kind in _DIRECTIONS and seen is None:
            raise sheet.fault(self._amount_key, "There is no amount.")
        if (either := seen or settled) is None:
            sheet.leave_out("no money moved")
            return None
        amount, currency = either
        gross, settled_currency = settled or either
        fee = sum(self._amount(key, settled_currency) for key in self._fees)
        fee = -fee if self._mapping.fees_negative else fee
        if kind in _DIRECTIONS:
            self._check_sign(kind, amount)
            amount, gross = (abs(value) * _DIRECTIONS[kind] for value in (amount, gross))
        if settled and self._mapping.settled_is_net:
            gross += fee
        payment = sheet.id("payment")
        reference = sheet.id("reference") if kind in _DIRECTIONS else ""
        return ReportRow(
            kind=kind,
            entry=sheet.id("entry"),
            reference=(payment if kind is Kind.PAYMENT else "") or reference,
            payment=payment,
            at=sheet.time(kind),
            amount_minor=amount,
            currency=currency,
            settled_minor=gross,
            settled_currency=settled_currency,
            fee_minor=fee,
            number=sheet.number,
        )

    @property
    def _amount_key(self) -> str:
        return next(key for key in _AMOUNTS if self._sheet.has(key))

    def _money(self, prefix: str) -> tuple[int, str] | None:
        sheet = self._sheet
        amount, debit, credit = (f"{prefix}{key}" for key in _AMOUNTS)
        if not (sheet.text(amount) or sheet.text(debit) or sheet.text(credit)):
            return None
        key = f"{prefix}currency" if sheet.has(f"{prefix}currency") else "currency"
        code = sheet.currency(key) if sheet.has(key) else self._currency
        sides = abs(self._amount(credit, code)) - abs(self._amount(debit, code))
        return self._amount(amount, code) + sides, code

    def _amount(self, key: str, currency: str) -> int:
        places = DECIMALS[currency] if self._mapping.minor_units else None
        return self._sheet.amount_or_zero(key, currency, places=places)

    def _check_sign(self, kind: Kind, amount: int) -> None:
        """Refuse a kind that comes with both signs, since some of those rows are something else."""
        if not amount:
            return
        negative, first = self._signs.setdefault(kind, (amount < 0, self._sheet.number))
        if negative != (amount < 0):
            raise self._sheet.fault(
                self._amount_key,
                f"This {kind.replace('_', ' ')} has the opposite sign to the one in row {first}."
                " If it undoes one, give it another word in the kind column.",
            )
