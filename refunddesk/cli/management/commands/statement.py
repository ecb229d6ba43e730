from argparse import ArgumentParser
from typing import Any

from core.models import Actor
from core.modes import Mode
from refunddesk.cli import arguments, base, output
from refunddesk.reporting import tallies
from refunddesk.reporting.activity_report import activity_report


class Command(base.MerchantCommand):
    help = "Print a month's verified operations and the exceptions handled."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("month", nargs="?", help="such as 2026-11; by default this one")
        arguments.add_mode(parser)
        arguments.add_json(parser)

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        tallies.catch_up()
        report = activity_report(options["month"], mode=Mode.parse(options["mode"]), by=by)
        brief = output.outline(report, without={"url"})
        self.stdout.write(report.model_dump_json() if options["json"] else brief)
