"""What a test or a rehearsal can do to the account. `remote` serves the same methods over HTTP.

Amounts are in Stripe's units. A `payment` is the id of a charge or of its intent.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from math import inf
from random import Random
from typing import Literal, get_args

from sandbox.stripe import disputes, payments, refunds, scenarios
from sandbox.stripe.access import Grant, Resource
from sandbox.stripe.api import Api
from sandbox.stripe.errors import SandboxError
from sandbox.stripe.faults import Fault, Script, Side
from sandbox.stripe.fixtures import NewPayment, make_payment
from sandbox.stripe.judge import (
    PaymentRecord,
    RefundRecord,
    WriteRecord,
    payment_record,
    refund_record,
)
from sandbox.stripe.records import (
    Charge,
    Dispute,
    DisputeStatus,
    Event,
    Intent,
    Refund,
    RefundStatus,
)
from sandbox.stripe.store import Store
from sandbox.stripe.webhooks import Courier, Mode, SignedEvent

API_KEY = "sk_test_sandbox"
WEBHOOK_SECRET = "whsec_sandbox"  # noqa: S105 (published on purpose; it guards no money)


class Parts:
    def __init__(
        self, *, api_key: str, webhook_secret: str, clock: Callable[[], datetime] | None
    ) -> None:
        self.api_key = api_key
        self._courier = Courier(webhook_secret)
        self._store = Store(clock or (lambda: datetime.now(UTC)), self._courier.publish)
        self._api = Api(self._store)
        self._api.grants[api_key] = Grant()
        self._events_taken = 0

    @property
    def webhook_secret(self) -> str:
        return self._courier.secret


class MoneyControls(Parts):
    """What customers, banks and people at the dashboard do."""

    def create_payment(
        self,
        amount: int,
        currency: str = "usd",
        *,
        id: str | None = None,
        email: str | None = None,
        customer: str | None = None,
        customer_email: str | None = None,
        description: str | None = None,
        created: datetime | None = None,
        captured: int | None = None,
        release_as_refund: bool = False,
        status: Literal["succeeded", "pending", "failed"] = "succeeded",
        intent: bool = True,
        scenario: str | None = None,
    ) -> PaymentRecord:
        """`captured=0` only authorises. An `id` that starts with `pi_` names the intent."""
        scenarios.check(scenario)
        with self._store.locked():
            new = NewPayment(
                amount=amount,
                currency=currency.lower(),
                id=id,
                email=email,
                customer=customer,
                customer_email=customer_email,
                description=description,
                created=int(created.timestamp()) if created else self._store.now(),
                captured=amount if captured is None else captured,
                release_as_refund=release_as_refund,
                status=status,
                intent=intent,
            )
            charge = make_payment(self._store, new)
            if scenario:
                scenarios.arm(self._store, self._api.faults, charge, scenario, times=1)
            return payment_record(self._store, charge)

    def capture_payment(
        self, payment: str, amount: int | None = None, *, release_as_refund: bool = False
    ) -> PaymentRecord:
        """Capture an authorisation, or let a pending payment arrive."""
        with self._store.locked():
            charge = self._store.payment(payment)
            payments.capture(self._store, charge, amount, release_as_refund=release_as_refund)
            return payment_record(self._store, charge)

    def cancel_payment(self, payment: str, *, release_as_refund: bool = False) -> PaymentRecord:
        with self._store.locked():
            charge = self._store.payment(payment)
            intent = self._store.get(Intent, charge.intent or payment)
            payments.cancel(self._store, intent, "abandoned", release_as_refund=release_as_refund)
            return payment_record(self._store, charge)

    def dashboard_refund(
        self, payment: str, amount: int | None = None, *, metadata: dict[str, str] | None = None
    ) -> RefundRecord:
        with self._store.locked():
            charge = self._store.payment(payment)
            return refund_record(
                refunds.create(self._store, charge, amount, source="dashboard", metadata=metadata)
            )

    def set_refund_status(
        self,
        refund: str,
        status: RefundStatus,
        *,
        reason: str | None = None,
        trace_number: str | None = None,
    ) -> RefundRecord:
        _require_choice(status, RefundStatus)
        with self._store.locked():
            record = self._store.get(Refund, refund)
            record.trace_number = trace_number or record.trace_number
            refunds.move(self._store, record, status, reason)
            return refund_record(record)

    def open_dispute(
        self,
        payment: str,
        amount: int | None = None,
        *,
        inquiry: bool = False,
        reason: str = "fraudulent",
    ) -> str:
        with self._store.locked():
            charge = self._store.payment(payment)
            return disputes.create(
                self._store, charge, inquiry=inquiry, amount=amount, reason=reason
            ).id

    def set_dispute_status(self, dispute: str, status: DisputeStatus) -> None:
        _require_choice(status, DisputeStatus)
        with self._store.locked():
            disputes.move(self._store, self._store.get(Dispute, dispute), status)


class FaultControls(Parts):
    """What goes wrong at the gateway, and the passing of its time."""

    def add_fault(
        self,
        fault: Fault | str,
        payment: str | None = None,
        *,
        on: Side = "write",
        times: int | None = 1,
        seconds: float | None = None,
    ) -> None:
        """Without `seconds`, a hang waits for `release_hangs` and late work for `settle`."""
        if fault not in list(Fault):
            raise SandboxError(f"Use one of these faults: {', '.join(Fault)}.")
        _require_choice(on, Side)
        if times is not None and times < 1:
            raise SandboxError("times must be at least 1.")
        _require_duration(seconds or 0)
        with self._store.locked():
            owner = None if payment is None else self._store.payment(payment).id
            self._api.faults.add(Script(Fault(fault), times, seconds), on=on, payment=owner)

    def clear_faults(self) -> None:
        with self._store.locked():
            self._api.faults.clear()

    def wait_for_hang(self, count: int = 1, *, timeout_seconds: float = 10) -> None:
        if not self._api.wait_for_hang(count, _require_duration(timeout_seconds)):
            raise SandboxError(f"Fewer than {count} requests are hanging.", status=408)

    def release_hangs(self) -> None:
        self._api.release_hangs()

    def settle(self) -> None:
        """Do now all the work that faults have put off."""
        with self._store.locked():
            self._store.run_delayed(until=inf)

    def advance_clock(self, seconds: float) -> None:
        with self._store.locked():
            self._store.clock_offset_seconds += _require_duration(seconds)
            self._store.run_delayed(until=self._store.now())

    def expire_keys(self) -> None:
        """Forget every idempotency key."""
        with self._store.locked():
            self._api.keys.expire()

    def set_latency(self, seconds: float) -> None:
        self._api.latency_seconds = _require_duration(seconds)

    def set_outage(self, down: bool) -> None:
        self._api.outage = down

    def set_listing_lag(self, seconds: float) -> None:
        """Keep refunds out of lists until they are this old."""
        self._store.listing_lag_seconds = _require_duration(seconds)

    def add_api_key(self, key: str, *, write: bool = True, hidden: Sequence[Resource] = ()) -> None:
        """Add a key, or change what it may do. It cannot even read what is `hidden`."""
        for resource in hidden:
            _require_choice(resource, Resource)
        with self._store.locked():
            self._api.grants[key] = Grant(write, tuple(hidden))

    def revoke_api_key(self, key: str | None = None) -> None:
        with self._store.locked():
            self._api.grants.pop(key or self.api_key, None)

    def replace_api_key(self, key: str) -> None:
        self.revoke_api_key()
        self.add_api_key(key)
        self.api_key = key


class WebhookControls(Parts):
    def set_webhook_url(self, url: str | None, *, retry_seconds: float = 1) -> None:
        if url is not None and not re.fullmatch(r"https?://[\w.:\[\]-]+(/[!-~]*)?", url):
            raise SandboxError("Give an http or https URL.")
        self._courier.retry_seconds = _require_duration(retry_seconds)
        self._courier.url = url

    def set_webhook_mode(self, mode: Mode) -> None:
        _require_choice(mode, Mode)
        self._courier.mode = mode

    def held_webhooks(self) -> list[SignedEvent]:
        return [self._courier.sign(event) for event in self._courier.held()]

    def release_webhooks(
        self, order: Sequence[str] | None = None, *, seed: int | None = None, repeat: int = 1
    ) -> list[SignedEvent]:
        """Send all held events, or those with the ids in `order`, whether held or not."""
        if not 1 <= repeat <= 100:
            raise SandboxError("repeat must be from 1 to 100.")
        with self._store.locked():
            named = [self._store.get(Event, reference) for reference in order or ()]
            events = (self._courier.held() if order is None else named) * repeat
            self._courier.unhold(events)
        if seed is not None:
            Random(seed).shuffle(events)  # noqa: S311 (meant to be repeatable)
        self._courier.send(events)
        return [self._courier.sign(event) for event in events]

    def wait_for_webhooks(self, *, timeout_seconds: float = 10) -> None:
        if not self._courier.wait(_require_duration(timeout_seconds)):
            raise SandboxError("Some webhooks are still undelivered.", status=408)

    def events(self, payment: str | None = None) -> list[SignedEvent]:
        """Every event so far, oldest first and freshly signed."""
        with self._store.locked():
            owner = "" if payment is None else self._store.payment(payment).id
            events = list(self._store.timeline(Event, owner))
        return [self._courier.sign(event) for event in events]

    def take_events(self) -> list[SignedEvent]:
        """The events since the last call, for tests that post them themselves."""
        with self._store.locked():
            events = self._store.events[self._events_taken :]
            self._events_taken += len(events)
        return [self._courier.sign(event) for event in events]


class JudgeControls(Parts):
    def payment(self, payment: str) -> PaymentRecord:
        with self._store.locked():
            return payment_record(self._store, self._store.payment(payment))

    def payments(self) -> list[PaymentRecord]:
        with self._store.locked():
            return [payment_record(self._store, c) for c in self._store.timeline(Charge)]

    def refunds(self) -> list[RefundRecord]:
        with self._store.locked():
            return [refund_record(refund) for refund in self._store.timeline(Refund)]

    def request_counts(self) -> dict[str, int]:
        with self._store.locked():
            return dict(self._api.counts)

    def writes(self, payment: str | None = None) -> list[WriteRecord]:
        with self._store.locked():
            owner = None if payment is None else self._store.payment(payment).id
            return [replace(w) for w in self._api.writes if owner in (None, w.payment)]


class Controls(MoneyControls, FaultControls, WebhookControls, JudgeControls):
    pass


def _require_choice(value: str, choices: object) -> None:
    if value not in get_args(choices):
        raise SandboxError(f"'{value}' is not one of {', '.join(get_args(choices))}.")


def _require_duration(seconds: float) -> float:
    if not 0 <= seconds <= 10**9:
        raise SandboxError("A duration must be from 0 to 1,000,000,000 seconds.")
    return seconds
