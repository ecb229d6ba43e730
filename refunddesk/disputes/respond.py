"""Look after an open dispute: compile its evidence, stage or submit it, and send reminders."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone
from django.utils.module_loading import import_string

from connectors.connector import BadKey, NotFound, Unsupported
from connectors.gateway import DisputeStatus, EvidenceTerms, Rebuttal
from core.models import Actor
from core.unit_of_work import UnitOfWork, begin
from refunddesk.disputes import alerts
from refunddesk.disputes.evidence import Evidence
from refunddesk.disputes.models import DisputeResponse, Stage
from refunddesk.disputes.queries import evidence_terms_of, is_in_review
from refunds import locks
from refunds.context import RefundContext
from refunds.models import Dispute, Payment
from workflows import connections
from workflows.confirm import payment_reads
from workflows.models import Job

REMINDERS = (timedelta(days=3), timedelta(days=1), timedelta(0))
"""Before the gateway's deadline. The last says that it has passed."""
USUAL_TERMS = EvidenceTerms(most_bytes=4_000_000, most_pages=19, can_stage=False)
"""For a file that a person uploads. Mastercard reads no more than 19 pages."""


@dataclass
class DisputeFile:
    """A dispute with its payment and our response, all read under the payment's lock."""

    uow: UnitOfWork
    context: RefundContext
    payment: Payment
    dispute: Dispute
    response: DisputeResponse

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.dispute, self.payment, self.context)

    def move(self, transition: Callable[[], object], *, event: str = "") -> None:
        """Run a transition of the response, and audit it as `event` or else as the new stage."""
        transition()
        kind = f"defence_{event or self.response.stage}"
        facts = {"reference": self.dispute.reference, "file": self.response.digest}
        self.uow.record(self.payment.audit_subject, kind, **facts)

    def follow_rounds(self) -> None:
        """Reopen the response when an inquiry turns into a chargeback, or on appeal."""
        response, due_at = self.response, self.dispute.due_at
        inquiry = self.dispute.status == DisputeStatus.INQUIRY
        in_review = is_in_review(self.dispute, self.payment)
        later = bool(due_at and response.due_at and due_at > response.due_at)
        asks_again = not in_review and (later or response.in_review)
        escalated = response.answers_inquiry and not inquiry
        if escalated or (asks_again and response.stage != Stage.CONCEDED):
            self.move(response.reopen, event="reopened")
            alerts.tell_owner(self.uow, self.dispute)
        response.answers_inquiry, response.in_review = inquiry, in_review
        response.due_at = due_at or response.due_at


@contextmanager
def open_dispute(dispute: Dispute, *, by: Actor | None = None) -> Iterator[DisputeFile]:
    """Lock a dispute's payment and read it afresh. Save the response and its follow-up after."""
    with begin(dispute.merchant, by) as uow:
        payment = locks.lock_payments([dispute.payment_id])[dispute.payment_id]
        context = RefundContext(None, {payment.pk: payment}, [payment])
        fresh = next(each for each in context.disputes if each.pk == dispute.pk)
        response, _ = DisputeResponse.all_merchants.get_or_create(
            merchant=uow.merchant, dispute=fresh
        )
        yield DisputeFile(uow, context, payment, fresh, response)
        response.save()
        if fresh.unresolved:
            alerts.update_follow_up(uow, context, payment, fresh)


def compile_evidence(file: DisputeFile) -> None:
    """Render the evidence file. If it changed, the gateway's copy no longer counts as staged."""
    response, evidence = file.response, file.evidence
    title = f"Evidence for dispute {file.dispute.reference}"
    title += f", from {name}" if (name := file.uow.merchant.name) else ""
    terms = evidence_terms_of(file.payment) or USUAL_TERMS
    render = import_string("refunddesk.disputes.pdf.render")  # ReportLab is large, and seldom used
    content: bytes = render(title, evidence.sections(response.statement), terms)
    if (digest := hashlib.sha256(content).hexdigest()) != response.digest:
        response.pdf, response.digest, response.summary = content, digest, evidence.summary
        file.move(response.compile)


def run(job: Job) -> timedelta | None:
    """Run a dispute's job, and return the time until its next reminder.

    The file and the reminders come first, so that a gateway that is down delays neither.
    """
    dispute = Dispute.of(job.merchant).select_related("payment__connection").get(pk=job.subject)
    if not dispute.unresolved:
        return None
    with open_dispute(dispute) as file:
        _prepare(file)
        _remind(file)
    if _is_due_at_gateway(file):
        payment_reads.refresh(file.payment)  # the refund may have failed, or the dispute ended
        with open_dispute(dispute) as file:
            _prepare(file)
            _submit_if_automatic(file)
            file.response.was_staged |= _is_due_at_gateway(file)  # even if its reply gets lost
        if _is_due_at_gateway(file):
            _send_to_gateway(file)
    due_at, response = file.dispute.due_at, file.response
    waiting = file.dispute.unresolved and response.is_open
    if due_at and waiting and response.reminders < len(REMINDERS):
        return max(due_at - REMINDERS[response.reminders] - timezone.now(), timedelta(0))
    return None


def _prepare(file: DisputeFile) -> None:
    if not file.dispute.unresolved:
        return
    file.follow_rounds()
    response = file.response
    ordered = response.stage == Stage.SUBMITTING and not response.in_review
    if ordered and response.summary != file.evidence.summary:  # such as by a refund that failed
        file.move(response.hold_back, event="outdated")
        alerts.tell_owner(file.uow, file.dispute)
    if response.is_open:
        compile_evidence(file)
        if response.in_review:
            file.move(response.await_review)


def _remind(file: DisputeFile) -> None:
    due_at, response = file.dispute.due_at, file.response
    passed = sum(bool(due_at and due_at - ahead <= file.uow.now) for ahead in REMINDERS)
    if passed > response.reminders and response.stage in DisputeResponse.AWAITED:
        response.reminders = passed
        alerts.tell_owner(file.uow, file.dispute)


def _may_submit_alone(file: DisputeFile) -> bool:
    return file.uow.merchant.submits_rebuttals and file.evidence.is_double_claim


def _is_due_at_gateway(file: DisputeFile) -> bool:
    terms, response = evidence_terms_of(file.payment), file.response
    if terms is None or not file.dispute.unresolved or response.refusal:
        return False
    if not response.is_open:
        return bool(response.stage == Stage.SUBMITTING)
    evidence = file.evidence
    to_stage = bool(evidence.refunds or evidence.payouts or response.was_staged)
    unstaged = terms.can_stage and response.stage == Stage.COMPILED
    return (to_stage and unstaged) or _may_submit_alone(file)


def _submit_if_automatic(file: DisputeFile) -> None:
    if file.dispute.unresolved and file.response.is_open and _may_submit_alone(file):
        file.move(file.response.submit)


def _send_to_gateway(sent: DisputeFile) -> None:
    response, submit = sent.response, sent.response.stage == Stage.SUBMITTING
    rebuttal = Rebuttal(
        dispute=sent.dispute.reference,
        summary=response.summary,
        pdf=bytes(response.pdf),
        refunds=tuple(refund.reference for refund in sent.evidence.refunds),
    )
    key, refusal = f"{response.digest[:24]}-{response.round}-{response.stage}", ""
    try:
        # Not through `calling`: a key that may not answer disputes must not pause refunds.
        gateway = connections.gateway_of(sent.payment.connection)
        gateway.answer_dispute(rebuttal, submit=submit, key=key)
    except (Unsupported, BadKey, NotFound, connections.Disconnected) as error:
        refusal = f"The gateway did not take it, so answer there by hand. {error}"[:300]
    with open_dispute(sent.dispute) as file:
        if (file.response.digest, file.response.stage) != (response.digest, response.stage):
            return  # a person changed it meanwhile, and so asked for this job again
        file.response.refusal = refusal
        if not refusal:
            file.move(file.response.confirm_submitted if submit else file.response.confirm_staged)
        else:
            file.move(file.response.record_refusal, event="refused")
            alerts.tell_owner(file.uow, file.dispute)
    sent.response = file.response
