"""Stopping `serve`, politely and otherwise."""

import os
import signal

import pytest

from tests.harness import scenario
from tests.harness.stack import INSTALLED, wait_until


def start_a_hanging_refund(stack, sandbox, fault, *, program=None):
    agent = scenario.open_shop(stack, sandbox, webhooks=False)
    stack.program = program or stack.program
    stack.start()
    charge = scenario.new_charge(sandbox)
    sandbox.add_fault(fault, charge)
    agent.post("orders/", scenario.order_for(charge))
    case = agent.request_refund(scenario.return_of(charge))
    sandbox.wait_for_hang(timeout_seconds=90)
    return agent, charge, case


def test_serve_is_killed_after_the_gateway_paid_and_before_it_answered(stack, sandbox):
    stack.settings["REFUNDDESK_GATEWAY_TIMEOUT_SECONDS"] = "2"
    agent, charge, case = start_a_hanging_refund(stack, sandbox, "hang_after")

    stack.kill()
    sandbox.expire_keys()  # so that sending again, rather than looking, would pay twice
    stack.start()

    agent.wait_for(case, "verified")
    assert scenario.paid(sandbox, charge) == [5000]
    assert len(sandbox.writes(charge)) == 1
    stack.run("verify")


@pytest.mark.postgres
@pytest.mark.redis
def test_a_celery_worker_is_killed_while_the_gateway_is_still_at_work(production_stack, sandbox):
    stack = production_stack
    stack.settings["REFUNDDESK_GATEWAY_TIMEOUT_SECONDS"] = "2"
    agent, charge, case = start_a_hanging_refund(stack, sandbox, "hang_before")

    stack.child("worker").kill()
    wait_until(lambda: len(sandbox.writes(charge)) > 1, "its successor to try again")
    sandbox.release_hangs()  # the dead worker's call goes through after all

    agent.wait_for(case, "verified")
    assert scenario.paid(sandbox, charge) == [5000]
    assert len({write.idempotency_key for write in sandbox.writes(charge)}) == 1
    assert agent.all("follow-ups/") == []
    stack.run("verify")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_lets_a_call_finish_and_leaves_nothing_running(either_stack, sandbox, number):
    """A terminal, like systemd, signals every process. `serve` then signals its children too."""
    stack = either_stack
    _, charge, _ = start_a_hanging_refund(stack, sandbox, "hang_before", program=INSTALLED)

    os.killpg(stack.server.pid, number)
    wait_until(lambda: not stack.healthy(), "the web server to stop")
    assert stack.server.poll() is None
    sandbox.release_hangs()

    assert stack.server.wait(90) == 0
    assert stack.processes() == []
    assert scenario.paid(sandbox, charge) == [5000]
    assert sandbox.request_counts()["GET /v1/refunds/{id}"] == 1  # so its sender outlived the call
    assert "Traceback" not in stack.log.read_text()


@pytest.mark.skipif(
    "sys.platform != 'linux'", reason="only Linux tells a child of its parent's end"
)
def test_sigkill_leaves_nothing_running(stack):
    stack.program = INSTALLED
    stack.start()
    assert len(stack.processes()) > 1

    stack.server.kill()

    wait_until(lambda: not stack.processes(), "the children to end")
    assert not stack.healthy()
