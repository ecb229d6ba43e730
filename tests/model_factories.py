"""Rows in a given state, for tests that only read them.

They have no audit trail and no payment at a gateway, so they do not pass `verify`. A test that
moves money gets its case from `Shop`.
"""

from datetime import timedelta

import factory
from django.utils import timezone
from factory import LazyAttribute, LazyFunction, SelfAttribute, Sequence, SubFactory
from factory.django import DjangoModelFactory

from core import stored
from core.models import Actor, Connection, Merchant
from core.references import reference_key
from policies.facts import Ask, Line, Sale
from refunds.models import (
    Assessment,
    Case,
    Leg,
    Order,
    OrderPayment,
    Payment,
    Proposal,
    RequestDetails,
)

NOW = LazyFunction(timezone.now)
SAME_MERCHANT = SelfAttribute("..merchant")


class MerchantFactory(DjangoModelFactory):
    class Meta:
        model = Merchant

    slug = Sequence("merchant-{}".format)
    currency = "USD"
    timezone = "UTC"


class RowFactory(DjangoModelFactory):
    class Meta:
        abstract = True

    merchant = SubFactory(MerchantFactory)

    @classmethod
    def _get_manager(cls, model_class):
        return model_class.all_merchants


class ActorFactory(RowFactory):
    class Meta:
        model = Actor

    kind = Actor.Kind.CLIENT
    name = Sequence("client-{}".format)


class ConnectionFactory(RowFactory):
    """It has no settings, so nothing can be called through it."""

    class Meta:
        model = Connection

    kind = "stripe"
    name = Sequence("gateway-{}".format)
    account = "a"


class StoredOrderFactory(RowFactory):
    """100.00 USD for two mugs, as `OrderFactory` posts it."""

    class Meta:
        model = Order

    reference = Sequence("stored-{}".format)
    reference_key = LazyAttribute(lambda order: reference_key(order.reference))
    currency = "USD"
    customer, email, description = "c_17", "c17@example.com", "Mug"
    placed_at = created_at = updated_at = NOW

    @factory.lazy_attribute
    def contents(self):
        mugs = Line(id="1", title="Mug", quantity=2, unit_price_minor=5000)
        sale = Sale(
            currency=self.currency, status="delivered", placed_at=self.placed_at, lines=(mugs,)
        )
        return stored.dump(sale)


class PaymentFactory(RowFactory):
    """The whole of an order's price, captured."""

    class Meta:
        model = Payment
        skip_postgeneration_save = True

    connection = SubFactory(ConnectionFactory, merchant=SAME_MERCHANT)
    order = SubFactory(StoredOrderFactory, merchant=SAME_MERCHANT)
    account = SelfAttribute("connection.account")
    reference = Sequence("ch_stored{}".format)
    currency = SelfAttribute("order.currency")
    authorised_minor = captured_minor = 10_000
    paid_at = read_at = NOW

    @factory.post_generation
    def link(self, *_):
        OrderPayment.all_merchants.create(
            merchant=self.merchant, order=self.order, payment=self, stated_minor=self.captured_minor
        )


class CaseFactory(RowFactory):
    """A request for goodwill on the order that `paid_by` paid. It is held, unless `refused`."""

    class Meta:
        model = Case
        exclude = ["paid_by", "amount_minor"]
        skip_postgeneration_save = True

    class Params:
        refused = factory.Trait(
            state="refused", verdict="refused", code="within_capture", expires_at=None
        )

    paid_by = SubFactory(PaymentFactory, merchant=SAME_MERCHANT)
    amount_minor = 100
    order = SelfAttribute("paid_by.order")
    requester = SubFactory(ActorFactory, merchant=SAME_MERCHANT)
    key = Sequence("key-{}".format)
    asked_reason = "goodwill"
    state, verdict, code, owner_role = "proposed", "held", "client_authority", "reviewer"
    created_at = changed_at = NOW
    expires_at = LazyAttribute(lambda case: case.created_at + timedelta(hours=48))

    @factory.lazy_attribute
    def asked(self):
        money = {"amount_minor": self.amount_minor, "currency": self.order.currency}
        return stored.dump(Ask(reason=self.asked_reason, requested_at=self.created_at, **money))

    @factory.post_generation
    def assessed(self, *_):
        RequestDetails.all_merchants.create(merchant=self.merchant, case=self)
        self.assessment = AssessmentFactory(case=self)
        if self.verdict != "refused":
            self.proposal = ProposalFactory(case=self)
            self.proposed_minor, self.proposed_currency = self.ask.amount_minor, self.order.currency
            LegFactory(case=self)
        self.save(update_fields=["assessment", "proposal", "proposed_minor", "proposed_currency"])


class CasePartFactory(RowFactory):
    class Meta:
        abstract = True

    merchant = SelfAttribute("case.merchant")
    amount_minor = SelfAttribute("case.ask.amount_minor")


class AssessmentFactory(CasePartFactory):
    class Meta:
        model = Assessment

    created_at = NOW

    @factory.lazy_attribute
    def results(self):
        effect = "refuse" if self.case.verdict == "refused" else "hold"
        return [{"name": self.case.code, "effect": effect, "detail": "It was set up so."}]


class ProposalFactory(CasePartFactory):
    class Meta:
        model = Proposal

    version = 1
    assessment = SelfAttribute("case.assessment")
    currency = SelfAttribute("case.order.currency")
    full = self_approval = False
    lines, breakdown, rules = {}, [], []
    preconditions = {"order": 1, "payments": {}}
    quorum = [{"role": "reviewer", "count": 1}]
    created_at, expires_at = NOW, SelfAttribute("case.expires_at")


class LegFactory(CasePartFactory):
    class Meta:
        model = Leg

    proposal = SelfAttribute("case.proposal")
    payment = LazyAttribute(lambda leg: leg.case.order.payments.get())
    kind = "refund"
    currency = SelfAttribute("proposal.currency")
    changed_at = NOW
