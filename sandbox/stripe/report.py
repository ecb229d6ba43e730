"""Writes the itemised balance report, as the CSV file that a person downloads."""

import csv
import io
from collections.abc import Iterable
from datetime import UTC, datetime

from sandbox.stripe.amounts import in_major_units
from sandbox.stripe.records import Charge, Transaction
from sandbox.stripe.store import Store

COLUMNS = (
    *("balance_transaction_id", "created_utc", "available_on_utc", "currency", "gross", "fee"),
    *("net", "reporting_category", "source_id", "customer_facing_amount"),
    *("customer_facing_currency", "charge_id", "payment_intent_id"),
)


def itemised(store: Store, transactions: Iterable[Transaction]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    writer.writerows(_cells(store, transaction) for transaction in transactions)
    return text.getvalue()


def _cells(store: Store, transaction: Transaction) -> tuple[object, ...]:
    created = f"{datetime.fromtimestamp(transaction.created, UTC):%Y-%m-%d %H:%M:%S}"
    gross, fee, currency = transaction.amount, transaction.fee, transaction.currency
    payment = store.payment_of(transaction.source or "")
    seen = in_major_units(transaction.original_amount, transaction.original_currency)
    return (
        *(transaction.id, created, created, currency),
        *(in_major_units(amount, currency) for amount in (gross, fee, gross - fee)),
        *(transaction.category, transaction.source),
        *((seen, transaction.original_currency) if payment else (None, None)),
        *(payment, payment and store.get(Charge, payment).intent),
    )
