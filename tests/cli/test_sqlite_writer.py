"""SQLite has one writer at a time, so these are collected only on SQLite."""

import fcntl
from pathlib import Path

import pytest
from django.db import OperationalError, connection

from config.sqlite import base as sqlite
from refunddesk.clients.models import Call
from tests.web.desk.visitor import Visitor

pytestmark = pytest.mark.also_sqlite


def test_during_a_long_write_reads_are_served_and_logged_later(
    committing_shop, client, settings, monkeypatch
):
    shop, settings.CALLERS_WAITING = committing_shop, True
    monkeypatch.setattr(sqlite, "WEB_STALL_SECONDS", 0.05)
    case, visitor = shop.request(shop.sell()), Visitor(shop.reviewer)
    logged = Call.of(shop.merchant).count()

    with Path(f"{connection.settings_dict['NAME']}.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert shop.agent.get("refunds/").status_code == 200
        assert visitor.open(f"/refunds/{case['id']}/").status == 200
        refused = shop.reviewer.http.post(f"/refunds/{case['id']}/claim/")
        assert (refused.status_code, refused["Retry-After"]) == (503, "5")
        assert "The database is busy" in refused.text
        signing_in = {"login": "someone@example.com", "password": "a guess"}
        assert client.post("/accounts/login/", signing_in).status_code == 503
        with pytest.raises(OperationalError, match="long write"):
            shop.merchant.save()

    monkeypatch.setattr(sqlite, "WEB_STALL_SECONDS", 60)
    shop.merchant.save()
    shop.agent.get("refunds/")
    assert Call.of(shop.merchant).count() == logged + 2
