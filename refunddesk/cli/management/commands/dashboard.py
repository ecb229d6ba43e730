from argparse import ArgumentParser
from typing import Any

from core.models import Actor
from core.modes import Mode
from refunddesk.cli import arguments, base, output
from refunddesk.reporting import tallies
from refunddesk.reporting.dashboard import dashboard


class Command(base.MerchantCommand):
    help = "Print the dashboard's figures, by default for the last 30 days."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--from", metavar="DATE", help="the first day")
        parser.add_argument("--to", metavar="DATE", help="the last day, which is included")
        arguments.add_mode(parser)
        arguments.add_json(parser)
        parser.add_argument(
            "--recount", action="store_true", help="count every merchant's audit trail anew first"
        )

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        if options["recount"]:
            tallies.start_again()
        tallies.catch_up()
        report = dashboard(options["from"], options["to"], mode=Mode.parse(options["mode"]), by=by)
        brief = output.outline(report, without={"requests_by_day", "buckets", "url"})
        self.stdout.write(report.model_dump_json() if options["json"] else brief)
