"""An installed package adds a connector through its entry point."""

import pytest

from connectors import kinds
from connectors.connector import Connector, Unreachable
from refunddesk.connection_setup.connect import connect
from tests.shop import own_account
from workflows import connections
from workflows.connections import connector_of

PLUG_IN = """
from connectors.connector import Connector
from connectors.square import SquareGateway

class Acme(SquareGateway):
    title = "Acme"

class Unfinished(Connector):
    title = "Unfinished"
"""
ENTRY_POINTS = """
[refunddesk.connectors]
acme = acme_refunds:Acme
stripe = acme_refunds:Acme
manual = acme_refunds:Acme
Not_A_Name = acme_refunds:Acme
unfinished = acme_refunds:Unfinished
absent = acme_refunds:Absent
other = json:JSONDecoder
exits = acme_exits:Acme
"""


@pytest.fixture
def installed(tmp_path, monkeypatch):
    (tmp_path / "acme_refunds.py").write_text(PLUG_IN)
    (tmp_path / "acme_exits.py").write_text("raise SystemExit(1)")
    (record := tmp_path / "acme_refunds-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: acme-refunds\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(ENTRY_POINTS)
    monkeypatch.syspath_prepend(tmp_path)


def test_a_sound_plug_in_is_found_and_each_bad_one_is_logged(installed, caplog):
    found = kinds.find_connectors()
    assert found.pop("acme").title == "Acme"
    assert found == kinds.BUILT_IN
    assert len(caplog.records) == 7
    assert "it lacks purpose, form, __init__, check" in caplog.text


@pytest.mark.parametrize("kind", ["square"])
def test_a_plug_in_pays_and_its_removal_only_holds_cases(installed, shop):
    shop.sandbox = own_account(shop.sandbox)

    def sell():
        payment = {"connection": "acme", "reference": shop.charge(), "amount": "100.00"}
        return shop.sell(payments=[payment])

    with pytest.MonkeyPatch.context() as patch:
        for registry in (kinds.CONNECTORS, kinds.GATEWAYS):
            patch.setitem(registry, "acme", kinds.find_connectors()["acme"])
        connection = connect("acme", shop.sandbox.settings, name="acme", by=shop.operator)
        case = shop.request(sell())
        shop.work()
        assert shop.state(case) == "verified"
        order = sell()

    connections._built.clear()  # as a restart does
    assert shop.request(order)["code"] == "payment_confirmed"
    shop.work(sync=True)
    with pytest.raises(Unreachable, match="no longer installed"):
        connector_of(connection, Connector)
