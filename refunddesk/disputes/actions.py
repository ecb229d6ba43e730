"""What a person can do about a dispute. Refunding a chargeback is not among it."""

from collections.abc import Iterator
from contextlib import contextmanager

from core.errors import Conflict
from core.models import Actor, Merchant, Role
from core.roles import require_role
from core.unit_of_work import begin
from refunddesk.disputes.dispute_follow_ups import DISPUTE_JOB
from refunddesk.disputes.models import Defence
from refunddesk.disputes.respond import DisputeFile, compile_evidence, open_dispute
from refunddesk.disputes.status import terms_of
from refunds.models import Dispute
from workflows import outbox


@contextmanager
def _unanswered(dispute: Dispute, by: Actor) -> Iterator[DisputeFile]:
    require_role(by, Role.FINANCE, Role.ADMIN)
    with open_dispute(dispute, by=by) as file:
        file.follow_rounds()
        defence = file.defence
        if not file.dispute.unresolved or defence.stage not in Defence.OPEN or defence.in_review:
            raise Conflict("This dispute is already answered, or over.", code="closed")
        yield file
        outbox.enqueue(by.merchant, DISPUTE_JOB, str(dispute.pk))


def set_statement(dispute: Dispute, text: str, *, by: Actor) -> None:
    with _unanswered(dispute, by) as file:
        file.defence.statement = text
        compile_evidence(file)


def submit(dispute: Dispute, *, digest: str, statement: str, by: Actor) -> None:
    """Submit exactly the file that they saw. A bank usually takes only one."""
    with _unanswered(dispute, by) as file:
        if terms_of(file.payment) is None:
            raise Conflict("This gateway takes evidence only in its dashboard.")
        if not digest or digest != file.defence.digest:
            raise Conflict("The evidence has changed. Read it again first.", code="stale_digest")
        if statement.split() != file.defence.statement.split():
            raise Conflict("Your words are not in the file yet. Put them in, and read it first.")
        file.defence.refusal = ""
        file.move(Defence.Stage.SUBMITTING)


def set_aside(dispute: Dispute, *, conceded: bool, by: Actor) -> None:
    """It only stops the reminders and any automatic rebuttal. Nothing is sent to the gateway."""
    with _unanswered(dispute, by) as file:
        file.move(Defence.Stage.CONCEDED if conceded else Defence.Stage.ANSWERED)


def take_up_again(dispute: Dispute, *, by: Actor) -> None:
    """Undo `set_aside`."""
    require_role(by, Role.FINANCE, Role.ADMIN)
    with open_dispute(dispute, by=by) as file:
        if not file.dispute.unresolved or file.defence.stage not in Defence.BY_HAND:
            raise Conflict("This dispute was not set aside, or is over.", code="closed")
        file.defence.stage = Defence.Stage.COMPILED
        file.record("defence_resumed")
        outbox.enqueue(by.merchant, DISPUTE_JOB, str(dispute.pk))


def choose_automatic_rebuttals(*, on: bool, by: Actor) -> None:
    require_role(by, Role.ADMIN)
    with begin(by.merchant, by) as uow:
        changing = Merchant.objects.filter(pk=by.merchant_id, submits_rebuttals=not on)
        if changing.update(submits_rebuttals=on):
            uow.record("operations", "settings_changed", renamed=False, submits_rebuttals=on)
            waiting = Defence.of(by.merchant).filter(stage__in=Defence.OPEN)
            outbox.enqueue(
                by.merchant, DISPUTE_JOB, *map(str, waiting.values_list("pk", flat=True))
            )
