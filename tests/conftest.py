import os
import re
import shutil
from http.client import HTTPConnection

import pytest
import time_machine
from django.core.mail import EmailMessage
from django.db import connection
from django.db.backends.base.operations import BaseDatabaseOperations

from core import guards
from core.transactions import require_no_transaction
from sandbox.kinds import GATEWAY_SANDBOXES
from tests.mail_folder import MailFolder
from tests.mail_server import MailServer
from tests.shop import OTHER_SANDBOXES, Shop

pytest_plugins = ["tests.stacks"]

NEEDS = {
    "postgres": ("PostgreSQL: set TEST_DATABASE_URL", lambda: connection.vendor == "postgresql"),
    "redis": ("Redis: set TEST_REDIS_URL", lambda: os.environ.get("TEST_REDIS_URL")),
    "browser": ("a browser: put chromium on the PATH", lambda: shutil.which("chromium")),
}


def pytest_configure(config):
    config.addinivalue_line("markers", "logs_errors: makes a background job raise on purpose")
    config.addinivalue_line("markers", "live: the sandbox acts as a live account, so mail is sent")
    for name, (what, _) in NEEDS.items():
        config.addinivalue_line("markers", f"{name}: needs {what}")


def pytest_runtest_setup(item):
    for name, (what, present) in NEEDS.items():
        if item.get_closest_marker(name) and not present():
            # In CI a missing service must not pass for a green run.
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session", autouse=True)
def _flush_past_the_guards():
    """Emptying the tables between tests is exactly what the triggers forbid."""
    flush = BaseDatabaseOperations.execute_sql_flush

    def unguarded(self, sql_list):
        guards.remove()
        flush(self, sql_list)
        guards.install()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BaseDatabaseOperations, "execute_sql_flush", unguarded)
        yield


@pytest.fixture(scope="session", autouse=True)
def _no_network_in_transactions():
    """Assert it in the libraries too, so that a call by a new route cannot go round it."""

    def asserting(send):
        def checked(*args, **kwargs):
            require_no_transaction()
            return send(*args, **kwargs)

        return checked

    with pytest.MonkeyPatch.context() as patch:
        for owner, name in [(HTTPConnection, "putrequest"), (EmailMessage, "send")]:
            patch.setattr(owner, name, asserting(getattr(owner, name)))
        yield


JOB_LOGGER = re.compile(r"workflows|refunddesk(?!\.web)")


@pytest.fixture(autouse=True)
def _no_hidden_errors(request, caplog):
    """The job runner logs a bug and carries on, which a test must not do."""
    yield
    errors = [r for r in caplog.get_records("call") if r.exc_info and JOB_LOGGER.match(r.name)]
    assert not errors or request.node.get_closest_marker("logs_errors"), errors[0].exc_text


@pytest.fixture(autouse=True)
def _other_sandboxes():
    with OTHER_SANDBOXES:
        yield


@pytest.fixture
def kind():
    """The gateway behind `sandbox` and `shop`. A test asks for others by parametrising it."""
    return "stripe"


@pytest.fixture
def sandbox(kind, request):
    with GATEWAY_SANDBOXES[kind]() as server:
        if request.node.get_closest_marker("live"):
            server.go_live()
        yield server


@pytest.fixture
def mail_server(settings):
    with MailServer() as server:
        server.use(settings)
        yield server


@pytest.fixture
def mail_folder(settings, tmp_path):
    return MailFolder(settings, tmp_path)


@pytest.fixture
def clock():
    """Runs on from 09:00 UTC today, so that no test meets midnight unless it means to."""
    with time_machine.travel(Shop.morning(), tick=True) as traveller:
        yield traveller


@pytest.fixture
def shop(db, clock, sandbox):
    return Shop(sandbox, clock)


@pytest.fixture
def committing_shop(transactional_db, clock, sandbox):
    """For tests whose threads, or whose live server, must see each other's commits."""
    return Shop(sandbox, clock)


@pytest.fixture
def redis_url():
    return os.environ.get("TEST_REDIS_URL", "")
