"""The five promises hold over seeded, random histories, at every gateway.

STATEFUL_EXAMPLES asks for more histories for each.
"""

import os
import zlib

import hypothesis
import pytest
from hypothesis.stateful import run_state_machine_as_test

from sandbox.kinds import GATEWAY_SANDBOXES
from tests.workflows.stateful.machine import Refunds

pytestmark = pytest.mark.sweeps


@pytest.mark.parametrize("kind", GATEWAY_SANDBOXES)
def test_the_promises_hold(db, kind, clock, settings, monkeypatch, caplog):
    settings.SESSION_COOKIE_AGE = 10**8
    lent = {"clock": clock, "log": caplog, "patch": monkeypatch, "kind": kind}
    # Seeded by its name, each gateway meets histories that the others do not.
    machine = hypothesis.seed(zlib.crc32(kind.encode()))(type("Refunds", (Refunds,), lent))
    run_state_machine_as_test(
        machine,
        settings=hypothesis.settings(
            max_examples=int(os.environ.get("STATEFUL_EXAMPLES", "3")),
            stateful_step_count=25,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate],  # shrinking a history would take many minutes
            report_multiple_bugs=False,
            suppress_health_check=list(hypothesis.HealthCheck),
        ),
    )
