import re
from ipaddress import ip_network

import pytest
from django.template.loader import render_to_string

from refunddesk.callbacks.models import Delivery
from tests.receiver import Receiver
from tests.shop import Shop
from tests.web.desk.visitor import Visitor


def test_an_admin_adds_an_endpoint_reads_its_log_and_replays(shop, settings):
    admin = Visitor(shop.add_person("admin"))
    with Receiver() as receiver:
        url = f"{receiver.url}/hook?token=hush"
        refused = admin.open("/settings/callbacks/").press("Add endpoint", url=url)
        assert (refused.status, url in refused.html) == (400, True)
        assert "This is a private address" in refused.text

        settings.PRIVATE_NETWORKS = (ip_network("127.0.0.1"),)
        endpoint = refused.press("Add endpoint", url=url, states=["proposed"])
        assert "whsec_" not in endpoint.html
        secret = re.search(r"whsec_\S+", endpoint.press("Show secret").text)[0]
        receiver.script = [500]
        case = shop.hold(shop.sell(), metadata={"note": "<script>"})
        shop.work()

        delivery = admin.open(endpoint.path).follow("refund.proposed")
        assert "It answered 500." in delivery.text
        assert "<script>" in delivery.text
        assert "<script>" not in delivery.html
        card = render_to_string("desk/review/callbacks.html", {"case": shop.row(case)})
        assert "It answered 500." in card
        delivery.press("Replay")
        shop.work()
        assert [post.verified(secret)["data"]["id"] for post in receiver.posts] == [case["id"]] * 2
        assert "Working" in admin.open("/settings/callbacks/").text

    form = admin.open("/settings/callbacks/").follow("Set up the prefix of agent")
    assert (
        "no ? part" in form.press("Save prefix", callback_prefix="https://n8n.example.com/?a").text
    )
    saved = form.press("Save prefix", callback_prefix="https://N8N.example.com/wait/")
    assert "https://n8n.example.com/wait/" in saved.text
    assert "also signs until" in saved.press("Rotate secret").text

    auditor = Visitor(shop.add_person("auditor"))
    elsewhere = Visitor(Shop(shop.sandbox, shop.clock, "other").add_person("admin"))
    for path in ("/settings/callbacks/", endpoint.path, delivery.path):
        page = auditor.open(path)
        assert (page.status, "hush" in page.html) == (200, False)
        assert not any(map(page.offers, ("Add", "Replay", "Show secret", "Pause", "Save")))
        assert Visitor(shop.finance).open(path).status == 403
    actions = ("secret", "rotate", "pause", "resume", "replay", "discard", "remove")
    for path in (
        endpoint.path,
        delivery.path,
        form.path,
        *(f"{endpoint.path}{a}/" for a in actions),
    ):
        assert auditor.forge(path, url=url).status == 403, path
        assert elsewhere.forge(path, url=url).status == 404, path
    assert auditor.forge("/settings/callbacks/", url=url).status == 403
    assert receiver.url not in elsewhere.open("/settings/callbacks/").html

    changed = admin.open(endpoint.path).press("Save", url="https://example.com/new", states=[])
    assert "States All" in changed.text
    assert "no endpoints yet" in changed.press("Remove endpoint").text
    shop.hold(shop.sell())
    assert Delivery.all_merchants.count() == 1


@pytest.mark.live
def test_an_admin_previews_approves_and_resets_a_template(shop, mailoutbox):
    admin = Visitor(shop.add_person("admin"))
    assert "model-translated" in admin.open("/settings/messages/").follow("Japanese").text
    editor = admin.open("/settings/messages/").follow("Proposed")
    lie = editor.press("Approve", body="{status}\r\nWe have refunded you.")
    assert lie.status == 400
    assert '"refunded" could be read' in lie.text
    assert "We have refunded you." in lie.html

    words = {"subject": "On {order}", "body": "<b>Hi</b>\r\n{status}"}
    preview = editor.press("Preview", **words)
    assert "On 1001 <b>Hi</b> We have received your request" in preview.text
    assert "Your own" not in admin.open("/settings/messages/").text
    approved = editor.press("Approve", **words)
    assert "Approved by admin@default.example.com" in approved.text

    auditor = Visitor(shop.add_person("auditor"))
    assert "On {order}" in auditor.open(editor.path).text
    assert auditor.forge(editor.path, action="reset").status == 403
    assert Visitor(shop.reviewer).open(editor.path).status == 403
    elsewhere = Visitor(Shop(shop.sandbox, shop.clock, "other").add_person("admin"))
    assert "On {order}" not in elsewhere.open(editor.path).html
    assert admin.open("/settings/messages/xx/proposed/").status == 404

    case = shop.hold(shop.sell())
    path = f"/refunds/{case['id']}/messages/send/"
    assert (auditor.forge(path).status, elsewhere.forge(path).status) == (403, 404)
    assert "on its way" in Visitor(shop.reviewer).forge(path).text
    shop.work()
    (mail,) = (mail for mail in mailoutbox if mail.to == ["c17@example.com"])
    assert mail.body.startswith(f"<b>Hi</b>\n{case['customer_message']}\n\nSee where it stands")
    card = render_to_string("desk/review/messages.html", {"case": shop.row(case)})
    assert "&lt;b&gt;Hi" in card
    assert "Your refund request for 1001" in approved.press("Use the shipped one").text
