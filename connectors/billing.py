"""Define what a gateway that also bills subscriptions must offer."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from connectors.gateway import Gateway, Page


@dataclass(frozen=True, kw_only=True)
class InvoiceFacts:
    """Describes an invoice paid, at least in part, through the gateway or from credit there."""

    reference: str
    subscription: str  # or ""
    payments: Mapping[str, int]  # what each paid, by any of its ids
    paid_outside_minor: int = 0  # recorded at the gateway, but paid in some other way
    order: Mapping[str, Any] | None
    """As `POST /api/v1/orders/` takes it, less the payments. None if it cannot be put that way."""
    created_at: datetime


@dataclass(frozen=True, kw_only=True)
class CreditNote:
    """Records money that has already gone back. Issuing it must move none."""

    invoice: str
    case: str
    currency: str
    refunds: Mapping[str, int]  # amounts by the gateway's ids
    other_minor: int  # repaid as store credit, or by hand


class Ending(StrEnum):
    ENDED = "ended"
    SCHEDULED = "scheduled"  # for the time asked, or an earlier one
    BILLED_SINCE = "billed_since"  # it has a later invoice, so it ends when that period does


class Billing(Gateway):
    @abstractmethod
    def list_invoices(self, *, since: datetime, cursor: str | None) -> Page[InvoiceFacts]:
        """List paid invoices. An account that shows none gives an empty page, not an error."""

    @abstractmethod
    def find_invoices(
        self, *, reference: str = "", email: str = "", payment: str = ""
    ) -> list[InvoiceFacts]:
        """Find invoices by one of: their id or number, the customer's email, a payment's id."""

    @staticmethod
    @abstractmethod
    def is_invoice_id(reference: str) -> bool: ...

    @staticmethod
    def is_credit_balance(reference: str) -> bool:
        """Say whether a payment was made from the customer's credit, and so goes back as credit."""
        return False

    @abstractmethod
    def credited_elsewhere(self, invoice: str) -> list[str]:
        """Describe each credit on an invoice that is neither ours nor a refund of its payment.

        Each names no person, and reads the same every time.
        """

    @abstractmethod
    def issue_credit_note(self, note: CreditNote, *, key: str) -> str:
        """Issue a credit note and return its number. Look first for one that covers this."""

    @abstractmethod
    def end_subscription(self, subscription: str, *, invoice: str, at: datetime | None) -> Ending:
        """End a subscription `at` a time, or now, crediting nothing. It must be safe to repeat."""
