"""What a shop's customers and staff do. An order goes by its name, and a line by its id."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from core.money import DECIMALS
from sandbox.common.books import Dispute, Payment
from sandbox.common.controls import read_only
from sandbox.common.errors import Refusal, SandboxError
from sandbox.common.messages import Json
from sandbox.common.webhooks import Event
from sandbox.shopify.records import Item, Order, Parcel, RefundedUnits, Return, Tender
from sandbox.shopify.refunds import RefundInput
from sandbox.shopify.schemas import gid
from sandbox.shopify.server import ShopifyApi


class ShopifySandbox(ShopifyApi):
    def use_legacy_accounts(self) -> None:
        """Switch to the older customer accounts, whose checkout takes no store credit."""
        self._reads.accounts = "CLASSIC"

    def resolve_dispute(self, dispute: str) -> None:
        """Prevent a chargeback by repaying the customer, as Rapid Dispute Resolution does."""
        found = self.books.get(Dispute, dispute)
        found.prevented = not found.ended
        self._move_dispute(found, "lost")

    def create_order(
        self,
        lines: Sequence[Item],
        *,
        number: int | None = None,
        currency: str = "USD",
        email: str | None = None,
        customer: int | None = None,
        shipping: int = 0,
        shipping_tax: int = 0,
        taxes_included: bool = False,
        tags: Sequence[str] = (),
        test: bool = False,
        payments: Sequence[Tender] | None = None,
        created: datetime | None = None,
    ) -> Json:
        """Place an order. By default it is paid in full through Shopify Payments."""
        if currency.upper() not in DECIMALS or not lines or min(x.quantity for x in lines) < 1:
            raise SandboxError("Give an ISO 4217 currency, and lines of at least one unit.")
        amounts = [n for x in lines for n in (x.price, x.tax, x.quantity * x.price - x.discount)]
        amounts += [n for t in payments or () for n in (t.amount or 0, *(t.captures or ()))]
        if min(shipping, shipping_tax, *amounts) < 0:
            raise SandboxError("No amount can be below zero.")
        order = self._new_order(
            number,
            currency=currency.upper(),
            email=email,
            customer=str(customer) if customer else None,
            created=int(created.timestamp()) if created else self.books.now(),
            lines={self._number(): replace(item) for item in lines},
            shipping=shipping,
            shipping_tax=shipping_tax,
            taxes_included=taxes_included,
            tags=list(tags),
            test=test,
        )
        total = order.price({n: x.quantity for n, x in order.lines.items()}, shipping=True)
        for tender in [Tender()] if payments is None else payments:
            self._pay(order, tender, tender.amount or total)
        self._order_changed(order, "orders/create")
        return _state(order)

    def _pay(self, order: Order, tender: Tender, amount: int) -> None:
        def add(amount: int, captured: int, **extra: object) -> str:
            about = {"gateway": tender.gateway, "manual": tender.manual, "code": tender.code}
            payment = Payment(
                id=self._number(),
                amount=amount,
                currency=order.currency,
                captured=captured,
                email=order.email,
                customer=order.customer,
                created=order.created,
                extra={"order": order, **about, **extra},
            )
            self._add_payment(payment)
            return payment.id

        first, *further = [amount] if tender.captures is None else tender.captures or [0]
        held = add(amount, first, authorised=tender.captures is not None)
        for captured in further:
            add(captured, captured, further_capture_of=held)

    def fulfil_order(
        self,
        name: str,
        units: dict[str, int] | None = None,
        *,
        delivered: bool = True,
        at: datetime | None = None,
    ) -> None:
        order = self._named(name, units or {})
        now = int(at.timestamp()) if at else self.books.now()
        units = units or {line: order.unshipped(line) for line in order.lines}
        if any(quantity > order.unshipped(line) for line, quantity in units.items()):
            raise SandboxError("The order has fewer units to ship.")
        parcel = Parcel(units=units, created=now, delivered=now if delivered else None)
        order.parcels.append(parcel)
        self._order_changed(order)

    def refund_in_admin(
        self, name: str, units: dict[str, int], *, amount: int = 0, store_credit: int = 0
    ) -> None:
        """Refund as staff do in the admin. The amount goes back on the order's first payment."""
        order = self._named(name, units)
        wanted = RefundInput(
            units=[RefundedUnits(line=line, quantity=n) for line, n in units.items()],
            money=[(payment, amount) for payment in order.payments[:1] if amount],
            credit=store_credit,
        )
        try:
            self._refund_order(order, wanted, None)
        except Refusal as refusal:
            raise SandboxError(refusal.reply.body.decode()) from None

    def open_return(self, name: str, units: dict[str, int], *, exchange: bool = False) -> None:
        order = self._named(name, units)
        order.returns.append(Return(id=self._number(), units=units, exchange=exchange))
        self._return_changed(order, order.returns[-1], "returns/approve")

    def end_returns(self, name: str, *, cancel: bool = False) -> None:
        order = self._named(name, {})
        for each in (each for each in order.returns if each.status == "OPEN"):
            each.status = "CANCELED" if cancel else "CLOSED"
            self._return_changed(order, each, f"returns/{'cancel' if cancel else 'close'}")

    def edit_return(self, name: str, units: dict[str, int]) -> None:
        """Change what the newest return holds. Its webhook names no order."""
        order = self._named(name, units)
        if not order.returns:
            raise SandboxError("The order has no return.")
        order.returns[-1].units, order.updated = units, self.books.now()
        body = {"admin_graphql_api_id": gid("Return", order.returns[-1].id)}
        event = Event(id=self._number(), type="returns/update", payment="", body=body)
        self.books.events.append(event)

    def count_as_refunded(self, name: str, amount: int) -> None:
        """Raise the order's refunded total, with no transaction to show for it."""
        self._named(name, {}).unlisted += amount

    def withhold_customers(self, withheld: bool = True) -> None:
        """Deny each email, customer and address, as Shopify may on its Basic plan."""
        self._withholds_customers = withheld

    def set_payment_metafield(self, name: str, value: str) -> None:
        order = self._named(name, {})
        order.payment_metafield = value
        self._order_changed(order)

    def set_scopes(self, scopes: Sequence[str]) -> None:
        self._scopes[:] = scopes

    @read_only
    def order(self, name: str) -> Json:
        return _state(self._named(name, {}))

    def _return_changed(self, order: Order, changed: Return, topic: str) -> None:
        order.updated = self.books.now()
        self._announce(topic, changed.id, payment="", order={"id": int(order.id)})

    def _named(self, name: str, units: dict[str, int]) -> Order:
        order = next((each for each in self._orders.values() if each.name == name), None)
        if order is None or not units.keys() <= order.lines.keys():
            raise SandboxError(f"No such order, or no such line in it: '{name}'", status=404)
        return order


def _state(order: Order) -> Json:
    restocked: Counter[str] = Counter()
    for each in (each for refund in order.refunds for each in refund.units):
        restocked[each.location or ""] += each.quantity if each.restock != "NO_RESTOCK" else 0
    return {
        "id": order.id,
        "name": order.name,
        "lines": list(order.lines),
        "payments": [payment.id for payment in order.payments],
        "tags": list(order.tags),
        "refunds": [
            {
                "units": [[each.line, each.quantity, each.restock] for each in refund.units],
                "shipping": refund.shipping,
                "transactions": [each.amount for each in refund.money],
                "store_credit": refund.credit,
            }
            for refund in order.refunds
        ],
        "restocked": dict(+restocked),  # by location
        "emails": sum(refund.notified for refund in order.refunds),
    }
