"""Define all that an assessment rests on. It is stored with the case, so it names no person.

Stored facts are read by every later release: a new field needs a default.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Status = Literal["pending", "shipped", "delivered", "cancelled"]
Destination = Literal["original", "store_credit", "other"]


@dataclass(frozen=True, kw_only=True, slots=True)
class Tax:
    amount_minor: int
    rate: str = ""  # a label such as "20%"; never used to calculate
    country: str = ""


@dataclass(frozen=True, kw_only=True, slots=True)
class Period:
    start: datetime
    end: datetime


@dataclass(frozen=True, kw_only=True, slots=True)
class Line:
    id: str
    title: str
    quantity: int
    unit_price_minor: int
    sku: str = ""
    discount_minor: int = 0  # for the whole line, as charged
    taxes: tuple[Tax, ...] = ()  # for the whole line, as charged
    tags: tuple[str, ...] = ()
    delivered_at: datetime | None = None
    period: Period | None = None
    returned_elsewhere: int = 0
    status: Status | None = None  # None is the order's


@dataclass(frozen=True, kw_only=True, slots=True)
class Shipping:
    amount_minor: int = 0
    taxes: tuple[Tax, ...] = ()


@dataclass(frozen=True, kw_only=True, slots=True)
class Sale:
    """An order as it was charged."""

    currency: str
    status: Status
    placed_at: datetime
    lines: tuple[Line, ...]
    delivered_at: datetime | None = None
    tax_included: bool = False
    discount_minor: int = 0
    shipping: Shipping = Shipping()
    flags: tuple[str, ...] = ()
    account_type: str = "consumer"
    contract: str = ""

    def status_of(self, line: Line) -> Status:
        return line.status or self.status

    def delivery_of(self, line: Line) -> datetime | None:
        """Return when a line was delivered. One that is behind its order does not take its date."""
        behind = line.status not in (None, "delivered", self.status)
        return line.delivered_at or (None if behind else self.delivered_at)


@dataclass(frozen=True, kw_only=True, slots=True)
class Tender:
    """One payment, as an assessment sees it."""

    reference: str
    currency: str
    paid_minor: int  # captured; while `uncaptured`, authorised
    available_minor: int  # what a new refund may take
    created_at: datetime
    smallest_minor: int = 1  # its gateway pays only multiples of this
    uncaptured: bool = False
    manual: bool = False  # a person sends the money back, as with a gift card
    unexplained_minor: int = 0  # outside refunds of which nobody has said what they were for
    disputed_minor: int = 0  # the part of that which disputes took
    duplicate_minor: int = 0  # refunded or reserved because this payment was a duplicate
    kept_fee_minor: int = 0  # by our refunds of it that had no order to go by
    credit_balance: bool = False  # paid from the customer's credit at the gateway
    stated_minor: int | None = None  # if the order is in another currency: what it says was paid


@dataclass(frozen=True, kw_only=True, slots=True)
class AskedLine:
    line: str
    quantity: int
    condition: str = ""


@dataclass(frozen=True, kw_only=True, slots=True)
class Ask:
    """What was requested. With no lines, shipping or amount, it asks for all that remains."""

    reason: str
    requested_at: datetime
    lines: tuple[AskedLine, ...] = ()
    shipping: bool = False
    amount_minor: int | None = None
    currency: str | None = None
    destination: Destination = "original"
    payment: str | None = None  # the reference of one of the tenders
    duplicate_of: str | None = None  # the payment that stays
    cancel_at: datetime | None = None
    dates_vouched: bool = True  # by a person, or by a client that is believed
    adjustment_minor: int = 0  # a reviewer keeps more of a return (below zero), or waives fees

    @property
    def names_items(self) -> bool:
        return bool(self.lines) or self.shipping

    @property
    def is_bare_amount(self) -> bool:
        return self.amount_minor is not None and not self.names_items


@dataclass(frozen=True, kw_only=True, slots=True)
class Portion:
    """What one refund uses up of one line, or of the shipping. Kept fees are part of it."""

    line: str | None  # None is the shipping
    units: int = 0
    net_minor: int = 0
    taxes_minor: tuple[int, ...] = ()  # in the order of the line's taxes
    taken_back_minor: int = 0  # discount lost on the units kept, which are now worth that much more


@dataclass(frozen=True, kw_only=True, slots=True)
class Usage:
    """What one refund uses up of its order."""

    portions: tuple[Portion, ...] = ()
    overpayment_minor: int = 0  # paid above the order's total, and given back
    written_off_minor: int = 0  # never paid, and taken off this refund
    outside: bool = False  # made elsewhere, so its units are among those `returned_elsewhere`


@dataclass(frozen=True, kw_only=True, slots=True)
class ReceivedLine:
    """Goods that came back for this case."""

    line: str
    quantity: int
    condition: str = ""
    deduction_minor: int = 0


@dataclass(frozen=True, kw_only=True, slots=True)
class PastCase:
    """Another case of the same customer that is open or paid."""

    requested_at: datetime
    reason: str
    amount_minor: int
    currency: str
    same_order: bool


@dataclass(frozen=True, kw_only=True, slots=True)
class History:
    """The customer's past year."""

    cases: tuple[PastCase, ...] = ()
    orders: int = 0
    refunded_orders: int = 0  # not counting this one
    chargebacks: int = 0


@dataclass(frozen=True, kw_only=True, slots=True)
class Facts:
    ask: Ask
    timezone: str  # the merchant's
    sale: Sale | None  # None for a payment without an order
    tenders: tuple[Tender, ...]
    original: Tender | None = None  # the payment that `ask.duplicate_of` names, if it was found
    same_payer: bool = False  # whether `original` was paid by the same customer
    used: tuple[Usage, ...] = ()  # by approved refunds, and by outside ones that were explained
    refunded_by_us_minor: int = 0  # approved or paid on this order or payment, by other cases
    refunded_for_reason_minor: int = 0  # the part of that which had this request's reason
    received: tuple[ReceivedLine, ...] | None = None  # None until goods arrive
    return_shipped: bool = False
    label_missing: bool = False  # the return label was ours to buy, and the customer got none
    made_at: datetime | None = None  # when the case was; `ask.requested_at` can be earlier
    history: History = History()
    requester: str = ""  # the client's name; "" for a person
