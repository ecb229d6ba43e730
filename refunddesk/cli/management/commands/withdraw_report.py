from argparse import ArgumentParser
from typing import Any

from core.errors import Invalid
from core.models import Actor
from ledger.models import Report
from refunddesk.cli import base
from refunddesk.finance.import_reports import withdraw_report


class Command(base.MerchantCommand):
    help = "Take a wrong settlement report out of the books again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("number", type=int, help="as reconcile printed it")

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        report = Report.of(by.merchant).filter(pk=options["number"]).first()
        if report is None:
            raise Invalid(f"There is no report {options['number']}.")
        rows = withdraw_report(report, by=by)
        self.stdout.write(f"Report {report.pk} is withdrawn. Rows taken out: {rows:,}.")
