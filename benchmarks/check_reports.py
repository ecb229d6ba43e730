"""Read providers' sample files, and compare their refunds with what the files are known to hold.

Usage: python -m benchmarks.check_reports FOLDER

FOLDER holds test files of other projects, under the names below. They are not part of this one:
see docs/reports.md for where each comes from.
"""

import argparse
from datetime import UTC
from pathlib import Path

from connectors.reports.layouts import read_report
from connectors.reports.rows import Kind
from core.errors import Invalid
from core.money import Money

NO_REPORT = ["not_a_report"]
EXPECTED = {
    "stripe_payout_reconciliation.csv": ["re_123 -10.00 USD"],
    "stripe_dashboard_payments.csv": NO_REPORT,
    "paypal_stl.csv": ["6899 -1.34 GBP"],
    "paypal_stl_fx_refund.csv": ["451689 -15.00 BRL"],
    "paypal_trr_jpy_refund.csv": ["3HD08833MR473623T -150 JPY"],
    "paypal_activity.csv": [],
    "adyen_settlement_detail.csv": ["4522268869855336 -1.00 USD"],
    "shopify_orders.csv": NO_REPORT,
    "shopify_transporter_orders.csv": NO_REPORT,
}


def refunds_in(path: Path) -> tuple[list[str], str]:
    try:
        with read_report(path, zone=UTC, currency="USD") as report:
            refunds = [
                f"{row.reference} {Money(row.amount_minor, row.currency)}"
                for row in report.rows
                if row.kind is Kind.REFUND
            ]
            return refunds, f"{report.layout}, {report.count} rows"
    except Invalid as problem:
        return [problem.code], problem.message


def main() -> int:
    parser = argparse.ArgumentParser(description="Check the report readers on providers' files.")
    parser.add_argument("folder", type=Path)
    folder, wrong = parser.parse_args().folder, 0
    for name, expected in EXPECTED.items():
        if not (folder / name).is_file():
            parser.error(f"{folder / name} is not a file")
        found, description = refunds_in(folder / name)
        wrong += found != expected
        print(f"{'ok' if found == expected else 'WRONG':5} {name}: {found} ({description})")
    print(f"{len(EXPECTED) - wrong} of {len(EXPECTED)} files as expected")
    return 1 if wrong else 0


if __name__ == "__main__":
    raise SystemExit(main())
