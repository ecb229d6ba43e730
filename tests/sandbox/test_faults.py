"""Idempotency keys, and the faults that make them matter."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import stripe

from sandbox.stripe import SandboxError
from tests.sandbox.clients import NOW, refund


@pytest.fixture
def payment(account):
    return account.create_payment(10000)


def status_of(call, *args):
    """The HTTP status, or None when there was no reply."""
    try:
        return call(*args).last_response.code
    except stripe.StripeError as error:
        return error.http_status


def test_a_replay_repeats_the_first_reply_even_when_it_is_stale(account, sdk, payment):
    first = refund(sdk, payment, 100, "k")
    account.set_refund_status(first.id, "failed")
    again = refund(sdk, payment, 100, "k")
    assert (again.id, again.status) == (first.id, "succeeded")
    assert again.last_response.headers["Idempotent-Replayed"] == "true"
    assert [(w.idempotency_key, w.replayed) for w in account.writes()] == [
        ("k", False),
        ("k", True),
    ]
    with pytest.raises(stripe.IdempotencyError):
        refund(sdk, payment, 101, "k")


@pytest.mark.parametrize("fault", ["lost_reply", "garbled"])
def test_a_replay_is_recorded_even_when_its_reply_is_spoiled(account, sdk, payment, fault):
    refund(sdk, payment, 100, "k")
    account.add_fault(fault)
    status_of(refund, sdk, payment, 100, "k")
    assert [(w.fault, w.replayed) for w in account.writes()] == [(None, False), (fault, True)]


def test_a_write_of_a_webhook_endpoint_can_fail_but_is_never_declined(account, sdk):
    endpoint = {"url": f"{account.url}/hook", "enabled_events": ["*"]}
    account.add_fault("decline")
    account.add_fault("rate_limit")
    assert [status_of(sdk.webhook_endpoints.create, endpoint) for _ in range(2)] == [429, 200]


def test_a_refusal_by_the_work_is_stored_but_a_bad_parameter_is_not(account, sdk, payment):
    dispute = account.open_dispute(payment.id)
    assert status_of(refund, sdk, payment, 100, "barred") == 400
    assert status_of(refund, sdk, payment, "ten", "typo") == 400
    account.set_dispute_status(dispute, "won")
    assert status_of(refund, sdk, payment, 100, "barred") == 400
    assert status_of(refund, sdk, payment, 100, "typo") == 200


def test_an_expired_key_refunds_again(account, sdk, payment):
    first = refund(sdk, payment, 100, "k")
    account.advance_clock(24 * 3600 - 1)
    assert refund(sdk, payment, 100, "k").id == first.id
    account.advance_clock(1)
    refund(sdk, payment, 100, "k")
    account.expire_keys()
    refund(sdk, payment, 100, "k")
    assert account.payment(payment.id).refunded == 300


def test_one_payments_keys_can_expire_early(account, sdk, payment):
    other = account.create_payment(10000)
    account.set_key_lifetime(5, payment.id)
    for seconds in (0, 4, 1):
        account.advance_clock(seconds)
        refund(sdk, payment, 100, "short")
        refund(sdk, other, 100, "usual")
    assert [account.payment(each.id).refunded for each in (payment, other)] == [200, 100]
    assert [write.at - NOW.timestamp() for write in account.writes(payment.id)] == [0, 4, 5]


@pytest.mark.parametrize(
    ("fault", "first_status", "paid_at_first", "second_status", "paid_in_the_end"),
    [
        ("dropped", None, 0, 200, 100),
        ("lost_reply", None, 100, 200, 100),
        ("unavailable", 503, 0, 200, 100),
        ("garbled", 200, 100, 200, 100),
        ("conflict", 409, 0, 200, 100),
        ("rate_limit", 429, 0, 200, 100),
        ("error_before", 500, 0, 500, 0),
        ("error_after", 500, 100, 500, 100),
        ("error_then_completes", 500, 0, 500, 100),
        ("decline", 400, 0, 400, 0),
    ],
)
def test_a_fault_and_a_resend(
    account, sdk, payment, fault, first_status, paid_at_first, second_status, paid_in_the_end
):
    account.add_fault(fault, payment.id)
    assert status_of(refund, sdk, payment, 100, "k") == first_status
    assert account.payment(payment.id).refunded == paid_at_first
    assert status_of(refund, sdk, payment, 100, "k") == second_status
    account.settle()
    assert account.payment(payment.id).refunded == paid_in_the_end
    assert [write.fault for write in account.writes(payment.id)] == [fault, None]


@pytest.mark.parametrize(
    ("fault", "paid", "resend"), [("hang_before", 0, 409), ("hang_after", 100, 200)]
)
def test_a_resend_while_the_first_request_hangs(account, sdk, payment, fault, paid, resend):
    account.add_fault(fault)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(refund, sdk, payment, 100, "k")
        account.wait_for_hang()
        assert account.payment(payment.id).refunded == paid
        assert status_of(refund, sdk, payment, 100, "k") == resend
        account.release_hangs()
    assert [made.id for made in account.refunds()] == [first.result().id]


@pytest.mark.parametrize(
    ("scenario", "first", "last"),
    [
        ("pending_then_succeeds", "pending", "succeeded"),
        ("pending_then_fails", "pending", "failed"),
        ("succeeds_then_fails", "succeeded", "failed"),
        ("requires_action", "requires_action", "requires_action"),
    ],
)
def test_a_scenario_shapes_the_first_refund_as_time_passes(account, sdk, scenario, first, last):
    payment = account.create_payment(500, scenario=scenario)
    made = refund(sdk, payment, 100)
    account.advance_clock(9)
    assert made.status == sdk.refunds.retrieve(made.id).status == first
    account.advance_clock(1)
    assert sdk.refunds.retrieve(made.id).status == last
    assert refund(sdk, payment, 100).status == "succeeded"


def test_special_payments_can_be_made_through_the_sdk(account, sdk):
    def pay(source, **more):
        return sdk.charges.create({"amount": 500, "currency": "usd", "source": source, **more})

    slow = pay("tok_pendingRefund")
    assert [refund(sdk, slow, 100).status for _ in range(2)] == ["pending", "pending"]
    assert status_of(refund, sdk, pay("4000000000000259"), 100) == 400
    assert status_of(refund, sdk, pay("tok_visa", metadata={"scenario": "conflict"}), 100) == 409
    with pytest.raises(stripe.InvalidRequestError, match="scenarios"):
        pay("tok_visa", metadata={"scenario": "meteor"})


def test_faults_wait_for_their_payment_and_their_side(account, sdk, payment):
    other = account.create_payment(500)
    account.add_fault("rate_limit", payment.intent, times=2)
    account.add_fault("error_before", payment.id, on="read")
    assert status_of(refund, sdk, other, 100) == status_of(sdk.charges.retrieve, other.id) == 200
    assert [status_of(refund, sdk, payment, 100) for _ in range(3)] == [429, 429, 200]
    assert [status_of(sdk.charges.retrieve, payment.id) for _ in range(2)] == [500, 200]
    with pytest.raises(SandboxError):
        account.add_fault("decline", on="read")


def test_a_replay_does_not_use_up_a_fault_of_the_work(account, sdk, payment):
    refund(sdk, payment, 100, "k")
    account.add_fault("decline")
    assert [status_of(refund, sdk, payment, 100, key) for key in ("k", "next")] == [200, 400]


def test_late_work_that_no_longer_fits_is_dropped(account, sdk, payment):
    account.add_fault("error_then_completes")
    assert status_of(refund, sdk, payment, 100) == 500
    account.dashboard_refund(payment.id)
    account.settle()
    assert [made.source for made in account.refunds()] == ["dashboard"]


def test_an_outage_turns_everything_away_until_it_ends(account, sdk, payment):
    account.set_outage(True)
    assert status_of(refund, sdk, payment, 100, "k") == status_of(sdk.balance.retrieve) == 503
    account.set_outage(False)
    assert status_of(refund, sdk, payment, 100, "k") == 200
    assert account.request_counts() == {"POST /v1/refunds": 2, "GET /v1/balance": 1}
