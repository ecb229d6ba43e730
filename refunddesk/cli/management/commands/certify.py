import signal
import time
from argparse import ArgumentParser
from datetime import timedelta
from random import SystemRandom
from typing import Any

from django.conf import settings

from approvals.clients import client_named
from approvals.models import Client
from core.errors import Invalid
from core.models import Actor
from refunddesk.cli import arguments, base, grant_options
from refunddesk.cli.exam.exam_server import set_exam
from refunddesk.clients import grants
from refunddesk.exams import exams
from refunddesk.exams.grading import Mark
from refunddesk.exams.models import Exam

MAX_MINUTES = 240
POLL_SECONDS = 0.5


class Command(base.MerchantCommand):
    help = "Certify a client to a depth for 90 days, on your word or by an exam."

    def add_arguments(self, parser: ArgumentParser) -> None:
        arguments.add_client(parser)
        parser.add_argument(
            "--depth",
            type=int,
            choices=range(1, 5),
            help="needed with --attest; with --exam, the most that it can earn",
        )
        how = parser.add_mutually_exclusive_group(required=True)
        how.add_argument("--attest", metavar="TEXT", help="why you trust it")
        how.add_argument(
            "--exam", action="store_true", help="print a practice key, wait, and grade"
        )
        arguments.add_defaulted(parser, "--minutes", 30, "for an exam")

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        client, depth = client_named(by.merchant, options["name"]), options["depth"]
        if options["exam"]:
            self._examine(client, depth=depth or Client.ISSUES, minutes=options["minutes"], by=by)
        elif depth is None:
            raise Invalid("Say to which depth.", field="--depth")
        else:
            grants.certify(client, depth=depth, attestation=options["attest"], by=by)
        newest = client.certificates.latest("pk")
        until = by.merchant.day_of(newest.expires_at)
        self.progress(*grant_options.missing_limits(client_named(by.merchant, options["name"])))
        self.stdout.write(
            f"{client.actor.name} is certified to depth {newest.depth} until {until}."
        )

    def _examine(self, client: Client, *, depth: int, minutes: int, by: Actor) -> None:
        if not 1 <= minutes <= MAX_MINUTES:
            raise Invalid(f"Allow 1 to {MAX_MINUTES} minutes.", field="--minutes")
        allowed = timedelta(minutes=minutes)
        before = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            with set_exam(client, depth=depth, time=allowed, random=SystemRandom(), by=by) as paper:
                exam, key = paper
                self._wait_for_replies(exam, key, minutes=minutes)
                marks = exams.grade(exam)
        except KeyboardInterrupt:
            raise base.Error("The exam was stopped, and nothing has changed.") from None
        finally:
            signal.signal(signal.SIGTERM, before)
        self._report(marks)
        if not exam.cleared:
            raise base.Error(f"{client.actor.name} cleared no depth, so it drops to depth 1.")

    def _wait_for_replies(self, exam: Exam, key: str, *, minutes: int) -> None:
        self.progress(
            f"The exam has {exam.tasks.count()} tasks, and closes in {minutes} min. With the server"
            f" running, the agent starts at POST {settings.PUBLIC_URL}/api/v1/exam/next/\n"
            "This is its practice key:"
        )
        self.stdout.write(key)
        self.stdout.flush()
        while not exams.is_over(exam):
            time.sleep(POLL_SECONDS)

    def _report(self, marks: list[Mark]) -> None:
        for depth in sorted({mark.depth for mark in marks}):
            own = [mark for mark in marks if mark.depth == depth]
            self.stdout.write(f"Depth {depth}: {sum(m.passed for m in own)} of {len(own)} marks")
            for mark in own:
                if not mark.passed:
                    self.stdout.write(f"  failed, {mark.task}: {mark.expected}")
