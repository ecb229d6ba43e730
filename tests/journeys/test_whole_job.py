"""The job as a user does it: commands, a real `serve`, and HTTP."""

import json
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.harness import scenario
from tests.harness.stack import INSTALLED, REVIEWER, Caller, wait_until


def test_from_an_empty_home_to_verified(stack, sandbox):
    stack.program = INSTALLED
    reviewer, case = scenario.do_the_job(stack, sandbox)

    assert [decision["by"] for decision in case["decisions"]] == [REVIEWER]
    assert case["proposal"]["legs"][0]["gateway_reference"] == sandbox.refunds()[-1].id
    assert "100.00" in reviewer.page(f"/refunds/{case['id']}/").text
    assert "Traceback" not in stack.log.read_text()


@pytest.mark.postgres
@pytest.mark.redis
def test_a_shop_outgrows_sqlite_and_runs_as_the_compose_file_says(
    stack, sandbox, empty_database, own_redis
):
    agent = scenario.open_shop(stack, sandbox, webhooks=False)
    stack.settings |= {"DATABASE_URL": empty_database, "REDIS_URL": own_redis}
    stack.run("move_database")
    services = yaml.safe_load(Path("compose.yaml").read_text())["services"]
    stack.settings["REFUNDDESK_LOG_LEVEL"] = "info"

    stack.program = INSTALLED
    # As written, but on loopback, and with one web process.
    stack.start(*services["web"]["command"][1:], "--host", "127.0.0.1", "--workers", "1")
    charge = scenario.new_charge(sandbox)
    agent.post("orders/", scenario.order_for(charge))
    case = agent.request_refund(scenario.return_of(charge))
    assert (case["state"], stack.child("beat")) == ("approved", None)
    stack.start_beside(*services["worker"]["command"])

    agent.wait_for(case, "verified")
    assert scenario.paid(sandbox, charge) == [5000]
    assert Caller(stack.url).page("/readyz").json() == {"status": "ok"}
    lines = [json.loads(line) for line in stack.log.read_text().splitlines() if line[:1] == "{"]
    assert {line["level"] for line in lines} == {"info"}
    assert case["id"] in {line.get("case") for line in lines}
    stack.kill()

    dump = stack.home / "backup.dump"
    subprocess.run(["pg_dump", "--format=custom", f"--file={dump}", empty_database], check=True)
    restore = ["pg_restore", "--clean", "--single-transaction", f"--dbname={empty_database}", dump]
    subprocess.run(restore, check=True)
    assert "passed" in stack.run("verify")


@pytest.mark.postgres
@pytest.mark.redis
def test_a_beat_by_itself_has_a_worker_sweep(production_stack):
    stack = production_stack
    stack.start("--part", "web", "worker")
    assert "has never run" in stack.attempt("doctor").stdout

    stack.start_beside("serve", "--part", "beat")

    wait_until(lambda: "The sweep ran" in stack.attempt("doctor").stdout, "a sweep", every=1)
    assert "Traceback" not in stack.log.read_text()


def test_a_stripe_key_alone_is_enough(stack, sandbox):
    charge = scenario.new_charge(sandbox)
    sandbox.dashboard_refund(charge, 15_000)
    sandbox.create_payment(700, email="c18@example.com")
    sandbox.add_fault("pending_then_succeeds", charge)
    agent = scenario.open_shop(stack, sandbox, webhooks=False)
    stack.start()

    (found,) = wait_until(lambda: agent.all("orders/", email=scenario.EMAIL), "the payment")
    assert (found["kind"], found["reference"], found["refundable"]) == ("payment", charge, "50.00")

    claimant = {"email": scenario.EMAIL, "verified_by": "signed_in"}
    case = agent.request_refund({"payment": charge, "reason": "changed_mind", "claimant": claimant})
    wait_until(lambda: len(scenario.paid(sandbox, charge)) == 2, "the refund")
    agent.wait_for(case, "submitted")
    sandbox.settle()  # only polling can learn of this

    agent.wait_for(case, "verified")
    assert scenario.paid(sandbox, charge) == [15_000, 5000]
    stack.run("verify")
