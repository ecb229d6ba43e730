"""The part of Stripe's API that the sandbox serves, and the parameters that each route takes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from sandbox.common.messages import Json
from sandbox.common.pipeline import Effect
from sandbox.stripe import billing, pagination, writes
from sandbox.stripe import parameters as p
from sandbox.stripe.billing_records import CreditNote, Invoice, InvoiceItem, Subscription, TaxRate
from sandbox.stripe.records import (
    Adjustment,
    Charge,
    Customer,
    Dispute,
    Endpoint,
    EventRecord,
    Intent,
    Record,
    Refund,
    Transaction,
)
from sandbox.stripe.writes import StripeCall

Readers = dict[str, p.Reader]


@dataclass(frozen=True)
class Route:
    run: Callable[[StripeCall], Record | Json]
    readers: Mapping[str, p.Reader] = field(default_factory=dict)
    effect: Effect = "exempt"  # of a write
    required: tuple[str, ...] = ()


def _account(call: StripeCall) -> Json:
    return {"id": call.store.account_id, "object": "account"}


def _balance(call: StripeCall) -> Json:
    store = call.store
    funds = {code: store.available(code) for code in (*store.balance, *store.opening)} or {"usd": 0}
    return {
        "object": "balance",
        "livemode": False,
        "available": [{"amount": amount, "currency": code} for code, amount in funds.items()],
        "pending": [{"amount": 0, "currency": code} for code in funds],
    }


def _adjustments(call: StripeCall) -> Json:
    customer = call.store.get(Customer, call.reference).id
    url = f"/v1/customers/{customer}/balance_transactions"
    return pagination.page(call.store, Adjustment, call.params | {"customer": customer}, url=url)


def _list(kind: type[Record], **filters: p.Reader) -> Route:
    return Route(
        lambda call: pagination.page(call.store, kind, call.params, url=f"/v1/{kind.kind}s"),
        {"created": p.period, **_PAGING, **filters},
    )


def _get(kind: type[Record]) -> Route:
    return Route(lambda call: call.store.get(kind, call.reference))


def _texts(*names: str) -> Readers:
    return dict.fromkeys(names, p.text)


_PAGING: Readers = {"limit": p.limit, **_texts("starting_after", "ending_before")}
_METADATA: Readers = {"metadata": p.metadata}
_MONEY: Readers = {"amount": p.integer, "currency": p.lower_case}
_ADJUSTMENT = _MONEY | _METADATA | _texts("description")
_SALE = _ADJUSTMENT | _texts("customer", "receipt_email")
_CHARGE = _SALE | {"source": p.text, "capture": p.boolean}
_CONFIRMATION = _texts("payment_method", "return_url") | {"off_session": p.boolean}
_INTENT: Readers = {
    **_SALE,
    **_CONFIRMATION,
    "confirm": p.boolean,
    "capture_method": p.one_of("automatic", "automatic_async", "manual"),
    "payment_method_types": p.texts,
    "automatic_payment_methods": p.mapping,
}
_CAPTURE: Readers = {"amount_to_capture": p.integer}
_REASONS = ("duplicate", "fraudulent", "requested_by_customer")
_CANCELLATION = {"cancellation_reason": p.one_of(*_REASONS, "abandoned")}
_REFUND: Readers = {
    **_texts("charge", "payment_intent", "instructions_email"),
    "amount": p.integer,
    "reason": p.one_of(*_REASONS),
    "metadata": p.metadata,
}
_FILE: Readers = {"file": p.file, "purpose": p.one_of("dispute_evidence")}
_EVIDENCE = p.fields(_texts("uncategorized_file", "uncategorized_text", "product_description"))
_DISPUTE = _METADATA | {"evidence": _EVIDENCE, "submit": p.boolean}
_ENDPOINT = _texts("url", "api_version", "description") | {"enabled_events": p.texts}
_SEARCH: Readers = {"query": p.text, "limit": p.limit}
_PAID_BY = p.fields({"type": p.one_of("payment_intent"), "payment_intent": p.text}, "type")
_INVOICE_PAYMENTS = _PAGING | {"invoice": p.text, "payment": _PAID_BY}
_CREDIT_NOTE: Readers = {
    "invoice": p.text,
    **dict.fromkeys(("amount", "refund_amount", "credit_amount", "out_of_band_amount"), p.integer),
    "refunds": p.each(p.fields({"refund": p.text, "amount_refunded": p.integer}, "refund")),
    "metadata": p.metadata,
}
_END_LATER: Readers = {
    "cancel_at": p.integer,
    "cancel_at_period_end": p.boolean,
    "proration_behavior": p.one_of("always_invoice", "create_prorations", "none"),
}
_END_NOW: Readers = {"prorate": p.boolean, "invoice_now": p.boolean}

ROUTES = {
    "GET /v1/charges": _list(Charge, customer=p.text, payment_intent=p.text),
    "GET /v1/charges/{id}": _get(Charge),
    "POST /v1/charges": Route(writes.create_charge, _CHARGE, required=(*_MONEY, "source")),
    "GET /v1/payment_intents": _list(Intent, customer=p.text),
    "GET /v1/payment_intents/{id}": _get(Intent),
    "POST /v1/payment_intents": Route(writes.create_intent, _INTENT, required=(*_MONEY,)),
    "POST /v1/payment_intents/{id}/confirm": Route(writes.confirm_intent, _CONFIRMATION),
    "POST /v1/payment_intents/{id}/capture": Route(writes.capture_intent, _CAPTURE),
    "POST /v1/payment_intents/{id}/cancel": Route(writes.cancel_intent, _CANCELLATION, "cancel"),
    "GET /v1/refunds": _list(Refund, charge=p.text, payment_intent=p.text),
    "GET /v1/refunds/{id}": _get(Refund),
    "POST /v1/refunds": Route(writes.create_refund, _REFUND, "refund"),
    "POST /v1/refunds/{id}/cancel": Route(writes.cancel_refund, {}, "cancel"),
    "GET /v1/disputes": _list(Dispute, charge=p.text, payment_intent=p.text),
    "GET /v1/disputes/{id}": _get(Dispute),
    "POST /v1/disputes/{id}": Route(writes.update_dispute, _DISPUTE, "other"),
    "POST /v1/files": Route(writes.create_file, _FILE, required=("file", "purpose")),
    "GET /v1/customers": _list(Customer, email=p.text),
    "GET /v1/customers/{id}": _get(Customer),
    "POST /v1/customers": Route(writes.create_customer, _texts("email", "name") | _METADATA),
    "GET /v1/customers/{id}/balance_transactions": Route(_adjustments, _PAGING),
    "POST /v1/customers/{id}/balance_transactions": Route(
        writes.adjust_balance, _ADJUSTMENT, "other", required=(*_MONEY,)
    ),
    "GET /v1/account": Route(_account),
    "GET /v1/balance": Route(_balance),
    "GET /v1/balance_transactions": _list(
        Transaction, source=p.text, type=p.text, currency=p.lower_case
    ),
    "GET /v1/balance_transactions/{id}": _get(Transaction),
    "GET /v1/events": _list(EventRecord, type=p.text, types=p.texts),
    "GET /v1/events/{id}": _get(EventRecord),
    "GET /v1/webhook_endpoints": _list(Endpoint),
    "POST /v1/webhook_endpoints": Route(
        writes.create_endpoint, _ENDPOINT, "setup", required=("url", "enabled_events")
    ),
    "DELETE /v1/webhook_endpoints/{id}": Route(writes.delete_endpoint, {}, "setup"),
    "GET /v1/invoices": _list(Invoice, customer=p.text, status=p.text),
    "GET /v1/invoices/search": Route(billing.search, _SEARCH, required=("query",)),
    "GET /v1/invoices/{id}": _get(Invoice),
    "GET /v1/invoices/{id}/lines": Route(billing.list_lines, _PAGING),
    "GET /v1/invoice_payments": Route(billing.list_payments, _INVOICE_PAYMENTS),
    "GET /v1/invoiceitems": _list(InvoiceItem, customer=p.text, pending=p.boolean),
    "GET /v1/tax_rates/{id}": _get(TaxRate),
    "GET /v1/credit_notes": _list(CreditNote, invoice=p.text),
    "POST /v1/credit_notes": Route(
        billing.create_credit_note, _CREDIT_NOTE, "other", required=("invoice", "amount")
    ),
    "GET /v1/subscriptions/{id}": _get(Subscription),
    "POST /v1/subscriptions/{id}": Route(billing.update_subscription, _END_LATER, "other"),
    "DELETE /v1/subscriptions/{id}": Route(billing.cancel_subscription, _END_NOW, "other"),
}


def kind_returned(route: str) -> str:
    """Name what a route returns, such as "list of charge", for permissions and `expand`."""
    collection = route.split("/")[2]
    listed = route.startswith("GET") and collection.endswith("s") and not route.endswith("}")
    return ("list of " if listed else "") + collection.removesuffix("s")
