import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import stripe

from tests.sandbox.clients import refund


@pytest.fixture
def receiver(account):
    """An endpoint that checks signatures with the SDK, and answers with `statuses`, then 200."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            signature = self.headers["Stripe-Signature"]
            event = stripe.Webhook.construct_event(body, signature, account.webhook_secret)
            server.events.append(event)
            server.replies_sent.append([write.status for write in account.writes()])
            self.send_response(server.statuses.pop(0) if server.statuses else 200)
            self.end_headers()
            if event.type == "charge.refunded":
                server.heard_of_refund.set()

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.events, server.statuses, server.replies_sent = [], [], []
        server.heard_of_refund = threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        account.set_webhook_url(f"http://127.0.0.1:{server.server_port}/hook", retry_seconds=0)
        yield server
        server.shutdown()


def delivered(account, receiver):
    account.wait_for_webhooks()
    return [event.id for event in receiver.events]


def test_events_arrive_signed_and_show_the_object_as_it_was(account, sdk, receiver):
    made = refund(sdk, account.create_payment(500, intent=False), 100, "k")
    account.set_refund_status(made.id, "failed")
    account.wait_for_webhooks()
    assert [(event.type, event.data.object.status) for event in receiver.events] == [
        ("charge.succeeded", "succeeded"),
        ("refund.created", "succeeded"),
        ("charge.refunded", "succeeded"),
        ("refund.updated", "failed"),
        ("refund.failed", "failed"),
    ]
    assert receiver.events[1].request.idempotency_key == "k"


@pytest.mark.parametrize(("statuses", "attempts"), [([500, 302], 3), ([500] * 20, 8)])
def test_a_failed_delivery_is_tried_again_but_not_for_ever(account, receiver, statuses, attempts):
    receiver.statuses += statuses
    account.create_payment(500, intent=False)
    assert delivered(account, receiver) == [account.events()[0].id] * attempts


def test_a_dropped_event_never_arrives_unless_it_is_resent(account, receiver):
    account.set_webhook_mode("drop")
    account.create_payment(500)
    assert account.release_webhooks() == delivered(account, receiver) == []
    resent = [account.events()[1].id]
    account.release_webhooks(resent)
    assert delivered(account, receiver) == resent


def test_held_events_are_released_repeated_and_shuffled_by_seed(account, receiver):
    account.set_webhook_mode("hold")
    account.dashboard_refund(account.create_payment(500).id)
    held = [event.id for event in account.held_webhooks()]
    assert delivered(account, receiver) == []

    sent = [event.id for event in account.release_webhooks(seed=7, repeat=2)]
    assert delivered(account, receiver) == sent != held * 2
    assert sorted(sent) == sorted(held * 2)
    assert account.held_webhooks() == []
    assert [event.id for event in account.release_webhooks(held, seed=7, repeat=2)] == sent


def test_an_event_can_beat_the_reply(account, sdk, receiver):
    payment = account.create_payment(500, intent=False)
    account.wait_for_webhooks()
    account.set_webhook_mode("ahead")
    refund(sdk, payment, 100)
    assert receiver.replies_sent[1:] == [[None], [None]]


def test_late_work_sends_its_events_while_nobody_is_asking(account, sdk, receiver):
    payment = account.create_payment(500, intent=False)
    account.add_fault("error_then_completes", seconds=0)
    with pytest.raises(stripe.APIError):
        refund(sdk, payment, 100)
    assert receiver.heard_of_refund.wait(timeout=30)


def test_a_stopped_sandbox_refuses_connections_and_sends_its_events_once_started(
    account, sdk, receiver
):
    sdk.balance.retrieve()  # leaves a connection open
    account.stop()
    payment = account.create_payment(500, intent=False)
    with pytest.raises(stripe.APIConnectionError):
        sdk.balance.retrieve()
    assert receiver.events == []
    account.start()
    assert sdk.charges.retrieve(payment.id).amount == 500
    assert delivered(account, receiver) == [account.events()[0].id]


def test_a_test_can_take_each_event_once(account):
    payment = account.create_payment(500)
    account.take_events()
    account.dashboard_refund(payment.id)
    taken = [(event.type, event.payment) for event in account.take_events()]
    assert taken == [("refund.created", payment.id), ("charge.refunded", payment.id)]
    assert account.take_events() == []
