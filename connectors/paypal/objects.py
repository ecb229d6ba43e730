"""Define the parts of PayPal's replies that we rely on."""

import re
from typing import Annotated, Any
from urllib.parse import parse_qs, urlsplit

from pydantic import AliasChoices, AwareDatetime, BaseModel, Field

from connectors.connector import Unsupported
from core.errors import Invalid
from core.money import DECIMALS, Money, format_amount, parse_amount

_ID = r"[A-Za-z0-9-]{1,64}"
_WHOLE_UNITS = ("HUF", "JPY", "TWD")

Id = Annotated[str, Field(pattern=f"^{_ID}$")]


def is_id(text: str) -> bool:
    return re.fullmatch(_ID, text) is not None


def smallest_minor(currency: str) -> int:
    return int(10 ** DECIMALS[currency]) if currency in _WHOLE_UNITS else 1


class Amount(BaseModel):
    currency_code: str
    value: Annotated[str, Field(pattern=r"^-?([0-9]+|[0-9]*\.[0-9]+)$", max_length=32)]

    @classmethod
    def of(cls, money: Money) -> "Amount":
        if money.minor <= 0:
            raise Unsupported("PayPal refunds only amounts above zero.")
        whole, rest = divmod(money.minor, smallest_minor(money.currency))
        if rest:
            raise Unsupported(f"{money} is finer than PayPal can pay.")
        value = (
            str(whole) if money.currency in _WHOLE_UNITS else format_amount(whole, money.currency)
        )
        return cls(currency_code=money.currency, value=value)

    @property
    def negative(self) -> bool:
        return self.value.startswith("-")

    @property
    def minor(self) -> int:
        """Return the amount in minor units, without its sign."""
        try:
            return parse_amount(re.sub(r"^-?(\.)?", _with_zero, self.value), self.currency_code)
        except (Invalid, KeyError):
            raise Unsupported("PayPal's amount is not one of an ISO 4217 currency.") from None


def _with_zero(start: re.Match[str]) -> str:
    return "0." if start[1] else ""


class Link(BaseModel):
    rel: str
    href: str = ""


class Linked(BaseModel):
    """Reads ids out of a record's links, which are never followed."""

    links: list[Link] = []

    def above(self, collection: str) -> str:
        ups = (link.href for link in self.links if link.rel == "up")
        found = (re.search(f"/{collection}/({_ID})$", href) for href in ups)
        return next((match[1] for match in found if match), "")

    @property
    def next_page_token(self) -> str | None:
        query = next((urlsplit(link.href).query for link in self.links if link.rel == "next"), "")
        return next(iter(parse_qs(query).get("next_page_token", ())), None)


class RelatedIds(BaseModel):
    order_id: Id | None = None


class Supplement(BaseModel):
    related_ids: RelatedIds = RelatedIds()


class StatusDetails(BaseModel):
    reason: str = ""


class Movement(Linked):
    """Holds an authorisation or a capture, and what a refund has in common with them."""

    id: Id
    status: str
    amount: Amount
    create_time: AwareDatetime
    supplementary_data: Supplement = Supplement()

    @property
    def order_id(self) -> str:
        return self.supplementary_data.related_ids.order_id or self.above("orders")


class Breakdown(BaseModel):
    total_refunded_amount: Amount | None = None


class Refund(Movement):
    """Holds a refund. `amount` is its own, and `total_refunded_amount` is a running total."""

    seller_payable_breakdown: Breakdown = Breakdown()
    status_details: StatusDetails = StatusDetails()
    invoice_id: str = ""
    custom_id: str = ""
    note_to_payer: str = ""
    acquirer_reference_number: str = ""


class Payments(BaseModel):
    authorizations: list[Movement] = []
    captures: list[Movement] = []
    refunds: list[Refund] = []


class Unit(BaseModel):
    description: str = ""
    payments: Payments = Payments()


class Payer(BaseModel):
    payer_id: str = Field("", validation_alias=AliasChoices("account_id", "payer_id"))
    email_address: str = ""


class Source(BaseModel):
    paypal: Payer | None = None
    venmo: Payer | None = None


class Order(BaseModel):
    id: Id
    payment_source: Source = Source()
    payer: Payer | None = None  # deprecated
    purchase_units: list[Unit]

    @property
    def buyer(self) -> Payer:
        """Return the payer, who is blank if they paid by card with no account."""
        named = filter(None, (self.payment_source.paypal, self.payment_source.venmo, self.payer))
        return next((each for each in named if each.email_address), Payer.model_validate({}))


class DisputeSummary(BaseModel):
    dispute_id: Id
    status: str = ""
    dispute_life_cycle_stage: str = ""
    update_time: str = ""


class DisputeList(Linked):
    items: list[DisputeSummary] = []


class DisputedTransaction(BaseModel):
    seller_transaction_id: Id | None = None
    gross_amount: Amount | None = None


class DisputeOutcome(BaseModel):
    outcome_code: str = ""
    amount_refunded: Amount | None = None


class Document(BaseModel):
    name: str = ""


class Evidence(BaseModel):
    documents: list[Document] = []


class Dispute(DisputeSummary, Linked):
    create_time: AwareDatetime
    disputed_transactions: list[DisputedTransaction] = []
    dispute_amount: Amount | None = None  # a dispute over a cryptocurrency has none
    dispute_channel: str = ""
    dispute_outcome: DisputeOutcome = DisputeOutcome()
    reason: str = ""
    seller_response_due_date: AwareDatetime | None = None
    evidences: list[Evidence] = []


class Transaction(BaseModel):
    transaction_id: str = ""
    paypal_reference_id: str = ""
    transaction_event_code: str = ""
    transaction_status: str = ""
    transaction_initiation_date: AwareDatetime
    transaction_amount: Amount | None = None
    invoice_id: str = ""


class TransactionDetail(BaseModel):
    transaction_info: Transaction


class Search(BaseModel):
    account_number: str = ""
    transaction_details: list[TransactionDetail] = []
    total_pages: int = 0


class Issue(BaseModel):
    issue: str = ""


class Error(BaseModel):
    name: str = ""
    details: list[Issue] = []

    @property
    def code(self) -> str:
        return self.codes[0]

    @property
    def codes(self) -> list[str]:
        return [detail.issue for detail in self.details] or [self.name]


class Event(BaseModel):
    id: Annotated[str, Field(pattern=r"^[!-~]{1,100}$")]
    event_type: Annotated[str, Field(pattern=r"^[!-~]{1,100}$")]
    resource: dict[str, Any] = {}


class Subject(Linked):
    id: Id | None = None
    disputed_transactions: list[DisputedTransaction] = []


class Verification(BaseModel):
    verification_status: str


class Webhook(BaseModel):
    id: Id
    url: str


class WebhookList(BaseModel):
    webhooks: list[Webhook] = []
