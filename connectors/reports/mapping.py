"""Define what a person says about a report's columns, for layouts with no reader of their own."""

from typing import Annotated, Literal, Self
from zoneinfo import available_timezones

from pydantic import Field, field_validator, model_validator

from core.documents import CurrencyCode, Document, Name
from core.tables.table import plain

Names = Annotated[list[Name], Field(max_length=50)]


class Columns(Document):
    """Names the headers. An amount is one column, or a debit and a credit column."""

    kind: Name = Field(description="What sort of row it is, such as a refund or a payment")
    date: Name = Field(description="The date, with or without the time of day")
    time: Name | None = Field(default=None, description="The time of day, if it stands apart")
    zone: Name | None = Field(default=None, description="The time zone, if it stands apart")
    reference: Name | None = Field(
        default=None, description="The gateway's id of the refund or dispute"
    )
    payment: Name | None = Field(default=None, description="The gateway's id of the payment")
    entry: Name | None = Field(default=None, description="An id that no other row has")
    amount: Name | None = Field(default=None, description="The amount as the customer saw it")
    debit: Name | None = Field(
        default=None, description="Money out, if there is no one amount column"
    )
    credit: Name | None = Field(
        default=None, description="Money in, if there is no one amount column"
    )
    currency: Name | None = Field(default=None, description="The customer's currency")
    settled_amount: Name | None = Field(
        default=None, description="The amount in the settled currency"
    )
    settled_debit: Name | None = Field(
        default=None, description="Money out in the settled currency"
    )
    settled_credit: Name | None = Field(
        default=None, description="Money in, in the settled currency"
    )
    settled_currency: Name | None = Field(default=None, description="The currency of the balance")
    fees: Names = Field(default=[], description="Fees in the settled currency, which are added up")

    @model_validator(mode="after")
    def _one_way_to_each_amount(self) -> Self:
        if bool(self.amount) == bool(self.debit or self.credit):
            raise ValueError("Name either an amount column, or debit and credit columns.")
        if self.settled_amount and (self.settled_debit or self.settled_credit):
            raise ValueError("Name either settled_amount, or settled_debit and settled_credit.")
        settled = self.settled_amount or self.settled_debit or self.settled_credit
        if self.settled_currency and not settled:
            raise ValueError("A settled currency needs a column of settled amounts.")
        return self


class Kinds(Document):
    """Lists the words in the kind column. A row with any other word is never read as a refund."""

    refund: Annotated[Names, Field(min_length=1)]
    refund_failure: Names = []
    payment: Names = []
    dispute: Names = []
    dispute_reversal: Names = []
    fee: Names = []
    conversion: Names = []
    payout: Names = []

    @model_validator(mode="after")
    def _one_meaning_each(self) -> Self:
        meanings: dict[str, str] = {}
        for kind, words in self:
            for word in words:
                if meanings.setdefault(plain(word), kind) != kind:
                    raise ValueError(f'"{word}" is both {meanings[plain(word)]} and {kind}.')
        return self


class ColumnMapping(Document):
    columns: Columns
    kinds: Kinds
    currency: CurrencyCode | None = Field(
        default=None, description="For a file with no currency column"
    )
    timezone: Name | None = Field(
        default=None, description="For times without one; else the merchant's"
    )
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal_mark: Literal["point", "comma"] | None = None
    minor_units: bool = Field(default=False, description="Amounts are in cents: 1080 means 10.80")
    fees_negative: bool = Field(default=False, description="A fee that we pay has a minus sign")
    settled_is_net: bool = Field(
        default=False, description="Fees are already off the settled amount"
    )

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        if name and name not in available_timezones():
            raise ValueError('Use a time zone name such as "Europe/London".')
        return name


STARTERS = {
    "adyen": ColumnMapping(
        columns=Columns(
            kind="Type",
            date="Creation Date",
            zone="TimeZone",
            reference="Modification Reference",
            payment="Psp Reference",
            debit="Gross Debit (GC)",
            credit="Gross Credit (GC)",
            currency="Gross Currency",
            settled_debit="Net Debit (NC)",
            settled_credit="Net Credit (NC)",
            settled_currency="Net Currency",
            fees=["Commission (NC)", "Markup (NC)", "Scheme Fees (NC)", "Interchange (NC)"],
        ),
        kinds=Kinds(
            refund=["Refunded"],
            refund_failure=["RefundedReversed"],
            payment=["Settled"],
            dispute=["Chargeback", "SecondChargeback"],
            dispute_reversal=["ChargebackReversed"],
            fee=["Fee", "InvoiceDeduction", "PaymentCost"],
            payout=["MerchantPayout"],
        ),
        settled_is_net=True,
    ),
    "square": ColumnMapping(
        columns=Columns(
            kind="Event Type",
            date="Date",
            time="Time",
            zone="Time Zone",
            payment="Payment ID",
            amount="Total Collected",
            fees=["Fees"],
        ),
        kinds=Kinds(refund=["Refund"], payment=["Payment"]),
        fees_negative=True,
    ),
}
"""A file with these columns needs no mapping. They are also examples to start from."""
