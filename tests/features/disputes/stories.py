"""A disputed order, and what its owner can see of it."""

from io import BytesIO

from pypdf import PdfReader

from refunddesk.disputes.actions import choose_automatic_rebuttals
from refunds.models import Dispute
from tests.shop import charge_of
from tests.web.desk.visitor import Visitor


class Disputed:
    """100.00 USD was paid. With `refunded`, that much went back before the dispute opened."""

    def __init__(self, shop, refunded=None, *, cents=None, inquiry=False, order=None, **request):
        self.shop, self.order, self.finance = shop, order or shop.sell(), Visitor(shop.finance)
        if refunded:
            shop.request(self.order, amount=refunded, **request)
            shop.work()
        self.charge = charge_of(self.order)
        self.reference = shop.sandbox.open_dispute(self.charge, cents, inquiry=inquiry)

    def learn(self):
        for _ in range(2):  # our own answer makes news too
            self.shop.deliver()
            self.shop.work()
        return self

    def move(self, status):
        self.shop.sandbox.set_dispute_status(self.reference, status)
        self.learn()

    @property
    def row(self):
        return Dispute.of(self.shop.merchant).get(reference=self.reference)

    @property
    def stage(self):
        return self.row.response.stage

    @property
    def task(self):
        (task,) = (f for f in self.shop.follow_ups() if f["subject"] == self.reference)
        return task

    @property
    def given(self):
        return self.shop.sandbox.evidence(self.reference)

    @property
    def page(self):
        return self.finance.open(f"/disputes/{self.row.pk}/")

    @property
    def file(self):
        return self.finance.http.get(f"/disputes/{self.row.pk}/evidence.pdf").getvalue()


def text_of(pdf):
    return " ".join(" ".join(p.extract_text() for p in PdfReader(BytesIO(pdf)).pages).split())


def submit_automatically(shop):
    choose_automatic_rebuttals(on=True, by=shop.add_person("admin").actor)
