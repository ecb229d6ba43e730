"""The job that looks after an open dispute: it compiles, stages, submits and reminds."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from connectors.connector import BadKey, NotFound, Unsupported
from connectors.gateway import DisputeStatus, Rebuttal
from core.models import Actor
from core.unit_of_work import UnitOfWork, begin
from refunddesk.disputes import dispute_follow_ups, pdf
from refunddesk.disputes.evidence import Evidence
from refunddesk.disputes.models import Defence
from refunddesk.disputes.status import is_in_review, terms_of
from refunds import locks
from refunds.context import RefundContext
from refunds.models import Dispute, Payment
from workflows import connections
from workflows.confirm import payment_reads
from workflows.models import Job

Stage = Defence.Stage

REMINDERS = (timedelta(days=3), timedelta(days=1), timedelta(0))
"""Before the gateway's deadline. The last says that it has passed."""


@dataclass
class DisputeFile:
    uow: UnitOfWork
    context: RefundContext
    payment: Payment
    dispute: Dispute
    defence: Defence

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.dispute, self.payment, self.context)

    def move(self, stage: Defence.Stage) -> None:
        self.defence.stage = stage
        self.record(f"defence_{stage}")

    def follow_rounds(self) -> None:
        """Another answer is wanted when an inquiry turns into a chargeback, or on appeal."""
        defence, due_at = self.defence, self.dispute.due_at
        inquiry = self.dispute.status == DisputeStatus.INQUIRY
        in_review = is_in_review(self.dispute, self.payment)
        later = bool(due_at and defence.due_at and due_at > defence.due_at)
        asks_again = not in_review and (later or defence.in_review)
        escalated = defence.answers_inquiry and not inquiry
        if escalated or (asks_again and defence.stage != Stage.CONCEDED):
            defence.stage, defence.digest, defence.reminders = Stage.COMPILED, "", 0
            defence.round += 1
            self.record("defence_reopened")
            dispute_follow_ups.tell_owner(self.uow, self.dispute)
        defence.answers_inquiry, defence.in_review = inquiry, in_review
        defence.due_at = due_at or defence.due_at

    def record(self, kind: str) -> None:
        facts = {"reference": self.dispute.reference, "file": self.defence.digest}
        self.uow.record(self.payment.audit_subject, kind, **facts)


@contextmanager
def open_dispute(dispute: Dispute, *, by: Actor | None = None) -> Iterator[DisputeFile]:
    """Under the lock of its payment, read afresh. Its follow-up is brought up to date after."""
    with begin(dispute.merchant, by) as uow:
        payment = locks.lock_payments([dispute.payment_id])[dispute.payment_id]
        context = RefundContext(None, {payment.pk: payment}, [payment])
        fresh = next(each for each in context.disputes if each.pk == dispute.pk)
        defence, _ = Defence.all_merchants.get_or_create(merchant=uow.merchant, dispute=fresh)
        yield DisputeFile(uow, context, payment, fresh, defence)
        defence.save()
        if fresh.unresolved:
            dispute_follow_ups.describe(uow, context, payment, fresh)


def compile_evidence(file: DisputeFile) -> None:
    """A changed file is no longer the one that the gateway holds."""
    defence, evidence = file.defence, file.evidence
    title = f"Evidence for dispute {file.dispute.reference}"
    title += f", from {name}" if (name := file.uow.merchant.name) else ""
    terms = terms_of(file.payment) or pdf.USUAL_TERMS
    content = pdf.render(title, evidence.sections(defence.statement), terms)
    if (digest := hashlib.sha256(content).hexdigest()) != defence.digest:
        defence.pdf, defence.digest, defence.summary = content, digest, evidence.summary
        defence.refusal = ""
        file.move(Stage.COMPILED)


def defend(job: Job) -> timedelta | None:
    """The file and the reminders come first, so that a gateway that is down delays neither."""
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
            _order_if_chosen(file)
            file.defence.was_staged |= _is_due_at_gateway(file)  # even if its reply gets lost
        if _is_due_at_gateway(file):
            _answer(file)
    due_at, defence = file.dispute.due_at, file.defence
    waiting = file.dispute.unresolved and defence.stage in Defence.OPEN
    if due_at and waiting and defence.reminders < len(REMINDERS):
        return max(due_at - REMINDERS[defence.reminders] - timezone.now(), timedelta(0))
    return None


def _prepare(file: DisputeFile) -> None:
    if not file.dispute.unresolved:
        return
    file.follow_rounds()
    defence = file.defence
    ordered = defence.stage == Stage.SUBMITTING and not defence.in_review
    if ordered and defence.summary != file.evidence.summary:  # such as by a refund that failed
        defence.stage = Stage.COMPILED
        file.record("defence_outdated")
        dispute_follow_ups.tell_owner(file.uow, file.dispute)
    if defence.stage in Defence.OPEN:
        compile_evidence(file)
        if defence.in_review:
            defence.refusal = ""
            file.move(Stage.IN_REVIEW)


def _remind(file: DisputeFile) -> None:
    due_at, defence = file.dispute.due_at, file.defence
    passed = sum(bool(due_at and due_at - ahead <= file.uow.now) for ahead in REMINDERS)
    if passed > defence.reminders and defence.stage in Defence.AWAITED:
        defence.reminders = passed
        dispute_follow_ups.tell_owner(file.uow, file.dispute)


def _may_submit_alone(file: DisputeFile) -> bool:
    return file.uow.merchant.submits_rebuttals and file.evidence.is_double_claim


def _is_due_at_gateway(file: DisputeFile) -> bool:
    terms, defence = terms_of(file.payment), file.defence
    if terms is None or not file.dispute.unresolved or defence.refusal:
        return False
    if defence.stage not in Defence.OPEN:
        return defence.stage == Stage.SUBMITTING
    evidence = file.evidence
    to_stage = bool(evidence.refunds or evidence.payouts or defence.was_staged)
    unstaged = terms.can_stage and defence.stage == Stage.COMPILED
    return (to_stage and unstaged) or _may_submit_alone(file)


def _order_if_chosen(file: DisputeFile) -> None:
    if file.dispute.unresolved and file.defence.stage in Defence.OPEN and _may_submit_alone(file):
        file.move(Stage.SUBMITTING)


def _answer(sent: DisputeFile) -> None:
    defence, submit = sent.defence, sent.defence.stage == Stage.SUBMITTING
    rebuttal = Rebuttal(
        dispute=sent.dispute.reference,
        summary=defence.summary,
        pdf=bytes(defence.pdf),
        refunds=tuple(refund.reference for refund in sent.evidence.refunds),
    )
    key, refusal = f"{defence.digest[:24]}-{defence.round}-{defence.stage}", ""
    try:
        # Not through `calling`: a key that may not answer disputes must not pause refunds.
        gateway = connections.gateway_of(sent.payment.connection)
        gateway.answer_dispute(rebuttal, submit=submit, key=key)
    except (Unsupported, BadKey, NotFound, connections.Disconnected) as error:
        refusal = f"The gateway did not take it, so answer there by hand. {error}"[:300]
    with open_dispute(sent.dispute) as file:
        if (file.defence.digest, file.defence.stage) != (defence.digest, defence.stage):
            return  # a person changed it meanwhile, and so asked for this job again
        file.defence.refusal = refusal
        if not refusal:
            file.move(Stage.SUBMITTED if submit else Stage.STAGED)
        else:
            file.defence.stage = Stage.IN_REVIEW if file.defence.in_review else Stage.COMPILED
            file.record("defence_refused")
            dispute_follow_ups.tell_owner(file.uow, file.dispute)
    sent.defence = file.defence
