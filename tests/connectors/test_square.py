"""What is particular to Square. The rest is in the contract."""

from datetime import UTC, datetime, timedelta

import pytest

from connectors.connector import BadKey, BadWebhook, NotPermitted, Unreachable, Unsupported
from connectors.gateway import Accepted, Deferred, Rebuttal
from connectors.square.settings import Settings
from core.errors import Invalid
from sandbox.square.server import OAUTH
from tests.connectors.gateways import connect, declined, everything, instruct, send

BY_OAUTH = {
    "access_token": OAUTH["refresh_token"],
    "application_id": OAUTH["client_id"],
    "application_secret": OAUTH["client_secret"],
}


@pytest.fixture
def kind():
    return "square"


def test_it_is_the_sandbox_unless_production_is_asked_for():
    key = {"access_token": "a"}
    assert Settings(key).api_url == "https://connect.squareupsandbox.com"
    live = Settings(key | {"environment": "production"})
    assert (live.live, live.api_url) == (True, "https://connect.squareup.com")
    for given, missing in [
        ("application_id", "application_secret"),
        ("webhook_secret", "webhook_url"),
    ]:
        with pytest.raises(Invalid) as refusal:
            Settings(key | {given: "x"})
        assert refusal.value.field == missing


def test_the_documented_scopes_are_enough_and_a_missing_one_is_named(sandbox, gateway, payment):
    least = ["PAYMENTS_READ", "PAYMENTS_WRITE", "DISPUTES_READ", "MERCHANT_PROFILE_READ"]
    sandbox.set_scopes(least)
    assert gateway.check()
    assert type(send(gateway, payment, 100)) is Accepted
    assert everything(gateway.list_payments)
    for scope in least:
        sandbox.set_scopes([other for other in least if other != scope])
        with pytest.raises(NotPermitted, match=scope):
            gateway.check()
    sandbox.set_scopes([])
    with pytest.raises(NotPermitted):
        gateway.read_payment(payment.id)


def test_an_oauth_token_is_renewed_each_week_and_when_it_lapses(sandbox, payment, clock):
    gateway = connect(sandbox, **BY_OAUTH)
    for happen, renewals in [
        (lambda: None, 1),
        (lambda: clock.shift(timedelta(days=6)), 1),
        (lambda: clock.shift(timedelta(days=1)), 2),
        (sandbox.expire_tokens, 3),
    ]:
        happen()
        gateway.read_payment(payment.id)
        assert sandbox.request_counts()["POST /oauth2/token"] == renewals
    with pytest.raises(Unsupported, match="personal access token"):
        gateway.register_webhook(sandbox.url)
    with pytest.raises(BadKey):
        connect(sandbox, **BY_OAUTH | {"application_secret": "wrong"}).check()


def test_a_tip_can_be_refunded_and_cash_cannot(sandbox, gateway, payment):
    sandbox.describe_payment(payment.id, tip=1500)
    assert gateway.read_payment(payment.id).captured_minor == 10000
    sandbox.describe_payment(payment.id, source="CASH")
    sandbox.dashboard_refund(payment.id, 100)
    with pytest.raises(Unsupported, match="manual"):
        gateway.read_payment(payment.id)
    assert everything(gateway.list_payments) == everything(gateway.list_refunds) == []


def test_payments_of_every_location_are_listed_in_one_order(sandbox, gateway):
    now, made = datetime.now(UTC), []
    for n in range(260):
        made.append(sandbox.create_payment(100, created=now - timedelta(hours=n + 1)).id)
        sandbox.describe_payment(made[-1], location=f"L{n % 2 if n % 50 else 2}")
    assert list(dict.fromkeys(f.reference for f in everything(gateway.list_payments))) == made


def test_a_list_outlives_squares_cursors_and_a_crowded_second(sandbox, gateway):
    then = datetime.now(UTC) - timedelta(hours=1)
    made = {sandbox.create_payment(100, created=then).id for _ in range(205)}
    since = then - timedelta(days=1)
    first = gateway.list_payments(since=since, cursor=None)
    sandbox.advance_clock(3600)
    rest = gateway.list_payments(since=since, cursor=first.cursor)
    assert ({f.reference for f in first.items + rest.items}, rest.cursor) == (made, None)


def test_a_refund_behind_a_pending_one_waits_with_its_key(sandbox, gateway, payment):
    sandbox.refuse_while_pending()
    sandbox.add_fault("pending_then_succeeds")
    send(gateway, payment, 100)
    assert type(send(gateway, payment, 200, key="2")) is Deferred
    sandbox.settle()
    assert type(send(gateway, payment, 200, key="2")) is Accepted


def test_squares_limits_are_refusals(sandbox, gateway, payment):
    for _ in range(20):
        sandbox.dashboard_refund(payment.id, 1)
    assert declined(send(gateway, payment, 100)) == "payment_not_refundable"
    with pytest.raises(ValueError, match="needs a key"):
        gateway.send(gateway.prepare(instruct(gateway, payment, 100)), key="k" * 46)


def test_evidence_goes_on_from_where_it_stopped_and_replaces_our_older_file(
    sandbox, gateway, payment
):
    dispute = sandbox.open_dispute(payment.id)

    def answer(pdf, key):
        rebuttal = Rebuttal(dispute=dispute, summary="Delivered.", pdf=pdf, refunds=())
        gateway.answer_dispute(rebuttal, submit=True, key=key)

    sandbox.add_fault("lost_reply")
    with pytest.raises(Unreachable):
        answer(b"%PDF", "key-1")
    assert [given["bytes"] for given in sandbox.evidence(dispute)] == [4]
    answer(b"%PDF-1.4", "key-2")
    assert [given["bytes"] for given in sandbox.evidence(dispute)] == [8]
    with pytest.raises(Unsupported, match="not asking"):
        answer(b"%PDF", "key-3")


def test_the_signature_covers_the_address(sandbox, payment):
    (event,) = sandbox.events()
    for settings in ({"webhook_url": sandbox.url}, {"webhook_secret": None}):
        with pytest.raises(BadWebhook):
            connect(sandbox, **settings).read_webhook(event.body, event.headers)
