"""One thread's part in a race. Each is prepared here, and happens when it is called."""

import uuid
from functools import partial

from core.errors import Conflict
from refunddesk.worker import runner
from tests.races.lockstep import twin
from workflows.models import Job


def _answered(post, *arguments, **options):
    response = post(*arguments, **options)
    assert response.status_code in (200, 201, 409), response.content
    return response


def request(shop, order=None, *, by=None, key=None, **fields):
    document = shop.request_body(order, **fields)
    post = twin(by or shop.agent).post
    return partial(_answered, post, "refunds/", document, key=key or str(uuid.uuid4()))


def decide(person, case, decision="approve"):
    return partial(_answered, twin(person).decide, case, decision)


def withdraw(shop, case):
    return partial(_answered, twin(shop.reviewer).post, f"refunds/{case['id']}/withdraw/")


def attempt(workflow, shop, case, **arguments):
    """Says whether it went through."""

    def run(row):
        try:
            workflow(row, digest=case["proposal"]["digest"], **arguments)
        except Conflict:
            return False
        return True

    return partial(run, shop.row(case))


def post_order(shop, order):
    return partial(_answered, twin(shop.agent).post, "orders/", order)


def send(shop, case):
    """A worker that believes it holds the case's send job, whoever else does."""
    jobs = Job.of(shop.merchant).filter(subject__in=shop.row(case).legs.values("pk"))
    return partial(runner.run, jobs.select_related("merchant").get())


def statuses(responses):
    return sorted(response.status_code for response in responses)


def verdicts(responses):
    return sorted(response.json()["verdict"] for response in responses)
