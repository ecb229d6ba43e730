"""n8n answers 409 both before a run waits for its callback and after the run has ended."""

import json

import pytest

from refunddesk.callbacks import endpoints
from refunddesk.callbacks.models import Delivery
from tests.receiver import Receiver
from tests.shop import body


def conflict(words):
    text = json.dumps({"code": 409, "message": words}).encode()
    head = f"HTTP/1.0 409 Conflict\r\nContent-Length: {len(text)}\r\n\r\n".encode()
    return lambda wire: wire.write(head + text)


@pytest.mark.parametrize(
    ("words", "posts", "status", "follow_ups"),
    [
        ('The execution "7 has finished already.', 2, "cancelled", []),
        ('The execution "7" has finished with error.', 7, "pending", ["callback_failed"]),
    ],
)
def test_only_a_run_that_ended_well_needs_no_callback(shop, words, posts, status, follow_ups):
    with Receiver() as n8n:
        n8n.script, n8n.status = (
            [conflict('The execution "7" is running already.')],
            conflict(words),
        )
        endpoints.set_prefix(shop.agent.actor.client, f"{n8n.url}/", by=shop.operator)
        stranger = {"customer": "c_99", "verified_by": "signed_in"}
        request = shop.request_body(shop.sell(), claimant=stranger, callback_url=f"{n8n.url}/7")
        assert body(shop.agent.post("refunds/", request, key="k"), 201)["done"]
        shop.work()
        shop.wait(hours=1, rounds=7)

    assert min(len(n8n.posts), 7) == posts
    assert (Delivery.all_merchants.get().status, shop.kinds()) == (status, follow_ups)
