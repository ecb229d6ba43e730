import json
import time
from dataclasses import replace

import pytest
import stripe

from connectors.connector import BadWebhook
from connectors.gateway import Event
from tests.connectors.stripe.builders import connect

EVENT = {"id": "evt_1", "type": "charge.refunded", "data": {"object": {"id": "ch_1"}}}


def signed(account, body, *, age_seconds=0):
    body = body if isinstance(body, str) else json.dumps(body)
    at = int(time.time()) - age_seconds
    header = stripe.WebhookSignature.generate_signature_header(body, account.webhook_secret, at)
    return body.encode(), {"stripe-signature": header}


def test_every_event_after_the_sale_names_its_charge(account, gateway):
    payment = account.create_payment(500, captured=0)
    account.capture_payment(payment.id)
    account.set_refund_status(account.dashboard_refund(payment.id).id, "failed")
    account.set_dispute_status(account.open_dispute(payment.id), "won")
    events = account.events()
    assert len(events) == 12
    for event in events:
        sale = event.type == "charge.succeeded" or event.type.startswith("payment_intent.")
        expected = Event(reference=event.id, kind=event.type, payment="" if sale else payment.id)
        read = gateway.read_webhook(event.body, event.headers)
        assert replace(read, new_refund=None, refunded_minor=0) == expected
        made = read.new_refund.amount_minor if read.new_refund else 0
        assert made == (500 if event.type == "refund.created" else 0)
        assert read.refunded_minor == (500 if event.type == "charge.refunded" else 0)


@pytest.mark.parametrize(
    "change",
    [
        {"type": "customer.created"},
        {"account": "acct_other"},
        {"livemode": True},
        {"data": None},
        {"type": "payment_intent.canceled", "data": {"object": {"latest_charge": None}}},
    ],
)
def test_an_event_of_no_interest_names_no_payment(account, gateway, change):
    assert gateway.read_webhook(*signed(account, EVENT | change)).payment == ""


def test_a_changed_or_old_event_is_refused(account, gateway):
    body, headers = signed(account, EVENT)
    assert gateway.read_webhook(body, headers).payment == "ch_1"
    with pytest.raises(BadWebhook):
        gateway.read_webhook(body + b" ", headers)
    with pytest.raises(BadWebhook):
        gateway.read_webhook(*signed(account, EVENT, age_seconds=301))


@pytest.mark.parametrize("secret", [None, "", "whsec_other"])
def test_nothing_is_accepted_without_the_right_secret(account, secret):
    gateway = connect(account, webhook_secret=secret)
    assert gateway.has_webhooks == bool(secret)
    with pytest.raises(BadWebhook):
        gateway.read_webhook(*signed(account, EVENT))


def test_junk_is_only_ever_a_bad_webhook(account, gateway):
    headers = ["", "t", "t=,v1=", "t=1,v1=é", "t=1,v1=\udc80", f"t={'9' * 5000},v1=0"]
    bodies = ["", "[]", "{}", "[" * 100_000, EVENT | {"id": 7}, EVENT | {"id": "e\0"}]
    bodies.append(EVENT | {"data": {"object": {"id": "../x"}}})
    junk = [(b"{}", {}), (b"\xff", {"stripe-signature": "t=1,v1=0"})]
    junk += [(b"{}", {"stripe-signature": header}) for header in headers]
    junk += [signed(account, body) for body in bodies]
    for request in junk:
        with pytest.raises(BadWebhook):
            gateway.read_webhook(*request)
