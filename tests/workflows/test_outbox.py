import sys

import pytest

from connectors.connector import Unreachable
from refunddesk.integration_tasks.models import IntegrationTask
from refunddesk.notifications.email_triggers import MESSAGE_JOB
from refunddesk.worker import registry, runner
from tests.shop import Shop
from workflows import job_kinds, outbox
from workflows.job_kinds import JobKind, Queue
from workflows.models import Job

pytestmark = pytest.mark.also_sqlite


@pytest.mark.parametrize("queue", [Queue.SENDING, Queue.MAIL])
def test_one_merchants_burst_does_not_keep_another_waiting(shop, queue):
    other = Shop(shop.sandbox, shop.clock, slug="other")
    burst = [f"burst {n}" for n in range(5)]
    for asker, subject in [*((shop, subject) for subject in burst), (other, "late")]:
        if queue is Queue.SENDING:
            outbox.enqueue(asker.merchant, job_kinds.SEND, subject, through=asker.connection.pk)
        else:
            outbox.enqueue(asker.merchant, MESSAGE_JOB, subject)

    order = [outbox.lease(queue).subject for _ in range(6)]

    assert order.index("late") <= 1
    assert [subject for subject in order if subject != "late"] == burst
    assert outbox.lease(queue) is None


def test_every_declared_kind_has_a_handler_and_a_name_of_its_own():
    ours = [m for name, m in sys.modules.items() if name.startswith(("refunddesk.", "workflows."))]
    declared = {each for module in ours for each in vars(module).values() if type(each) is JobKind}

    assert declared == set(registry.JOBS)
    assert len({kind.name for kind in declared}) == len(declared)
    assert max(len(kind.name) for kind in declared) <= Job._meta.get_field("kind").max_length
    assert set(registry.TASKS) == set(IntegrationTask.Kind)


@pytest.mark.parametrize(
    ("job_kind", "failures", "least", "most"),
    [
        (job_kinds.READ, 16, 8, 16),
        (job_kinds.READ, 22, 32, 32),
        (job_kinds.READ, 99, 720, 720),
        (job_kinds.SEND, 99, 8, 16),
    ],
)
def test_a_failed_job_waits_as_its_kind_says(
    shop, settings, monkeypatch, job_kind, failures, least, most
):
    def fail(job):
        raise Unreachable("It is down.")

    monkeypatch.setitem(registry.JOBS, job_kind, fail)
    outbox.enqueue(shop.merchant, job_kind, "subject")
    jobs = Job.of(shop.merchant).filter(subject="subject")
    jobs.update(failures=failures)

    runner.drain(job_kind.queue)

    job = jobs.get()
    assert (job.failures, job.error) == (failures + 1, "It is down.")
    assert least <= round((job.due_at - job.clock_at) / settings.SWEEP) <= most
