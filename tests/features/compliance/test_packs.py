import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.db import connection

from approvals.models import Limit
from core import guards
from core.errors import Invalid
from core.models import AuditEvent, AuditHead, AuditSeal
from refunddesk.compliance.evidence_packs.samples import read_ids
from refunddesk.verification import verify
from tests.shop import POLICY, Shop, body, charge_of
from tests.web.desk.visitor import Visitor


def unpacked(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_a_sample_from_the_gateways_list_shows_who_allowed_each_refund(shop, reconcile):
    order, limited = shop.sell(), shop.add_person("reviewer", name="few", limits=["60.00 USD"])
    issued = shop.request(order, amount="5.00")
    held = shop.hold(order, amount="30.00", customer_statement="I live at 17 Elm Row")
    body(limited.decide(held, note="<i>Card 4242424242424242</i>"), 201)
    shop.work()
    refused = shop.request(order, amount="900.00")
    outside = shop.sandbox.dashboard_refund(charge_of(order), 700).id
    shop.deliver()
    shop.work()
    reconcile(shop, lambda text: text + text.splitlines()[-1].replace("_", "_x"))
    Limit.of(shop.merchant).update(amount_minor=1)
    shop.publish(POLICY.replace("30", "31"))
    (leg,) = shop.case(held)["proposal"]["legs"]
    ids = [leg["gateway_reference"], issued["id"], outside, refused["id"]]
    ids += [outside.replace("_", "_x"), charge_of(order), "=nothing", outside]

    files = unpacked(shop.agent.post("evidence-packs/", {"ids": ids}).getvalue())

    person, client, *others = json.loads(files["evidence.json"])["refunds"]
    assert [item["finding"] for item in (person, client, *others)] == [
        *("approved", "approved", "bypassed_approval", "not_approved"),
        *("unknown", "unknown", "unknown"),
    ]
    (version,) = person["versions"]
    (vote,) = version["decisions"]
    assert (person["request"]["requester"], vote["person"]) == ("helper", limited.actor.name)
    assert (vote["limit"]["amount"], vote["counted_against_limit"]["amount"]) == ("60.00", "35.00")
    assert (version["policy"]["version"], files[version["policy"]["file"]]) == (1, POLICY)
    assert version["legs"][0]["submissions"][0]["idempotency_key"] in shop.keys_sent()
    assert "within_capture" in [check["name"] for check in version["checks"]]
    assert [(line["side"], line["amount"]["amount"]) for line in person["journal"]] == [
        ("debit", "30.00"),
        ("credit", "30.00"),
    ]
    assert [row["amount"]["amount"] for row in person["settlement"]] == ["-30.00"]
    assert client["versions"][0]["approval"]["client"]["per_refund"]["amount"] == "200.00"
    assert [len(item["settlement"]) for item in others] == [1, 0, 1, 0, 0]
    assert "id of a payment" in others[3]["explanation"]
    assert "&lt;i&gt;Card [card number]" in files["evidence.html"]
    assert "'=nothing,unknown" in files["summary.csv"]
    for private in ("c17@example.com", "Elm Row", "4242424242424242"):
        assert private not in "".join(files.values())

    stranger = Shop(shop.sandbox, shop.clock, "other").agent
    theirs = unpacked(stranger.post("evidence-packs/", {"ids": ids}).getvalue())
    assert theirs["summary.csv"].count("No case, refund or settlement row has this id.") == 7


def test_a_pack_by_page_and_by_command(shop, command, tmp_path):
    case = shop.hold(shop.sell())
    auditor = Visitor(shop.add_person("auditor"))
    refused = auditor.open("/finance/evidence/").press("Download the pack", ids="x" * 256)
    token = auditor.http.cookies["csrftoken"].value
    file = SimpleUploadedFile("sample.csv", b"Refund ID;Amount\nre_1;1,00\n")

    response = auditor.http.post(
        "/finance/evidence/", {"ids": case["id"], "file": file, "csrfmiddlewaretoken": token}
    )
    said = command("evidence", case["id"], "re_1", "--output", tmp_path / "pack.zip")

    assert "is not an id" in refused.text
    assert "x" * 256 in refused.html
    summary = unpacked((tmp_path / "pack.zip").read_bytes())["summary.csv"]
    assert unpacked(response.getvalue())["summary.csv"] == summary
    assert said.endswith("Never approved: 1. Unknown to us: 1.\n")
    assert Visitor(shop.reviewer).forge("/finance/evidence/", ids="re_1").status == 403


def test_ids_come_one_a_line_or_from_a_named_column(tmp_path):
    def ids_in(text):
        (tmp_path / "ids").write_text(text, encoding="utf-8")
        return read_ids(tmp_path / "ids")

    assert ids_in('\ufeffre_1\r\n\r\n "re_2",\r\nre_1') == ["re_1", "re_2"]
    assert ids_in("Sample\nid,source_id\ntxn_1,re_1\n") == ["re_1"]
    with pytest.raises(Invalid, match="Line 1 holds more than an id"):
        ids_in("when,what\n")
    with pytest.raises(Invalid, match="Row 2 starts with a byte-order mark"):
        ids_in("\ufeffre_1\n" * 2)
    with pytest.raises(Invalid, match="at most 1,000"):
        ids_in("\n".join(map(str, range(1001))))


def test_only_a_kept_seal_shows_a_history_that_was_rewritten_whole(shop, command, tmp_path):
    case = shop.request(shop.sell())
    command("seal", "--output", kept := tmp_path / "seal.json")
    shop.work()
    finance = Visitor(shop.finance)
    assert verify(shop.merchant) == []

    def on_the_page():
        return finance.forge(
            "/finance/evidence/seal/check/", seal=io.BytesIO(kept.read_bytes())
        ).text

    assert "nothing has changed up to seal 1" in command("verify", "--seal", kept)
    assert "Nothing in the audit trail has changed" in on_the_page()

    connection.check_constraints()
    guards.remove()
    hashes, previous = {}, ""
    for event in AuditEvent.of(shop.merchant).filter(subject=case["id"]).order_by("sequence"):
        event.actor = shop.reviewer.actor
        previous = hashes[event.hash] = event.hash_after(previous)
        AuditEvent.all_merchants.filter(pk=event.pk).update(actor=event.actor, hash=previous)
    AuditHead.of(shop.merchant).filter(subject=case["id"]).update(hash=previous)
    previous = ""
    for seal in AuditSeal.of(shop.merchant).order_by("number"):
        seal.heads = [[subject, n, hashes.get(old, old)] for subject, n, old in seal.heads]
        previous = seal.hash_after(previous)
        AuditSeal.all_merchants.filter(pk=seal.pk).update(heads=seal.heads, hash=previous)
    connection.check_constraints()
    guards.install()

    assert verify(shop.merchant) == []
    with pytest.raises(CommandError, match="Found 1 violation"):
        command("verify", "--seal", kept)
    assert "the history up to it was rewritten" in on_the_page()
    fresh = body(shop.agent.post("seals/"), 201)
    assert body(shop.agent.post("seal-checks/", fresh), 200)["ok"]
    lost = body(shop.agent.post("seal-checks/", fresh | {"number": 99}), 200)
    assert [each["check"] for each in lost["violations"]] == ["kept_seal"]
    kept.write_bytes(kept.read_bytes().replace(b'"at": "', b'"at": "\xff'))
    with pytest.raises(CommandError, match=r"not a seal.*not UTF-8"):
        command("verify", "--seal", kept)
    kept.write_text("{}")
    with pytest.raises(CommandError, match="not a seal"):
        command("verify", "--seal", kept)
