"""Checks requests and replies against the types of the installed SDK, which Stripe generates."""

from collections.abc import Mapping
from decimal import Decimal
from types import UnionType
from typing import Any, ForwardRef, Literal, Union, get_args, get_origin

import stripe
from stripe import params as p
from typing_extensions import get_type_hints, is_typeddict

SDK_CLASSES: dict[str, type] = {
    "account": stripe.Account,
    "balance": stripe.Balance,
    "balance_transaction": stripe.BalanceTransaction,
    "charge": stripe.Charge,
    "customer": stripe.Customer,
    "customer_balance_transaction": stripe.CustomerBalanceTransaction,
    "credit_note": stripe.CreditNote,
    "dispute": stripe.Dispute,
    "event": stripe.Event,
    "file": stripe.File,
    "invoice": stripe.Invoice,
    "invoice_payment": stripe.InvoicePayment,
    "invoiceitem": stripe.InvoiceItem,
    "line_item": stripe.InvoiceLineItem,
    "payment_intent": stripe.PaymentIntent,
    "refund": stripe.Refund,
    "subscription": stripe.Subscription,
    "tax_rate": stripe.TaxRate,
    "webhook_endpoint": stripe.WebhookEndpoint,
}
SDK_PARAMETERS: dict[str, type] = {
    "GET /v1/account": p.AccountRetrieveCurrentParams,
    "GET /v1/balance": p.BalanceRetrieveParams,
    "GET /v1/balance_transactions": p.BalanceTransactionListParams,
    "GET /v1/balance_transactions/{id}": p.BalanceTransactionRetrieveParams,
    "GET /v1/charges": p.ChargeListParams,
    "GET /v1/charges/{id}": p.ChargeRetrieveParams,
    "GET /v1/credit_notes": p.CreditNoteListParams,
    "POST /v1/credit_notes": p.CreditNoteCreateParams,
    "GET /v1/customers": p.CustomerListParams,
    "GET /v1/customers/{id}": p.CustomerRetrieveParams,
    "GET /v1/customers/{id}/balance_transactions": p.CustomerBalanceTransactionListParams,
    "POST /v1/customers/{id}/balance_transactions": p.CustomerBalanceTransactionCreateParams,
    "GET /v1/disputes": p.DisputeListParams,
    "GET /v1/disputes/{id}": p.DisputeRetrieveParams,
    "POST /v1/disputes/{id}": p.DisputeUpdateParams,
    "GET /v1/events": p.EventListParams,
    "POST /v1/files": p.FileCreateParams,
    "GET /v1/invoice_payments": p.InvoicePaymentListParams,
    "GET /v1/invoiceitems": p.InvoiceItemListParams,
    "GET /v1/invoices": p.InvoiceListParams,
    "GET /v1/invoices/search": p.InvoiceSearchParams,
    "GET /v1/invoices/{id}": p.InvoiceRetrieveParams,
    "GET /v1/invoices/{id}/lines": p.InvoiceLineItemListParams,
    "GET /v1/payment_intents/{id}": p.PaymentIntentRetrieveParams,
    "POST /v1/payment_intents/{id}/cancel": p.PaymentIntentCancelParams,
    "GET /v1/refunds": p.RefundListParams,
    "POST /v1/refunds": p.RefundCreateParams,
    "GET /v1/subscriptions/{id}": p.SubscriptionRetrieveParams,
    "POST /v1/subscriptions/{id}": p.SubscriptionUpdateParams,
    "DELETE /v1/subscriptions/{id}": p.SubscriptionCancelParams,
    "GET /v1/tax_rates/{id}": p.TaxRateRetrieveParams,
    "GET /v1/webhook_endpoints": p.WebhookEndpointListParams,
    "POST /v1/webhook_endpoints": p.WebhookEndpointCreateParams,
    "DELETE /v1/webhook_endpoints/{id}": p.WebhookEndpointDeleteParams,
}
"""Every route that the connector calls."""

_OPTION_TYPES = {"StripeContext": stripe.StripeContext, "Mapping": Mapping}
"""Named by the options that all parameters inherit, from another module."""


def request_mismatches(route: str, parameters: dict[str, Any]) -> list[str]:
    return _mismatches(parameters, SDK_PARAMETERS[route], route)


def reply_mismatches(body: dict[str, Any]) -> list[str]:
    if body.get("deleted"):  # the SDK has no type of its own for these
        return [f"{name}: invented" for name in body.keys() - {"id", "object", "deleted"}]
    if body["object"] in ("list", "search_result"):
        return [found for item in body["data"] for found in reply_mismatches(item)]
    return _mismatches(body, SDK_CLASSES[body["object"]], body["object"])


def literals(annotation: Any) -> set[Any]:
    if get_origin(annotation) is Literal:
        return set(get_args(annotation))
    return {value for option in get_args(annotation) for value in literals(option)}


def _mismatches(value: Any, annotation: Any, path: str) -> list[str]:
    origin, options = get_origin(annotation), list(get_args(annotation))
    if origin in (Union, UnionType):
        if literals(annotation) - {""}:  # the SDK adds `str` to each enum, for values yet to come
            options = [option for option in options if option is not str]
        return min((_mismatches(value, option, path) for option in options), key=len)
    if origin is Literal:
        return [] if value in options else [f"{path}: {value!r} is not listed"]
    if isinstance(value, list) and origin is list:
        return [found for item in value for found in _mismatches(item, options[0], path)]
    if isinstance(value, dict) and is_typeddict(annotation):
        return _parameter_mismatches(value, annotation, path)
    if isinstance(value, dict):
        return _object_mismatches(value, annotation, path)
    annotation = str if annotation is Decimal else annotation  # as it travels
    return [] if annotation is Any or type(value) is annotation else [f"{path}: wrong type"]


def _parameter_mismatches(value: dict[str, Any], annotation: Any, path: str) -> list[str]:
    fields = get_type_hints(annotation, localns=_OPTION_TYPES)
    found = [f"{path}.{name}: invented" for name in value.keys() - fields.keys()]
    found += [f"{path}.{name}: missing" for name in annotation.__required_keys__ - value.keys()]
    for name in value.keys() & fields.keys():
        found += _mismatches(value[name], fields[name], f"{path}.{name}")
    return found


def _object_mismatches(value: dict[str, Any], annotation: Any, path: str) -> list[str]:
    origin, options = get_origin(annotation), get_args(annotation)
    if origin is stripe.ListObject:
        return [found for item in value["data"] for found in _mismatches(item, options[0], path)]
    if origin is not None and origin.__name__ in ("dict", "UntypedStripeObject"):
        if options[-1] is Any:  # an event's subject
            return reply_mismatches(value)
        return [found for item in value.values() for found in _mismatches(item, options[-1], path)]
    if isinstance(annotation, ForwardRef | str):
        name = str(getattr(annotation, "__forward_arg__", annotation)).removesuffix("Resource")
        annotation = SDK_CLASSES.get(value.get("object", ""))
        if annotation is None or annotation.__name__ != name:
            return [f"{path}: not a {name}"]
    if not (isinstance(annotation, type) and issubclass(annotation, stripe.StripeObject)):
        return [f"{path}: wrong type"]
    fields = {n: a for n, a in annotation.__annotations__.items() if not n.isupper()}
    found = [f"{path}.{name}: invented" for name in value.keys() - fields.keys()]
    for name, field in fields.items():
        found += _mismatches(value.get(name), field, f"{path}.{name}")
    return found
