"""A gateway that takes calls and never answers them."""

import json

from sandbox.stripe import StripeSandbox
from tests.harness import scenario
from workflows.job_kinds import Queue


def ask(agent, gateway, connection):
    charge = scenario.new_charge(gateway)
    order = scenario.order_for(charge)
    order["payments"][0]["connection"] = connection
    agent.post("orders/", order)
    return charge, agent.request_refund(scenario.return_of(charge))


def test_refunds_are_verified_at_one_gateway_while_another_hangs(either_stack, sandbox):
    stack = either_stack
    stack.settings["REFUNDDESK_GATEWAY_TIMEOUT_SECONDS"] = "600"
    agent = scenario.open_shop(stack, sandbox)
    sandbox.set_webhook_url(None)
    with StripeSandbox() as healthy:
        stack.run("connect", "stripe", "--name", "other", stdin=json.dumps(healthy.settings))
        stack.start()
        sandbox.add_fault("hang_before", times=None)
        stuck = [ask(agent, sandbox, "stripe") for _ in range(Queue.SENDING.cap + 1)]
        sandbox.wait_for_hang(Queue.SENDING.cap, timeout_seconds=90)
        sandbox.add_fault("hang_before", on="read", times=None)
        sandbox.set_webhook_url(f"{stack.url}/hooks/default/stripe/")
        for _ in range(Queue.FOLLOWING.cap + 1):
            sandbox.dashboard_refund(scenario.new_charge(sandbox))
        sandbox.wait_for_hang(Queue.SENDING.cap + Queue.FOLLOWING.cap, timeout_seconds=90)

        _, case = ask(agent, healthy, "other")

        agent.wait_for(case, "verified")
        assert sandbox.request_counts()["POST /v1/refunds"] == Queue.SENDING.cap
        sandbox.clear_faults()
        sandbox.release_hangs()
        for charge, case in stuck:
            agent.wait_for(case, "verified")
            assert scenario.paid(sandbox, charge) == [5000]
