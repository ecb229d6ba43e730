from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from connectors.connector import Account, NotPermitted, Unsupported
from connectors.gateway import (
    DisputeFacts,
    Event,
    EvidenceTerms,
    Gateway,
    Outcome,
    Page,
    PaymentFacts,
    Rebuttal,
    RefundFacts,
)
from connectors.http import Http
from connectors.http.fields import ConfiguredConnector
from connectors.paypal import disputes, evidence, objects, payments, refunds, search, webhooks
from connectors.paypal.client import build_tokens
from connectors.paypal.lists import Lists
from connectors.paypal.settings import Settings


class PayPalGateway(ConfiguredConnector[Settings], Gateway):
    title = "PayPal"
    settings_class = Settings
    key_lifetime = timedelta(hours=5)  # it once promised 45 days; elsewhere it promises 6 hours
    listing_lag = timedelta(hours=3)  # that of its search; it names none for an order
    late_failure_window = timedelta(days=30)
    refund_window = timedelta(days=180)
    usual_days = (1, 22)  # to a PayPal balance at once, to a card within 30 days
    evidence_terms = EvidenceTerms(most_bytes=9_000_000, most_pages=50, can_stage=False)
    review_statuses = ("under_review", "waiting_for_buyer_response")
    smallest_minor = staticmethod(objects.smallest_minor)
    prepare = staticmethod(refunds.prepare)

    def _build_clients(self, timeout_seconds: float) -> None:
        client = partial(
            Http,
            self.title,
            self._settings.api_url,
            timeout_seconds=timeout_seconds,
            credentials=build_tokens(self._settings, timeout_seconds=timeout_seconds),
        )
        self._http = client(wait_turn=self._wait_turn)
        self._lists = Lists(self._http)
        self._webhooks = webhooks.Webhooks(client(), self._settings.webhook_id)

    @property
    def has_webhooks(self) -> bool:
        return bool(self._settings.webhook_id)

    def check(self) -> Account:
        number, live = search.account_number(self._http), self._settings.live
        try:
            self._http.get(objects.DisputeList, disputes.PATH, page_size=1)
        except NotPermitted:
            raise NotPermitted("The PayPal app lacks the feature Customer disputes.") from None
        name = f"paypal:{'live' if live else 'test'}:{number}"
        return Account(name=name, live=live, id=name)

    def read_payment(self, reference: str) -> PaymentFacts:
        return payments.read(self._http, reference)

    def list_payments(self, *, since: datetime, cursor: str | None) -> Page[PaymentFacts]:
        return self._lists.payments(since, cursor)

    def list_refunds(self, *, since: datetime, cursor: str | None) -> Page[RefundFacts]:
        return self._lists.refunds(since, cursor)

    def list_disputes(self, *, since: datetime, cursor: str | None) -> Page[DisputeFacts]:
        return self._lists.disputes(since)

    def register_webhook(self, url: str) -> dict[str, Any]:
        return {"webhook_id": webhooks.register(self._http, url)}

    def dispute_url(self, reference: str) -> str:
        return f"https://www.{'' if self._settings.live else 'sandbox.'}paypal.com/resolutioncenter"

    def answer_dispute(self, rebuttal: Rebuttal, *, submit: bool, key: str) -> None:
        if not submit:
            raise Unsupported("PayPal cannot hold evidence without submitting it.")
        evidence.answer(self._http, rebuttal, key=key)

    def send(self, parameters: Mapping[str, Any], *, key: str) -> Outcome:
        return refunds.send(self._http, parameters, key=key)

    def read_webhook(self, body: bytes, headers: Mapping[str, str]) -> Event:
        return self._webhooks.read(body, headers)
