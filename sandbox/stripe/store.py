"""Keeps a Stripe account's records, their indexes and its balance."""

import secrets
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from copy import copy
from decimal import Decimal
from typing import Any, TypeVar, cast

from sandbox.common.errors import SandboxError
from sandbox.common.records import FINAL, PaymentRecord
from sandbox.common.state import Clock, State
from sandbox.common.webhooks import Event
from sandbox.stripe.amounts import check_amount, rate_between_units, rounded
from sandbox.stripe.records import (
    Adjustment,
    Charge,
    Customer,
    Dispute,
    EventRecord,
    Intent,
    Record,
    Refund,
    Transaction,
)

R = TypeVar("R", bound=Record)

OPENING = 10**11
"""What the account held in each currency before its first transaction."""

_TYPES = {
    "partial_capture_reversal": "refund",
    "dispute": "adjustment",
    "dispute_reversal": "adjustment",
    "fee": "stripe_fee",
}


def new_id(prefix: str) -> str:
    """Make a random id, so that a restarted sandbox never repeats one that a database holds."""
    return f"{prefix}_{secrets.token_hex(12)}"


def position(record: Record) -> tuple[int, int]:
    return record.created, record.serial


def missing(kind: str, reference: str, *, param: str = "id") -> SandboxError:
    """Refuse an unknown id, with a 404 if it was in the path and a 400 if in a parameter."""
    status = 404 if param == "id" else 400
    message = f"No such {kind}: '{reference}'"
    return SandboxError(message, status, code="resource_missing", param=param)


class Store(State):
    def __init__(self, clock: Clock | None, webhook_secret: str) -> None:
        super().__init__(clock)
        self.webhook_secret = webhook_secret
        self.account_id = ""
        self.request_key: str | None = None  # the idempotency key of the work under way
        self.records: dict[str, Record] = {}
        self.balance: Counter[str] = Counter()
        self.opening: dict[str, int] = {}
        self.rates: dict[str, tuple[str, Decimal]] = {}  # what a currency settles in, and at what
        self._timelines: dict[tuple[str, str], list[Record]] = {}

    def available(self, currency: str) -> int:
        return self.opening.get(currency, OPENING) + self.balance[currency]

    def add(self, record: R, *owners: str | None) -> R:
        """Keep a record, on the account's timeline and on that of each owner."""
        record.serial = next(self._serials)
        self.records[record.id] = record
        for owner in ("", *filter(None, owners)):
            timeline = self._timelines.setdefault((record.kind, owner), [])
            timeline.insert(bisect(timeline, position(record), key=position), record)
        return record

    def remove(self, record: Record) -> None:
        """Forget a record, which must have no owner."""
        del self.records[record.id]
        self._timelines[record.kind, ""].remove(record)

    def timeline(self, kind: type[R], owner: str = "") -> Sequence[R]:
        """Return the account's or one owner's records of a kind, oldest first."""
        return cast(Sequence[R], self._timelines.get((kind.kind, owner), ()))

    def get(self, kind: type[R], reference: str, *, param: str = "id") -> R:
        record = self.records.get(reference)
        if not isinstance(record, kind):
            raise missing(kind.kind, reference, param=param)
        return record

    def payment_of(self, reference: str) -> str | None:
        """Find the id of the charge that any id leads to."""
        match self.records.get(reference):
            case Charge():
                return reference
            case Intent(latest_charge=charge) | Refund(charge=charge) | Dispute(charge=charge):
                return charge
        return None

    def payment(self, reference: str) -> Charge:
        return self.get(Charge, self.payment_of(reference) or reference)

    def payment_record(self, charge: Charge) -> PaymentRecord:
        refunds = tuple(refund.record() for refund in self.timeline(Refund, charge.id))
        paid = (r for r in refunds if r.status not in FINAL and r.source != "release")
        return PaymentRecord(
            id=charge.id,
            intent=charge.intent,
            customer=charge.customer,
            currency=charge.currency,
            amount=charge.amount,
            captured=charge.amount_captured,
            cancelled=charge.cancelled,
            refunded=sum(refund.amount for refund in paid),
            refunds=refunds,
        )

    def emit(self, event_type: str, subject: Record) -> None:
        event = EventRecord(
            id=new_id("evt"),
            created=self.now(),
            type=event_type,
            subject=copy(subject),
            payment=self.payment_of(subject.id) or "",
            idempotency_key=self.request_key,
        )
        self.add(event, event.payment)
        self.events.append(Event(id=event.id, type=event_type, payment=event.payment))

    def post(
        self,
        source: Charge | Refund | Dispute | None,
        amount: int,
        *,
        category: str,
        currency: str = "",
        fee: int = 0,
        fee_percent: int = 0,
        created: int | None = None,
    ) -> Transaction:
        """Move the balance, at today's rate. `fee` is in the currency of that balance.

        What belongs to no payment has no `source`, names its `currency` and is not converted.
        """
        original = currency = source.currency if source else currency
        rate, settled = None, amount
        if source and original in self.rates:
            currency, rate = self.rates[original]
            rate = rate_between_units(rate, original, currency)
            settled = rounded(amount * rate, currency)
        transaction = Transaction(
            id=new_id("txn"),
            created=self.now() if created is None else created,
            source=source.id if source else None,
            amount=settled,
            fee=rounded(fee + settled * fee_percent // 100, currency),
            currency=currency,
            original_amount=amount,
            original_currency=original,
            rate=rate,
            type=_TYPES.get(category, category),
            category=category,
        )
        self.balance[currency] += transaction.amount - transaction.fee
        return self.add(transaction, transaction.source)

    def adjust_balance(
        self, customer: Customer, *, amount: int, currency: str, **details: Any
    ) -> Adjustment:
        """Change a customer's invoice balance. A credit is negative."""
        check_amount(abs(amount), currency)
        earlier = self.timeline(Adjustment, customer.id)
        adjustment = Adjustment(
            id=new_id("cbtxn"),
            created=self.now(),
            customer=customer.id,
            amount=amount,
            currency=currency,
            ending_balance=amount + sum(a.amount for a in earlier if a.currency == currency),
            **details,
        )
        return self.add(adjustment, customer.id)
