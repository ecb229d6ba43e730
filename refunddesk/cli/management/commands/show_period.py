from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.utils import timezone

from core.models import Actor
from core.modes import Mode
from ledger.periods import parse_month
from refunddesk.cli import arguments, base
from refunddesk.finance import schemas
from refunddesk.finance.month_close import summarise_month
from refunddesk.reporting.queries import has_test_money


class Command(base.MerchantCommand):
    help = "Show a month's roll-forward, its totals by account, and what is still open."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("month", help="such as 2026-11")
        arguments.add_mode(parser)
        arguments.add_json(parser)

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        today = by.merchant.day_of(timezone.now())
        first_day, mode = parse_month(options["month"]), Mode.parse(options["mode"])
        month = schemas.Closing.of(summarise_month(by.merchant, first_day, today=today, mode=mode))
        text = month.model_dump_json(indent=2) if options["json"] else "\n".join(_lines(month))
        if month.mode.shows(live=False) and has_test_money(by.merchant) and not options["json"]:
            text += "\nThese figures include test money."
        self.stdout.write(text)


def _lines(month: schemas.Closing) -> Iterator[str]:
    yield f"{month.month} in {month.timezone} is {'locked' if month.locked_at else 'open'}."
    for what, lines, back in (
        ("Refunds", month.refunds, "failed"),
        ("Chargebacks", month.disputes, "won"),
    ):
        for line in lines:
            yield (
                f"{what} on {line.connection}, {line.currency}: opening {line.opening}"
                f" + issued {line.issued} - {back} {line.failed} - settled {line.settled}"
                f" = closing {line.closing}"
            )
    for total in month.totals:
        tax = " ".join(filter(None, [total.tax_country, total.tax_rate]))
        yield f"  {total.code:24} {total.amount:>16} {total.currency} {tax}".rstrip()
    for gap in month.uncovered:
        yield f"No report on {gap.connection} covers {gap.first} to {gap.last}."
    yield f"Open breaks: {month.open_breaks:,}. Bypassed approval: {month.bypassed:,}."
