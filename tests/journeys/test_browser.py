"""The desk in a real browser."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from refunds.models import GatewayRefund
from tests.shop import PASSWORD, charge_of
from tests.web.desk import troubles

pytestmark = pytest.mark.browser

PATIENCE_MS = 30_000


@pytest.fixture
def tab(committing_shop, live_server):
    """Fails the test if a page breaks the content security policy, or logs any other error."""
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright runs an event loop
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        tab = browser.new_page(base_url=live_server.url, viewport={"width": 1440, "height": 900})
        errors = []
        tab.on("console", lambda line: line.type == "error" and errors.append(line.text))
        tab.on("pageerror", lambda error: errors.append(str(error)))
        yield tab
        browser.close()
    assert errors == []


def sign_in(tab, person):
    tab.get_by_label("Email").fill(person.actor.name)
    tab.get_by_label("Password").fill(PASSWORD)
    tab.keyboard.press("Enter")
    tab.wait_for_url(lambda url: "/accounts/" not in url)


def assert_accessible(tab):
    tab.wait_for_load_state()
    violations = Axe().run(tab).response["violations"]
    serious = [v for v in violations if v["impact"] in ("serious", "critical")]
    assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == [], tab.url


def test_a_reviewer_signs_in_approves_and_watches_it_reach_verified(committing_shop, tab):
    shop = committing_shop
    order = shop.sell()
    shop.request(order, amount="10.00")
    shop.work()
    shop.hold(order, units=1, customer_statement="Too blue. " * 900, agent_summary="One mug.")
    tab.goto("/")
    assert_accessible(tab)
    sign_in(tab, shop.reviewer)
    assert_accessible(tab)

    tab.get_by_role("link", name="45.00 USD").click()

    expect(tab.locator("#decision")).to_contain_text("standard, version 1")
    assert_accessible(tab)
    decision = tab.locator("#decision").bounding_box()
    assert decision["y"] + decision["height"] <= 900

    action = f"Approve partial refund of 45.00 USD to {charge_of(order)}"
    tab.get_by_role("button", name=action).press("Enter")
    expect(tab.locator("#state")).to_have_text("Approved", timeout=PATIENCE_MS)
    shop.work()

    expect(tab.locator("#state")).to_have_text("Verified", timeout=PATIENCE_MS)
    assert shop.paid(order) == [1000, 4500]
    assert_accessible(tab)


def test_the_other_pages_are_accessible_in_the_dark_and_fit_a_phone(committing_shop, tab):
    shop = committing_shop
    _, case = troubles.in_doubt(shop)
    troubles.refunded_outside(shop)
    refund = GatewayRefund.of(shop.merchant).get()
    (doubt,) = (f for f in shop.follow_ups() if f["kind"] == "unknown_outcome")
    tab.emulate_media(color_scheme="dark")
    tab.set_viewport_size({"width": 360, "height": 740})
    tab.goto("/")
    sign_in(tab, shop.finance)

    for path in (
        "/?tab=follow-ups",
        "/search/?q=c17@example.com",
        f"/refunds/{case['id']}/",
        f"/follow-ups/{doubt['id']}/",
        f"/orders/{refund.payment.order_id}/",
        f"/payments/{refund.payment_id}/",
        f"/outside-refunds/{refund.pk}/",
        "/accounts/password/change/",
        "/accounts/logout/",
    ):
        assert tab.goto(path).status == 200
        assert_accessible(tab)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360, path
