from collections.abc import Mapping
from datetime import datetime, timedelta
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
from connectors.http.fields import ConfiguredConnector
from connectors.square import evidence, payments, refunds, webhooks
from connectors.square.client import build_client
from connectors.square.objects import TokenStatus
from connectors.square.settings import Settings

SCOPES = ("PAYMENTS_READ", "PAYMENTS_WRITE", "DISPUTES_READ", "MERCHANT_PROFILE_READ")


class SquareGateway(ConfiguredConnector[Settings], Gateway):
    title = "Square"
    settings_class = Settings
    key_lifetime = timedelta(hours=12)  # Square promises no time at all
    listing_lag = timedelta(minutes=5)  # it says "several seconds"
    late_failure_window = timedelta(days=30)
    refund_window = timedelta(days=365)
    usual_days = (4, 14)
    # An upload would stop the seller from answering in Square's dashboard, so nothing is staged.
    evidence_terms = EvidenceTerms(most_bytes=4_500_000, most_pages=50, can_stage=False)
    review_statuses = ("processing",)
    prepare = staticmethod(refunds.prepare)

    def _build_clients(self, timeout_seconds: float) -> None:
        self._http = build_client(
            self._settings, timeout_seconds=timeout_seconds, wait_turn=self._wait_turn
        )

    def check(self) -> Account:
        status = self._http.call("POST", "/oauth2/token/status", json={}).expect(TokenStatus)
        if status.scopes and (missing := [name for name in SCOPES if name not in status.scopes]):
            raise NotPermitted(f"The Square token lacks {' and '.join(missing)}.")
        live = self._settings.live
        name = f"square:{'live' if live else 'test'}:{status.merchant_id}"
        return Account(name=name, live=live, id=name)

    def read_payment(self, reference: str) -> PaymentFacts:
        return payments.read_payment(self._http, reference)

    def list_payments(self, *, since: datetime, cursor: str | None) -> Page[PaymentFacts]:
        return payments.list_payments(self._http, since, cursor)

    def list_refunds(self, *, since: datetime, cursor: str | None) -> Page[RefundFacts]:
        return payments.list_refunds(self._http, since, cursor)

    def list_disputes(self, *, since: datetime, cursor: str | None) -> Page[DisputeFacts]:
        return payments.list_disputes(self._http, since)

    def register_webhook(self, url: str) -> dict[str, Any]:
        key = webhooks.register(self._http, url, self._settings)
        return {"webhook_secret": key, "webhook_url": url}

    def dispute_url(self, reference: str) -> str:
        """Link to the live dashboard. Square's sandbox shows disputes in none."""
        return "https://app.squareup.com/dashboard/sales/disputes" if self._settings.live else ""

    def answer_dispute(self, rebuttal: Rebuttal, *, submit: bool, key: str) -> None:
        if not submit:
            raise Unsupported("Evidence goes to Square only when it is submitted.")
        evidence.answer(self._http, rebuttal, key=key)

    def send(self, parameters: Mapping[str, Any], *, key: str) -> Outcome:
        return refunds.send(self._http, parameters, key=key)

    def read_webhook(self, body: bytes, headers: Mapping[str, str]) -> Event:
        return webhooks.read_event(body, headers, self._settings)
