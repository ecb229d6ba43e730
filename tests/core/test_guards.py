"""The database refuses what the code must never do, even when the code is bypassed."""

import pytest
from cryptography.fernet import Fernet
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction

from approvals.models import Approval, Decision, Submission
from core import guards
from core.errors import Unavailable
from core.models import AuditEvent, AuditSeal
from ledger.models import Entry, Posting
from policies.models import PolicyVersion
from refunds.models import Assessment, Case, Leg, Proposal

pytestmark = pytest.mark.also_sqlite


@pytest.fixture
def paid(shop):
    """A shop with one case verified and one held."""
    shop.approve(shop.hold(shop.sell()))
    shop.hold(shop.sell())
    shop.work()
    shop.sweep()  # which seals the trail
    return shop


def refused(words, action):
    with pytest.raises(IntegrityError, match=words), transaction.atomic():
        action()


def execute(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)


def test_history_is_never_changed_or_deleted(paid):
    tables = (AuditEvent, AuditSeal, Entry, Posting, PolicyVersion, Assessment, Proposal)
    for table in (model._meta.db_table for model in (*tables, Decision, Approval)):
        refused("append-only", lambda t=table: execute(f"UPDATE {t} SET merchant_id = merchant_id"))
        refused("never deleted", lambda t=table: execute(f"DELETE FROM {t}"))
    connection.check_constraints()
    replace = "INSERT OR REPLACE INTO core_auditevent SELECT * FROM core_auditevent"
    sql = replace if connection.vendor == "sqlite" else "TRUNCATE core_auditevent"
    refused("never deleted", lambda: execute(sql))


def test_what_was_proposed_and_answered_never_changes(paid):
    refused("never change", lambda: Leg.of(paid.merchant).update(amount_minor=1))
    refused("never change", lambda: Case.of(paid.merchant).update(verdict="issued"))
    refused("never change", lambda: Submission.of(paid.merchant).update(key="another"))


def test_nothing_is_sent_without_its_own_approval_or_twice(paid):
    held = Leg.of(paid.merchant).get(state="waiting")
    sent = Submission.of(paid.merchant).get()

    def submit(leg):
        fields = {"approval": sent.approval, "parameters": {}, "created_at": sent.created_at}
        leg.submissions.create(merchant=paid.merchant, key="another", **fields)

    def approve():
        approval = Approval.of(paid.merchant).get()
        approval.pk, approval.proposal = None, held.proposal
        approval.save()

    refused("needs an approval", lambda: Leg.of(paid.merchant).update(state="approved"))
    refused("needs a decision", approve)
    refused("own proposal", lambda: submit(held))
    refused("(?i)unique", lambda: submit(sent.leg))


def test_a_journal_entry_balances_and_takes_no_more_postings(paid):
    entry = Entry.of(paid.merchant).get()

    def post(entry_id, *amounts):
        for currency, minor in amounts:
            fields = {"account": "returns", "amount_minor": minor, "currency": currency}
            Posting.all_merchants.create(merchant=paid.merchant, entry_id=entry_id, **fields)

    def enter(*amounts):
        post("je_new", *amounts)
        entry.pk = entry.key = "je_new"
        entry.save(force_insert=True)

    refused("no more postings", lambda: post(entry.pk, ("USD", 5), ("USD", -5)))
    refused("must balance", enter)
    refused("must balance", lambda: enter(("USD", 5), ("USD", -4)))
    refused("must balance", lambda: enter(("USD", 5), ("EUR", -5)))


def test_migrating_puts_back_missing_guards(transactional_db):
    guards.remove()
    assert guards.missing()
    call_command("migrate", verbosity=0)
    assert guards.missing() == []


@pytest.mark.postgres
@pytest.mark.parametrize("how", ["DISABLE", "ENABLE REPLICA"])
def test_a_guard_that_would_not_fire_counts_as_missing(db, how):
    guard = next(guards.expected())
    execute(f"ALTER TABLE {guard.table} {how} TRIGGER {guard.name}")
    assert guards.missing() == [guard]


def test_a_query_must_say_whose_rows_it_wants():
    assert not hasattr(Case, "objects")


def test_the_encryption_key_can_be_rotated(shop, settings):
    new = Fernet.generate_key().decode()
    settings.ENCRYPTION_KEYS = [new, *settings.ENCRYPTION_KEYS]
    assert shop.connection.decrypt()["api_key"] == shop.sandbox.api_key
    rewritten = shop.connect()
    settings.ENCRYPTION_KEYS = [new]
    assert rewritten.decrypt()["api_key"] == shop.sandbox.api_key
    with pytest.raises(Unavailable, match="another key"):
        shop.connection.decrypt()
