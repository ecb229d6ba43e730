import pytest

from refunddesk.connection_setup.connect import connect
from sandbox.shopify import ShopifySandbox
from sandbox.shopify.records import Item
from tests.shop import Shop, body

EMAIL = "c17@example.com"
MUGS = Item(title="Mug", sku="MUG", quantity=2, price=5000, discount=2000, tax=800)
"""Each comes to 44.00."""


class Store(Shop):
    """A merchant whose orders are in Shopify. An order is as the simulator describes it."""

    def sell(self, *lines, shipped=True, **options):
        options = {"email": EMAIL, "customer": 17, **options}
        order = self.sandbox.create_order(lines or [MUGS], **options)
        if shipped:
            self.sandbox.fulfil_order(order["name"])
        return order

    def request_body(self, order=None, *, units=None, condition=None, line=0, **fields):
        if units:
            asked = {"line": order["lines"][line], "quantity": units, "condition": condition}
            fields["lines"] = [asked]
        fields = {"claimant": {"email": EMAIL, "verified_by": "signed_in"}, **fields}
        return super().request_body(order and {"reference": order["name"]}, **fields)

    def find(self, **query):
        return body(self.agent.get("orders/", **query), 200)["results"]

    def shown(self, order):
        return self.sandbox.order(order["name"])

    def tasks(self, case):
        return {e.kind: (e.status, e.detail) for e in self.row(case).tasks.all()}

    def also_connect(self, sandbox):
        settings = sandbox.settings | {"requests_per_second": 100_000}
        return connect(sandbox.kind, settings, name=sandbox.kind, by=self.operator)


@pytest.fixture
def store(db, clock, shop_snapshots):
    with ShopifySandbox() as server:
        yield shop_snapshots.restore(server, clock, Store)
