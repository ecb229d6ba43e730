"""The controls over HTTP."""

import pytest
import stripe

from sandbox.kinds import ALL_SANDBOXES
from tests.sandbox.clients import refund


@pytest.fixture
def control(account, http):
    return lambda name, **body: http.post(f"{account.url}/sandbox/{name}", json=body)


def test_a_rehearsal_from_another_process(account, sdk, http, control):
    made = control("create_payment", amount=500, id="ch_1", created="2026-01-01T00:00:00Z")
    assert made.json()["captured"] == 500
    assert sdk.charges.retrieve("ch_1").created == 1767225600

    control("add_fault", fault="lost_reply", payment="ch_1")
    with pytest.raises(stripe.APIConnectionError):
        refund(sdk, account.payment("ch_1"), 100, "k")

    record = http.get(f"{account.url}/sandbox/payment", params={"payment": "ch_1"}).json()
    assert (record["refunded"], record["refunds"][0]["idempotency_key"]) == (100, "k")
    assert [(w["fault"], w["status"]) for w in control("writes").json()] == [("lost_reply", None)]
    event = control("events").json()[-1]
    signature = event["headers"]["stripe-signature"]
    assert stripe.WebhookSignature.verify_header(event["body"], signature, account.webhook_secret)


@pytest.mark.parametrize(
    ("name", "body", "status", "word"),
    [
        ("create_payment", {}, 400, "amount"),
        ("create_payment", {"amount": 1.5}, 400, "amount"),
        ("create_payment", {"amount": 5, "colour": "red"}, 400, "colour"),
        ("create_payment", {"amount": 5, "captured": 6}, 400, "captured"),
        ("create_payment", {"amount": 5, "currency": "euro"}, 400, "currency"),
        ("add_fault", {"fault": "meteor"}, 400, "lost_reply"),
        ("set_latency", {"seconds": -1}, 400, "duration"),
        ("set_webhook_url", {"url": "hooks"}, 400, "URL"),
        ("dashboard_refund", {"payment": "ch_none"}, 404, "ch_none"),
        ("stop", {}, 404, "no control"),
        ("__init__", {}, 404, "no control"),
    ],
)
def test_a_bad_control_is_explained(account, control, name, body, status, word):
    reply = control(name, **body)
    assert reply.status_code == status
    assert word in reply.json()["error"]["message"]
    assert account.payments() == []


def test_a_web_page_cannot_work_the_controls(account, http):
    url = f"{account.url}/sandbox/create_payment"
    from_page = http.post(url, json={"amount": 5}, headers={"Origin": "https://example.com"})
    assert (from_page.status_code, http.get(f"{url}?amount=5").status_code) == (403, 405)
    assert "create_payment" in http.get(f"{account.url}/sandbox").json()["controls"]


@pytest.mark.parametrize(
    ("kind", "query", "status"),
    [
        ("paypal", "payments", 200),
        ("shopify", "order?name=1", 404),
        ("zendesk", "tickets", 200),
        ("zendesk", "untag?ticket=101", 405),
        ("easypost", "labels", 200),
        ("slack", "messages", 200),
        ("slack", "messages?channel=C0NOWHERE", 404),
    ],
)
def test_every_simulator_answers_get_for_what_changes_nothing(http, kind, query, status):
    with ALL_SANDBOXES[kind](webhook_url=None) as server:
        assert http.get(f"{server.url}/sandbox/{query}").status_code == status


def test_the_report_is_served_as_csv_and_ends_before_until(account, http, control):
    for day in ("01", "02"):
        control("create_payment", amount=1050, currency="jpy", created=f"2026-01-{day}T00:00:00Z")

    reply = http.get(f"{account.url}/sandbox/report", params={"until": "2026-01-02T00:00:00Z"})

    assert reply.headers["Content-Type"] == "text/csv"
    assert [line.split(",")[3:7] for line in reply.text.splitlines()[1:]] == [
        ["jpy", "1050", "31", "1019"]
    ]
    assert control("pay_out", amount=9999, currency="jpy").status_code == 400
    assert (
        control("set_exchange_rate", currency="eur", settles_in="usd", rate="0").status_code == 400
    )
