"""`doctor` names each fault, a stall is told to someone, and keys rotate."""

import json
import logging
from contextlib import suppress
from datetime import timedelta
from ipaddress import ip_network

import pytest
from allauth.mfa.totp.internal.auth import TOTP
from allauth.mfa.utils import decrypt
from cryptography.fernet import Fernet
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client

from core import guards, logs
from core.models import AuditHead
from refunddesk.callbacks import endpoints
from refunddesk.web import health
from refunddesk.worker import sweep
from tests.harness.stack import free_port
from tests.web.desk.visitor import Visitor
from workflows.job_kinds import Queue

pytestmark = pytest.mark.sweeps


@pytest.fixture
def doctor(capsys):
    def doctor():
        with suppress(CommandError):
            call_command("doctor", "--json")
        findings = json.loads(capsys.readouterr().out)["findings"]
        return {
            (f["check"], f["level"]): f"{f['text']} {f.get('fix')}"
            for f in findings
            if f["level"] != "ok" and f["check"] != "clock"  # tests travel in time
        }

    return doctor


def test_a_sound_installation_gets_only_advice(shop, doctor):
    shop.request(shop.sell())
    shop.work()
    found = doctor()
    assert {level for _, level in found} == {"warning"}
    assert "full secret key" in found["connections", "warning"]
    assert "sent none" in found["webhooks", "warning"]
    shop.deliver()
    assert ("webhooks", "warning") not in doctor()


def test_each_fault_is_named_with_its_remedy(shop, doctor, settings, run):
    shop.work()
    shop.clock.shift(timedelta(hours=1))
    shop.sandbox.replace_api_key("sk_test_another")
    settings.PUBLIC_URL = "http://refunds.example.com"
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    connection.check_constraints()
    guards._drop({next(g.name for g in guards.expected() if g.table == "core_auditevent")})

    found = {check: text for (check, level), text in doctor().items() if level == "error"}

    assert set(found) == {"settings", "triggers", "connections", "worker", "mail"}
    assert "core_auditevent. Run `refunddesk migrate`" in found["triggers"]
    assert "sk_test" not in found["connections"]
    with pytest.raises(CommandError, match="faults"):
        run("doctor")


def test_a_worker_whose_clock_is_ahead_is_named(shop, run):
    shop.wait(minutes=1)
    shop.clock.shift(timedelta(minutes=-1))
    with pytest.raises(CommandError, match="1 fault"):
        run("doctor")


def test_a_database_of_another_release_is_not_used(shop, doctor, monkeypatch, settings):
    monkeypatch.setattr(health, "_migrated", set())
    settings.MIGRATION_MODULES = {}  # the tables were built from the models, with these hidden
    recorder, loader = MigrationRecorder(connection), MigrationLoader(connection)
    if not recorder.has_table():  # the recorder cannot create it in a transaction on SQLite
        statement, _ = connection.schema_editor().table_sql(recorder.Migration)
        connection.cursor().execute(statement)
    for app, name in loader.graph.nodes.keys() - loader.applied_migrations.keys():
        recorder.record_applied(app, name)
    assert ("database", "error") not in doctor()
    ((_, newest),) = loader.graph.leaf_nodes("refunddesk")
    recorder.record_unapplied("refunddesk", newest)
    assert "older release" in doctor()["database", "error"]
    assert Client().get("/readyz").status_code == 503
    recorder.record_applied("refunddesk", newest)
    assert Client().get("/readyz").status_code == 200
    recorder.record_applied("refunddesk", "9999_future")
    assert "newer release" in doctor()["database", "error"]


def test_a_stopped_sweep_shows_on_every_page(shop):
    shop.work()
    shop.clock.shift(timedelta(minutes=6))
    assert "Background work has stopped" in Visitor(shop.reviewer).open("/").text
    shop.work()
    assert "Background work has stopped" not in Visitor(shop.reviewer).open("/").text


def test_a_sweep_that_keeps_failing_still_seals_and_is_noticed(shop, doctor, monkeypatch):
    shop.work()
    shop.request(shop.sell())
    shop.clock.shift(timedelta(minutes=6))
    monkeypatch.setattr(sweep, "SWEEP_STAGES", [lambda now: 1 / 0])

    with pytest.raises(ZeroDivisionError):
        sweep.sweep()

    assert not AuditHead.of(shop.merchant).filter(sealed=False).exists()
    assert "The sweep last ran" in doctor()["worker", "error"]


def test_a_queue_that_no_worker_takes_gets_an_owner(shop, doctor):
    shop.request(shop.sell())
    for _ in range(6):
        shop.clock.shift(timedelta(minutes=1))
        shop.work(queues=[queue for queue in Queue if queue != Queue.SENDING])
    assert [f["subject"] for f in shop.follow_ups(kind="stalled")] == ["queue sending"]
    assert "queue sending" in doctor()["worker", "error"]
    shop.work()
    assert shop.kinds() == []


def test_every_secret_survives_the_rotation_of_the_key(shop, run, doctor, settings):
    settings.PRIVATE_NETWORKS = (ip_network("127.0.0.1"),)
    endpoint = endpoints.add(f"{shop.sandbox.url}/never-called", client=None, by=shop.operator)
    secret = endpoints.reveal_secret(endpoint, by=shop.operator)
    factor = TOTP.activate(shop.finance.actor.user, "JBSWY3DPEHPK3PXP").instance
    old, new = settings.ENCRYPTION_KEYS, [Fernet.generate_key().decode()]
    settings.ENCRYPTION_KEYS = new
    assert [check for check, level in doctor() if level == "error"] == ["encryption"]
    with pytest.raises(CommandError, match="no key opens"):
        run("reencrypt")

    settings.ENCRYPTION_KEYS = new + old
    assert "3." in run("reencrypt")
    settings.ENCRYPTION_KEYS = new

    factor.refresh_from_db()
    assert decrypt(factor.data["secret"]) == "JBSWY3DPEHPK3PXP"
    assert endpoints.reveal_secret(endpoint, by=shop.operator) == secret
    assert ("encryption", "error") not in doctor()


def test_logs_name_the_case_and_quote_no_value(shop, caplog, django_capture_on_commit_callbacks):
    caplog.set_level(logging.INFO, "workflows")
    caplog.handler.setFormatter(logs.Json())
    with django_capture_on_commit_callbacks(execute=True):
        case = shop.request(shop.sell())
    with logs.about(job="send"):
        failure = ValueError("It clashes.\nDETAIL: (email)=(c17@example.com)")
        logging.getLogger("tests").error("It failed.", exc_info=failure)
    Client().get("/invitations/hush-hush/")

    moved, failed, *_ = map(json.loads, caplog.text.splitlines())
    assert (moved["case"], moved["states"][-1]) == (case["id"], "approved")
    assert (failed["job"], failed["error"].splitlines()[-1]) == ("send", "ValueError: It clashes.")
    assert "example.com" not in caplog.text


def test_a_failed_page_is_logged_by_its_route(db, caplog, monkeypatch):
    caplog.handler.setFormatter(logs.Json())
    monkeypatch.setattr("refunddesk.admin.invitations.Invitation", None)
    assert Client(raise_request_exception=False).get("/invitations/hush/").status_code == 500
    assert json.loads(caplog.text)["message"] == "/invitations/<slug:token>/ failed."

    early = {"name": "django.request", "msg": "Internal Server Error: /invitations/secret/"}
    assert "secret" not in logs.Json().format(logging.makeLogRecord(early))
    assert "hush" not in caplog.text
