"""With no room to write, `/readyz` and `doctor` say so. No real disk is filled here."""

import json
import resource
import shutil

import pytest
from django.core.management import CommandError
from django.db import connection

from refunddesk.operations import storage
from refunddesk.web import health


@pytest.fixture
def told(shop, client, run, capsys, monkeypatch):
    """Return what `doctor` says of the disk, once `/readyz` is seen to be down."""
    monkeypatch.setattr(health, "PROBE_SECONDS", 0)
    run("verify")  # as `serve` would, it stores the secret key's fingerprint
    assert client.get("/readyz").status_code == 200

    def told():
        ready = client.get("/readyz")
        assert (ready.status_code, ready.json()["status"]) == (503, "disk full or not writable")
        assert client.get("/healthz").status_code == 200  # a restart would not help
        with pytest.raises(CommandError):
            run("doctor", "--json")
        findings = json.loads(capsys.readouterr().out)["findings"]
        return " ".join(
            f["text"] for f in findings if (f["check"], f["level"]) == ("disk", "error")
        )

    return told


def test_a_home_with_less_room_than_is_needed(told, settings, monkeypatch):
    monkeypatch.setattr(storage, "MIN_FREE_BYTES", shutil.disk_usage(settings.HOME).total + 1)
    assert f"{settings.HOME} is on a full disk." in told()


def test_a_write_that_fails_though_the_disk_has_room(settings, db):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, before[1]))
    try:
        faults = storage.folder_faults()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert f"{settings.HOME} cannot be written to: File too large." in faults


def test_a_database_that_cannot_grow(told):
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            connection.check_constraints()  # which takes locks, so it cannot be left till the end
            cursor.execute("SET LOCAL transaction_read_only = on")
            assert "The database cannot be written to" in told()
            return
        [before] = cursor.execute("PRAGMA max_page_count").fetchone()
        cursor.execute("PRAGMA max_page_count = 1")  # which is taken as the size that it has
        try:
            with pytest.MonkeyPatch.context() as patch:
                [free] = cursor.execute("PRAGMA freelist_count").fetchone()
                patch.setattr(storage, "MIN_FREE_BYTES", 4096 * free + 1)  # left by other tests
                assert told() == "The database is at its size limit."
        finally:
            cursor.execute(f"PRAGMA max_page_count = {before}")
