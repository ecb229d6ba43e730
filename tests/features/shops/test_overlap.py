"""What a shop and its gateway both show is in the journal once, whichever shows it first."""

from collections import Counter

import pytest

from refunddesk.compliance.evidence_packs.serializer import RecordSerializer
from refunddesk.compliance.evidence_packs.trace import Tracer
from refunddesk.finance.queries import mirror_of
from refunds.models import GatewayRefund
from sandbox.paypal import PayPalSandbox
from sandbox.shopify.records import Tender
from workflows.confirm import payment_reads


class Sale:
    """An order of 88.00 that Shopify took through PayPal."""

    def __init__(self, store, paypal):
        self.store, self.paypal, self.connection = store, paypal, store.also_connect(paypal)
        store.connect(executors="paypal=shopify")
        self.capture = paypal.create_payment(8800).id
        self.order = store.sell(payments=[Tender(gateway="paypal", code=self.capture)])
        (self.payment,) = self.order["payments"]

    def read_paypal(self):
        payment_reads.read(self.connection, self.capture)
        self.store.work()

    def read_shop(self):
        payment_reads.read(self.store.connection, self.payment)
        self.store.work()

    def balances(self):
        self.store.verify()
        sums = Counter()
        for account, minor in self.store.journal():
            sums[account] += minor
        return {account: minor for account, minor in sums.items() if minor}


@pytest.fixture
def sale(store):
    with PayPalSandbox() as paypal:
        yield Sale(store, paypal)


def test_our_refund_is_booked_once_and_one_made_at_the_gateway_is_still_found(store, sale):
    case = store.request(sale.order, units=1)
    ours = sale.paypal.dashboard_refund(sale.capture, 4400).id
    store.work()
    assert (sale.balances()["gateway_unsettled"], store.kinds()) == (-4400, [])
    assert mirror_of(sale.connection)([ours])[ours].booked_as == store.sandbox.refunds()[0].id
    (traced,) = Tracer(RecordSerializer(store.merchant)).trace(ours)
    assert case["id"] in str(traced)

    sale.paypal.dashboard_refund(sale.capture, 4400)
    sale.read_paypal()
    assert (sale.balances()["gateway_unsettled"], store.kinds()) == (-8800, ["outside_refund"])


def test_a_refund_that_the_gateway_shows_first_moves_to_the_shop_unless_it_fails_there(store, sale):
    once = {"outside_refunds": 3000, "gateway_unsettled": -3000}
    at_paypal = sale.paypal.dashboard_refund(sale.capture, 3000).id
    sale.read_paypal()
    store.sandbox.refund_in_admin(sale.order["name"], {}, amount=3000)
    sale.read_shop()
    booked = GatewayRefund.of(store.merchant).exclude(entry=None).values_list("reference")
    (at_shop,) = store.sandbox.refunds()
    assert (sale.balances(), booked.get(), store.kinds()) == (
        once,
        (at_shop.id,),
        ["outside_refund"],
    )

    store.sandbox.set_refund_status(at_shop.id, "failed")
    sale.read_shop()
    assert (sale.balances(), booked.get(), store.kinds()) == (
        once,
        (at_paypal,),
        ["outside_refund"],
    )

    sale.paypal.set_refund_status(at_paypal, "failed")
    sale.read_paypal()
    (traced,) = Tracer(RecordSerializer(store.merchant)).trace(at_paypal)
    kinds = Counter(line["kind"] for line in traced["journal"] if line["side"] == "debit")
    assert kinds == {"outside_refund": 2, "rebooking": 1, "reversal": 1}


def test_a_chargeback_is_booked_once_at_the_gateways_amount(store, sale):
    store.sandbox.open_dispute(sale.payment)
    sale.read_shop()
    sale.paypal.open_dispute(sale.capture, 5000)
    sale.read_paypal()
    assert ("disputes", 8800) in store.journal()
    assert sale.balances() == {"disputes": 5000, "disputes_unsettled": -5000}
