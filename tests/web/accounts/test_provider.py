"""Signing in through OpenID Connect."""

import runpy

import pytest
import requests
from django.core.exceptions import ImproperlyConfigured

from config import login_settings
from core.models import User
from refunddesk.web.accounts.claims import verified_email
from tests.shop import PASSWORD
from tests.web.accounts.people import code_for, invite, sign_in, switch_on_two_factor
from tests.web.accounts.provider import Provider, configured
from tests.web.desk.visitor import Visitor


@pytest.fixture
def provider(settings, monkeypatch):
    with Provider() as server:
        yield configured(server, settings, monkeypatch)


def way_back(page):
    _, address = next(
        link for link in page.press("Continue with Example ID").links if "Go on" in link[0]
    )
    return requests.get(address, allow_redirects=False, timeout=5).headers["Location"]


def through_provider(page=None):
    page = page or Visitor().open("/")
    return page.visitor.open(way_back(page))


def test_only_verified_addresses_that_are_known_or_invited_get_in(shop, admin, provider):
    known, before = shop.reviewer.actor.name, User.objects.count()
    for identity, why in [
        ({"email": "stranger@example.com"}, "no login and no invitation"),
        ({"email": known, "verified": False}, "has not verified"),
        ({"email": known, "verified": "false"}, "has not verified"),
        ({"email": known, "aud": "another-client"}, "failed"),
        ({"email": known, "iss": "https://elsewhere.example.com"}, "failed"),
        ({"email": known, "exp": 1}, "failed"),
    ]:
        provider.knows(**identity)
        page = through_provider()
        assert (page.path, why in page.text) == ("/accounts/login/", True), identity
    assert User.objects.count() == before

    provider.knows(known.upper(), sub="17")
    assert through_provider(Visitor().open("/search/")).path == "/search/"
    assert sign_in(known).path == "/"
    stolen = Visitor().open(way_back(Visitor().open("/")))
    assert stolen.path == "/accounts/login/"

    provider.knows(shop.finance.actor.name, sub="17")
    assert "another email address" in through_provider().text

    provider.down = True
    assert "failed" in Visitor().open("/").press("Continue with").text


@pytest.mark.parametrize("claim", ["email_verified", "xms_edov"])
def test_the_id_token_alone_may_say_that_the_address_is_verified(shop, provider, claim):
    email = shop.reviewer.actor.name
    provider.claims, provider.token_claims = {"sub": "17", "email": email}, {}
    assert "has not verified" in through_provider().text
    provider.token_claims = {claim: True}
    assert through_provider().path == "/"


ANN, BOB = {"sub": "1", "email": "Ann@example.com"}, {"sub": "1", "email": "bob@example.com"}
YES, NO = {"email_verified": True}, {"email_verified": False}


@pytest.mark.parametrize(
    ("userinfo", "id_token", "email"),
    [
        (ANN | YES, {}, "ann@example.com"),
        (ANN, {"sub": "1"} | YES, "ann@example.com"),
        ({"sub": "1"}, ANN | {"xms_edov": "1"}, "ann@example.com"),
        (ANN, BOB | YES, "bob@example.com"),
        (ANN | NO, ANN | YES, ""),
        (ANN | YES, ANN | {"xms_edov": False}, ""),
        (ANN, ANN | {"xms_edov": "0"}, ""),
        (ANN | YES, ANN | YES | {"sub": "2"}, ""),
        ({"sub": "1"} | YES, {"sub": "1", "email": ["ann@example.com"]}, ""),
    ],
)
def test_which_address_the_claims_verify(userinfo, id_token, email):
    assert verified_email(userinfo=userinfo, id_token=id_token) == email


def test_an_invited_person_needs_no_password_even_for_two_factor(shop, admin, provider, mailoutbox):
    _, link = invite(admin, "new@example.com", roles=["auditor"])
    provider.knows("new@example.com")

    page = through_provider(Visitor().open(link))

    assert (page.path, page.visitor.open("/settings/").status) == ("/", 200)
    assert Visitor().open(link).status == 403
    assert "You have no password" in page.follow("Change password").text
    Visitor().open("/accounts/password/reset/").press("Email me", email="new@example.com")
    assert "It has none" in mailoutbox[-1].body

    shop.clock.shift(600)
    key, _ = switch_on_two_factor(through_provider(page.visitor.open("/accounts/2fa/on/")))
    asked = through_provider()
    assert asked.visitor.open("/settings/").path != "/settings/"
    shop.clock.shift(30)
    assert through_provider().press("Sign in", code=code_for(key)).path == "/"


def test_a_password_chosen_by_whoever_held_the_link_ends_when_the_owner_arrives(admin, provider):
    _, link = invite(admin, "owner@example.com")
    squatter = Visitor().open(link).press("Accept", password=PASSWORD).visitor
    provider.knows("owner@example.com")

    assert through_provider().path == "/"

    assert squatter.open("/").path == "/accounts/login/"
    assert "not correct" in sign_in("owner@example.com").text


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("REFUNDDESK_OIDC_CLIENT_SECRET", "", "Set all of"),
        ("REFUNDDESK_OIDC_ISSUER", "http://localhost.example.com", "must start with https"),
        ("REFUNDDESK_PROXIES", "yes", "must be a number"),
    ],
)
def test_a_wrong_setting_is_named(provider, monkeypatch, name, value, advice):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=advice):
        runpy.run_path(login_settings.__file__)
