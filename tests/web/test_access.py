"""Who can see what through the API, and what it costs."""

import limits
import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from approvals.models import ApiKey
from core.models import Connection
from tests.factories import LineFactory, OrderFactory
from tests.model_factories import CaseFactory, PaymentFactory
from tests.shop import Shop, body, charge_of

pytestmark = pytest.mark.also_sqlite

LISTS = ["refunds/", "orders/", "payments/", "disputes/", "follow-ups/"]


def busy(shop):
    order = shop.sell()
    case = shop.hold(order)
    shop.sandbox.open_dispute(charge_of(order), inquiry=True)
    shop.deliver()
    shop.work()
    return order, shop.case(case)


def test_nothing_of_one_merchant_is_reachable_from_another(shop):
    order, case = busy(shop)
    other = Shop(shop.sandbox, shop.clock, "other")
    for caller in (other.agent, other.add_person("reviewer", "finance", "admin", name="all")):
        for path in LISTS:
            assert body(shop.agent.get(path), 200)["results"]
            assert body(caller.get(path), 200)["results"] == []
        assert caller.get(f"refunds/{case['id']}/").status_code == 404
        assert caller.post(f"refunds/{case['id']}/withdraw/").status_code == 404
        assert caller.decide(case).status_code in (403, 404)
        assert (
            body(caller.post("quotes/", shop.request_body(order)), 400)["code"] == "unknown_order"
        )
    assert shop.state(case) == "proposed"


def test_without_scopes_a_client_sees_only_its_own_cases_and_writes_no_orders(shop):
    order, case = busy(shop)
    narrow = shop.add_client("narrow", scopes=[])
    for path in ("refunds/", "payments/", "disputes/", "follow-ups/"):
        assert body(narrow.get(path), 200)["results"] == []
    assert narrow.get(f"refunds/{case['id']}/").status_code == 404
    assert body(narrow.get("orders/"), 400)["field"] == "email"
    assert body(narrow.post("orders/", order), 403)["code"] == "scope_required"

    own = shop.request(order, by=narrow)

    assert [found["id"] for found in body(narrow.get("refunds/"), 200)["results"]] == [own["id"]]
    assert shop.agent.post(f"refunds/{own['id']}/withdraw/").status_code == 403


def test_an_auditor_reads_but_changes_nothing(shop):
    order, case = busy(shop)
    auditor = shop.add_person("auditor")
    assert body(auditor.get(f"refunds/{case['id']}/"), 200) == case
    assert auditor.post(f"refunds/{case['id']}/withdraw/").status_code == 403
    assert auditor.post("refunds/", shop.request_body(order), key="k").status_code == 403


def test_cases_are_filtered_and_paged_newest_first(shop):
    payment, other = PaymentFactory.create_batch(2, merchant=shop.merchant)
    ids = [case.pk for case in CaseFactory.create_batch(3, merchant=shop.merchant, paid_by=payment)]
    refused = CaseFactory(merchant=shop.merchant, paid_by=other, refused=True).pk

    def found(**query):
        return [case["id"] for case in body(shop.agent.get("refunds/", **query), 200)["results"]]

    assert found(state="refused") == found(payment=other.reference) == [refused]
    assert found(payment=payment.reference) == ids[::-1]
    first = body(shop.agent.get("refunds/", order=payment.order.reference, limit=2), 200)
    second = body(shop.agent.http.get(first["next"]), 200)
    assert [case["id"] for case in first["results"] + second["results"]] == ids[::-1]
    assert second["next"] is None


def test_orders_and_bare_payments_of_the_same_instant_page_together(shop):
    at = shop.morning()
    expected = {shop.sell(placed_at=at.isoformat())["reference"] for _ in range(3)}
    expected |= {shop.charge(created=at) for _ in range(3)}
    shop.work(sync=True)
    seen, url = [], "/api/v1/orders/?email=C17@example.com&limit=2"
    while url:
        page = body(shop.agent.http.get(url), 200)
        seen, url = seen + [row["reference"] for row in page["results"]], page["next"]
    assert sorted(seen) == sorted(expected)


def test_a_client_over_its_rate_is_told_when_to_come_back(shop, settings):
    settings.API_RATE_LIMIT = limits.parse("2/hour")
    *allowed, refused = (shop.agent.get("refunds/") for _ in range(3))
    assert [response.status_code for response in allowed] == [200, 200]
    assert (body(refused, 429)["code"], int(refused["Retry-After"]) > 0) == ("throttled", True)
    assert shop.helper.get("refunds/").status_code == 200


def test_no_secret_is_stored_in_the_clear(shop):
    rows = [*Connection.of(shop.merchant).values(), *ApiKey.of(shop.merchant).values()]
    for secret in (shop.agent.key, shop.sandbox.api_key, shop.sandbox.webhook_secret):
        assert secret not in str(rows)


def test_an_order_of_1114_lines_costs_no_more_queries_than_one_of_2(shop):
    def queries(lines):
        customer = {"id": f"c_{lines}"}
        paid = {"reference": shop.charge(f"{lines}.00"), "amount": f"{lines}.00"}
        items = [LineFactory(id=str(n), quantity=1, unit_price="1.00") for n in range(lines)]
        order = OrderFactory(lines=items, payments=[paid], customer=customer)
        with CaptureQueriesContext(connection) as captured:
            body(shop.agent.post("orders/", order), 201)
            case = shop.hold(order, claimant={"customer": customer["id"]})
            shop.approve(case)
            shop.work()
        assert shop.state(case) == "verified"
        return len(captured)

    queries(1)  # the first also fills caches and seals the set-up
    assert queries(1114) == queries(2)


@pytest.mark.parametrize("path", LISTS)
def test_a_list_costs_the_same_queries_however_long(shop, path):
    counts = []
    for _ in range(2):
        busy(shop)
        with CaptureQueriesContext(connection) as captured:
            shop.agent.get(path)
        counts.append(len(captured))
    assert counts[0] == counts[1]


def test_the_openapi_schema_is_valid_and_public(db, client, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    schema = client.get("/api/schema/", headers={"Accept": "application/json"}).json()
    assert "Idempotency-Key" in str(schema["paths"]["/api/v1/refunds/"]["post"]["parameters"])
    assert client.get("/healthz").json() == {"status": "ok"}
