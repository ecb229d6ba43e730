"""An email's job takes no lock on money, and still tells each piece of news once."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from refunddesk.notifications.models import Message
from refunddesk.worker import runner
from tests.races.lockstep import GIVE_UP_SECONDS, on_own_connection, together, twin
from workflows.case_file import open_case
from workflows.job_kinds import Queue
from workflows.models import Job

pytestmark = [pytest.mark.postgres, pytest.mark.live]


@pytest.fixture
def paid(shop):
    case = shop.request(shop.sell())
    shop.work(queues=[Queue.SENDING])
    return case


def send_email():
    return partial(runner.run, Job.all_merchants.get(kind="message"))


def test_an_email_goes_out_while_its_payment_is_locked(shop, paid, mailoutbox):
    with ThreadPoolExecutor(1) as other, open_case(shop.row(paid)):
        other.submit(on_own_connection, send_email()).result(GIVE_UP_SECONDS)

    assert ["We have refunded 100.00 USD" in mail.body for mail in mailoutbox] == [True]


@pytest.mark.parametrize("head_start", range(5))
def test_two_workers_and_a_request_for_the_same_email_send_one(shop, paid, mailoutbox, head_start):
    ask = partial(twin(shop.agent).post, f"refunds/{paid['id']}/messages/")

    *_, asked = together(send_email(), send_email(), ask, head_start=head_start)
    shop.wait(minutes=10)

    assert (asked.status_code, len(mailoutbox)) == (200, 1)
    assert Message.all_merchants.get().lease_until is None
