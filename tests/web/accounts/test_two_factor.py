"""Codes from an authenticator app, and merchants that require them."""

import io
import re

from allauth.mfa.models import Authenticator
from cryptography.fernet import Fernet
from django.core.management import call_command

from core.models import Merchant
from tests.shop import PASSWORD, body
from tests.web.accounts.people import code_for, sign_in, switch_on_two_factor
from tests.web.desk.visitor import Visitor


def test_signing_in_takes_a_code_that_works_once(shop, monkeypatch, settings):
    email = shop.reviewer.actor.name
    form = sign_in(email, path="/accounts/2fa/").follow("Set up two-factor")
    assert "Incorrect code" in form.press("Switch it on", code="12345").text
    key = re.search(r'id="key">(\w+)<', form.html)[1]
    first_code = code_for(key)
    codes = form.press("Switch it on", code=first_code)
    recovery = re.findall(r"<code>(\d{8})</code>", codes.html)
    assert len(recovery) == 10
    assert key not in str(list(Authenticator.objects.values_list("data")))

    halfway = sign_in(email)
    assert halfway.visitor.http.get("/api/v1/refunds/").status_code == 401
    assert halfway.visitor.forge(halfway.path).status == 400
    assert "Incorrect code" in sign_in(email).press("Sign in", code=first_code).text
    shop.clock.shift(30)
    for code in (code_for(key), recovery[0]):
        assert sign_in(email).press("Sign in", code=code).path == "/"
        assert "Incorrect code" in sign_in(email).press("Sign in", code=code).text

    guessing = sign_in(email)
    for _ in range(5):
        guessing.press("Sign in", code="1234567")
    assert "Too many" in guessing.press("Sign in", code=recovery[1]).text

    shop.clock.shift(301)
    confirm = codes.visitor.open("/accounts/2fa/recovery-codes/new/")
    renewed = confirm.press("Confirm", code=code_for(key)).press("Make new codes")
    assert ("10 of 10" in renewed.text, recovery[1] in renewed.text) == (True, False)

    settings.ENCRYPTION_KEYS = [Fernet.generate_key().decode()]
    assert "no longer has" in sign_in(email).press("Sign in", code=code_for(key)).text
    monkeypatch.setattr("refunddesk.cli.database.prepare", lambda: None)
    monkeypatch.setattr("sys.stdin", io.StringIO(PASSWORD))
    call_command("add_user", email, "--role=reviewer", "--password-stdin", "--reset-two-factor")
    assert sign_in(email).path == "/"


def test_a_merchant_that_requires_it_shows_nothing_to_a_session_without_it(shop, admin):
    case, email = shop.hold(shop.sell()), shop.reviewer.actor.name
    settings = {
        "currency": "USD",
        "timezone": "UTC",
        "undo_seconds": 0,
        "two_factor_required": "on",
    }
    assert "Set up your own" in admin.forge("/settings/", **settings).text
    switch_on_two_factor(admin.open("/accounts/2fa/on/").press("Confirm", password=PASSWORD))
    assert "The settings are saved" in admin.forge("/settings/", **settings).text
    assert Merchant.objects.get().two_factor_required

    older = sign_in(email).visitor
    for page in (older.open("/"), older.review(case)):
        assert (page.status, "requires two-factor" in page.text) == (403, True)
    for refused in (shop.reviewer.get("refunds/"), shop.reviewer.decide(case)):
        assert body(refused, 403)["code"] == "two_factor_required"
    assert shop.state(case) == "proposed"  # a key is not a person

    key, codes = switch_on_two_factor(sign_in(email).follow("Set up two-factor"))

    assert codes.visitor.review(case).offers("Approve")
    assert body(shop.reviewer.decide(case), 403)["code"] == "two_factor_code_required"
    for path in ("/accounts/2fa/recovery-codes/", "/accounts/2fa/off/", "/accounts/confirm/"):
        assert older.open(path).path == "/accounts/2fa/confirm/"
    shop.clock.shift(30)
    back = older.review(case).follow("Enter a code").press("Confirm", code=code_for(key))
    assert back.offers("Approve")

    older.open("/accounts/2fa/off/").press("Switch it off")
    assert (older.review(case).status, Visitor(shop.finance).open("/").status) == (403, 403)
