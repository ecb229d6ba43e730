import json
import re
from pathlib import Path

import pytest
from django.core.management import call_command

from policies.versions import rules_of
from refunddesk.admin import backtest as admin_backtest
from refunddesk.admin.disconnect import disconnect
from tests.factories import days_ago
from tests.shop import POLICY, charge_of
from workflows.assess import checks

pytestmark = pytest.mark.also_sqlite


@pytest.fixture
def backtest(shop, tmp_path, capsys):
    """Six cases, whose orders, payments and limits have all changed since."""
    order = shop.sell()
    shop.request(order, units=1)
    shop.request(order, units=1)
    shop.request(order, units=1)
    shop.hold(shop.sell(currency="EUR"))
    shop.request(shop.sell(), claimant={"customer": "c_99"})
    shop.request(shop.sell(placed_at="2019-06-01T00:00:00Z", delivered_at=days_ago(1)))
    shop.work()
    shop.sandbox.open_dispute(charge_of(order))
    shop.wait(days=100)
    shop.work(sync=True)

    def run(source, *options):
        (tmp_path / "draft.yaml").write_text(source)
        call_command("backtest", tmp_path / "draft.yaml", *options)
        output = capsys.readouterr().out
        return json.loads(output) if options else output

    return run


def test_the_version_that_decided_them_changes_nothing(backtest):
    report = backtest(POLICY, "--json")
    assert (report["cases"], report["replayed"], report["changed"]) == (6, 4, 0)
    assert [total["difference"] for total in report["totals"]] == ["0.00", "0.00"]


def test_a_fee_changes_amounts_with_totals_per_currency(backtest):
    draft = POLICY.replace("{window_days: 30}", "{restocking_fee: 10%}").replace("2020", "2199")
    report = backtest(draft, "--json")
    assert (report["amounts_changed"], report["verdicts_changed"]) == (3, 0)
    assert report["totals"] == [
        {"currency": "EUR", "before": "100.00", "after": "90.00", "difference": "-10.00"},
        {"currency": "USD", "before": "100.00", "after": "90.00", "difference": "-10.00"},
    ]
    assert "100.00 USD would be 90.00 USD: 10.00 USD less." in backtest(draft)


def test_a_new_risk_rule_is_tried_on_the_history_as_it_then_stood(backtest):
    (change,) = backtest(POLICY + "risk: {lookalike_hours: 24}", "--json")["changes"]
    assert (change["before"]["verdict"], change["after"]["code"]) == ("issued", "lookalike")


def test_a_draft_for_other_accounts_replays_nothing(backtest):
    assert backtest(POLICY + "applies_to: {account_type: business}", "--json")["replayed"] == 0


def test_a_case_that_first_waited_for_its_gateway_is_replayed_once(shop):
    charge = shop.charge(method="sepa_debit", status="pending")
    case = shop.request(payment=charge, amount="40.00")
    shop.sandbox.capture_payment(charge)
    shop.wait(hours=2)

    report = admin_backtest.backtest(shop.merchant, rules_of(shop.row(case).assessment.policy))

    assert (report.cases, report.replayed, report.changed) == (1, 1, 0)


def test_a_case_held_by_a_disconnected_gateway_stays_held(shop):
    order = shop.sell()
    shop.work(sync=True)
    disconnect(shop.connection, by=shop.operator)
    case = shop.request(order)
    assert (case["verdict"], case["code"]) == ("held", "disconnected")

    report = admin_backtest.backtest(shop.merchant, rules_of(shop.row(case).assessment.policy))

    assert (report.replayed, report.changed) == (1, 0)


def test_every_check_of_our_own_records_is_replayed_as_it_was_recorded():
    source = "".join(path.read_text() for path in Path(checks.__file__).parent.glob("*.py"))
    named = set(re.findall(r'Check(?:\(|\.hold_unless\([^,]+,)\s*"(\w+)"', source))
    assert len(named) > 10
    assert named - checks.NOT_OF_POLICY == set()
