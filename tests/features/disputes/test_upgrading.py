"""What version 0.1.0 stored of disputes and payouts is put right by the upgrade."""

import importlib
from types import SimpleNamespace

import pytest
from django.db import connection

from core.errors import Conflict
from refunddesk.disputes import evidence
from refunddesk.disputes.actions import submit
from refunds.models import Leg, Payment, PayoutReference
from tests.features.disputes.stories import Disputed, text_of
from tests.old_models import apps
from tests.shop import charge_of
from tests.workflows.test_payout_references import payout, record
from workflows.submit.without_gateway import confirm_payout

migration = importlib.import_module("workflows.migrations.0005_revisit_disputes_and_payouts")
EDITOR = SimpleNamespace(connection=connection)


@pytest.fixture(autouse=True)
def todays_job_table(monkeypatch):
    monkeypatch.setattr(migration, "ASKED_AT", "clock_at")


def test_a_reference_that_was_recorded_twice_passes_verify_but_confirms_nothing_more(shop):
    first, second = payout(shop), payout(shop, "bank-2")
    admin = shop.add_person("admin").actor
    confirm_payout(*record(shop, first, "SEPA-7"), reference="SEPA-7", by=admin)
    row, leg = record(shop, second, "other")
    Leg.all_merchants.filter(pk=leg).update(gateway_reference="sepa 7")
    PayoutReference.all_merchants.all().delete()

    migration.keep_payout_references(apps, EDITOR)

    shop.verify()
    with pytest.raises(Conflict, match=f"already recorded for {first['id']}"):
        confirm_payout(row, leg, reference="sepa 7", by=admin)
    confirm_payout(*record(shop, second, "SEPA-8", was="sepa 7"), reference="SEPA-8", by=admin)
    assert shop.state(second) == "verified"


@pytest.mark.live
def test_a_file_with_the_status_link_is_compiled_again_and_not_sent(shop, monkeypatch):
    with monkeypatch.context() as released:
        released.setattr(evidence, "without_links", str)
        released.setattr(evidence, "secrets_of", lambda payment: ())
        dispute = Disputed(shop, "100.00").learn()
    assert "/status/" in text_of(dispute.file)
    submit(dispute.row, digest=dispute.row.response.digest, statement="", by=shop.finance.actor)

    migration.revisit_disputes(apps, EDITOR)
    shop.work()

    assert (dispute.stage, "/status/" in text_of(dispute.file)) == ("staged", False)


def test_a_prevented_dispute_is_read_again(shop):
    order = shop.sell()
    dispute = shop.sandbox.open_dispute(charge_of(order), 5000, inquiry=True)
    shop.sandbox.set_dispute_status(dispute, "prevented")
    shop.deliver()
    shop.work()
    shop.sandbox.resolve_dispute(dispute)  # as it always was, though we did not see it so
    Payment.of(shop.merchant).update(read_number=0)  # that version numbered no reads

    migration.revisit_disputes(apps, EDITOR)
    shop.work()

    assert shop.payment(order)["disputed"] == "50.00"
