"""A client is issued nothing unless a daily limit or the merchant's cap ends its day."""

import io
from types import SimpleNamespace

import pytest
from django.core.management import call_command

from approvals.bounds import RemainingLimit
from core import stored
from policies import versions
from policies.models import PolicyVersion
from refunddesk.admin.backtest import backtest
from refunddesk.operations import doctor
from refunddesk.verification import verify
from tests.shop import check
from tests.web.desk.visitor import Visitor
from workflows.propose import proposals

SAID = "bot has no daily limit in USD, and there is no daily cap"


def run(*arguments):
    out = io.StringIO()
    call_command(*arguments, stdout=out, stderr=out)
    return out.getvalue()


@pytest.fixture
def bot(shop):
    return shop.add_client("bot", per_day=[])


def test_a_limit_per_refund_alone_is_held_until_there_is_a_cap(shop, bot):
    held = shop.request(shop.sell(), by=bot)
    assert (held["verdict"], held["code"]) == ("held", "daily_limit")
    assert SAID in check(held, "daily_limit")["detail"]

    run("daily_cap", "500.00 USD")

    assert shop.request(shop.sell(), by=bot)["verdict"] == "issued"


def test_removing_the_cap_recalls_what_it_alone_bounded(shop, bot):
    run("daily_cap", "500.00 USD")
    case = shop.request(order := shop.sell(), by=bot)

    assert SAID in run("daily_cap", "--clear")
    shop.work()

    assert (shop.state(case), shop.paid(order)) == ("proposed", [])


def test_commands_pages_and_the_doctor_say_that_it_is_held(shop):
    admin = Visitor(shop.add_person("admin"))

    def places():
        return [
            run("certify", "bot", "--depth", "4", "--attest", "Tested."),
            run("edit_client", "bot", "--per-refund", "60.00 USD"),
            run("daily_cap"),
            (listed := admin.open("/settings/clients/")).text,
            listed.follow("bot").text,
            " ".join(finding.text for finding in doctor.CHECKS["clients"]()),
        ]

    assert SAID in run("add_client", "bot", "--depth", "4", "--per-refund", "50.00 USD")
    assert [SAID in text for text in places()] == [True] * 6
    run("edit_client", "bot", "--per-day", "100.00 USD")
    assert [SAID in text for text in places()] == [False] * 6


def test_verify_notices_a_refund_issued_with_no_daily_bound(shop, bot, monkeypatch):
    monkeypatch.setattr(RemainingLimit, "has_daily_bound", True)
    case = shop.request(shop.sell(), by=bot)
    (found,) = verify(shop.merchant)
    assert (found.check, found.subject) == ("daily_limit", case["id"])
    assert found.detail == "It was issued with neither a daily limit nor a daily cap."


def facts_as_first_stored(facts):
    return {k: v for k, v in stored.dump(facts).items() if k != "refunded_for_reason_minor"}


def test_what_was_issued_with_no_daily_bound_is_still_paid_and_replays_alike(shop, bot):
    with pytest.MonkeyPatch.context() as earlier_release:
        earlier_release.setattr(RemainingLimit, "has_daily_bound", True)
        earlier_release.setattr(proposals, "stored", SimpleNamespace(dump=facts_as_first_stored))
        shop.request(order := shop.sell(), by=bot)
    shop.work()

    assert shop.paid(order) == [10000]
    policy = versions.rules_of(PolicyVersion.of(shop.merchant).latest("pk"))
    assert backtest(shop.merchant, policy).changed == 0
    shop.verify()
