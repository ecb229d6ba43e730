"""The admin's pages for clients, the pilot and the access review."""

import re
from dataclasses import replace

import pytest

from approvals.clients import Grant
from approvals.models import ApiKey, Client
from core.errors import Conflict
from refunddesk.clients import grants
from tests.shop import Caller, Shop
from tests.web.desk.visitor import Visitor


def key_on(page):
    return re.search(r"rdk_\w+", page.text)[0]


def test_an_admin_takes_a_client_from_its_first_key_to_revocation(shop):
    admin = Visitor(shop.add_person("admin"))
    form = admin.open("/settings/clients/").follow("Add a client")
    typed = {
        "name": "<b>ボット</b>",
        "depth": 4,
        "per_refund": "100 USD",
        "scopes": ["identity:assert"],
    }
    refused = form.press("Add", **typed, per_day="1,000 USD")
    assert (refused.status, "no commas" in refused.text, "1,000 USD" in refused.html) == (
        400,
        True,
        True,
    )

    shown = form.press("Add", **typed)
    bot = Caller(Client.of(shop.merchant).latest("pk").actor, key_on(shown))
    page = shown.follow("I have copied it")
    assert (bot.key in page.html, "b" in page.tags, "Not certified" in page.text) == (
        False,
        False,
        True,
    )
    assert page.press("Certify", depth=4, attest=" ").status == 400
    page.press("Certify", depth=4, attest="A month of pilot.")
    listed = admin.open("/settings/clients/")
    assert "has no daily limit in USD, and there is no daily cap" in listed.text
    assert (
        "1,500.00 USD 0.00 USD today The cap decides"
        in listed.press("Save the cap", caps="1500 USD").text
    )

    form, stale = page.follow("Edit"), page.follow("Edit")
    limits = {"per_refund": "100 USD", "per_day": "300 USD"}
    assert "every customer" in form.press("Save", **limits, token_only="on").text
    form.press("Save", **limits, reasons="defective\nchanged_mind")
    assert "changed while your page was open" in stale.press("Save", per_day="9000 USD").text
    case = shop.request(shop.sell(), by=bot)
    assert "1,300.00 USD 100.00 USD today" in admin.open("/settings/clients/").text
    page = admin.open(page.path)
    assert f"POST /api/v1/refunds/ 201 within_bounds {case['id']}" in page.text

    new = Caller(bot.actor, key_on(page.press("Make a new key")))
    page.press("End now")
    assert [caller.get("refunds/").status_code for caller in (bot, new)] == [401, 200]
    for _ in range(23):
        new.get("refunds/")
    older = admin.open(page.path).follow("Older")
    assert (case["id"] in older.text, older.text.count("GET /api")) == (True, 0)
    assert "Revoked" in page.press("Revoke now", level="capability").text
    shop.work()
    assert shop.state(case) == "proposed"


def test_auditors_read_and_nobody_else_gets_in(shop):
    shop.approve(shop.hold(shop.sell()))
    own, key = f"/settings/clients/{shop.agent.actor.pk}/", ApiKey.of(shop.merchant).first()
    records = [own, f"{own}edit/"]
    reads = [
        "/settings/clients/",
        "/settings/clients/new/",
        "/settings/pilot/",
        "/settings/access/",
    ]
    writes = [f"{own}{x}/" for x in ("edit", "certify", "revoke", "keys")]
    writes.append(f"/settings/clients/keys/{key.pk}/end/")
    auditor, reviewer = Visitor(shop.add_person("auditor")), Visitor(shop.reviewer)
    stranger = Visitor(Shop(shop.sandbox, shop.clock, "other").add_person("admin"))

    for path in reads + records:
        assert (auditor.open(path).status, reviewer.open(path).status) == (200, 403)
    for path in writes + reads[:2]:
        assert auditor.forge(path).status == reviewer.forge(path).status == 403
    assert {stranger.forge(path).status for path in writes} == {404}
    assert {stranger.open(path).status for path in records} == {404}
    assert not auditor.open(own).offers("Revoke")
    assert "approved 1 unchanged" in auditor.open("/settings/pilot/").text
    assert "No evidence yet" in stranger.open("/settings/pilot/").text
    assert stranger.open("/settings/pilot/", client=shop.helper.actor.pk).status == 400
    assert auditor.open("/settings/pilot/", days="x").status == 400


def test_a_change_made_between_reading_a_grant_and_saving_it_is_not_undone(shop):
    admin, client = shop.add_person("admin").actor, shop.agent.actor.client
    read = Grant.of(client)
    grants.change(client, replace(read, pilot=True), was=read, by=admin)

    with pytest.raises(Conflict, match="changed this client meanwhile"):
        grants.change(client, replace(read, reasons=["defective"]), was=read, by=admin)

    kept = Client.of(shop.merchant).get(pk=client.pk)
    assert (kept.pilot, kept.reasons) == (True, [])
