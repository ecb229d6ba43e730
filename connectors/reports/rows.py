"""Define one movement of a gateway's balance, the same whether from a file or from an API."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    PAYMENT = "payment"
    REFUND = "refund"
    REFUND_FAILURE = "refund_failure"  # a refund's money came back
    DISPUTE = "dispute"
    DISPUTE_REVERSAL = "dispute_reversal"
    FEE = "fee"  # a charge by the gateway that stands alone; it is in the amount, not in the fee
    CONVERSION = "conversion"  # one side of an exchange between two of the gateway's balances
    PAYOUT = "payout"
    OTHER = "other"  # holds, reserves, released authorisations, and whatever we do not know


class ReportRow(NamedTuple):
    """Holds one movement, in ISO 4217 minor units, negative when money leaves the merchant.

    The balance moves by `settled_minor - fee_minor`, in `settled_currency`.
    """

    kind: Kind
    entry: str  # the gateway's id for this row, or ""
    reference: str  # the id of the refund, dispute or payment that moved, or ""
    payment: str  # the id of the payment that it concerns, or ""
    at: datetime  # with a zone, not always UTC
    amount_minor: int  # as the customer saw it; the settled amount where that is not given
    currency: str
    settled_minor: int  # before the fee
    settled_currency: str
    fee_minor: int  # in the settled currency: positive is a cost, negative a fee given back
    number: int  # as a spreadsheet shows it; 0 from an API


@dataclass(kw_only=True)
class Report:
    """Describes an open file. `count`, `period` and `notes` are whole once `rows` is exhausted."""

    provider: str  # a kind of connection, such as "stripe"; "" when read through a mapping
    layout: str  # for people: "PayPal settlement report"
    has_references: bool = True  # false when the file has no column of refund ids
    has_customer_amounts: bool = True  # false when it gives only what was settled
    rows: Iterator[ReportRow] = field(default_factory=lambda: iter(()))
    count: int = 0  # data rows, with those that moved no money and so are not in `rows`
    period: tuple[datetime, datetime] | None = None  # half-open, where the file states one
    notes: list[str] = field(default_factory=list)  # what was inferred or left out, to show
