"""Workers that race for one leg, or lose their lease in the middle of a call, pay it once."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import pytest

from tests.races import moves
from tests.races.lockstep import on_own_connection, together
from tests.shop import charge_of
from workflows.connections import gateway_of
from workflows.submit import send

pytestmark = pytest.mark.postgres


def issued(shop):
    """For half of the payment, so that the gateway would let a second refund through."""
    order = shop.sell()
    return order, shop.request(order, units=1)


def assert_paid_once(shop, order, case):
    assert shop.paid(order) == [5000], f"paid {shop.paid(order)}"
    assert (shop.state(case), shop.follow_ups()) == ("verified", [])


def test_several_workers_with_the_same_job_make_one_call(shop):
    order, case = issued(shop)

    together(*(moves.send(shop, case) for _ in range(4)))
    shop.wait(minutes=1)

    assert_paid_once(shop, order, case)
    assert len(shop.sandbox.writes()) == 1


def test_workers_and_webhooks_follow_several_refunds_of_one_payment(shop):
    order = shop.sell()
    cases = [shop.request(order, amount=f"{n}0.00") for n in (1, 2, 3, 4)]

    def work_and_listen():
        shop.work()
        shop.deliver(shop.sandbox.events())
        shop.work()

    together(work_and_listen, work_and_listen, work_and_listen)

    assert [shop.state(case) for case in cases] == ["verified"] * 4
    assert (sorted(shop.paid(order)), shop.follow_ups()) == ([1000, 2000, 3000, 4000], [])


def test_a_withdrawal_either_stops_the_sender_or_is_withheld(shop):
    outcomes = set()
    for head_start in (0, 3, 6, 12):
        order, case = issued(shop)

        _, answer = together(
            moves.send(shop, case), moves.withdraw(shop, case), head_start=head_start
        )
        shop.work()

        outcomes.add((answer.status_code, shop.state(case), *shop.paid(order)))
    assert outcomes == {(200, "withdrawn"), (409, "verified", 5000)}


@contextmanager
def mid_call(shop, order, case, hang):
    """A worker's call hangs at the gateway for as long as the block runs."""
    shop.sandbox.add_fault(hang, charge_of(order))
    with ThreadPoolExecutor(1) as pool:
        worker = pool.submit(on_own_connection, moves.send(shop, case))
        try:
            shop.sandbox.wait_for_hang(timeout_seconds=60)
            yield
        finally:
            shop.sandbox.release_hangs()
    worker.result()
    shop.wait(rounds=2, minutes=3)


def test_no_worker_sends_and_nobody_withdraws_inside_a_lease(shop):
    order, case = issued(shop)

    with mid_call(shop, order, case, "hang_before"):
        _, answer = together(moves.send(shop, case), moves.withdraw(shop, case))

    assert (answer.status_code, answer.json()["code"]) == (409, "withheld")
    assert len(shop.sandbox.writes()) == 1
    assert_paid_once(shop, order, case)


def lease_lapses_before_the_money_moves(shop):
    """There is nothing to find yet, so only the key keeps the second call from paying too."""
    order, case = issued(shop)
    with mid_call(shop, order, case, "hang_before"):
        shop.wait(rounds=2, minutes=3)
        assert len(shop.sandbox.writes()) == 2
    assert_paid_once(shop, order, case)


def test_a_lease_that_lapses_before_the_money_moves(shop):
    lease_lapses_before_the_money_moves(shop)


def test_with_a_fresh_key_it_is_paid_twice(committing_shop, monkeypatch):
    call = send._call
    monkeypatch.setattr(
        send, "_call", lambda to, claim: call(to, replace(claim, key=str(uuid.uuid4())))
    )

    with pytest.raises(AssertionError, match=r"paid \[5000, 5000\]"):
        lease_lapses_before_the_money_moves(committing_shop)


def lease_lapses_after_the_money_moved(shop):
    """The gateway forgets the key as well, so only the look-up prevents a second payment."""
    order, case = issued(shop)
    with mid_call(shop, order, case, "hang_after"):
        shop.sandbox.expire_keys()
        shop.wait(rounds=2, minutes=3)
    assert_paid_once(shop, order, case)


def test_a_lease_that_lapses_after_the_money_moved(shop):
    lease_lapses_after_the_money_moved(shop)


def test_without_the_look_up_it_is_paid_twice(committing_shop, monkeypatch):
    gateway = gateway_of(committing_shop.connection)
    monkeypatch.setattr(send, "_read_gateway", lambda *_, **__: send.GatewayView(gateway))

    with pytest.raises(AssertionError, match=r"paid \[5000, 5000\]"):
        lease_lapses_after_the_money_moved(committing_shop)
