"""Keys, parameters and lists."""

import socket
from datetime import timedelta

import pytest
import stripe

from tests.sandbox.clients import NOW, refund, sdk_for


def test_a_replaced_key_stops_working_and_the_new_one_keeps_its_idempotency_keys(account, sdk):
    payment = account.create_payment(5000)
    first = refund(sdk, payment, 100, "k")
    account.replace_api_key("sk_test_next")
    with pytest.raises(stripe.AuthenticationError):
        sdk.balance.retrieve()
    assert refund(sdk_for(account), payment, 100, "k").id == first.id


def test_a_restricted_key_is_held_to_its_permissions(account):
    payment = account.create_payment(5000, customer_email="c1@example.com")
    account.add_api_key("rk_test_reader", write=False, hidden=["customers"])
    reader = sdk_for(account, "rk_test_reader")
    assert reader.charges.retrieve(payment.id).amount == 5000
    with pytest.raises(stripe.PermissionError):
        refund(reader, payment, 100)
    with pytest.raises(stripe.PermissionError):
        reader.charges.retrieve(payment.id, {"expand": ["customer"]})


@pytest.mark.parametrize(
    ("form", "param"),
    [
        ("colour=red", "colour"),
        ("amount=1.5", "amount"),
        ("amount=", "amount"),
        ("amount[a]=1", "amount"),
        ("amount=1&amount[a]=1", "amount"),
        ("reason=whim", "reason"),
        ("metadata=x", "metadata"),
        ("metadata[a][b]=x", "metadata"),
        (f"metadata[{'k' * 41}]=x", "metadata"),
        ("expand[]=amount", "expand"),
        ("a]=1", "a]"),
    ],
)
def test_a_bad_parameter_is_named_and_nothing_is_refunded(account, http, form, param):
    body = f"charge={account.create_payment(5000).id}&{form}"
    reply = http.post(f"{account.url}/v1/refunds", body, auth=(account.api_key, ""))
    assert (reply.status_code, reply.json()["error"]["param"]) == (400, param)
    assert account.refunds() == []


def test_what_is_unknown_is_refused(account, sdk, http):
    assert http.get(f"{account.url}/v1/balance").status_code == 401
    assert http.get(f"{account.url}/v1/planets").status_code == 404
    with pytest.raises(stripe.InvalidRequestError) as caught:
        sdk.charges.retrieve("ch_none")
    assert (caught.value.http_status, caught.value.code) == (404, "resource_missing")


def test_half_a_request_does_nothing(account):
    body = f"charge={account.create_payment(5000).id}&amount=1000"
    head = f"Authorization: Bearer {account.api_key}\r\nContent-Length: {len(body)}"
    with socket.create_connection((account.host, account.port)) as connection:
        connection.sendall(f"POST /v1/refunds HTTP/1.1\r\n{head}\r\n\r\n{body[:-1]}".encode())
        connection.shutdown(socket.SHUT_WR)
        assert connection.recv(100) == b""
    assert account.refunds() == []


def test_lists_run_newest_first_and_page_both_ways(account, sdk):
    days = [3, 1, 2, 2, 5, 4]
    for number, day in enumerate(days):
        account.create_payment(100, id=f"ch_{number}", created=NOW + timedelta(days=day))

    def numbers(**params):
        return [int(charge.id[3:]) for charge in sdk.charges.list(params).auto_paging_iter()]

    second_day = int((NOW + timedelta(days=2)).timestamp())
    assert numbers(limit=2) == [4, 5, 0, 3, 2, 1]
    assert numbers(limit=2, ending_before="ch_2") == [3, 0, 5, 4]
    assert numbers(created=second_day) == [3, 2]
    assert numbers(created={"gt": second_day}) == [4, 5, 0]
    assert numbers(created={"lt": second_day}) == [1]
    assert not sdk.charges.list({"limit": 6}).has_more
    with pytest.raises(stripe.InvalidRequestError):
        sdk.charges.list({"limit": 101})


def test_lists_filter_by_owner_and_type(account, sdk):
    mine, other = account.create_payment(500, customer="cus_1"), account.create_payment(500)
    made = account.dashboard_refund(mine.id)
    account.dashboard_refund(other.id)
    assert [r.id for r in sdk.refunds.list({"payment_intent": mine.intent})] == [made.id]
    assert [c.id for c in sdk.charges.list({"customer": "cus_1"})] == [mine.id]
    assert [t.amount for t in sdk.balance_transactions.list({"source": made.id})] == [-500]
    assert [e.type for e in sdk.events.list({"type": "refund.*"})] == ["refund.created"] * 2


def test_a_lagging_list_hides_a_refund_that_exists(account, sdk):
    account.set_listing_lag(30)
    made = refund(sdk, account.create_payment(500), 100)
    assert sdk.refunds.list().data == []
    assert sdk.refunds.retrieve(made.id).amount == 100
    account.advance_clock(30)
    assert len(sdk.refunds.list().data) == 1


def test_one_payments_list_can_lag_alone(account, sdk):
    slow, usual = account.create_payment(500), account.create_payment(500)
    account.set_listing_lag(30, slow.id)
    hidden, shown = refund(sdk, slow, 100), refund(sdk, usual, 100)
    assert account.refunds_left_out() == []
    assert [each.id for each in sdk.refunds.list().data] == [shown.id]
    assert account.refunds_left_out() == [hidden.id]
    account.advance_clock(30)
    assert [each.id for each in sdk.refunds.list({"charge": slow.id}).data] == [hidden.id]


def test_a_stopped_sandbox_keeps_its_state_and_its_port(account, sdk):
    payment = account.create_payment(500)
    sdk.balance.retrieve()
    account.stop()
    with pytest.raises(stripe.APIConnectionError):
        sdk.balance.retrieve()
    account.start()
    assert sdk.charges.retrieve(payment.id).amount == 500


def test_a_client_that_waits_for_leave_to_send_its_body_gets_it(account):
    head = b"POST /sandbox/payments HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n"
    with socket.create_connection((account.host, account.port), timeout=30) as connection:
        connection.sendall(head)
        assert connection.recv(1024) == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.sendall(b"{}")
        assert connection.recv(1024).startswith(b"HTTP/1.1 200 OK")
