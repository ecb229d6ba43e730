"""A merchant's books, and Stripe's reports of them, driven by the commands."""

import csv
import io
import json
import tempfile
from collections import Counter
from datetime import timedelta
from pathlib import Path

from django.core.management import call_command
from django.utils import timezone

from core.models import Connection
from core.money import Money, format_amount
from core.unit_of_work import begin
from ledger import journal
from ledger.models import Break, Posting
from refunddesk.admin.merchants import operator


def ago(days):
    return timezone.now().replace(microsecond=0) - timedelta(days=days)


def row(reference, gross, days_ago=0, kind="refund", *, id=None, currency="usd", **more):
    """A line of Stripe's itemised report."""
    return {
        "balance_transaction_id": id or f"txn_{kind}_{reference}",
        "created_utc": f"{ago(days_ago):%Y-%m-%d %H:00:00}",
        "currency": currency,
        "gross": gross,
        "fee": "0.00",
        "net": gross,
        "reporting_category": kind,
        "source_id": reference,
        **more,
    }


def span(first, last):
    """Two sales, which make a report cover those days ago."""
    return [row(f"ch_{abs(days)}", "50.00", days, "charge") for days in (first, last)]


def as_csv(rows, *, without=()):
    names = [name for name in dict.fromkeys(k for r in rows for k in r) if name not in without]
    text = io.StringIO()
    writer = csv.DictWriter(text, names, extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


class Books:
    def __init__(self, merchant):
        self.merchant, self.operator = merchant, operator(merchant)

    def run(self, *arguments):
        output = io.StringIO()
        call_command(*arguments, f"--merchant={self.merchant.slug}", stdout=output, stderr=output)
        return output.getvalue()

    def reconcile(self, text, *options, connection="stripe", as_json=True):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "report.csv")
            path.write_text(text)
            options = [*options, "--json"] if as_json else options
            output = self.run("reconcile", str(path), f"--connection={connection}", *options)
        return json.loads(output[output.index("{") :]) if as_json else output

    def take(self, *rows, without=()):
        return self.reconcile(as_csv(rows, without=without))

    def period(self, month):
        return json.loads(self.run("show_period", month, "--json"))

    def pay(self, reference, amount, days_ago=0, *, connection="stripe"):
        """Book a refund with no case behind it, which is all that matching looks at."""
        paid = Money.parse(amount if " " in amount else f"{amount} USD")
        on = Connection.of(self.merchant).get(name=connection)
        with begin(self.merchant) as uow:
            return journal.post(
                uow,
                key=reference,
                kind="manual" if on.is_manual else "refund",
                subject="case",
                connection=on,
                gateway_reference=reference,
                paid=paid,
                lines=[
                    journal.Line("returns", paid.minor),
                    journal.Line(journal.unsettled_account(on), -paid.minor),
                ],
                occurred_at=ago(days_ago),
            )

    def balances(self, currency="USD"):
        """Of the accounts that hold anything. A debit is positive."""
        sums = Counter()
        for posting in Posting.of(self.merchant).filter(currency=currency):
            sums[posting.account] += posting.amount_minor
        return {name: format_amount(minor, currency) for name, minor in sums.items() if minor}

    def open_break(self, **where):
        return Break.of(self.merchant).get(resolved_at=None, **where)


def kinds(outcome):
    return {found["reference"]: found["kind"] for found in outcome["breaks"]}
