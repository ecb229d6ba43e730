"""Gives the sample shop a past: a month that is ready to lock, and a report with three breaks."""

import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from django.utils import timezone

from core.models import Merchant, Role
from ledger.models import Account
from refunddesk.admin.merchants import operator
from refunddesk.cli import database
from refunddesk.cli.demo.cases import APRON, GRINDER, KETTLE, MUGS
from refunddesk.cli.demo.shop import DemoShop, Item, open_shop
from refunddesk.finance.import_reports import Reading, reconcile_file
from refunddesk.finance.month_close import set_codes
from sandbox.stripe import StripeSandbox
from workflows import outbox

LAST_MONTH = {4: KETTLE, 11: GRINDER, 18: MUGS}
"""By its day of the month."""
LATELY = {9: APRON, 7: MUGS, 4: KETTLE, 3: GRINDER}
"""By how many days ago. The report goes wrong on the first three."""
CODES = {
    Account.RETURNS: "4100",
    Account.SHIPPING: "4110",
    Account.GOODWILL: "6300",
    Account.TAX: "2200",
    Account.KEPT_FEES: "4190",
    Account.DISPUTES: "6310",
    Account.STORE_CREDIT: "2300",
    Account.GATEWAY_UNSETTLED: "2150",
    Account.GATEWAY_BALANCE: "1210",
}


def now() -> datetime:
    """Tell the sandbox the time, since its clock must go back when ours does."""
    return timezone.now()


@contextmanager
def _back_at(moment: datetime) -> Iterator[None]:
    """Turn the clock back, since history is append-only. Use it only before serving starts."""
    real = timezone.now
    behind = real() - moment
    with patch.object(timezone, "now", lambda: real() - behind):
        yield


def open_with_a_past(sandbox: StripeSandbox) -> DemoShop:
    today = timezone.now()
    last_month = (today.replace(day=1) - timedelta(days=1)).replace(day=1)
    with _back_at(last_month):
        database.prepare()
        by = operator(Merchant.objects.get())
        shop = open_shop(sandbox, by=by)
        set_codes({(account, ""): code for account, code in CODES.items()}, by=by)
    past = {last_month.replace(day=day): item for day, item in LAST_MONTH.items()}
    past |= {today - timedelta(days=days): item for days, item in LATELY.items()}
    for number, (moment, item) in enumerate(past.items(), 901):
        _refund(shop, number, item, at=moment)
    outbox.due(today).update(due_at=today)  # or what is left would look stalled for weeks
    return shop


def _refund(shop: DemoShop, number: int, item: Item, *, at: datetime) -> None:
    with _back_at(at):
        shop.sell(number, item)
        case = shop.request(number, "defective", line="1", customer_statement="It came damaged.")
    with _back_at(at + timedelta(minutes=25)):
        if case.verdict == "held":
            shop.decide(case)
        shop.work()


def reconcile(shop: DemoShop) -> None:
    """Import the gateway's report, with one refund dropped, one a cent off and one with no id."""
    rows = list(csv.DictReader(io.StringIO(shop.sandbox.report())))
    refunds = [row for row in rows if row["reporting_category"] == "refund"]
    dropped, off, nameless, *_ = refunds[len(LAST_MONTH) :]
    rows.remove(dropped)
    for column in ("gross", "net", "customer_facing_amount"):
        off[column] = str(Decimal(off[column]) - Decimal("0.01"))
    nameless["source_id"] = ""
    with TemporaryDirectory() as folder:
        path = Path(folder, "itemised-balance-change.csv")
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        by = shop.person(Role.FINANCE)
        reconcile_file(path, shop.connection, Reading.read({}), name=path.name, by=by)
