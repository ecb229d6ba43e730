"""Read PayPal's settlement (STL) and transaction detail (TRR) reports, and its activity file."""

from collections.abc import Iterator
from datetime import timedelta

from connectors.reports.rows import Kind, ReportRow
from connectors.reports.sheet import Sheet
from core.errors import Invalid
from core.tables.table import plain
from core.tables.text import quoted

REPORT = (
    *("CH", "Transaction ID", "Transaction Event Code", "Transaction Debit or Credit"),
    *("Gross Transaction Amount", "Gross Transaction Currency"),
)
ACTIVITY = ("Date", "Time Zone", "Currency", "Gross", "Net", "Transaction ID", "Reference Txn ID")

_HUNDREDTHS = 2  # of every currency, the yen included
_FRAME = ("RH", "FH", "SF", "SC", "RF", "RC", "FF")  # headers, footers and counts
_UNSETTLED = ("p", "d", "pending", "denied", "failed", "canceled", "cancelled", "removed")
_AUTHORISATIONS = "T13"

# By event code, or by its group. The activity download names the code instead.
_KINDS = {
    "T00": Kind.PAYMENT,
    "T01": Kind.FEE,
    "T02": Kind.CONVERSION,
    "T04": Kind.PAYOUT,
    "T1107": Kind.REFUND,
    **dict.fromkeys(("T1108", "T1109"), Kind.FEE),
    **dict.fromkeys(("T1106", "T1201", "T1202", "T1205", "T1207", "T1208"), Kind.DISPUTE),
}
_CODES = {
    **dict.fromkeys(("paymentrefund", "refund"), "T1107"),
    **dict.fromkeys(("paymentreversal", "reversal"), "T1106"),
    "chargeback": "T1201",
    "chargebackreversal": "T1202",
    "reimbursementofchargeback": "T1205",
    "feereversal": "T1108",
    "feerefund": "T1109",
    **dict.fromkeys(("generalauthorization", "authorization", "reauthorization"), _AUTHORISATIONS),
    **dict.fromkeys(("voidofauthorization", "order", "shoppingcartitem"), _AUTHORISATIONS),
}
_ENDINGS = {
    "conversion": "T02",
    "fee": "T01",
    "withdrawal": "T04",
    "payment": "T00",
    "paymentreceived": "T00",
}


def read_report(sheet: Sheet) -> Iterator[ReportRow]:
    columns = {
        "type": "CH",
        "kind": "Transaction Event Code",
        "id": "Transaction ID",
        "parent": sheet.first("PayPal Reference ID"),
        "parent_type": sheet.first("PayPal Reference ID Type"),
        "date": sheet.first("Transaction Completion Date") or "Transaction Initiation Date",
        "started": sheet.first("Transaction Initiation Date"),
        "side": "Transaction Debit or Credit",
        "gross": "Gross Transaction Amount",
        "currency": "Gross Transaction Currency",
        "fee": sheet.first("Fee Amount"),
        "fee_side": sheet.first("Fee Amount") and "Fee Debit or Credit",
        "fee_currency": sheet.first("Fee Currency"),
        "status": sheet.first("Transactional Status"),
    }
    sheet.bind(columns, figures=["gross", "fee"])
    if sheet.has("status"):
        sheet.report.layout = "PayPal's transaction detail report"
    for number, cells in enumerate(sheet.table.above, 1):
        if cells and cells[0].strip() == "SH":
            _widen_period(sheet, cells, number)
    return sheet.rows(lambda: _report_row(sheet))


def read_activity(sheet: Sheet) -> Iterator[ReportRow]:
    columns = {
        "kind": sheet.first("Type", "Description") or "Type",
        "id": "Transaction ID",
        "parent": sheet.first("Reference Txn ID"),
        "date": "Date",
        "time": sheet.first("Time"),
        "zone": sheet.first("Time Zone"),
        "gross": sheet.first("Gross", "Amount") or "Gross",
        "currency": "Currency",
        "fee": sheet.first("Fee"),
        "status": sheet.first("Status"),
        "impact": sheet.first("Balance Impact"),
    }
    sheet.bind(columns, figures=["gross", "fee"])
    return sheet.rows(lambda: _activity_row(sheet))


def _report_row(sheet: Sheet) -> ReportRow | None:
    row_type = plain(sheet.text("type")).upper()
    if row_type != "SB":
        if row_type == "SH":
            _widen_period(sheet, sheet.cells, sheet.number)
        elif row_type == "CH":
            raise Invalid(f"Row {sheet.number} starts other columns. Import each report alone.")
        elif row_type not in _FRAME:
            if sheet.is_remark():
                return None
            raise sheet.fault("type", f"{quoted(row_type)} is not one of PayPal's row types.")
        sheet.report.count -= 1
        return None
    code = sheet.text("kind").upper()
    if not code:
        raise sheet.fault("kind", "This is empty, so it is not known what the row is.")
    if _moved_nothing(sheet, code):
        return None
    currency = sheet.currency("currency")
    gross = _sided(sheet, "side", sheet.amount("gross", currency, places=_HUNDREDTHS))
    fee = sheet.amount_or_zero("fee", currency, places=_HUNDREDTHS)
    if fee and sheet.currency("fee_currency", currency) != currency:
        raise sheet.fault("fee_currency", f"The fee is not in {currency}, as its transaction is.")
    if not sheet.text("date") and sheet.has("started"):
        sheet.cells[sheet.places["date"]] = sheet.text("started")
    parent = sheet.id("parent") if sheet.text("parent_type").upper() in ("TXN", "") else ""
    return _row(sheet, code, parent, gross, fee and -_sided(sheet, "fee_side", fee), currency)


def _activity_row(sheet: Sheet) -> ReportRow | None:
    if sheet.is_remark():
        return None
    word = plain(sheet.text("kind"))
    endings = (code for ending, code in _ENDINGS.items() if word.endswith(ending))
    code = _CODES.get(word) or next(endings, "")
    if _moved_nothing(sheet, code, memo=plain(sheet.text("impact")) == "memo"):
        return None
    currency = sheet.currency("currency")
    gross, fee = sheet.amount("gross", currency), -sheet.amount_or_zero("fee", currency)
    return _row(sheet, code, sheet.id("parent"), gross, fee, currency)


def _moved_nothing(sheet: Sheet, code: str, *, memo: bool = False) -> bool:
    """Leave out a row that moved no money. A pending hold and its "denied" release do move some."""
    known = code in _KINDS or code[:3] in _KINDS
    if known and sheet.text("status").lower() in _UNSETTLED:
        sheet.leave_out("pending or denied")
    elif memo or code.startswith(_AUTHORISATIONS):
        sheet.leave_out("no money moved")
    else:
        return False
    return True


def _row(sheet: Sheet, code: str, parent: str, gross: int, fee: int, currency: str) -> ReportRow:
    kind = _KINDS.get(code) or _KINDS.get(code[:3], Kind.OTHER)
    if kind is Kind.DISPUTE and gross > 0:
        kind = Kind.DISPUTE_REVERSAL
    elif (kind is Kind.REFUND and gross > 0) or (kind is Kind.PAYMENT and gross < 0):
        kind = Kind.OTHER  # the merchant was the buyer
    own = sheet.id("id")
    if not own and kind is Kind.REFUND:
        raise sheet.fault("id", "This refund has no id.")
    return ReportRow(
        kind=kind,
        entry=own and f"{own[:250]}:{'DR' if gross < 0 else 'CR'}",
        reference=parent if kind is Kind.CONVERSION else own,
        payment={Kind.PAYMENT: own, Kind.CONVERSION: ""}.get(kind, parent),
        at=sheet.time(kind),
        amount_minor=gross,
        currency=currency,
        settled_minor=gross,
        settled_currency=currency,
        fee_minor=fee,
        number=sheet.number,
    )


def _sided(sheet: Sheet, key: str, amount: int) -> int:
    side = sheet.text(key).upper()
    if side not in ("CR", "DR"):
        raise sheet.fault(key, f"{quoted(side)} is neither CR nor DR.")
    return abs(amount) if side == "CR" else -abs(amount)


def _widen_period(sheet: Sheet, cells: list[str], number: int) -> None:
    """Widen the report's period by a section's header, which gives its first and last second."""
    try:
        start, last = (sheet.notation.time(text.strip()) for text in cells[1:3])
    except (Invalid, ValueError):
        sheet.report.notes.append(f"Row {number} does not state a period that can be read.")
        return
    end = last + timedelta(seconds=1)
    earlier, later = sheet.report.period or (start, end)
    if start > later or end < earlier:
        raise Invalid(
            f"Row {number} starts a period that does not adjoin those above, so the days between"
            " would pass for covered. Import each report alone."
        )
    sheet.report.period = min(start, earlier), max(end, later)
