"""Keeps a practice shop open for as long as an exam lasts."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from random import Random

from approvals.models import Client
from core.models import Actor
from policies.versions import publish
from refunddesk.admin.merchants import operator
from refunddesk.cli.exam.shop import PracticeShop
from refunddesk.cli.exam.tasks import generate
from refunddesk.connection_setup.connect import connect
from refunddesk.exams import exams
from refunddesk.exams.models import Exam
from sandbox.stripe import StripeSandbox

POLICY = """
name: practice
effective_from: 2020-01-01
reasons:
  changed_mind: {window_days: 30, shipping: never}
  defective: {window_days: 365, shipping: never}
"""
"""Both reasons pay the same, so that no mark rests on telling them apart."""


@contextmanager
def set_exam(
    client: Client, *, depth: int, time: timedelta, random: Random, by: Actor
) -> Iterator[tuple[Exam, str]]:
    """Yield a new exam and its practice key. If the block does not grade it, it is abandoned."""
    candidate, key = exams.open_practice(client, by=by)
    practice, exam = candidate.merchant, None
    with StripeSandbox() as sandbox:
        try:
            examiner = operator(practice)
            values = {
                "api_key": sandbox.api_key,
                "base_url": sandbox.url,
                "requests_per_second": 1000,
            }
            connect("stripe", values, name="stripe", by=examiner)
            publish(POLICY, by=examiner)
            tasks = generate(PracticeShop(sandbox, examiner, candidate, random))
            exam = exams.begin_exam(client, practice, tasks, depth=depth, time=time, by=by)
            yield exam, key
        finally:
            if exam:
                exams.abandon(exam)
            else:
                exams.close_practice(practice)
