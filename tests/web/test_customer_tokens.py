"""One-time codes, customer tokens, and what a client that is limited to them can learn."""

import re
import uuid

import pytest

from refunddesk.callbacks import endpoints
from refunddesk.clients import grants
from refunddesk.clients.models import Call, Verification
from refunddesk.web.calls import callers
from tests.receiver import Receiver
from tests.shop import Caller, body, charge_of, check
from workflows.models import CustomerToken

ANN = {"id": "c_17", "email": "c17@example.com"}
BOB = {"id": "c_99", "email": "c99@example.com"}


def start(shop, client, mailoutbox, **named):
    """The verification's id, and the code if one was sent."""
    mailoutbox.clear()
    started = body(client.post("verifications/", named), 201)
    shop.work()
    return started["id"], re.search(r"\d{6}", mailoutbox[0].body)[0] if mailoutbox else None


def confirm(client, verification, code):
    return client.post(f"verifications/{verification}/confirm/", {"code": code})


def other_than(code):
    return f"{(int(code) + 1) % 10**6:06}"


def talking_to(shop, client, customer):
    """The client, in a conversation with a customer whom the shop has signed in."""
    named = {"customer": customer["id"], "email": customer["email"], "client": client.actor.name}
    token = body(shop.agent.post("customer-tokens/", named), 201)["token"]
    talking = Caller(client.actor, client.key)
    talking.http.defaults["HTTP_CUSTOMER_TOKEN"] = token
    return talking


@pytest.fixture
def chat(shop):
    caller = shop.add_client("chat", scopes=[])
    caller.actor.client.token_only = True
    caller.actor.client.save()
    return caller


@pytest.mark.live
def test_a_code_verifies_a_claimant_for_one_client_and_a_short_while(shop, mailoutbox):
    bot, order, theirs = shop.add_client("bot", scopes=[]), shop.sell(), shop.sell(customer=BOB)
    verification, code = start(shop, bot, mailoutbox, order=order["reference"])
    assert mailoutbox[0].to == [ANN["email"]]
    assert code not in [*map(str, Verification.all_merchants.values_list().get())]
    assert body(confirm(shop.helper, verification, code), 400)["code"] == "verification_closed"
    assert body(confirm(bot, verification, other_than(code)), 400)["code"] == "wrong_code"

    wide = "".join(chr(0xFF10 + int(digit)) for digit in code[3:])  # a Japanese keyboard's digits
    token = body(confirm(bot, verification, f" {code[:3]} {wide}"), 200)["token"]

    assert body(confirm(bot, verification, code), 400)["code"] == "verification_closed"
    assert token not in str([*CustomerToken.all_merchants.values(), *Call.all_merchants.values()])

    def asks(client, order, **claimant):
        claimant = {"email": order["customer"]["email"], "verified_by": "one_time_code", **claimant}
        case = shop.request(order, by=client, amount="1.00", claimant=claimant)
        return case["verdict"], case["code"]

    assert asks(bot, order, token=token) == ("issued", "within_bounds")
    assert asks(bot, order) == asks(bot, order, token="rdt_guess") == ("held", "identity")
    assert asks(shop.agent, order, token=token) == ("held", "identity")
    assert asks(bot, theirs, token=token) == ("refused", "identity")
    shop.wait(minutes=31)
    assert asks(bot, order, token=token) == ("held", "identity")
    shop.wait(days=1)
    assert not Verification.all_merchants.exists()
    assert not CustomerToken.all_merchants.exists()


@pytest.mark.live
def test_codes_tell_nothing_of_who_exists_and_run_out(shop, chat, mailoutbox):
    order = shop.sell()

    def answers(**named):
        started = body(chat.post("verifications/", named), 201)
        shop.work()
        verification = started.pop("id")
        del started["expires_at"]
        return started, [body(confirm(chat, verification, "x"), 400) for _ in range(6)]

    real = answers(email=ANN["email"])
    assert real == answers(email="nobody@example.com") == answers(order="none")
    assert real == answers(order=order["reference"], email="thief@example.com")
    assert [mail.to for mail in mailoutbox] == [[ANN["email"]]]
    assert [error["code"] for error in real[1]] == ["wrong_code"] * 5 + ["verification_closed"]

    guessed, code = start(shop, chat, mailoutbox, customer=ANN["id"])
    for _ in range(5):
        confirm(chat, guessed, other_than(code))
    assert confirm(chat, guessed, code).status_code == 400
    late, code = start(shop, chat, mailoutbox, payment=charge_of(order))
    shop.wait(minutes=11)
    assert confirm(chat, late, code).status_code == 400

    sent = [start(shop, chat, mailoutbox, email=ANN["email"])[1] is not None for _ in range(4)]
    assert sent == [True, True, False, False]  # five in the hour, however the customer was named
    for _ in range(4):
        chat.post("verifications/", {"email": "nobody@example.com"})
    for email in (ANN["email"], "nobody@example.com"):
        assert body(chat.post("verifications/", {"email": email}), 429)["code"] == "too_many_codes"
    assert body(chat.post("verifications/", {}), 400)["field"] == "email"
    assert shop.reviewer.post("verifications/", {"email": ANN["email"]}).status_code == 403


def test_another_customers_records_answer_exactly_as_none_do(shop, chat):
    mine, theirs = shop.sell(), shop.sell(customer=BOB, charge=shop.charge(email=BOB["email"]))
    bare = shop.charge(email=BOB["email"])
    shop.work(sync=True)
    unseen = shop.charge(email=BOB["email"])
    ann, bob = talking_to(shop, chat, ANN), talking_to(shop, chat, BOB)
    asked = shop.request_body(theirs, units=1, claimant={})
    case = body(bob.post("refunds/", asked, key="shared"), 201)
    assert case["verdict"] == "issued"
    shop.work()
    shop.sandbox.open_dispute(charge_of(theirs), amount=100, inquiry=True)
    shop.deliver()
    shop.work()

    def request(**fields):
        return {"reason": "changed_mind", **fields}

    own = mine["reference"]
    by_order = [
        lambda x: ann.get("orders/", reference=x),
        lambda x: ann.get("refunds/", order=x),
        lambda x: ann.post("quotes/", request(order=x)),
        lambda x: ann.post("refunds/", request(order=x), key=str(uuid.uuid4())),
        lambda x: ann.post("refunds/", asked | {"order": x}, key="shared"),
        lambda x: ann.post("quotes/", request(order=x, lines=[{"line": "9", "quantity": 1}])),
    ]
    by_payment = [
        lambda x: ann.get("orders/", reference=x),
        lambda x: ann.get("payments/", reference=x),
        lambda x: ann.get("refunds/", payment=x),
        lambda x: ann.post("quotes/", request(payment=x)),
        lambda x: ann.post("quotes/", request(order=own, payment=x)),
        lambda x: ann.post("quotes/", request(payment=charge_of(mine), duplicate_of=x)),
        lambda x: ann.post("refunds/", request(payment=x, connection="stripe"), key="k"),
    ]
    by_case = [
        lambda x: ann.get(f"refunds/{x}/"),
        lambda x: ann.get(f"refunds/{x}/messages/"),
        lambda x: ann.get("follow-ups/", subject=x),
        lambda x: ann.post(f"refunds/{x}/withdraw/"),
        lambda x: ann.post(f"refunds/{x}/answers/", {"text": "Yes"}),
    ]
    for probes, names in (
        (by_order, [theirs["reference"]]),
        (by_payment, [charge_of(theirs), bare, unseen]),
        (by_case, [case["id"]]),
        ([lambda x: ann.get("orders/", email=x)], [BOB["email"]]),
    ):
        for probe in probes:
            none = "no@example.com" if "@" in names[0] else "nonesuch"
            seen = [(probe(name), name) for name in (none, *names)]
            assert len({(r.status_code, r.content.decode().replace(n, "X")) for r, n in seen}) == 1

    for path in ("refunds/", "payments/", "disputes/"):
        assert body(bob.get(path), 200)["results"]
        assert body(ann.get(path), 200)["results"] == []
    assert [found["reference"] for found in body(ann.get("orders/"), 200)["results"]] == [own]
    second = body(ann.post("refunds/", request(order=own), key="shared"), 201)
    assert second["verdict"] == "issued"
    assert "50.00" not in check(second, "daily_limit")["detail"]  # which is what Bob got today
    again = talking_to(shop, chat, ANN).post("refunds/", request(order=own), key="shared")
    assert body(again, 200)["id"] == second["id"]


def test_without_a_live_token_such_a_client_sees_nothing(shop, chat):
    order = shop.sell()
    ann = talking_to(shop, chat, ANN)
    case = shop.request(order, by=ann, reason="unheard_of")
    body(shop.reviewer.decide(case, "reject", note="Same address as c_99."), 201)
    assert body(ann.get(f"refunds/{case['id']}/"), 200)["decisions"][0]["note"] is None
    assert b"c_99" not in ann.get("refunds/").content

    refusals = [
        *(chat.get(path) for path in ("refunds/", "payments/", "disputes/", "follow-ups/")),
        chat.get("orders/", email=ANN["email"]),
        chat.get(f"refunds/{case['id']}/"),
        chat.post("quotes/", shop.request_body(order)),
        chat.post("refunds/", shop.request_body(order), key="k"),
    ]
    assert {body(refusal, 403)["code"] for refusal in refusals} == {"token_required"}
    assert (
        body(chat.post("customer-tokens/", {"customer": "c_99"}), 403)["code"] == "scope_required"
    )
    assert ann.post("orders/", order).status_code == 403

    grants.revoke(shop.agent.actor.client, "credential", by=shop.operator)
    assert body(ann.get("orders/"), 403)["code"] == "token_invalid"
    grants.rotate_key(shop.agent.actor.client, days=1, overlap_hours=0, by=shop.operator)
    assert body(ann.get("orders/"), 403)["code"] == "token_invalid"


def test_a_tools_token_cannot_move_a_conversation_to_another_customer(shop, chat):
    ann, bob = (talking_to(shop, chat, c).http.defaults["HTTP_CUSTOMER_TOKEN"] for c in (ANN, BOB))
    assert callers.Caller(chat.actor).with_token(ann).with_token(bob).token.email == ANN["email"]


def test_scopes_decide_the_fields_of_an_order(shop):
    shop.sell(flags=["fraud_review"])

    def seen(*scopes):
        client = shop.add_client(f"with {scopes}", scopes=["orders:search", *scopes])
        (found,) = body(client.get("orders/", email=ANN["email"]), 200)["results"]
        assert (found["refundable"], found["lines"][0]["id"]) == ("100.00", "1")
        return "c_17" in str(found), "fraud_review" in str(found)

    assert seen() == seen("reports:read") == (False, False)
    assert seen("customers:read") == (True, False)
    assert seen("orders:read") == (False, True)


def test_such_a_clients_callback_holds_no_reviewers_note(shop, chat):
    with Receiver() as receiver:
        endpoints.set_prefix(chat.actor.client, f"{receiver.url}/", by=shop.operator)
        ann, url = talking_to(shop, chat, ANN), f"{receiver.url}/done"
        case = shop.request(shop.sell(), by=ann, amount="5.00", reason="odd", callback_url=url)
        body(shop.reviewer.decide(case, "reject", note="Same address as c_99."), 201)
        shop.work()
        shop.work()

    (post,) = receiver.posts
    assert [decision["note"] for decision in post.json["decisions"]] == [None]
