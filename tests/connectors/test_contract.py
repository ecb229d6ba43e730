"""What the sender and the sync rely on, asked of every gateway that has a simulator.

A new gateway joins with a line in `sandbox/kinds.py` and one in `gateways.DIFFERENCES`.
"""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from connectors.connector import (
    BadKey,
    BadWebhook,
    NotFound,
    Throttled,
    Unreachable,
    Unsupported,
)
from connectors.gateway import (
    Accepted,
    Declined,
    Deferred,
    DisputeStatus,
    PaymentStatus,
    Rebuttal,
    RefundStatus,
    Unknown,
)
from connectors.kinds import BUILT_IN, GATEWAYS
from core.errors import Invalid
from sandbox.kinds import GATEWAY_SANDBOXES
from tests.connectors.gateways import DIFFERENCES, connect, everything, instruct, pages, send

ADDRESS = "https://refunds.example.com/hooks/default/gateway/"


@pytest.fixture(params=GATEWAY_SANDBOXES)
def kind(request):
    return request.param


@pytest.fixture
def differences(kind):
    return DIFFERENCES[kind]


def refunds_of(gateway, payment):
    refunds = gateway.read_payment(payment.id).refunds
    return sorted((r.amount_minor, r.status, r.marker) for r in refunds)


def test_every_gateway_of_ours_is_under_contract():
    """A plug-in may join too."""
    assert BUILT_IN.keys() & GATEWAYS.keys() <= GATEWAY_SANDBOXES.keys() == DIFFERENCES.keys()


# Connecting


def test_settings_have_help_and_are_checked_without_a_call(sandbox, gateway):
    assert all(setting.label and setting.help for setting in gateway.form)
    assert sandbox.settings.keys() <= {setting.name for setting in gateway.form}
    bad = [
        *((setting.name, None) for setting in gateway.form if setting.required),
        *((setting.name, ["hunter2"]) for setting in gateway.form),
        ("base_url", "http://hunter2.example.com"),
        ("base_url", ""),
        ("requests_per_second", 0),
        ("colour", "hunter2"),
    ]
    for name, value in bad:
        with pytest.raises(Invalid) as refusal:
            connect(sandbox, **{name: value})
        assert refusal.value.field == name
        assert "hunter2" not in str(refusal.value)
    assert sandbox.request_counts() == {}


def test_the_check_names_the_account_and_notices_a_revoked_key(sandbox, gateway):
    account = gateway.check()
    assert (account.live, account) == (False, connect(sandbox).check())
    sandbox.revoke_api_key()
    with pytest.raises(BadKey) as refusal:
        gateway.check()
    secrets = [sandbox.settings.get(setting.name) for setting in gateway.form if setting.secret]
    assert not [secret for secret in secrets if secret and secret in str(refusal.value)]
    sandbox.restore_api_key()
    assert gateway.check() == account


# Reading


def test_a_payment_reads_the_same_by_each_of_its_ids(gateway, payment, differences):
    facts = gateway.read_payment(payment.id)
    assert (facts.reference, facts.status) == (payment.id, PaymentStatus.CAPTURED)
    assert (facts.captured_minor, facts.currency, facts.email) == (10000, "USD", "c17@example.com")
    assert (facts.refunds, facts.disputes, facts.complete) == ((), (), True)
    assert facts.parent == (payment.intent if differences.second_id else "")
    assert gateway.read_payment(facts.parent or facts.reference) == facts


def test_what_names_no_payment_is_not_found(sandbox, gateway, payment):
    other = payment.id[:-1] + ("8" if payment.id.endswith("7") else "7")
    for reference in (other, "", "../refunds", f"{payment.id}?x=1", "é", "a" * 300):
        with pytest.raises(NotFound):
            gateway.read_payment(reference)


def test_only_what_arrived_counts_as_captured(sandbox, gateway):
    for options, status, captured in [
        ({"captured": 0}, PaymentStatus.AUTHORISED, 0),
        ({"captured": 6000}, PaymentStatus.CAPTURED, 6000),
        ({"status": "pending"}, PaymentStatus.PENDING, 0),
        ({"status": "failed"}, PaymentStatus.FAILED, 0),
    ]:
        facts = gateway.read_payment(sandbox.create_payment(9000, **options).id)
        assert (facts.status, facts.captured_minor, facts.refunds) == (status, captured, ())


def test_a_failed_read_never_passes_for_a_missing_payment(sandbox, gateway, payment):
    for fault in ("dropped", "unavailable", "garbled", "error_before", "rate_limit"):
        sandbox.add_fault(fault, on="read", times=None)
        with pytest.raises(Throttled if fault == "rate_limit" else Unreachable):
            gateway.read_payment(payment.id)
        sandbox.clear_faults()
    sandbox.add_fault("hang_before", on="read", times=None)
    with pytest.raises(Unreachable):
        connect(sandbox, timeout_seconds=0.1).read_payment(payment.id)


def test_each_read_waits_its_turn_and_a_send_does_not(sandbox, payment):
    turns = []
    gateway = connect(sandbox, pace=turns.append, requests_per_second=7)
    parameters = gateway.prepare(instruct(gateway, payment, 100))  # which also signs in
    turns.clear()
    before = sum(sandbox.request_counts().values())
    gateway.send(parameters, key="key-1")
    assert (turns, sum(sandbox.request_counts().values())) == ([], before + 1)
    gateway.read_payment(payment.id)
    assert turns == [7] * (sum(sandbox.request_counts().values()) - before - 1)


def test_outside_refunds_have_their_own_amounts_and_no_marker(sandbox, gateway, payment):
    made = {sandbox.dashboard_refund(payment.id, amount).id for amount in (400, 900)}
    assert refunds_of(gateway, payment) == [(400, "succeeded", ""), (900, "succeeded", "")]
    listed = everything(gateway.list_refunds)
    assert {(r.reference, r.payment) for r in listed} == {(each, payment.id) for each in made}


def test_lists_run_from_new_to_old_and_miss_nothing(sandbox, gateway):
    now = datetime.now(UTC)
    made = [
        sandbox.create_payment(100, created=now - timedelta(hours=9 * n + 1)).id for n in range(230)
    ]
    sandbox.create_payment(100, created=now - timedelta(days=91))
    found = list(pages(gateway.list_payments))
    assert len(found) > 1
    assert list(dict.fromkeys(f.reference for page in found for f in page.items)) == made


def test_a_listed_payment_is_complete_only_if_a_read_would_add_nothing(sandbox, gateway):
    _, refunded, disputed = (sandbox.create_payment(1000).id for _ in range(3))
    sandbox.dashboard_refund(refunded, 100)
    sandbox.open_dispute(disputed)
    listed = everything(gateway.list_payments)
    assert len(listed) == 3
    assert all(f == gateway.read_payment(f.reference) for f in listed if f.complete)


# Refunding


def test_a_refund_carries_our_key_and_marker_and_a_replay_pays_nothing(sandbox, gateway, payment):
    parameters = gateway.prepare(instruct(gateway, payment, 3500))
    refund = gateway.send(parameters, key="key-1").refund
    (made,) = sandbox.refunds()
    assert (made.amount, made.idempotency_key) == (3500, "key-1")
    assert (refund.reference, refund.payment, refund.amount_minor) == (made.id, payment.id, 3500)

    stored = json.loads(json.dumps(parameters, sort_keys=True))
    assert connect(sandbox).send(stored, key="key-1").refund.reference == made.id
    assert refunds_of(gateway, payment) == [(3500, "succeeded", "leg_1")]


def test_equal_amounts_under_two_keys_are_two_refunds(sandbox, gateway, payment):
    assert [type(send(gateway, payment, 1500, key=key)) for key in "12"] == [Accepted] * 2
    assert sandbox.payment(payment.id).refunded == 3000


def test_amounts_are_iso_minor_units(sandbox, gateway):
    for currency, minor in [("jpy", 1050), ("eur", 1), ("gbp", 99999)]:
        payment = sandbox.create_payment(100000, currency)
        refund = send(gateway, payment, minor, key=currency).refund
        assert (refund.amount_minor, refund.currency) == (minor, currency.upper())
        assert sandbox.payment(payment.id).refunded == minor


@pytest.mark.parametrize(
    ("fault", "outcome", "paid"),
    [
        ("dropped", Unknown, 0),
        ("lost_reply", Unknown, 3500),
        ("unavailable", Unknown, 0),
        ("garbled", Unknown, 3500),
        ("conflict", Unknown, 0),
        ("error_before", Unknown, 0),
        ("error_after", Unknown, 3500),
        ("error_then_completes", Unknown, 0),
        ("rate_limit", Deferred, 0),
        ("decline", Declined, 0),
    ],
)
def test_a_fault_has_its_outcome_and_the_same_key_never_pays_twice(
    sandbox, gateway, payment, differences, fault, outcome, paid
):
    sandbox.add_fault(fault)
    assert type(send(gateway, payment, 3500)) is differences.outcomes.get(fault, outcome)
    assert (sandbox.payment(payment.id).refunded, len(sandbox.writes())) == (paid, 1)
    send(gateway, payment, 3500)
    sandbox.settle()
    send(gateway, payment, 3500)
    # Stripe keeps a refusal under its key, so there the refund may never come.
    assert len(sandbox.refunds()) in ((1,) if paid else (0, 1))


def test_a_timeout_is_unknown_and_a_read_finds_the_refund(sandbox, gateway, payment):
    parameters = gateway.prepare(instruct(gateway, payment, 3500))
    impatient = connect(sandbox, timeout_seconds=1.5)
    sandbox.add_fault("hang_after")
    assert type(impatient.send(parameters, key="key-1")) is Unknown
    sandbox.wait_for_hang()
    assert refunds_of(gateway, payment) == [(3500, "succeeded", "leg_1")]


def test_a_key_is_resent_only_while_the_gateway_keeps_it(sandbox, gateway, payment):
    first = send(gateway, payment, 3500).refund
    sandbox.advance_clock(gateway.key_lifetime.total_seconds())
    assert send(gateway, payment, 3500).refund.reference == first.reference


def test_a_key_used_with_other_parameters_is_unknown(sandbox, gateway, payment, differences):
    send(gateway, payment, 100)
    assert type(send(gateway, payment, 200)) is differences.outcomes.get("key_reused", Unknown)
    assert sandbox.payment(payment.id).refunded == 100


def test_more_than_remains_is_declined(sandbox, gateway, payment, differences):
    sandbox.dashboard_refund(payment.id, 7000)
    assert type(send(gateway, payment, 3001)) is differences.outcomes.get("decline", Declined)
    assert sandbox.payment(payment.id).refunded == 7000


def test_what_certainly_did_nothing_is_deferred(sandbox, gateway, payment):
    parameters = gateway.prepare(instruct(gateway, payment, 100))
    sandbox.revoke_api_key()
    outcomes = [gateway.send(parameters, key="key-1") for _ in range(2)]  # a token may lapse first
    assert [type(outcome) for outcome in outcomes] == [Deferred] * 2
    assert type(outcomes[1].error) is BadKey
    sandbox.stop()
    assert isinstance(connect(sandbox).send(parameters, key="key-1").error, Unreachable)
    assert sandbox.refunds() == []


def test_nothing_is_sent_without_a_key_and_an_amount(sandbox, gateway, payment):
    with pytest.raises(Unsupported):
        gateway.prepare(instruct(gateway, payment, 0))
    for parameters, key in ((gateway.prepare(instruct(gateway, payment, 1)), ""), ({}, "key-1")):
        with pytest.raises(ValueError, match="needs a key"):
            gateway.send(parameters, key=key)
    assert sandbox.writes() == []


def test_a_refund_is_followed_from_pending_to_a_late_failure(
    sandbox, gateway, payment, differences
):
    sandbox.add_fault("pending_then_succeeds")
    refund = send(gateway, payment, 3500).refund
    assert refund.status is RefundStatus.PENDING
    sandbox.settle()
    assert refunds_of(gateway, payment) == [(3500, "succeeded", "leg_1")]
    sandbox.set_refund_status(refund.reference, "failed")
    assert refunds_of(gateway, payment) == [(3500, "failed", "leg_1")]
    assert [r.status for r in everything(gateway.list_refunds)] == ["failed"]
    replayed = send(gateway, payment, 3500).refund
    assert replayed.status == ("failed" if differences.replays_are_fresh else "pending")


def test_a_refund_window_is_the_gateways_own(sandbox, gateway):
    day, window = timedelta(days=1), gateway.refund_window
    ages = {window - day: True, window + day: False} if window else {1000 * day: True}
    for age, accepted in ages.items():
        payment = sandbox.create_payment(1000, created=datetime.now(UTC) - age)
        outcome = send(gateway, payment, 100, key=str(age.days))
        assert type(outcome) is (Accepted if accepted else Declined)


def test_threads_share_one_gateway(sandbox, gateway):
    payments = [sandbox.create_payment(500) for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        outcomes = list(pool.map(lambda n: send(gateway, payments[n], 100, key=n), range(8)))
    assert [outcome.refund.payment for outcome in outcomes] == [p.id for p in payments]


# Cancelling


def test_an_authorisation_is_released_once(sandbox, gateway, differences):
    held = sandbox.create_payment(9000, captured=0)
    if not differences.cancels:
        with pytest.raises(Unsupported):
            send(gateway, held, 9000, cancel=True)
        return
    sandbox.add_fault("lost_reply")
    assert type(send(gateway, held, 9000, cancel=True)) is Unknown
    again = send(gateway, held, 9000, cancel=True)
    assert type(again) is (Accepted if differences.cancels_again else Declined)
    facts = gateway.read_payment(held.id)
    assert (facts.status, facts.captured_minor, facts.refunds) == (PaymentStatus.CANCELLED, 0, ())

    held = sandbox.create_payment(9000, captured=0)
    parameters = gateway.prepare(instruct(gateway, held, 9000, cancel=True))
    sandbox.capture_payment(held.id)
    assert type(gateway.send(parameters, key="key-2")) is Declined
    assert gateway.read_payment(held.id).captured_minor == 9000


# Disputes


@pytest.mark.parametrize(
    ("inquiry", "end", "statuses"),
    [
        (False, "lost", [DisputeStatus.OPEN, DisputeStatus.LOST]),
        (False, "won", [DisputeStatus.OPEN, DisputeStatus.WON]),
        (True, "lost", [DisputeStatus.INQUIRY, DisputeStatus.LOST]),
    ],
)
def test_a_dispute_is_followed_to_its_end(sandbox, gateway, payment, inquiry, end, statuses):
    reference = sandbox.open_dispute(payment.id, 4000, inquiry=inquiry)
    (opened,) = gateway.read_payment(payment.id).disputes
    assert (opened.reference, opened.payment, opened.amount_minor) == (reference, payment.id, 4000)
    assert opened.due_at > opened.created_at
    assert everything(gateway.list_disputes) == [opened]
    sandbox.set_dispute_status(reference, end)
    facts = gateway.read_payment(payment.id)
    assert [opened.status, *(dispute.status for dispute in facts.disputes)] == statuses
    assert (facts.refunds, everything(gateway.list_disputes)) == ((), list(facts.disputes))


def test_a_chargeback_is_never_refunded(sandbox, gateway, payment, differences):
    sandbox.open_dispute(payment.id)
    assert type(send(gateway, payment, 100)) is differences.outcomes.get("decline", Declined)
    assert sandbox.refunds() == []


def test_evidence_is_submitted_once_however_often_it_is_tried(sandbox, gateway, payment):
    refund = sandbox.dashboard_refund(payment.id, 100).id
    reference = sandbox.open_dispute(payment.id)
    rebuttal = Rebuttal(dispute=reference, summary="Repaid.", pdf=b"%PDF-1.4", refunds=(refund,))
    (before,) = gateway.read_payment(payment.id).disputes
    if gateway.evidence_terms is None:
        with pytest.raises(Unsupported):
            gateway.answer_dispute(rebuttal, submit=True, key="key-1")
        return
    if gateway.evidence_terms.can_stage:
        gateway.answer_dispute(rebuttal, submit=False, key="key-0")
    else:
        with pytest.raises(Unsupported):
            gateway.answer_dispute(rebuttal, submit=False, key="key-0")
    assert gateway.read_payment(payment.id).disputes[0].gateway_status == before.gateway_status
    for _ in range(2):
        gateway.answer_dispute(rebuttal, submit=True, key="key-1")
    (after,) = gateway.read_payment(payment.id).disputes
    assert after.status is DisputeStatus.OPEN
    assert after.gateway_status != before.gateway_status


# Webhooks


def test_news_of_a_refund_or_a_dispute_leads_to_its_payment(sandbox, gateway, payment):
    assert gateway.has_webhooks
    references = []
    for happen in (
        lambda: sandbox.dashboard_refund(payment.id, 100),
        lambda: sandbox.set_refund_status(sandbox.refunds()[0].id, "failed"),
        lambda: sandbox.open_dispute(payment.id),
    ):
        sandbox.take_events()
        happen()
        events = [gateway.read_webhook(e.body, e.headers) for e in sandbox.take_events()]
        named = {gateway.read_payment(e.payment).reference for e in events if e.payment}
        assert named == {payment.id}
        references += [event.reference for event in events]
    assert len(set(references)) == len(references)


def test_a_webhook_is_checked_on_its_raw_bytes(sandbox, gateway, payment):
    sandbox.dashboard_refund(payment.id, 100)
    *_, other, event = sandbox.events()
    respaced = json.dumps(json.loads(event.body), indent=3).encode()
    for body, headers in [
        (respaced, event.headers),
        (other.body, event.headers),
        (event.body, {}),
        (event.body, dict.fromkeys(event.headers, "é")),
        (b"\xff", event.headers),
        (b"", event.headers),
    ]:
        with pytest.raises(BadWebhook):
            gateway.read_webhook(body, headers)


def test_a_webhook_is_registered_once_and_its_settings_check_events(sandbox, gateway):
    if not gateway.registers_webhook():
        with pytest.raises(Unsupported):
            gateway.register_webhook(ADDRESS)
        return
    sandbox.set_webhook_mode("hold")  # nothing is posted to the address
    gateway = connect(sandbox, **gateway.register_webhook(ADDRESS))
    gateway = connect(sandbox, **gateway.register_webhook(ADDRESS))
    sandbox.dashboard_refund(sandbox.create_payment(500).id, 100)
    assert any(gateway.read_webhook(e.body, e.headers).payment for e in sandbox.take_events())
