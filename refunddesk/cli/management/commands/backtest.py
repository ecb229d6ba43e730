from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core.models import Actor
from core.money import Money, format_amount
from policies.parser import read_policy
from refunddesk.admin.backtest import Answer, Backtest, backtest
from refunddesk.cli import arguments, base

SHOWN = 20


class Command(base.MerchantCommand):
    help = "Replay past cases under a draft policy, and report what would change."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the draft, in YAML")
        arguments.add_json(parser)

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        report = backtest(by.merchant, read_policy(arguments.policy_text(options["file"])))
        if options["json"]:
            self.report_json(_as_json(report))
        else:
            self.stdout.write(_as_text(report))


def _as_json(report: Backtest) -> dict[str, object]:
    def answer(given: Answer, currency: str) -> dict[str, str]:
        amount = format_amount(given.amount_minor, currency)
        return {"verdict": given.verdict, "code": given.code, "amount": amount}

    return {
        "cases": report.cases,
        "replayed": report.replayed,
        "changed": report.changed,
        "verdicts_changed": report.verdicts.total(),
        "amounts_changed": report.amounts_changed,
        "totals": [
            {
                "currency": currency,
                "before": format_amount(before, currency),
                "after": format_amount(report.after_minor[currency], currency),
                "difference": format_amount(report.after_minor[currency] - before, currency),
            }
            for currency, before in sorted(report.before_minor.items())
        ],
        "changes": [
            {
                "case": change.case,
                "currency": change.currency,
                "before": answer(change.before, change.currency),
                "after": answer(change.after, change.currency),
            }
            for change in report.changes
        ],
    }


def _as_text(report: Backtest) -> str:
    lines = [f"Replayed {report.replayed:,} of {report.cases:,} cases: {report.changed:,} change."]
    lines += [f"  {n:,} {old} would be {new}" for (old, new), n in sorted(report.verdicts.items())]
    if report.amounts_changed:
        lines.append(f"  {report.amounts_changed:,} would have another amount")
    lines += [f"{before} would be {after}: {gap}." for before, after, gap in report.totals()]
    for change in report.changes[:SHOWN]:
        old, new = (
            f"{a.verdict} {Money(a.amount_minor, change.currency)} ({a.code})"
            for a in (change.before, change.after)
        )
        lines.append(f"{change.case}  {old} -> {new}")
    if report.changed > SHOWN:
        lines.append(f"... and {report.changed - SHOWN:,} more; --json lists more of them.")
    return "\n".join(lines)
