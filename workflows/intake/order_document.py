"""An order as integrations write it."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from core.documents import (
    Amount,
    Composed,
    CurrencyCode,
    Document,
    Email,
    Name,
    Time,
    Title,
    Word,
    minor,
)
from core.errors import Invalid
from policies import facts
from policies.sales import validate_sale

MAX_LINES = 5000
MAX_PAYMENTS = 20
MAX_QUANTITY = 1_000_000

Words = Annotated[list[Word], Field(max_length=100)]


class OrderTax(Document):
    amount: Amount
    rate: Word | None = None
    country: Word | None = None


class Taxed(Document):
    tax: Amount | None = None
    taxes: Annotated[list[OrderTax], Field(max_length=20)] | None = None

    def charged_taxes(self, currency: str, path: str) -> tuple[facts.Tax, ...]:
        if self.taxes and self.tax is not None:
            raise Invalid("Give either tax or taxes.", field=f"{path}.taxes")
        if not self.taxes and self.tax is None:
            return ()
        if not self.taxes:
            tax_minor = minor(self.tax, currency, field=f"{path}.tax")
            return (facts.Tax(amount_minor=tax_minor),) if tax_minor else ()
        return tuple(
            facts.Tax(
                amount_minor=minor(tax.amount, currency, field=f"{path}.taxes[{index}].amount"),
                rate=tax.rate or "",
                country=tax.country or "",
            )
            for index, tax in enumerate(self.taxes)
        )


class ServicePeriod(Document):
    start: Time
    end: Time


class OrderLine(Taxed):
    id: Name
    sku: Annotated[Title, Composed] | None = None
    title: Title = ""
    quantity: Annotated[int, Field(ge=1, le=MAX_QUANTITY)]
    unit_price: Amount
    discount: Amount | None = None
    tags: Words | None = None
    status: facts.Status | None = Field(None, description="For a split shipment. Else the order's.")
    delivered_at: Time | None = None
    period: ServicePeriod | None = None
    returned_elsewhere: Annotated[int, Field(ge=0, le=MAX_QUANTITY)] = 0

    def as_charged(self, currency: str, path: str) -> facts.Line:
        period, discount_minor = self.period, 0
        if self.discount is not None:
            discount_minor = minor(self.discount, currency, field=f"{path}.discount")
        return facts.Line(
            id=self.id,
            sku=self.sku or "",
            title=self.title,
            quantity=self.quantity,
            unit_price_minor=minor(self.unit_price, currency, field=f"{path}.unit_price"),
            discount_minor=discount_minor,
            taxes=self.charged_taxes(currency, path),
            tags=tuple(sorted(set(self.tags))) if self.tags else (),
            status=self.status,
            delivered_at=self.delivered_at,
            period=facts.Period(start=period.start, end=period.end) if period else None,
            returned_elsewhere=self.returned_elsewhere,
        )


def _country(text: str) -> str:
    if not re.fullmatch("[A-Za-z]{2}", text):
        raise ValueError('Use the two letters of ISO 3166, such as "US".')
    return text.upper()


class ShippingAddress(Document):
    name: Title | None = None
    company: Title | None = None
    line1: Name
    line2: Title | None = None
    city: Title | None = None
    region: Title | None = None
    postal_code: Title | None = None
    country: Annotated[str, Field(examples=["US"]), AfterValidator(_country)]
    phone: Title | None = None


class OrderShipping(Taxed):
    amount: Amount
    address: ShippingAddress | None = Field(None, description="Needed only for a return label.")


class OrderCustomer(Document):
    id: Name | None = None
    email: Email | None = None
    account_type: Word | None = None
    contract: Word | None = None
    locale: Word | None = None


class StatedPayment(Document):
    connection: Word | None = Field(None, description="Needed only with several gateways.")
    reference: Name = Field(description="The gateway's id: for Stripe, a charge or an intent.")
    amount: Amount


class OrderDocument(Document):
    reference: Name
    currency: CurrencyCode
    status: facts.Status
    placed_at: Time
    delivered_at: Time | None = None
    customer: OrderCustomer
    tax_included: bool = False
    lines: Annotated[list[OrderLine], Field(min_length=1, max_length=MAX_LINES)]
    discount: Amount | None = None
    shipping: OrderShipping | None = None
    payments: Annotated[list[StatedPayment], Field(max_length=MAX_PAYMENTS)]
    flags: Words | None = None

    def sale(self) -> facts.Sale:
        """Convert the order to a validated `Sale`, with amounts in minor units."""
        currency, shipping = self.currency, facts.Shipping()
        if self.shipping:
            shipping = facts.Shipping(
                amount_minor=minor(self.shipping.amount, currency, field="shipping.amount"),
                taxes=self.shipping.charged_taxes(currency, "shipping"),
            )
        sale = facts.Sale(
            currency=currency,
            status=self.status,
            placed_at=self.placed_at,
            delivered_at=self.delivered_at,
            tax_included=self.tax_included,
            lines=tuple(
                line.as_charged(currency, f"lines[{index}]")
                for index, line in enumerate(self.lines)
            ),
            discount_minor=minor(self.discount, currency, field="discount"),
            shipping=shipping,
            flags=tuple(sorted(set(self.flags or ()))),
            account_type=self.customer.account_type or "consumer",
            contract=self.customer.contract or "",
        )
        validate_sale(sale)
        return sale
