"""The five promises hold over seeded, random histories. STATEFUL_EXAMPLES asks for more of them."""

import os

import hypothesis
import pytest

from tests.workflows.stateful.machine import Refunds


@pytest.fixture(autouse=True)
def _surroundings(db, clock, settings, monkeypatch, caplog):
    settings.SESSION_COOKIE_AGE = 10**8
    for name, fixture in {"clock": clock, "log": caplog, "patch": monkeypatch}.items():
        monkeypatch.setattr(Refunds, name, fixture)


TestPromises = Refunds.TestCase
TestPromises.settings = hypothesis.settings(
    max_examples=int(os.environ.get("STATEFUL_EXAMPLES", "10")),
    stateful_step_count=25,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[hypothesis.Phase.generate],  # shrinking a history would take many minutes
    report_multiple_bugs=False,
    suppress_health_check=list(hypothesis.HealthCheck),
)
