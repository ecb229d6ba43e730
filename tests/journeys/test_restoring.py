"""The database goes back to a backup, while the gateway remembers everything."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.harness import scenario
from tests.harness.stack import Stack, wait_until


def copy_database(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


@pytest.fixture
def restored(stack, sandbox):
    """Restore a backup in which `sent` and `unsent` are approved, and `lost` is not asked for.

    After it `sent` and `lost` were paid, and `unsent` was withdrawn. No key protects them any more.
    """
    agent = scenario.open_shop(stack, sandbox, webhooks=False)
    stack.add_user()
    stack.start()
    sent, unsent, lost = charges = [scenario.new_charge(sandbox) for _ in range(3)]
    for charge in charges:
        agent.post("orders/", scenario.order_for(charge))
        agent.all("payments/", reference=charge)
    sandbox.set_outage(True)
    cases = {charge: agent.request_refund(scenario.return_of(charge)) for charge in (sent, unsent)}
    assert [case["state"] for case in cases.values()] == ["approved", "approved"]
    database, backup = stack.home / "refunddesk.sqlite3", stack.home / "backup.sqlite3"
    copy_database(database, backup)

    agent.post(f"refunds/{cases[unsent]['id']}/withdraw/")
    sandbox.set_outage(False)
    agent.wait_for(cases[sent], "verified")
    agent.wait_for(agent.request_refund(scenario.return_of(lost), key="lost"), "verified")
    stack.stop()

    copy_database(backup, database)
    sandbox.expire_keys()
    return SimpleNamespace(agent=agent, cases=cases, sent=sent, unsent=unsent, lost=lost)


@pytest.fixture
def stack(stack):
    stack.settings["REFUNDDESK_GATEWAY_TIMEOUT_SECONDS"] = "3"  # a backup can hold a lease
    return stack


def assert_not_paid_again(stack, sandbox, restored, repeat):
    agent = restored.agent
    agent.wait_for(restored.cases[restored.sent], "verified")
    held = agent.wait_for(repeat, "proposed")
    decision = {"decision": "approve", "digest": held["proposal"]["digest"]}
    answer = stack.sign_in().send("POST", f"refunds/{held['id']}/decisions/", decision)

    assert (answer.status_code, answer.json()["code"]) == (409, "stray_refund")
    assert [f["subject"] for f in agent.all("follow-ups/", kind="stray_refund")] == [restored.lost]
    assert scenario.paid(sandbox, restored.sent) == scenario.paid(sandbox, restored.lost) == [5000]


def test_a_restore_by_the_book(stack, sandbox, restored):
    agent = restored.agent
    stack.run("restored")
    assert "not been synced" in stack.attempt("resume").stderr

    stack.start()
    repeat = agent.request_refund(scenario.return_of(restored.lost), key="lost")
    wait_until(lambda: stack.attempt("resume").returncode == 0, "the sync")

    assert_not_paid_again(stack, sandbox, restored, repeat)
    reconfirm = agent.wait_for(restored.cases[restored.unsent], "proposed")
    assert sandbox.writes(restored.unsent) == []
    stack.sign_in().approve(reconfirm)
    agent.wait_for(reconfirm, "verified")
    assert scenario.paid(sandbox, restored.unsent) == [5000]
    stack.run("verify")


def test_a_restore_of_the_whole_home_that_nobody_announces(stack, sandbox, tmp_path):
    agent, charge = scenario.open_shop(stack, sandbox, webhooks=False), scenario.new_charge(sandbox)
    stack.add_user()
    stack.run("halt")
    stack.start()
    agent.post("orders/", scenario.order_for(charge))
    case = agent.request_refund(scenario.return_of(charge))
    stack.stop()
    assert "Nobody is suspended" in stack.run("confirm_restore")
    stack.run("resume")
    backup = shutil.copytree(stack.home, tmp_path / "backup")
    stack.run("revoke", "agent", "--credential")

    shutil.copytree(backup, stack.home, dirs_exist_ok=True)
    stack.start()
    wait_until(lambda: stack.attempt("resume").returncode == 0, "the sync")

    assert agent.send("POST", "refunds/", scenario.return_of(charge), key="new").status_code == 503
    stack.run("confirm_restore", "--remove", "agent", "--keep-rest")
    assert agent.send("GET", "refunds/").status_code == 401
    stack.sign_in().wait_for(case, "proposed")
    assert sandbox.writes(charge) == []


@pytest.mark.postgres
def test_a_dump_loaded_on_a_new_machine(empty_database, sandbox, program):
    with Stack({"DATABASE_URL": empty_database}, program=program) as stack:
        scenario.open_shop(stack, sandbox, webhooks=False)
        dump = subprocess.check_output(["pg_dump", "--format=custom", empty_database])
        shutil.rmtree(stack.home / "witness")
        assert "Nobody is suspended" in stack.run("confirm_restore")

        subprocess.run(
            ["pg_restore", "--clean", "--dbname", empty_database], input=dump, check=True
        )
        shutil.rmtree(stack.home / "witness")

        assert "agent (client)" in stack.run("confirm_restore")
