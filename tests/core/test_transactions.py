import pytest
import requests
from django.core import mail

from core.transactions import CallInTransaction
from core.unit_of_work import begin
from refunddesk.mail import smtp
from workflows.connections import gateway_of

CALLS = {
    "gateway": lambda shop: gateway_of(shop.connection).read_payment(shop.charge()),
    "mail": lambda shop: smtp.send("Subject", "Body", ["owner@example.com"]),
    "any HTTP": lambda shop: requests.get(shop.sandbox.url, timeout=5),
    "any mail": lambda shop: mail.send_mail("Subject", "Body", None, ["owner@example.com"]),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_network_call_inside_a_transaction_is_a_bug(shop, call):
    call(shop)

    with pytest.raises(CallInTransaction), begin(shop.merchant):
        call(shop)
