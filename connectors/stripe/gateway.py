from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache, partial
from typing import Any, cast
from urllib.parse import quote

from stripe.params import PaymentIntentCancelParams, RefundCreateParams

from connectors.billing import Billing, CreditNote, Ending, InvoiceFacts
from connectors.connector import Account, NotPermitted, Unsupported
from connectors.gateway import (
    Accepted,
    CreditAccount,
    Declined,
    Deferred,
    DisputeFacts,
    Event,
    Instruction,
    ListedEvent,
    Outcome,
    Page,
    PaymentFacts,
    Rebuttal,
    RefundFacts,
    Unknown,
)
from connectors.http.fields import ConfiguredConnector
from connectors.http.objects import convert_supported
from connectors.reports.rows import ReportRow
from connectors.stripe import (
    balance,
    credit,
    credit_balance,
    evidence,
    invoices,
    payments,
    subscriptions,
    webhooks,
)
from connectors.stripe.client import Reader, Writer, build_client, read_account_id
from connectors.stripe.currencies import smallest_minor, to_stripe
from connectors.stripe.facts import CASE_KEY, LEG_KEY, dispute_facts, leg_id_of, refund_facts
from connectors.stripe.failures import UNREADABLE, write_outcome
from connectors.stripe.invoice_credits import given_elsewhere
from connectors.stripe.objects import (
    Adjustment,
    Charge,
    Dispute,
    Intent,
    Listing,
    Refund,
    is_id,
)
from connectors.stripe.settings import Settings


class StripeGateway(ConfiguredConnector[Settings], Billing):
    title = "Stripe"
    settings_class = Settings
    key_lifetime = timedelta(hours=20)  # Stripe promises 24
    listing_lag = timedelta(minutes=1)
    late_failure_window = timedelta(days=75)  # 45 pending, then 30 for the bank to return it
    usual_days = (5, 10)
    evidence_terms = evidence.TERMS
    lists_balance = True
    idle_read_interval = timedelta(minutes=20)  # 2,232 a month, of a small account's 10,000
    smallest_minor = staticmethod(smallest_minor)
    is_invoice_id = staticmethod(invoices.is_invoice_id)
    is_credit_balance = staticmethod(credit_balance.is_credit_balance)
    prepare_credit = staticmethod(credit.prepare)

    def _build_clients(self, timeout_seconds: float) -> None:
        self._client = build_client(self._settings, timeout_seconds=timeout_seconds)
        self._reader = Reader(self._client, self._wait_turn)
        self._writer = Writer(self._client, self._wait_turn, api_key=self._settings.api_key)
        self._invoices = invoices.Invoices(self._reader)

    def concerns(self) -> list[tuple[str, str]]:
        if self._settings.api_key.startswith("rk"):
            return []
        text = "its key is a full secret key, which can do anything in the account."
        return [(text, "Replace it with a restricted key; docs/stripe.md lists the permissions.")]

    def check(self) -> Account:
        self._reader.page(Listing[Charge], "charges", limit=1)
        live = self._settings.live
        name = "stripe:live" if live else "stripe:test"  # an id is unique across all accounts
        self._wait_turn()
        own = read_account_id(self._client)
        return Account(name=name, live=live, id=own and f"{name}:{own}")

    def read_payment(self, reference: str) -> PaymentFacts:
        return self._read(reference, trust_untouched=False)

    def read_new_payment(self, reference: str) -> PaymentFacts:
        return self._read(reference, trust_untouched=True)

    def _read(self, reference: str, *, trust_untouched: bool) -> PaymentFacts:
        if self.is_credit_balance(reference):
            return credit_balance.read_payment(self._reader, reference)
        charge = payments.find_charge(self._reader, reference, expand="refunds")
        facts = payments.describe(self._reader, charge, payments.Emails(self._reader))
        if trust_untouched and charge.is_untouched:
            return facts
        refunds = payments.refunds_of(self._reader, charge)
        disputes = payments.disputes_of(self._reader, charge, refunds)
        return replace(facts, refunds=refunds, disputes=disputes)

    def read_refund(self, refund: RefundFacts) -> RefundFacts:
        shown = self._reader.one(Refund, "refunds", refund.reference)
        return refund_facts(shown, payment=shown.charge or refund.payment)

    def list_payments(self, *, since: datetime, cursor: str | None) -> Page[PaymentFacts]:
        emails = payments.Emails(self._reader)

        def convert(charge: Charge) -> PaymentFacts:
            facts = payments.describe(self._reader, charge, emails)
            return replace(facts, complete=charge.is_untouched)

        read = partial(self._reader.page, Listing[Charge], "charges", since=since, cursor=cursor)
        page = read(expand="customer")
        charges = payments.with_intents(page.data, lambda: read(expand="payment_intent").data)
        return Page(convert_supported(convert, charges), page.cursor)

    def list_refunds(self, *, since: datetime, cursor: str | None) -> Page[RefundFacts]:
        read_charge = cache(partial(payments.find_charge, self._reader))

        def convert(refund: Refund) -> RefundFacts | None:
            if refund.charge is None:  # it returned a customer's cash balance, not a payment
                return None
            facts = refund_facts(refund, payment=refund.charge)
            if leg_id_of(refund):
                return facts
            charge = refund.expanded_charge or read_charge(refund.charge)
            return None if payments.is_release(self._reader, refund, charge) else facts

        page = self._reader.page(
            Listing[Refund], "refunds", since=since, cursor=cursor, expand="charge"
        )
        return Page(convert_supported(convert, page.data), page.cursor)

    def list_disputes(self, *, since: datetime, cursor: str | None) -> Page[DisputeFacts]:
        def convert(dispute: Dispute) -> DisputeFacts | None:
            return dispute_facts(dispute, payment=dispute.charge) if dispute.charge else None

        page = self._reader.page(Listing[Dispute], "disputes", since=since, cursor=cursor)
        return Page(convert_supported(convert, page.data), page.cursor)

    def list_events(self, *, since: datetime, cursor: str | None) -> Page[ListedEvent]:
        return webhooks.list_events(self._reader, since=since, cursor=cursor)

    def list_balance(
        self, *, since: datetime, until: datetime, cursor: str | None
    ) -> Page[ReportRow]:
        return balance.list_balance(self._reader, since=since, until=until, cursor=cursor)

    def read_available(self, currency: str) -> int | None:
        return balance.available(self._reader, currency)

    def list_invoices(self, *, since: datetime, cursor: str | None) -> Page[InvoiceFacts]:
        if not self._settings.uses_invoices:
            return Page((), None)
        return self._invoices.page(since=since, cursor=cursor)

    def find_invoices(
        self, *, reference: str = "", email: str = "", payment: str = ""
    ) -> list[InvoiceFacts]:
        if not self._settings.uses_invoices:
            return []
        return self._invoices.find(reference=reference, email=email, payment=payment)

    def credited_elsewhere(self, invoice: str) -> list[str]:
        return given_elsewhere(self._reader, invoice) if self._settings.uses_invoices else []

    def issue_credit_note(self, note: CreditNote, *, key: str) -> str:
        self._require_invoices()
        return subscriptions.issue_credit_note(self._reader, self._writer, note, key=key)

    def end_subscription(self, subscription: str, *, invoice: str, at: datetime | None) -> Ending:
        self._require_invoices()
        return subscriptions.end(self._reader, self._writer, subscription, invoice=invoice, at=at)

    def register_webhook(self, url: str) -> dict[str, Any]:
        return {"webhook_secret": webhooks.register(self._reader, self._writer, url)}

    def dispute_url(self, reference: str) -> str:
        mode = "" if self._settings.live else "test/"
        return f"https://dashboard.stripe.com/{mode}disputes/{quote(reference, safe='')}"

    def answer_dispute(self, rebuttal: Rebuttal, *, submit: bool, key: str) -> None:
        evidence.answer(self._reader, self._writer, rebuttal, submit=submit, key=key)

    def prepare(self, instruction: Instruction) -> dict[str, Any]:
        if instruction.cancel:
            if not is_id(instruction.parent):
                raise Unsupported("A charge without a payment intent cannot be cancelled.")
            return {"cancel": instruction.parent, "cancellation_reason": "requested_by_customer"}
        if instruction.amount_minor <= 0:
            raise Unsupported("Stripe refunds only amounts above zero.")
        return {
            "charge": instruction.payment,
            "amount": to_stripe(instruction.amount_minor, instruction.currency),
            "metadata": {LEG_KEY: instruction.marker, CASE_KEY: instruction.case},
        }

    def send(self, parameters: Mapping[str, Any], *, key: str) -> Outcome:
        # Left to themselves, the SDK would invent a key and Stripe would refund everything.
        if not key or not (parameters.get("cancel") or parameters.get("amount")):
            raise ValueError("send needs a key, and parameters from prepare.")
        try:
            if "cancel" in parameters:
                return self._cancel(dict(parameters), key)
            return self._refund(dict(parameters), key)
        except Exception as error:  # whatever went wrong, the request may have left
            return write_outcome(error, api_key=self._settings.api_key)

    def read_credit_account(self, payment: str) -> CreditAccount | None:
        if self._settings.store_credit == "off":
            return None
        return credit.read_account(self._reader, payment, self._settings)

    def send_credit(self, parameters: Mapping[str, Any], *, holder: str, key: str) -> Outcome:
        if not key or not is_id(holder) or parameters.get("amount", 0) >= 0:
            raise ValueError("send_credit needs a key, and parameters from prepare_credit.")
        path = f"/v1/customers/{holder}/balance_transactions"
        try:
            reply = self._client.raw_request("post", path, **parameters, idempotency_key=key)
            Adjustment.model_validate(reply.data)
        except Exception as error:  # whatever went wrong, the request may have left
            outcome = write_outcome(error, api_key=self._settings.api_key)
            if isinstance(outcome, Deferred) and isinstance(outcome.error, NotPermitted):
                # Deferring it would pause the connection, and so every refund.
                return Declined("not_permitted", "The Stripe API key may not write customers.")
            return outcome
        return Accepted(None)

    def read_webhook(self, body: bytes, headers: Mapping[str, str]) -> Event:
        return webhooks.read_event(body, headers.get("stripe-signature"), self._settings)

    def _require_invoices(self) -> None:
        if not self._settings.uses_invoices:
            raise Unsupported("Invoices are turned off for this connection.")

    def _refund(self, parameters: dict[str, Any], key: str) -> Outcome:
        reply = self._client.v1.refunds.create(
            cast(RefundCreateParams, parameters), {"idempotency_key": key}
        )
        refund = Refund.model_validate(reply.to_dict())
        if refund.charge not in (parameters["charge"], None):
            return Unknown(UNREADABLE)
        return Accepted(refund_facts(refund, payment=parameters["charge"]))

    def _cancel(self, parameters: dict[str, Any], key: str) -> Outcome:
        intent = parameters.pop("cancel")
        reply = self._client.v1.payment_intents.cancel(
            intent, cast(PaymentIntentCancelParams, parameters), {"idempotency_key": key}
        )
        cancelled = Intent.model_validate(reply.to_dict()).status == "canceled"
        return Accepted(None) if cancelled else Unknown(UNREADABLE)
