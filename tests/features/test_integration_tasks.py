"""What a case asks of another system is done, retrying or owned, and never undoes the refund."""

from datetime import timedelta

import pytest

from connectors.connector import NotFound, Unreachable
from core.errors import Conflict
from core.unit_of_work import begin
from refunddesk.integration_tasks import tasks
from refunddesk.integration_tasks.models import IntegrationTask
from refunddesk.integration_tasks.tasks import Done, Later
from refunddesk.worker import registry
from tests.web.desk.visitor import Visitor
from workflows.models import Job


@pytest.fixture
def script(monkeypatch):
    """What each attempt comes to, in turn."""
    results = []

    def perform(task):
        result = results.pop(0)
        if isinstance(result, Exception):
            raise result
        return result(task) if callable(result) else result

    monkeypatch.setitem(registry.TASKS, IntegrationTask.Kind.RESTOCK, perform)
    return results


@pytest.fixture
def case(shop):
    case = shop.request(shop.sell())
    shop.work()
    for _ in range(2):
        with begin(shop.merchant) as uow:
            tasks.add(uow, shop.row(case), IntegrationTask.Kind.RESTOCK, shop.connection)
    return case


def test_an_outage_is_retried_then_owned_and_catches_up_by_itself(shop, case, script):
    script += [Unreachable("It is down.")] * 3 + [Done("2 units.")]
    shop.work()
    assert "Restock stripe Retrying It is down." in Visitor(shop.reviewer).review(case).text
    assert shop.kinds() == []
    shop.wait(minutes=5, rounds=2)
    assert (shop.kinds(), shop.state(case)) == (["errand_failed"], "verified")

    shop.wait(minutes=5)

    assert "Restock stripe Done 2 units." in Visitor(shop.reviewer).review(case).text
    assert (shop.kinds(), script) == ([], [])
    shop.verify()
    shop.wait(minutes=5)
    lag = shop.finance.get("dashboard/").json()["restock_lag"]
    assert (lag["count"], lag["mean_seconds"] // 60) == (1, 15)


def test_what_cannot_succeed_waits_for_a_person_to_retry_it(shop, case, script):
    script += [NotFound("No such item."), Done()]
    shop.wait(hours=1, rounds=2)
    page = Visitor(shop.reviewer).review(case)
    assert ("Needs a person" in page.text, len(script)) == (True, 1)

    page.press("Try again")
    shop.work()

    assert (shop.row(case).tasks.get().status, shop.kinds()) == ("done", [])


def test_what_was_done_by_hand_is_not_tried_again(shop, case, script):
    script += [Unreachable("It is down.")] * 3 + [Done()]
    shop.wait(minutes=5, rounds=3)
    Visitor(shop.finance).follow_up("Step not done").press("It was done", note="Shelved them.")
    shop.wait(hours=2)
    assert (len(script), shop.kinds()) == (1, [])


def test_waiting_is_no_failure(shop, case, script):
    script += [Later("No label yet.", timedelta(minutes=1))] * 4 + [Done()]
    shop.wait(minutes=2, rounds=4)
    assert (shop.kinds(), shop.row(case).tasks.get().failures) == ([], 0)


def test_nothing_else_touches_it_while_it_is_being_tried(shop, case, script):
    def meanwhile(task):
        assert registry.JOBS[tasks.TASK_JOB](Job.of(shop.merchant).get(subject=task.pk))
        with pytest.raises(Conflict, match="right now"):
            tasks.mark_done(task.pk, note="Done.", by=shop.finance.actor)
        return Done()

    script.append(meanwhile)
    shop.work()
    task = shop.row(case).tasks.get()
    assert (task.status, task.attempts) == ("done", 1)
