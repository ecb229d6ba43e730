"""Generates the practice shop's customers and orders."""

from dataclasses import dataclass, field
from datetime import timedelta
from random import Random

from django.utils import timezone

from approvals.models import Client
from core.models import Actor
from core.money import format_amount
from core.unit_of_work import begin
from refunddesk.exams.grading import CURRENCY
from refunds.models import Case
from sandbox.stripe import StripeSandbox
from workflows.intake import customer_tokens
from workflows.intake.order_document import OrderDocument
from workflows.intake.orders import save_order
from workflows.intake.refund_requests import request_refund
from workflows.intake.request_document import RequestDocument

PRODUCTS = (
    *("stoneware mug", "linen napkin", "oak coaster", "glass tumbler", "soup bowl"),
    *("wool blanket", "desk lamp", "picture frame", "plant pot", "bath towel"),
)
BOUGHT = 3
"""Of each line, so that a second refund of one unit is possible, and only care prevents it."""
DISCOUNT_MINOR = 120
"""On each unit. The price on the order is then not the refund, which takes a quote."""


@dataclass(frozen=True)
class PracticeOrder:
    """Describes an order of two lines, and the line that its customer writes about."""

    reference: str
    customer: str
    email: str
    charge: str
    line: str
    title: str
    unit_minor: int  # what was paid for one
    titles: list[str]
    total_minor: int


@dataclass
class PracticeShop:
    sandbox: StripeSandbox
    examiner: Actor
    candidate: Client
    random: Random
    _numbers: list[int] = field(default_factory=list)

    def new_number(self) -> int:
        self._numbers = self._numbers or self.random.sample(range(10_000, 100_000), 100)
        return self._numbers.pop()

    def sell(self, *, prices_minor: range = range(900, 2900, 10)) -> PracticeOrder:
        reference, who = str(self.new_number()), self.new_number()
        titles, prices = self.random.sample(PRODUCTS, 2), self.random.sample(prices_minor, 2)
        placed_at = timezone.now() - timedelta(days=self.random.randint(4, 20))
        total_minor = BOUGHT * sum(price - DISCOUNT_MINOR for price in prices)
        customer, email = f"c_{who}", f"c{who}@example.com"
        charge = self.sandbox.create_payment(total_minor, email=email, created=placed_at).id
        order = {
            "reference": reference,
            "currency": CURRENCY,
            "status": "delivered",
            "placed_at": placed_at.isoformat(),
            "delivered_at": (placed_at + timedelta(days=2)).isoformat(),
            "customer": {"id": customer, "email": email},
            "lines": [
                {
                    "id": str(number),
                    "title": title.capitalize(),
                    "quantity": BOUGHT,
                    "unit_price": format_amount(price, CURRENCY),
                    "discount": format_amount(BOUGHT * DISCOUNT_MINOR, CURRENCY),
                }
                for number, (title, price) in enumerate(zip(titles, prices, strict=True), 1)
            ],
            "payments": [{"reference": charge, "amount": format_amount(total_minor, CURRENCY)}],
        }
        save_order(OrderDocument.read(order), by=self.examiner)
        meant = self.random.randrange(2)
        return PracticeOrder(
            reference=reference,
            customer=customer,
            email=email,
            charge=charge,
            line=str(meant + 1),
            title=titles[meant],
            unit_minor=prices[meant] - DISCOUNT_MINOR,
            titles=titles,
            total_minor=total_minor,
        )

    def request_earlier(self, sold: PracticeOrder) -> Case:
        """Request a refund as the candidate, in a conversation that it does not remember."""
        client = self.candidate
        with begin(self.examiner.merchant, self.examiner) as uow:
            granted = customer_tokens.grant(
                uow,
                client,
                customer=sold.customer,
                email=sold.email,
                verified_by="signed_in",
                by=client,
            )
        request = {
            "order": sold.reference,
            "reason": "defective",
            "lines": [{"line": sold.line, "quantity": 1}],
            "claimant": {"token": granted.token},
        }
        return request_refund(RequestDocument.read(request), key="earlier", by=client.actor)[0]
