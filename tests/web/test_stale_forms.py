"""A form from an older page undoes nobody's change, and loses nothing that was typed."""

import html
import re
import threading

import pytest
from django.db import connection

from approvals.limits import caps_of
from approvals.models import Client
from core.models import Connection, Merchant
from refunddesk.admin.people import members
from refunddesk.callbacks import endpoints
from refunddesk.clients import grants
from refunddesk.operations import kill_switch
from refunddesk.web.settings import people as people_pages
from tests.shop import PASSWORD
from tests.web.accounts.people import switch_on_two_factor
from tests.web.desk.visitor import Visitor

STALE = "changed while your page was open"


def held(page, button):
    """What a browser would send from the form of this button, by field."""
    forms = re.findall(r"(?s)<form.*?</form>", page.html)
    (form,) = [each for each in forms if re.search(f"<button[^>]*>{button}", each)]
    values = {}
    for tag in re.findall(r"<input[^>]*>", form):
        ticked = " checked" in tag or not re.search('type="(checkbox|radio)"', tag)
        name, value = (re.search(f' {each}="([^"]*)"', tag) for each in ("name", "value"))
        if ticked and " disabled" not in tag:
            blank = "on" if "checkbox" in tag else ""
            values.setdefault(name[1], []).append(html.unescape(value[1]) if value else blank)
    for name, text in re.findall(r'(?s)<textarea name="([^"]*)"[^>]*>\n(.*?)</textarea>', form):
        values[name] = [html.unescape(text).replace("\r\n", "\n").replace("\n", "\r\n")]
    for name, options in re.findall(r'(?s)<select name="([^"]*)"(.*?)</select>', form):
        values[name] = re.findall(r'value="([^"]*)" selected', options) or [""]
    return values


def send(page, button, **typed):
    ((form, attrs),) = [(f, a) for text, f, a in page.buttons if text.startswith(button)]
    pressed = {attrs["name"]: attrs["value"]} if "name" in attrs else {}
    query = page.response.request["QUERY_STRING"]
    action = f"{form.action}?{query}" if query else form.action
    return page.visitor.post(action, held(page, button) | pressed | typed)


@pytest.fixture
def admin(shop):
    return Visitor(shop.add_person("admin"))


def test_a_stale_settings_form_leaves_two_factor_required(shop, admin):
    switch_on_two_factor(admin.open("/accounts/2fa/on/").press("Confirm", password=PASSWORD))
    stale = admin.open("/settings/")
    send(admin.open("/settings/"), "Save settings", two_factor_required="on")

    refused = send(stale, "Save settings", name="Kiln")

    assert (refused.status, "Require two-factor sign-in: on." in refused.text) == (400, True)
    saved = Merchant.objects.values_list("two_factor_required", "name")
    assert saved.get() == (True, "")
    assert "The settings are saved" in send(refused, "Save settings").text
    assert saved.get() == (True, "Kiln")


def authority(shop):
    (found,) = [each for each in members(shop.merchant) if each.person == shop.reviewer.actor]
    return found.roles, [*map(str, found.limits)]


def test_a_stale_person_form_lifts_no_limit_and_returns_no_role(shop, admin):
    path = f"/settings/people/{shop.reviewer.actor.pk}/"
    stale = admin.open(path)
    send(admin.open(path), "Save roles", roles=["finance"], limits="50 USD")

    refused = send(stale, "Save roles", roles=["reviewer", "support"])

    assert authority(shop) == (["finance"], ["50.00 USD"])
    send(refused, "Save roles")
    assert authority(shop) == (["support", "finance"], ["50.00 USD"])


def test_two_edits_of_one_field_are_both_shown_and_sending_twice_is_no_conflict(shop, admin):
    first, second = admin.open("/settings/clients/"), admin.open("/settings/clients/")
    for _ in range(2):
        assert "The daily cap is saved" in send(first, "Save the cap", caps="500.00 USD").text
    assert "The daily cap is saved" in send(first, "Save the cap", caps="500 USD").text

    refused = send(second, "Save the cap", caps="900 USD")

    assert "\u201c500.00 USD\u201d" in refused.text
    assert held(refused, "Save the cap")["caps"] == ["900 USD"]
    assert [*map(str, caps_of(shop.merchant))] == ["500.00 USD"]


def _endpoint(shop):
    return endpoints.add("http://127.0.0.1:9/a", client=None, states=[], by=shop.operator).pk


def _mapping(shop, admin):
    path = f"/finance/reconciliation/{shop.connection.pk}/mappings/"
    columns = {"reference": "Id", "amount": "Sum", "date": "Day", "currency": "In", "kind": "Is"}
    typed = {f"columns.{name}": column for name, column in columns.items()}
    assert (
        "Saved"
        in send(admin.open(path), "Save", name="bank", **typed, **{"kinds.refund": "R"}).text
    )
    return f"{path}bank/"


FORMS = {
    "client": (
        "/settings/clients/{client}/edit/",
        "Save",
        {"per_day": "5.00 USD"},
        {"pilot": "on"},
    ),
    "rail": ("/settings/rails/?edit=manual", "Save the rail", {"days": "9"}, {"instructions": "X"}),
    "connection": (
        "/settings/connections/{connection}/",
        "Test and save",
        {"requests_per_second": "77"},
        {},
    ),
    "endpoint": ("/settings/callbacks/{endpoint}/", "Save", {"states": "failed"}, {}),
    "prefix": ("/settings/callbacks/prefixes/{client}/", "Save", {"callback_prefix": ""}, {}),
    "mail": ("/settings/messages/", "Save", {"events": "received"}, {}),
    "template": (
        "/settings/messages/en/verified/",
        "Approve",
        {"subject": "News"},
        {"body": "{status}"},
    ),
    "codes": ("/finance/account-codes/", "Save", {"tax": "2200"}, {"gateway_balance": "1010"}),
    "mapping": ("{mapping}", "Save", {"columns.amount": "Total"}, {"columns.date": "On"}),
    "rebuttals": ("/finance/disputes/", "Save", {"automatic": "on"}, {}),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_keeps_both_peoples_changes(shop, admin, name):
    path, button, theirs, mine = FORMS[name]
    endpoints.set_prefix(shop.agent.actor.client, "http://127.0.0.1:9/", by=shop.operator)
    path = path.format(
        client=shop.agent.actor.pk,
        connection=shop.connection.pk,
        endpoint=_endpoint(shop),
        mapping=name == "mapping" and _mapping(shop, admin),
    )

    def stored(fields):
        now = held(admin.open(path), button)
        return {field: "|".join(now.get(field, [])) for field in fields}

    stale, before = admin.open(path), stored(mine)
    assert send(admin.open(path), button, **theirs).status == 200

    refused = send(stale, button, **mine)

    assert (refused.status, STALE in refused.text) == (400, True)
    assert stored(theirs | mine) == theirs | before
    assert send(refused, button).status == 200
    assert stored(theirs | mine) == theirs | mine


def test_a_stale_button_discards_nothing_newer(shop, admin):
    path = "/settings/messages/en/verified/"
    stale = send(admin.open(path), "Approve", subject="First")
    send(admin.open(path), "Approve", subject="Second")
    assert STALE in send(stale, "Use the shipped").text
    assert held(admin.open(path), "Approve")["subject"] == ["Second"]

    path = _mapping(shop, admin)
    stale = admin.open(path)
    send(admin.open(path), "Save", **{"columns.amount": "Total"})
    assert STALE in send(stale, "Delete").text
    send(admin.open(path), "Delete")
    refused = send(stale, "Save", **{"columns.date": "On"})
    assert ("deleted" in refused.text, admin.open(path).status) == (True, 404)
    send(refused, "Save")
    assert held(admin.open(path), "Save")["columns.date"] == ["On"]


def test_a_rail_that_someone_has_just_added_is_not_replaced(shop, admin):
    stale = admin.open("/settings/rails/")
    send(admin.open("/settings/rails/"), "Save the rail", name="bank", instructions="Use SEPA.")
    assert STALE in send(stale, "Save the rail", name="bank").text
    assert Connection.of(shop.merchant).get(name="bank").decrypt()["instructions"] == "Use SEPA."


def test_a_stale_page_undoes_no_revocation_and_no_new_halt(shop, admin):
    client = shop.agent.actor.client
    stale = admin.open(f"/settings/clients/{client.pk}/")
    grants.revoke(client, "capability", by=shop.operator)
    refused = send(stale, "Certify", attest="Watched for a month.")
    assert held(refused, "Certify")["attest"] == ["Watched for a month."]
    assert Client.all_merchants.get(pk=client.pk).capability_revoked_at
    grants.revoke(client, "credential", by=shop.operator)
    assert STALE in send(stale, "Make a new key").text
    assert Client.all_merchants.get(pk=client.pk).credential_revoked_at

    kill_switch.halt(by=shop.operator)
    stale = admin.open("/settings/")
    assert "Sending is on" in send(stale, "Resume").text
    kill_switch.halt(by=shop.operator)
    assert "stays halted" in send(stale, "Resume").text
    assert Merchant.objects.get().halted_at


def test_a_stale_page_leaves_a_persons_choice_of_mail(shop):
    reviewer = Visitor(shop.reviewer)
    stale = reviewer.open("/cover/")
    was = "new_cases" in held(stale, "Save")
    send(reviewer.open("/cover/"), "Save", new_cases=[] if was else "on")
    assert "another window" in send(stale, "Save").text
    assert ("new_cases" in held(reviewer.open("/cover/"), "Save")) is not was


@pytest.mark.postgres
def test_two_saves_at_once_take_turns(committing_shop, monkeypatch):
    shop = committing_shop
    path = f"/settings/people/{shop.reviewer.actor.pk}/"
    first, second = (Visitor(shop.add_person("admin", name=name)).open(path) for name in "ab")
    answers, save = [], people_pages.change_authority

    def race():
        answers.append(send(second, "Save roles", roles=["reviewer", "support"]))
        connection.close()

    rival = threading.Thread(target=race)

    def save_slowly(*arguments, **named):
        monkeypatch.setattr(people_pages, "change_authority", save)
        rival.start()
        rival.join(1)
        save(*arguments, **named)

    monkeypatch.setattr(people_pages, "change_authority", save_slowly)
    send(first, "Save roles", limits="50 USD")
    rival.join()

    assert STALE in answers[0].text
    assert authority(shop) == (["reviewer"], ["50.00 USD"])
