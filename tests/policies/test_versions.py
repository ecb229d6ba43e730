from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from policies.versions import for_purchase, publish
from refunddesk.admin.merchants import add_merchant, operator


@pytest.fixture
def chosen(db):
    merchant = add_merchant("shop", timezone="America/New_York")
    for name, day, more in [
        ("standard", "2026-03-01", ""),
        ("standard", "2026-01-01", ""),
        ("standard", "2026-03-01", ""),
        ("trade", "2026-02-01", "applies_to: {account_type: business}"),
        ("deal", "2026-01-01", "applies_to: {contract: k9}"),
    ]:
        source = f"name: {name}\neffective_from: {day}\nreasons: {{defective: {{}}}}\n{more}"
        publish(source, by=operator(merchant))

    def choose(month, day, hour, account_type="consumer", contract=""):
        at = datetime(2026, month, day, hour, tzinfo=UTC)
        sale = SimpleNamespace(placed_at=at, account_type=account_type, contract=contract)
        found = for_purchase(merchant, sale, paid_at=None)
        return found and (found.name, found.version)

    return choose


def test_the_purchase_day_in_the_merchants_zone_chooses_the_version(chosen):
    assert chosen(1, 1, 4) is None
    assert chosen(3, 1, 4) == ("standard", 2)
    assert chosen(3, 1, 5) == ("standard", 3)


def test_a_contract_outranks_an_account_type_which_outranks_the_general_policy(chosen):
    assert chosen(1, 9, 0, "business") == ("standard", 2)
    assert chosen(4, 9, 0, "business") == ("trade", 1)
    assert chosen(4, 9, 0, "business", "k9") == ("deal", 1)
    assert chosen(4, 9, 0, "business", "other") == ("trade", 1)
