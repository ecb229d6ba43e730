"""Define the fields that we read from Stripe's objects. Only ids and money are required."""

import re
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

_ID = "[A-Za-z0-9_-]{1,255}"


def is_id(text: str) -> bool:
    """Say whether text can stand in a path and still name an object. `search` names a route."""
    return re.fullmatch(_ID, text) is not None and text != "search"


def _id_of(value: Any) -> Any:
    return value.get("id") if isinstance(value, dict) else value or None


def _object_of(value: Any) -> Any:
    return value if isinstance(value, dict) else None


Id = Annotated[str, Field(pattern=f"^{_ID}$")]
Link = Annotated[Id | None, BeforeValidator(_id_of)]
"""An id, whether or not Stripe expanded it into its object."""
Amount = Annotated[int, Field(ge=0)]
Time = Annotated[int, Field(ge=0, lt=2**37)]
IfExpanded = BeforeValidator(_object_of)


class Object(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)


class Resource(Object):
    id: Id


R = TypeVar("R", bound=Resource)


class Listing(Object, Generic[R]):
    data: list[R]
    has_more: bool = False

    @property
    def cursor(self) -> str | None:
        return self.data[-1].id if self.has_more else None


class Contact(Object):
    email: str | None = None


class Method(Object):
    type: str | None = None


class Intent(Resource):
    status: str | None = None
    latest_charge: Link = None


class Charge(Resource):
    amount: Amount
    currency: str
    created: Time
    status: str | None = None
    captured: bool | None = None
    amount_captured: Amount | None = None
    amount_refunded: Amount | None = None
    refunded: bool | None = None
    disputed: bool | None = None
    dispute: Link = None  # only in old API versions, and in mocks that follow them
    payment_intent: Link = None
    expanded_intent: Annotated[Intent | None, IfExpanded] = Field(None, alias="payment_intent")
    customer: Link = None
    expanded_customer: Annotated[Contact | None, IfExpanded] = Field(None, alias="customer")
    billing_details: Contact | None = None
    payment_method_details: Method | None = None
    receipt_email: str | None = None
    description: str | None = None
    transfer_data: dict[str, Any] | None = None
    transfer: Link = None
    source_transfer: Link = None
    transfer_group: str | None = None
    on_behalf_of: Link = None
    application_fee: Link = None
    application_fee_amount: int | None = None
    refunds: Annotated["Listing[Refund] | None", IfExpanded] = None  # its ten latest, if asked for

    @property
    def is_untouched(self) -> bool:
        return self.amount_refunded == 0 and self.disputed is False

    @property
    def is_captured(self) -> bool:
        return self.amount_captured != 0 if self.captured is None else self.captured

    @property
    def collected(self) -> int:
        if not self.is_captured or self.status not in (None, "succeeded", "paid"):
            return 0
        return self.amount if self.amount_captured is None else self.amount_captured

    @property
    def email(self) -> str:
        billing, customer = self.billing_details, self.expanded_customer
        found = (billing and billing.email, self.receipt_email, customer and customer.email)
        return next((email for email in found if isinstance(email, str) and email), "")


class Refund(Resource):
    amount: Amount
    currency: str
    created: Time
    status: str | None = None
    charge: Link = None
    expanded_charge: Annotated[Charge | None, IfExpanded] = Field(None, alias="charge")
    payment_intent: Link = None
    balance_transaction: Link = None
    metadata: dict[str, Any] | None = None
    failure_reason: str | None = None
    pending_reason: str | None = None
    destination_details: dict[str, Any] | None = None


Charge.model_rebuild()


class EvidenceDetails(Object):
    due_by: Time | None = None
    has_evidence: bool | None = None


class Evidence(Object):
    uncategorized_file: Link = None
    uncategorized_text: str | None = None


class DisputedCard(Object):
    case_type: str | None = None


class DisputedMethod(Object):
    card: DisputedCard | None = None


class DisputedFunds(Object):
    amount: int  # negative when withdrawn


class Dispute(Resource):
    amount: Amount
    currency: str
    created: Time
    charge: Link = None
    status: str | None = None
    reason: str | None = None
    evidence: Evidence | None = None
    evidence_details: EvidenceDetails | None = None
    payment_method_details: DisputedMethod | None = None
    balance_transactions: list[DisputedFunds] | None = None
    is_charge_refundable: bool | None = None
    metadata: dict[str, Any] | None = None


class Adjustment(Resource):
    """Holds a change to a customer's invoice balance."""

    amount: int
    currency: str
    type: str | None = None  # "adjustment" when a person or a program made it
    created: Time | None = None
    metadata: dict[str, Any] | None = None


class Funds(Object):
    amount: int
    currency: str


class Balance(Object):
    available: list[Funds]


class BalanceTransaction(Resource):
    reporting_category: str | None = None


class Source(Resource):
    """Holds what moved the balance: a charge, a refund, a dispute, or one of many other things."""

    amount: int | None = None
    amount_captured: int | None = None
    currency: str | None = None
    charge: Link = None


class Movement(BalanceTransaction):
    amount: int
    fee: int = 0
    currency: str
    created: Time
    type: str | None = None
    exchange_rate: float | None = None  # only says that it was converted; never multiplied by
    source: Link = None
    expanded_source: Annotated[Source | None, IfExpanded] = Field(None, alias="source")


class Subject(Object):
    """Holds what an event is about. It keeps its endpoint's API version, so little is assumed."""

    id: Link = None
    charge: Link = None
    latest_charge: Link = None
    payment_intent: Link = None


class Endpoint(Resource):
    url: str
    secret: str | None = Field(None, repr=False)  # only in the reply that creates it


class EventData(Object):
    object: dict[str, Any]


class Event(Resource):
    type: Annotated[str, Field(pattern=r"^[A-Za-z0-9_.\[\]-]{1,100}$")]
    livemode: bool | None = None
    account: str | None = None
    data: EventData | None = None


class PastEvent(Event):
    created: Time
