"""Changing roles and limits, and its history."""

import pytest

from core.errors import Forbidden
from core.roles import roles_of
from core.unit_of_work import begin
from refunddesk.admin import people
from tests.web.accounts.people import invite
from tests.web.desk.visitor import Visitor


def page_of(admin, person):
    return admin.open("/settings/people/").follow(person.name)


def test_a_lower_limit_stops_an_unsent_refund_and_is_on_record(shop, admin):
    order, reviewer = shop.sell(), shop.reviewer.actor
    case = shop.hold(order)
    shop.approve(case)
    form = page_of(admin, reviewer)
    for limits, advice in [("50,00 USD", "no commas"), ("5 USD\n6 USD", "one limit for each")]:
        refused = form.press("Save", limits=limits)
        assert (refused.status, advice in refused.text, limits in refused.html) == (400, True, True)
    assert "at least one role" in form.press("Save", roles=[]).text

    form.press("Save", roles=["reviewer", "support"], limits="50 USD")
    shop.work()

    assert (shop.state(case), shop.paid(order)) == ("proposed", [])
    page_of(admin, reviewer).press("Remove this person")
    assert Visitor(shop.reviewer).open("/").status == 403
    history = admin.open("/settings/history/")
    assert f"Removed {reviewer.name}." in history.text
    assert "roles from reviewer to reviewer, support; limits from none to 50.00 USD" in history.text
    for said in ("Connected stripe", "Published the policy standard", "Added the client agent"):
        assert said in history.text
        assert said not in admin.open("/settings/history/", topic="people").text


def test_the_last_admin_stays(shop, admin):
    first = shop.add_person("admin").actor
    form = page_of(admin, first)
    assert "is the last admin" in form.press("Remove myself").text
    assert "is the last admin" in form.press("Save", roles=["finance"]).text
    assert roles_of(first) == {"admin"}

    successor = shop.add_person("admin", name="second")
    second = successor.actor
    invite(admin, "way-back-in@example.com", roles=["admin"])
    assert form.press("Save", roles=["finance"]).path == "/"
    assert "way-back-in@example.com Expired" in Visitor(successor).open("/settings/people/").text
    with pytest.raises(Forbidden):
        people.remove(second, by=first)
    with pytest.raises(Forbidden):
        people.set_up_login(
            first.name, password="x", roles=[], limits=[], reset_two_factor=True, by=second
        )


def test_history_shows_an_event_that_it_has_no_sentence_for(shop, admin):
    with begin(shop.merchant, shop.operator) as uow:
        uow.record("operations", "rail_set", name="bank")
        uow.record(f"actor:{shop.agent.actor.pk}", "client_changed", token_only=True)
    history = admin.open("/settings/history/").text
    assert "Rail set. Name: bank." in history
    assert "Changed the client agent. Token only: yes." in history


def test_history_is_paged(shop, admin, monkeypatch):
    monkeypatch.setattr("refunddesk.web.settings.history.PAGE_SIZE", 2)
    newest = admin.open("/settings/history/", topic="people", page="nonsense")
    assert "Added admin@" in newest.text
    assert "Added reviewer@" not in newest.text
    assert "Added reviewer@" in newest.follow("Older").text
