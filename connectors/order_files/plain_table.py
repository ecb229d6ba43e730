"""Read a plain table with one order line a row."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from connectors.order_files import plain_columns
from connectors.order_files.entries import Entry, paid_by_hand
from connectors.order_files.groups import entries
from connectors.order_files.options import Options
from connectors.order_files.rows import BadCell, Layout, OrderRows, identifier, stamp
from core.errors import Invalid
from core.money import format_amount
from core.tables.notation import Notation
from core.tables.table import Row, Table, plain
from core.tables.text import quoted

STATUSES = ("pending", "shipped", "delivered", "cancelled")

_LINE_FIELDS = {key for path, key in plain_columns.PATHS.items() if path.startswith("lines.")}

Json = dict[str, Any]


def read(table: Table, layout: Layout, notation: Notation, options: Options) -> Iterator[Entry]:
    words = {
        plain_columns.field_named(key): {plain(theirs): ours for theirs, ours in pairs.items()}
        for key, pairs in (options.mapping.values.items() if options.mapping else ())
    }
    rows = table.rows(layout.columns)
    if words:
        rows = (_translated(row, words) for row in rows)
    return entries(rows, layout, notation, _build)


def _translated(row: Row, words: dict[str, dict[str, str]]) -> Row:
    for key in words.keys() & row.cells.keys():
        row.cells[key] = words[key].get(plain(row.cells[key]), row.cells[key])
        if not row.cells[key]:
            del row.cells[key]
    return row


def _build(order: OrderRows) -> Entry:
    document = {"reference": order.reference, "currency": order.read_currency()}
    lines = order.each(lambda row: _line(order, row))
    for position, line in enumerate(lines, 1):
        line.setdefault("id", str(position))
    payments, whole = _payments(order)
    return order.entry(
        document | _heading(order) | {"lines": lines, "payments": payments},
        lines=order.rows,
        paid_in_full_by=whole,
        names_no_payment=not any("payment_reference" in row.cells for row in order.rows),
        total_minor=order.shared("total", order.minor),
    )


def _heading(order: OrderRows) -> Json:
    def amount(key: str) -> str:
        return format_amount(order.shared(key, order.minor) or 0, order.currency)

    return {
        "status": order.required("status", _status),
        "placed_at": stamp(_placed_at(order)),
        "delivered_at": stamp(order.shared("delivered_at", order.notation.time)),
        "customer": {
            "id": order.shared("customer_id", identifier),
            "email": order.shared("customer_email", str.lower),
            "account_type": order.shared("account_type", str.lower),
            "contract": order.shared("contract", str),
            "locale": order.shared("locale", str),
        },
        "tax_included": bool(order.shared("tax_included", order.notation.truth)),
        "discount": amount("order_discount"),
        "shipping": {"amount": amount("shipping"), "tax": amount("shipping_tax")},
        "flags": order.shared("flags", _words),
    }


def _placed_at(order: OrderRows) -> datetime:
    """Return the order's earliest time. A till stamps each line, so they may differ in one day."""
    found = list(order.stated("placed_at", order.notation.time))
    if not found:
        raise order.bad("placed_at", "This cell is empty.", "missing")
    days = [moment.astimezone(order.notation.zone).date() for _, moment in found]
    for (row, _), day in zip(found, days, strict=True):
        if day != days[0]:
            raise order.disagreement("placed_at", row, found[0][0])
    return min(moment for _, moment in found)


def _line(order: OrderRows, row: Row) -> Json:
    if not _LINE_FIELDS.isdisjoint(order.layout.constants):
        row = Row(row.number, {**order.layout.constants, **row.cells})
    cells, notation = row.cells, order.notation
    line: Json = {
        "quantity": order.needed(row, "quantity", order.quantity),
        "unit_price": order.needed(row, "unit_price", order.amount),
        "sku": cells.get("sku"),
        "title": cells.get("title", ""),
    }
    if "line_id" in cells:
        line["id"] = order.needed(row, "line_id", identifier)
    for key in ("discount", "tax"):
        if key in cells:
            line[key] = order.needed(row, key, order.amount)
    if "tags" in cells:
        line["tags"] = _words(cells["tags"])
    if "returned_elsewhere" in cells:
        line["returned_elsewhere"] = order.needed(row, "returned_elsewhere", notation.whole_number)
    if "line_status" in cells:
        line["status"] = order.needed(row, "line_status", _status)
    if "line_delivered_at" in cells:
        line["delivered_at"] = stamp(order.needed(row, "line_delivered_at", notation.time))
    if "period_start" in cells or "period_end" in cells:
        line["period"] = {
            end: stamp(order.needed(row, f"period_{end}", notation.time))
            for end in ("start", "end")
        }
    return line


def _payments(order: OrderRows) -> tuple[list[Json], dict[str, str] | None]:
    """Return the payments with their amounts, or else the one that paid the order's whole total."""
    constants = order.layout.constants
    found: dict[tuple[str | None, str | None], tuple[Row, int | None]] = {}
    for row in order.rows:
        if "payment_reference" not in row.cells and "payment_amount" not in row.cells:
            continue
        reference = order.cell(row, "payment_reference", identifier)
        connection = row.cells.get("payment_connection", constants.get("payment_connection"))
        minor = order.cell(row, "payment_amount", order.minor)
        order.rows_of.setdefault("payment_reference", row.number)
        first, earlier = found.get((connection, reference), (row, None))
        if earlier is None:
            found[connection, reference] = (row, minor)
        elif minor not in (None, earlier):
            raise order.disagreement("payment_amount", row, first)
    payments = []
    for (connection, reference), (row, minor) in found.items():
        payment = paid_by_hand(order.reference)
        if reference:
            payment = {"reference": reference} | ({"connection": connection} if connection else {})
        if minor is None and len(found) == 1:
            return [], payment
        if minor is None:
            message = "This order has several payments, so each needs its amount."
            raise BadCell(row.number, "payment_amount", message, "missing")
        payments.append(payment | {"amount": format_amount(minor, order.currency)})
    _require_references(order, [reference for _, reference in found if reference])
    return payments, None if payments else paid_by_hand(order.reference)


def _require_references(order: OrderRows, references: list[str]) -> None:
    """Refuse a row that names a gateway but lacks the payment's id. It was not paid by hand."""
    for row in () if references else order.rows:
        if (name := row.cells.get("payment_connection", "manual")) != "manual":
            message = f"A payment through {quoted(name)} needs its reference."
            raise BadCell(row.number, "payment_reference", message, "missing")


def _status(text: str) -> str:
    status = plain(text).replace("canceled", "cancelled")
    if status not in STATUSES:
        raise Invalid(
            f"{quoted(text)} is not one of {', '.join(STATUSES)}."
            ' Translate it under "values" in a --mapping file.'
        )
    return status


def _words(text: str) -> list[str]:
    return sorted({word.strip() for word in re.split(r"[,;|]", text)} - {""})
