from argparse import ArgumentParser
from typing import Any

from core.models import Actor
from ledger.periods import parse_month
from refunddesk.cli import base
from refunddesk.finance.month_close import lock_month


class Command(base.MerchantCommand):
    help = "Lock a month for good, with every open month before it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("month", help="such as 2026-11")

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        for period in lock_month(parse_month(options["month"]), by=by):
            self.stdout.write(f"{period.month:%B %Y} is locked. Entries: {period.entries:,}.")
