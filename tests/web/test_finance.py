"""A controller closes the month in the browser and by API; others only look, or not even that."""

from functools import partial

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from approvals.people import add_person
from ledger.models import Break, Period, Report, UploadPart
from refunddesk.admin.merchants import add_merchant, operator
from refunddesk.finance import uploads
from tests.books import Books, ago, as_csv, row, span
from tests.shop import PASSWORD, Caller, body
from tests.web.desk.visitor import Visitor


@pytest.fixture
def books(shop):
    books = Books(shop.merchant)
    for name in ("ok", "gone", "unnamed"):
        books.pay(f"re_{name}", "12.00" if name == "unnamed" else "10.00", 65)
    books.pay("re_recent", "10.00")
    return books


def report():
    rows = [
        *span(67, 63),
        row("re_ok", "-10.00", 65),
        row("", "-12.00", 65),
        row("<b>", "-1.00", 65),
    ]
    return as_csv(rows)


def upload(visitor, text, **typed):
    file = SimpleUploadedFile("六月.csv", text.encode())
    typed = {"connection": "stripe", **typed}
    return visitor.open("/finance/reconciliation/").press("Import", file=file, **typed)


def test_a_controller_closes_the_month(shop, books):
    visitor = Visitor(shop.finance)
    refused = upload(visitor, "a,b\n1,2\n", timezone="Europe/Paris")
    assert (refused.status, "Nothing was imported." in refused.text) == (400, True)
    assert "Europe/Paris" in refused.html

    imported = upload(visitor, report())
    assert "Refunds matched: 1." in imported.text
    breaks = imported.follow("3 open breaks")
    assert "b" not in breaks.tags
    assert "re_recent" in breaks.follow("Timing differences").text
    assert "No matched refund" in breaks.follow("Bypassed approval").text

    tick = f"{books.open_break(kind='needs_match').pk}:re_unnamed"
    assert f'value="{tick}"' in (suggested := breaks.follow("To confirm")).html
    assert "Nothing to confirm" in suggested.press("Confirm those", match=tick).text
    gone = breaks.follow("Missing from the report").press("Assign", owner=shop.finance.actor.pk)
    assert "re_gone" in visitor.open("/finance/breaks/", owner="me").text
    assert gone.press("Write off").status == 400
    assert "Written off" in gone.press("Write off", note="Stripe never took it.").text
    breaks.follow("Unknown to us").press("Accept", note="A test of theirs.")
    assert shop.follow_ups() == []
    assert "Match confirmed" in breaks.follow("Closed").text

    visitor.open("/finance/account-codes/").press(
        "Save", returns="4000", **{"gateway_balance:stripe": "1210"}
    )
    month = visitor.open("/finance/periods/").follow(f"{ago(65):%B %Y}")
    assert "stripe USD 0.00 32.00 0.00 23.00" in month.text  # the write-off is this month's
    assert "4000 Returns 32.00" in month.text
    assert "1210 Balance at the gateway 23.00" in month.text
    assert "Nothing was locked" in month.press("Lock").text
    locked = month.press("Lock", sure="default")
    assert not locked.offers("Lock")
    visitor.open("/finance/account-codes/").press("Save", returns="4999")
    assert "4000 Returns" in locked.follow("See its journal").text
    assert "4999 Returns" in visitor.open("/finance/journal/", reference="re_recent").text


def test_a_large_file_goes_through_a_worker_and_a_saved_mapping(shop, books, monkeypatch):
    monkeypatch.setattr(uploads, "AT_ONCE_BYTES", 10)
    visitor, file = (
        Visitor(shop.finance),
        f"What,When,Id,Sum\nBack,{ago(65):%Y-%m-%d},re_ok,-10.00\n",
    )
    assert "Importing 六月.csv" in upload(visitor, file).text
    shop.work()
    page = visitor.open("/finance/reconciliation/")
    assert "Nothing was imported from 六月.csv" in page.text

    columns = {"kind": "What", "date": "When", "reference": "Id"}
    typed = {f"columns.{k}": v for k, v in columns.items()} | {
        "kinds.refund": "Back; Out",
        "name": "bank",
    }
    refused = page.follow("Add one").press("Save", **typed)
    assert (refused.status, "Name either an amount column" in refused.text) == (400, True)
    saved = refused.press("Save", **{"columns.amount": "Sum"})
    assert 'value="Back; Out"' in saved.follow("bank").html
    upload(visitor, file)
    shop.work()

    found = Report.of(shop.merchant).get()
    assert (found.matched, UploadPart.all_merchants.count()) == (1, 0)
    page = visitor.open("/finance/reconciliation/").follow("六月.csv")
    assert "Rows taken out of the books: 1." in page.press("Withdraw", sure="yes").text
    assert "Deleted" in saved.follow("bank").press("Delete").text
    page.follow("Reconciliation").press("Pull now")
    shop.work()
    assert Report.of(shop.merchant).filter(pulled=True).exists()


def send(caller, text, query="connection=stripe"):
    return caller.http.post(f"/api/v1/reports/?{query}", text, "text/csv")


@pytest.mark.parametrize("media_type", ["text/csv", "application/x-www-form-urlencoded"])
def test_a_signed_in_person_sends_a_report_through_the_csrf_check(shop, books, media_type):
    http = Client(enforce_csrf_checks=True)
    http.cookies = shop.finance.http.cookies
    http.cookies["csrftoken"] = token = "a" * 32
    post = partial(http.post, "/api/v1/reports/?connection=stripe", report(), media_type)
    body(post(), 403)
    assert body(post(headers={"X-CSRFToken": token}), 201)["rows"] == 5


def test_the_same_by_api(shop, books, monkeypatch):
    agent, finance, month = shop.agent, shop.finance, f"{ago(65):%Y-%m}"
    assert body(send(agent, report(), "connection=nope"), 400)["field"] == "connection"
    first = body(send(agent, report()), 201)
    assert (first["rows"], first["matched"]) == (5, 1)
    assert body(send(agent, report()), 200)["id"] == first["id"]

    breaks = {b["kind"]: b["id"] for b in body(agent.get("breaks/"), 200)["results"]}
    unnamed, gone = f"breaks/{breaks['needs_match']}/", f"breaks/{breaks['missing_from_report']}/"
    assert body(agent.get(unnamed), 200)["suggestions"] == ["re_unnamed"]
    assert (
        body(finance.post(f"{unnamed}match/", {"reference": "re_unnamed"}), 200)["resolution"]
        == "paired"
    )
    owner = {"owner": finance.actor.name}
    assert body(finance.post(f"{gone}assign/", owner), 200)["owner"] == owner["owner"]
    body(finance.post(f"{gone}assign/", {"owner": shop.reviewer.actor.name}), 400)
    body(finance.post(f"{gone}resolve/", {"note": "Asked."}), 200)
    body(finance.post(f"{gone}resolve/", {"note": "Asked."}), 409)
    (timing,) = body(agent.get("timing-differences/"), 200)["results"]
    assert timing["reference"] == "re_recent"
    assert body(agent.get("coverage/"), 200)["results"][0]["spans"] == [
        [str(ago(n).date()) for n in (67, 63)]
    ]

    body(finance.post("account-codes/", {"codes": [{"account": "sales", "code": "1"}]}), 400)
    body(finance.post("account-codes/", {"codes": [{"account": "returns", "code": "4000"}]}), 200)
    closed = body(finance.post(f"periods/{month}/lock/"), 200)
    assert (closed["open_breaks"], closed["refunds"][0]["closing"]) == (1, "9.00")
    assert body(agent.get("periods/"), 200)["results"][-1]["locked_by"] == owner["owner"]
    page = body(agent.get("journal/", limit=3), 200)
    rest = body(agent.http.get(page["next"]), 200)
    assert len({entry["id"] for entry in page["results"] + rest["results"]}) == 5
    assert page["results"][0]["lines"][0]["code"] == "4000"
    assert body(agent.get("bypassed-refunds/", month=month), 200)["results"] == []

    monkeypatch.setattr(uploads, "AT_ONCE_BYTES", 10)
    waiting = body(send(agent, as_csv(span(3, 2))), 202)
    shop.work()
    assert body(agent.get(f"report-uploads/{waiting['id']}/"), 200)["report"]["rows"] == 2
    monkeypatch.setattr(uploads, "MAX_MEGABYTES", 0)
    assert body(send(agent, report()), 413)["code"] == "too_large"


def test_who_is_kept_out(shop, books):
    books.reconcile(report())
    found, taken = books.open_break(kind="needs_match").pk, Report.of(shop.merchant).get().pk
    month, on = f"{ago(65):%Y-%m}", shop.connection.pk
    theirs = [
        f"breaks/{found}/",
        f"reconciliation/reports/{taken}/",
        f"reconciliation/{on}/mappings/",
    ]
    pages = [
        *theirs,
        "reconciliation/",
        "breaks/",
        "periods/",
        f"periods/{month}/",
        "journal/",
        "account-codes/",
    ]
    forms = [
        *(f"breaks/{found}/{action}" for action in ("", "assign/", "match/")),
        *(
            f"reconciliation/{p}"
            for p in ("", f"{on}/pull/", f"{on}/mappings/", f"reports/{taken}/withdraw/")
        ),
        *("breaks/confirm/", f"periods/{month}/", "account-codes/"),
    ]
    typed = {"note": "Mine.", "reference": "re_unnamed", "sure": "default"}
    other = operator(add_merchant("other"))
    stranger = Caller(
        add_person("f@example.com", password=PASSWORD, roles=["finance"], limits=[], by=other)
    )
    auditor = shop.add_person("auditor")

    def opens(person, paths):
        return {person.http.get(f"/finance/{path}").status_code for path in paths}

    assert (opens(auditor, pages), opens(shop.reviewer, pages)) == ({200}, {403})
    assert opens(stranger, theirs) == {404}
    assert {auditor.http.post(f"/finance/{path}", typed).status_code for path in forms} == {403}

    reads = ["reports/", "coverage/", "mappings/stripe/", "breaks/", f"breaks/{found}/", "journal/"]
    reads += [
        "timing-differences/",
        "bypassed-refunds/",
        "periods/",
        f"periods/{month}/",
        "account-codes/",
    ]
    decisions = {
        f"breaks/{found}/match/": {"reference": "re_unnamed"},
        f"breaks/{found}/assign/": {"owner": None},
        f"breaks/{found}/resolve/": {"note": "Mine."},
        f"reports/{taken}/withdraw/": None,
    }
    blind, looker = (shop.add_client(f"k{len(s)}", scopes=s) for s in ([], ["reports:read"]))
    for caller, status in ((looker, 200), (auditor, 200), (blind, 403), (shop.reviewer, 403)):
        assert {caller.get(path).status_code for path in reads} == {status}
    assert {stranger.post(path, said).status_code for path, said in decisions.items()} == {404}
    decisions |= {f"periods/{month}/lock/": None, "account-codes/": {"codes": []}}
    for caller in (shop.agent, auditor):
        assert {caller.post(path, said).status_code for path, said in decisions.items()} == {403}
    assert {send(caller, report()).status_code for caller in (looker, auditor)} == {403}
    assert (Break.open_on(shop.connection).count(), Period.all_merchants.count()) == (3, 0)
