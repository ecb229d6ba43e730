"""Adding connections, and replacing their keys."""

import pytest
from cryptography.fernet import Fernet

from connectors.http import Http
from core.models import AuditEvent, Connection
from sandbox.stripe import StripeSandbox
from tests.shop import own_account


def stored(shop, name="stripe"):
    return Connection.of(shop.merchant).get(name=name)


def settings_form(admin):
    return admin.open("/settings/connections/").follow("Replace the key")


def test_a_key_is_tested_before_it_is_stored_and_never_shown(shop, admin, caplog):
    form = admin.open("/settings/connections/").follow("Connect Stripe")
    second = own_account(shop.sandbox)
    good = {"api_key": second.api_key, "base_url": second.url, "name": "second"}
    pages = []
    for wrong, advice in [
        ({"api_key": "sk_test_wrong"}, "nothing was stored"),
        ({"api_key": "pk_test_wrong"}, "publishable key"),
        ({"name": "stripe"}, "already a stripe connection"),
        ({"name": "Not a slug"}, "lower-case letters"),
    ]:
        pages.append(refused := form.press("Test and save", **good | wrong))
        assert (refused.status, advice in refused.text) == (400, True)
        assert second.url in refused.html

    assert "second is connected in test mode" in form.press("Test and save", **good).text

    shop.work(sync=True)
    pages += [listed := admin.open("/settings/connections/"), settings_form(admin)]
    assert "/hooks/default/second/" in listed.text
    assert "The first has not finished" not in listed.text
    assert "The key of second works" in listed.press("Test second").text
    seen = [*(page.html for page in pages), caplog.text, str([*AuditEvent.all_merchants.values()])]
    for secret in (shop.sandbox.api_key, shop.sandbox.webhook_secret, "_test_wrong"):
        assert secret not in "".join(seen)


def test_a_stored_secret_is_kept_but_never_sent_to_a_new_address(shop, admin):
    before, form = stored(shop), settings_form(admin)
    with StripeSandbox() as elsewhere:
        for typed in ({}, {"api_key": elsewhere.api_key}):
            refused = form.press("Test and save", base_url=elsewhere.url, **typed)
            assert "Type this again" in refused.text
        assert not elsewhere.request_counts()

    form.press("Test and save", requests_per_second="7", forget_webhook_secret="on")

    kept = {"api_key": shop.sandbox.api_key, "base_url": shop.sandbox.url}
    assert stored(shop).decrypt() == kept | {"requests_per_second": 7}
    assert stored(shop).rotated_at == before.rotated_at


def test_replacing_a_key_that_was_turned_down_sends_what_waited(shop, admin, settings):
    before, case = stored(shop), shop.request(shop.sell())
    shop.sandbox.replace_api_key("sk_test_rotated")
    shop.work()
    assert "/settings/connections/" in shop.follow_ups()[0]["detail"]
    failed = admin.open("/settings/connections/").press("Test stripe")
    assert ("The test of stripe failed" in failed.text, "Paused" in failed.text) == (True, True)

    settings_form(admin).press("Test and save", api_key="sk_test_rotated")
    shop.work()

    assert (shop.state(case), shop.follow_ups()) == ("verified", [])
    assert stored(shop).rotated_at > before.rotated_at
    assert "New values for: api_key." in admin.open("/settings/history/").text

    settings.ENCRYPTION_KEYS = [Fernet.generate_key().decode()]
    assert "Give them again" in admin.open("/settings/connections/").text
    settings_form(admin).press("Test and", api_key="sk_test_rotated", base_url=shop.sandbox.url)
    assert stored(shop).decrypt()["api_key"] == "sk_test_rotated"


@pytest.mark.parametrize("kind", ["square"])
def test_a_button_registers_the_webhook(shop, admin):
    shop.sandbox.set_webhook_mode("hold")
    shop.connect(webhook_secret=None, webhook_url=None)
    listed = admin.open("/settings/connections/")
    assert "refused until the webhook is registered" in listed.text
    shop.sandbox.set_outage(True)
    assert "was not registered" in listed.press("Register the webhook").text
    shop.sandbox.set_outage(False)

    done = listed.press("Register the webhook")

    assert "They are accepted at this address" in done.text
    assert stored(shop, "square").decrypt() == shop.sandbox.settings | {
        "requests_per_second": 10**5
    }
    assert shop.sandbox.settings["webhook_secret"] not in done.html


@pytest.mark.parametrize("kind", ["paypal"])
def test_the_real_service_is_not_given_an_address_that_it_cannot_reach(shop, admin, monkeypatch):
    connection = stored(shop, "paypal")
    connection.encrypt({k: v for k, v in shop.sandbox.settings.items() if k != "base_url"})
    connection.save()
    monkeypatch.setattr(Http, "call", lambda *args, **options: pytest.fail("A call was made."))
    refused = admin.open("/settings/connections/").press("Register the webhook")
    assert "Set REFUNDDESK_URL" in refused.text
