"""Carry out what a person decides about a dispute. Refunding a chargeback is not on offer."""

from collections.abc import Iterator
from contextlib import contextmanager

from core.errors import Conflict
from core.models import Actor, Merchant, Role
from core.roles import require_role
from core.unit_of_work import begin
from refunddesk.disputes.alerts import DISPUTE_JOB
from refunddesk.disputes.models import DisputeResponse
from refunddesk.disputes.queries import evidence_terms_of
from refunddesk.disputes.respond import DisputeFile, compile_evidence, open_dispute
from refunds.models import Dispute
from workflows import outbox


@contextmanager
def _unanswered(dispute: Dispute, by: Actor) -> Iterator[DisputeFile]:
    """Lock a dispute that can still be answered, and queue its job after the change."""
    require_role(by, Role.FINANCE, Role.ADMIN)
    with open_dispute(dispute, by=by) as file:
        file.follow_rounds()
        response = file.response
        if not (file.dispute.unresolved and response.is_open and response.is_asked_for()):
            raise Conflict("This dispute is already answered, or over.", code="closed")
        yield file
        outbox.enqueue(by.merchant, DISPUTE_JOB, str(dispute.pk))


def set_statement(dispute: Dispute, text: str, *, by: Actor) -> None:
    """Put a person's own words at the head of the evidence file."""
    with _unanswered(dispute, by) as file:
        file.response.statement = text
        compile_evidence(file)


def submit(dispute: Dispute, *, digest: str, statement: str, by: Actor) -> None:
    """Submit exactly the file that they saw. A bank usually takes only one."""
    with _unanswered(dispute, by) as file:
        if evidence_terms_of(file.payment) is None:
            raise Conflict("This gateway takes evidence only in its dashboard.")
        if not digest or digest != file.response.digest:
            raise Conflict("The evidence has changed. Read it again first.", code="stale_digest")
        if statement.split() != file.response.statement.split():
            raise Conflict("Your words are not in the file yet. Put them in, and read it first.")
        file.response.refusal = ""
        file.move(file.response.submit)


def set_aside(dispute: Dispute, *, conceded: bool, by: Actor) -> None:
    """Mark a dispute as conceded, or as answered at the gateway.

    This only stops the reminders and any automatic rebuttal. Nothing is sent to the gateway.
    """
    with _unanswered(dispute, by) as file:
        file.move(file.response.concede if conceded else file.response.mark_answered)


def resume(dispute: Dispute, *, by: Actor) -> None:
    """Undo `set_aside`."""
    require_role(by, Role.FINANCE, Role.ADMIN)
    with open_dispute(dispute, by=by) as file:
        if not file.dispute.unresolved or file.response.stage not in DisputeResponse.BY_HAND:
            raise Conflict("This dispute was not set aside, or is over.", code="closed")
        file.move(file.response.resume, event="resumed")
        outbox.enqueue(by.merchant, DISPUTE_JOB, str(dispute.pk))


def choose_automatic_rebuttals(*, on: bool, by: Actor) -> None:
    require_role(by, Role.ADMIN)
    with begin(by.merchant, by) as uow:
        changing = Merchant.objects.filter(pk=by.merchant_id, submits_rebuttals=not on)
        if changing.update(submits_rebuttals=on):
            uow.record("operations", "settings_changed", renamed=False, submits_rebuttals=on)
            waiting = DisputeResponse.of(by.merchant).filter(stage__in=DisputeResponse.OPEN)
            outbox.enqueue(
                by.merchant, DISPUTE_JOB, *map(str, waiting.values_list("pk", flat=True))
            )
