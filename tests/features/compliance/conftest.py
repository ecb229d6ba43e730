import io
from datetime import datetime

import pytest
import time_machine
from django.core.management import call_command

from refunddesk.finance.import_reports import Reading, reconcile_file
from tests.shop import Shop


@pytest.fixture
def new_york(db, sandbox):
    """A shop in New York on 20 January 2026, whose clock the test moves on."""
    with time_machine.travel(datetime.fromisoformat("2026-01-20T15:00:00Z"), tick=False) as clock:
        yield Shop(sandbox, clock, timezone="America/New_York")


@pytest.fixture
def command(monkeypatch):
    monkeypatch.setattr("refunddesk.cli.database.prepare", lambda: None)

    def run(*arguments):
        output = io.StringIO()
        call_command(*map(str, arguments), stdout=output, stderr=io.StringIO())
        return output.getvalue()

    return run


@pytest.fixture
def reconcile(sandbox, tmp_path):
    def run(shop, edit=lambda text: text):
        path = tmp_path / "report.csv"
        path.write_text(edit(sandbox.report()))
        return reconcile_file(path, shop.connection, Reading(), name=path.name, by=shop.operator)

    return run
