from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from approvals.clients import client_named
from core.models import Actor
from core.money import format_amount
from refunddesk.cli import arguments, base
from refunddesk.clients import pilot
from refunddesk.clients.pilot import Agreement, Band, Report


class Command(base.MerchantCommand):
    help = "Report how often reviewers agreed with what would have been issued."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--client", metavar="NAME", help="all of them by default")
        arguments.add_defaulted(parser, "--days", pilot.DAYS, "how far back")
        arguments.add_json(parser)

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        client = client_named(by.merchant, options["client"]) if options["client"] else None
        found = pilot.report(by.merchant, client=client, days=options["days"], now=timezone.now())
        if found.cut_short:
            self.progress(f"Only the newest {pilot.MAX_CASES:,} cases are counted.")
        if options["json"]:
            self.report_json(_as_json(found))
            return
        self.stdout.write(f"Since {found.since}. The bound is that of a 95% Wilson interval.")
        for label, tally in found.rows():
            self.stdout.write(f"{label}: {_in_words(tally)}")


def _in_words(tally: Agreement) -> str:
    if not tally.decided:
        return f"none of {tally.cases} decided"
    words = f"agreed with {tally.outcomes['agreed']} of {tally.decided} decided"
    time = f", median review {tally.review_time}" if tally.waits else ""
    return f"{words} ({tally.rate_text}, at least {tally.at_least_text}){time}"


def _as_json(found: Report) -> dict[str, object]:
    def band(of: Band) -> dict[str, str]:
        over, up_to = (format_amount(n, of.currency) for n in (of.over_minor, of.up_to_minor))
        return {"currency": of.currency, "over": over, "up_to": up_to}

    return {
        "since": found.since.isoformat(),
        "cut_short": found.cut_short,
        "inside_limits": found.inside_limits.as_json(),
        "beyond_limits": found.beyond_limits.as_json(),
        "by_reason": [{"reason": r, **t.as_json()} for r, t in found.by_reason.items()],
        "by_amount": [{**band(b), **t.as_json()} for b, t in found.by_amount.items()],
        "by_reason_and_amount": [
            {"reason": r, **band(b), **t.as_json()} for (r, b), t in found.by_both.items()
        ],
    }
