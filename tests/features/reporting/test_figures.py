import json
import re
from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client
from prometheus_client.parser import text_string_to_metric_families

from refunddesk.finance.import_reports import withdraw_report
from refunddesk.reporting import tallies as reporting_tallies
from refunddesk.reporting.models import Tally
from tests.features.reporting import story
from tests.shop import Shop, body
from tests.web.desk.visitor import Visitor

pytestmark = pytest.mark.sweeps

HOUR = 3600


def command(*arguments):
    out = StringIO()
    call_command(*arguments, stdout=out)
    return out.getvalue()


def timing(duration):
    names = ("count", "mean_seconds", "half_within_seconds", "nine_in_ten_within_seconds")
    return pytest.approx([duration[name] for name in names], abs=50)  # the story's clock runs on


def test_each_figure_of_a_known_story(db, sandbox, clock, tmp_path, settings, monkeypatch):
    shop = story.tell(sandbox, clock, tmp_path)
    found = body(shop.agent.get("dashboard/"), 200)
    _check_dashboard(shop, found)
    _check_activity_reports(shop)
    _check_metrics(shop, settings)
    _check_pages(shop)

    printed = json.loads(command("dashboard", "--json"))
    assert printed | {"counted_until": ""} == found | {"counted_until": ""}
    assert "counts:\n  proposed: 3\n" in command("dashboard")

    tallies = Tally.all_merchants.values_list("day", "figure", "label", "part", "count", "total")
    as_it_happened = set(tallies.all())
    monkeypatch.setattr(reporting_tallies, "BATCH", 7)
    command("dashboard", "--recount")
    assert set(tallies.all()) == as_it_happened

    withdraw_report(shop.report, by=shop.finance.actor)
    after = json.loads(command("dashboard", "--json"))
    assert after["approval_to_settlement"]["count"] == 0
    assert (after["breaks"]["resolved"], after["breaks"]["open"]) == (2, 0)


def _check_dashboard(shop, found):
    unauthorised = found["unauthorised"]
    assert (unauthorised["count"], unauthorised["open_follow_ups"]) == (1, 1)
    assert unauthorised["totals"] == [{"amount": "7.00", "currency": "USD"}]
    assert [each["reference"] for each in unauthorised["latest"]] == [shop.outside]
    assert found["undo_attempts"] == 1
    assert found["exceptions"] == {"dispute": 2, "break": 1, "refund_failed": 1, "undecided": 1}
    assert found["corrections"] == {"reopened": 1, "reversed": 1, "revised": 1}
    assert found["counts"] == {
        **{"proposed": 3, "approved": 2, "submitted": 2, "verified": 2},
        **{"exceptions": 5, "corrections": 3},
    }
    agent = {"client": "agent", "issued": 1, "held": 0, "refused": 2}
    helper = {"client": "helper", "issued": 0, "held": 2, "refused": 1}
    assert found["requests_by_client"] == [agent, helper]
    assert found["requests_by_day"] == [each | {"day": "2031-01-31"} for each in (agent, helper)]
    assert found["failed_checks"] == {
        **{"client_authority": 3, "identity": 1, "within_capture": 1},
        **{"lookalike": 1, "earlier_rejection": 1},
    }
    assert found["duplicates_caught"] == {
        "already_refunded": 1,
        "already_rejected": 1,
        "lookalike": 1,
    }
    assert found["escalations"] == {"undecided": 1}
    assert timing(found["review_time"]) == [2, HOUR, 15 * 60, 4 * HOUR]
    assert timing(found["approval_to_verified"]) == [2, 60, 0, 300]
    assert timing(found["approval_to_settlement"]) == [1, 3 * HOUR, 4 * HOUR, 4 * HOUR]
    assert timing(found["return_lag"]) == [1, 24 * HOUR, 24 * HOUR, 24 * HOUR]
    (gateway,) = found["gateways"]
    assert (gateway["connection"], gateway["outcomes"]) == ("stripe", {"accepted": 2})
    assert gateway["latency"]["count"] == 2
    assert found["refunds_later_disputed"] == {
        "count": 1,
        "totals": [{"amount": "25.00", "currency": "USD"}],
    }
    assert found["breaks"] == {
        **{"opened": 2, "resolved": 0, "open": 2, "overdue": 0},
        "open_by_kind": {"posted_twice": 1, "missing_from_report": 1},  # the open chargeback
    }
    february = body(shop.agent.get("dashboard/", **{"from": "2031-02-01"}), 200)
    assert (february["requests_by_day"], february["counts"]["proposed"]) == ([], 0)


def _check_activity_reports(shop):
    january = body(shop.finance.get("statements/2031-01/"), 200)
    february = json.loads(command("statement", "--json"))
    assert (january["complete"], february["complete"]) == (True, False)
    assert (january["verified_operations"], january["verified_cases"]) == (2, 2)
    assert january["decisions"] == {"approved": 1, "rejected": 1}
    assert [list(each.values()) for each in (*january["operations"], *february["operations"])] == [
        ["refund", "USD", 2, "150.00", 0, "0.00", "150.00"],
        ["refund", "USD", 0, "0.00", 1, "50.00", "-50.00"],
    ]
    assert (january["unauthorised"]["count"], february["unauthorised"]["count"]) == (0, 1)
    assert (january["exceptions_handled"], february["exceptions_handled"]) == (0, 2)
    assert [list(each.values()) for each in february["exceptions"]] == [
        ["break", 1, 0, 0],
        ["dispute", 2, 0, 1],
        ["refund_failed", 1, 1, 0],
        ["undecided", 1, 0, 0],
    ]


def _check_metrics(shop, settings):
    settings.METRICS_TOKEN = "s3cret"
    text = Client().get("/metrics", headers={"Authorization": "Bearer s3cret"}).content.decode()
    samples = {
        " ".join([sample.name.removeprefix("refunddesk_"), *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    expected = {
        "unauthorised_refunds default": 1,
        "requests_total helper default held": 2,
        "cases_total default verified": 2,
        "verified_amount_total USD refund default": 150,
        "review_seconds_bucket 300.0 default": 0,
        "review_seconds_bucket 900.0 default": 1,
        "review_seconds_count default": 2,
        "gateway_latency_seconds_bucket stripe +Inf default": 2,
        "open_cases default proposed": 1,
        "open_follow_ups dispute default": 1,
        "overdue_follow_ups default": 1,
        "open_breaks posted_twice default": 1,
        "open_breaks missing_from_report default": 1,
        "halted default": 0,
    }
    assert {name: samples[name] for name in expected} == expected
    assert not re.search(r"@|c_17|\b(rf|ch|re)_", text)


def _check_pages(shop):
    finance = Visitor(shop.finance)
    page = finance.open("/finance/")
    assert page.text.index("1 Unauthorised action") < page.text.index("Proposed 3 Approved 2")
    assert "31 Jan: 1 issued, 2 held, 3 refused" in page.text
    assert "31 Jan: 0 issued, 2 held, 1 refused" in finance.open(page.path, client="helper").text
    assert "Requests per week" in page.follow("365 days").text
    assert "style=" not in page.html
    report = page.follow("Statements")
    assert "Refund 0 0.00 USD 1 50.00 USD -50.00 USD" in report.text
    assert "Refund 2 150.00 USD" in report.follow("January").text


def test_who_may_read_the_figures_and_what_they_may_ask(shop, settings):
    shop.request(shop.sell())
    other = Shop(shop.sandbox, shop.clock, "other")
    shop.work()
    assert body(shop.agent.get("dashboard/"), 200)["counts"]["verified"] == 1
    assert set(body(other.agent.get("dashboard/"), 200)["counts"].values()) == {0}
    assert "Nothing was requested" in Visitor(other.finance).open("/finance/").text

    narrow, auditor = shop.add_client("narrow", scopes=()), Visitor(shop.add_person("auditor"))
    for route in ("dashboard/", "statements/2031-01/"):
        assert [each.get(route).status_code for each in (narrow, shop.reviewer)] == [403, 403]
    for path in ("/finance/", "/finance/statements/"):
        assert (auditor.open(path).status, Visitor(shop.reviewer).open(path).status) == (200, 403)

    for day in ("soon", "2020-01-01", "2199-01-01", "0001-01-01"):
        assert body(shop.agent.get("dashboard/", **{"from": day}), 400)["field"] == "from"
        assert auditor.open("/finance/", **{"from": day}).status == 400
    assert body(shop.agent.get("statements/2031-13/"), 400)["field"] == "month"
    assert auditor.open("/finance/statements/", month="x").status == 400

    assert Client().get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "s3cret"
    callers = (Client(), shop.agent.http, shop.finance.http)
    assert [each.get("/metrics").status_code for each in callers] == [401] * 3
