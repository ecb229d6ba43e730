"""Applies the `expand` parameter, which puts objects in place of their ids."""

from collections.abc import Iterable

from sandbox.common.errors import SandboxError
from sandbox.common.messages import Json
from sandbox.stripe.billing_records import InvoicePayment
from sandbox.stripe.records import Refund, render_list
from sandbox.stripe.store import Store

_MAX_DEPTH = 4

# For each kind of object, the fields that expand and the kind that each holds.
_LINKS = {
    "charge": {
        "customer": "customer",
        "payment_intent": "payment_intent",
        "balance_transaction": "balance_transaction",
        "refunds": "list of refund",
    },
    "payment_intent": {"customer": "customer", "latest_charge": "charge"},
    "refund": {
        "charge": "charge",
        "payment_intent": "payment_intent",
        "balance_transaction": "balance_transaction",
        "failure_balance_transaction": "balance_transaction",
    },
    "dispute": {"charge": "charge", "payment_intent": "payment_intent"},
    "invoice": {"payments": "list of invoice_payment"},
    "balance_transaction": {"source": "source"},
}


def kinds_reached(kind: str, paths: Iterable[str]) -> set[str]:
    """Check the paths before any work is done, and say what a key must be allowed to read."""
    reached = set()
    for path in paths:
        here = kind
        for depth, name in enumerate(path.split(".")):
            item = here.removeprefix("list of ")
            links = _LINKS.get(here, {}) if item == here else {"data": item}
            if name not in links or depth == _MAX_DEPTH:
                raise SandboxError(f"This property cannot be expanded ({path}).", param="expand")
            here = links[name]
            reached.add(here)
    return reached


def expand(store: Store, shown: Json, path: str) -> None:
    name, _, rest = path.partition(".")
    if name == "refunds" and name not in shown:
        refunds = [
            refund
            for refund in store.timeline(Refund, shown["id"])
            if store.lists(refund.id, payment=refund.charge, created=refund.created)
        ]
        shown[name] = render_list(
            [refund.render() for refund in reversed(refunds[-10:])],
            url=f"/v1/charges/{shown['id']}/refunds",
            has_more=len(refunds) > 10,
        )
    elif name == "payments":
        paid = [each.render() for each in store.timeline(InvoicePayment, shown["id"])]
        shown[name] = render_list(paid, url="/v1/invoice_payments", has_more=False)
    elif isinstance(shown.get(name), str):
        shown[name] = store.records[shown[name]].render()
    if rest and shown.get(name):
        for child in shown[name] if name == "data" else [shown[name]]:
            expand(store, child, rest)
