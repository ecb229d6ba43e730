"""Damaged files and webhooks get a clear refusal, never a crash.

FUZZ_ROUNDS=5000 tries each reader for longer, starting with the same damage.
"""

import json
import os
import random
import re
from contextlib import suppress
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from core.errors import Invalid
from policies.parser import read_policy
from refunddesk import inbound_webhooks
from refunddesk.gateway_sync.models import Webhook
from refunddesk.ticket_copies.models import Ticket
from sandbox.help_desks import HELP_DESKS
from sandbox.kinds import GATEWAY_SANDBOXES
from tests.books import as_csv, row
from tests.connectors.reports.test_paypal import SETTLEMENT
from tests.factories import OrderFactory
from tests.help_desk import Desk

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 40))
WORDS = [
    *(
        b"",
        b"\x00",
        b"\xff",
        b'"',
        b"\n",
        b",",
        b";",
        b"-",
        b"-0",
        b"9" * 30,
        b"9" * 5000,
        b"1e999",
    ),
    *(b"NaN", b"null", b"true", b"[]", b"{}", b"[" * 3000, b"&a", b"*a", b"!!set", b"\\ud800"),
    *(b"0001-01-01", b"9999-12-31", b"+99:99", b"0.001", "\u0663\u00b2".encode(), b"\\u0000"),
]
VALUES = [None, True, -1, 10**30, 1.5, "", "\x00", "\ud800", "x" * 5000, [], [None], {}, {"id": {}}]
TABLE = (
    "order,status,placed_at,currency,email,sku,quantity,unit_price,payment\n"
    "1,delivered,2026-01-02 10:00:00+01:00,USD,c17@example.com,MUG,2,50.00,ch_1\n"
)


def damaged(sample, chance):
    """One or two words are replaced, or the end is lost."""
    parts = re.split(rb"([\w.+-]+)", sample)
    for _ in range(chance.randint(1, 2)):
        parts[chance.randrange(len(parts))] = chance.choice([*WORDS, chance.choice(parts)])
    data = b"".join(parts)
    return data[: chance.randrange(len(data) + 1)] if chance.random() < 0.1 else data


def with_another_value(data, chance):
    if isinstance(data, dict | list) and data and chance.random() < 0.9:
        key = chance.choice(list(data) if isinstance(data, dict) else range(len(data)))
        data[key] = with_another_value(data[key], chance)
        return data
    return chance.choice(VALUES)


def test_policies():
    chance = random.Random(1)
    samples = [path.read_bytes() for path in sorted(Path("policies/starters").glob("*.yaml"))]
    for _ in range(ROUNDS):
        with suppress(Invalid):
            read_policy(damaged(chance.choice(samples), chance).decode(errors="replace"))


@pytest.mark.parametrize(
    ("command", "sample"),
    [
        ("import_orders", lambda: json.dumps(OrderFactory(reference="1", payments=[]))),
        ("import_orders", lambda: TABLE),
        ("reconcile", lambda: as_csv([row("re_1", "-1.00", 9), row("ch_1", "5.00", 8, "charge")])),
        ("reconcile", lambda: SETTLEMENT),
    ],
    ids=["order lines", "order table", "Stripe's report", "PayPal's report"],
)
def test_files(shop, tmp_path, command, sample):
    chance, file, clean = random.Random(2), tmp_path / "file", sample().encode()
    options = (
        ["--connection", "manual" if clean == SETTLEMENT.encode() else "stripe"]
        if command == "reconcile"
        else []
    )
    for data in [clean, *(damaged(clean, chance) for _ in range(ROUNDS))]:
        file.write_bytes(data)
        with suppress(*([] if data is clean else [CommandError])):
            call_command(command, file, *options, stdout=StringIO(), stderr=StringIO())


def post_damaged(connection, events, monkeypatch):
    """As if the sender had signed the damage, or its check would stop nearly all of it."""
    monkeypatch.setattr("hmac.compare_digest", lambda a, b: True)
    monkeypatch.setattr("stripe.WebhookSignature.verify_header", lambda *a, **k: True)
    chance = random.Random(3)
    for number in range(ROUNDS):
        event = chance.choice(events)
        body = json.dumps(with_another_value(json.loads(event.body), chance)).encode()
        headers = {name.lower(): value for name, value in event.headers.items()}
        if number == 0:  # whole, to show that it is the damage that gets refused
            inbound_webhooks.receive(connection, event.body, headers)
        with suppress(Invalid):
            inbound_webhooks.receive(
                connection, body if number % 2 else damaged(event.body, chance), headers
            )


@pytest.mark.parametrize("kind", sorted(GATEWAY_SANDBOXES))
def test_gateways_webhooks(shop, kind, monkeypatch):
    charge = shop.charge()
    shop.sandbox.dashboard_refund(charge, 100)
    shop.sandbox.open_dispute(charge)
    post_damaged(shop.connection, shop.sandbox.take_events(), monkeypatch)
    assert Webhook.of(shop.merchant).exists()


@pytest.mark.parametrize("name", sorted(HELP_DESKS))
def test_help_desks_webhooks(shop, name, monkeypatch):
    with HELP_DESKS[name]() as server:
        desk = Desk(shop, server)
        desk.tag(desk.open_ticket("c17@example.com", "Hello"), by="agent@example.com")
        post_damaged(desk.connection, desk.take_events(), monkeypatch)
        desk.work()
        assert Ticket.of(shop.merchant).count() == 1
