"""A gateway that takes calls and never answers them."""

import json

import psycopg
import pytest

from sandbox.stripe import StripeSandbox
from tests.harness import scenario
from workflows.job_kinds import Queue

# Quicker than fifty commands and fifty sandboxes.
COPY_CONNECTION = """
    INSERT INTO core_connection SELECT (jsonb_populate_record(original, jsonb_build_object(
        'id', nextval('core_connection_id_seq'), 'name', copy, 'account', copy, 'account_id', copy
    ))).* FROM core_connection original, unnest(%s::text[]) copy WHERE name = 'hanging'
"""
COUNT_SESSIONS = "SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database()"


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


@pytest.mark.postgres
@pytest.mark.redis
def test_a_refund_is_verified_while_fifty_connections_hang(production_stack, sandbox):
    stack, names = production_stack, [f"hanging-{n}" for n in range(50)]
    stack.settings["REFUNDDESK_GATEWAY_TIMEOUT_SECONDS"] = "600"
    agent = scenario.open_shop(stack, sandbox, webhooks=False)
    with (
        StripeSandbox() as hanging,
        psycopg.connect(stack.settings["DATABASE_URL"], autocommit=True) as database,
    ):
        stack.run("connect", "stripe", "--name", "hanging", stdin=json.dumps(hanging.settings))
        database.execute(COPY_CONNECTION, [names])
        hanging.add_fault("hang_before", times=None)
        stack.start()
        stuck = [ask(agent, hanging, name) for name in names]
        hanging.wait_for_hang(len(names), timeout_seconds=90)

        _, case = ask(agent, sandbox, "stripe")

        agent.wait_for(case, "verified")
        assert next(database.execute(COUNT_SESSIONS))[0] < len(names)
        hanging.release_hangs()
        for charge, case in stuck:
            agent.wait_for(case, "verified")
            assert scenario.paid(hanging, charge) == [5000]
