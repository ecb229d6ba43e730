"""What finance is told to do about the payouts that a person makes."""

from collections.abc import Iterator
from datetime import datetime

from refunds.models import Leg, LegKind, LegState
from workflows import follow_ups, outbox
from workflows.casefile import CaseFile
from workflows.models import FollowUp, Job
from workflows.sending.rails import rail_for

TASK = FollowUp.Kind.MANUAL_PAYOUT


def owed(file: CaseFile) -> list[Leg]:
    return [leg for leg in file.legs(LegState.SUBMITTED) if leg.kind == LegKind.MANUAL]


def describe(file: CaseFile, *, due_at: datetime | None = None) -> None:
    if words := _words(file):
        follow_ups.raise_for(file.step, file.case, TASK, words, due_at=due_at)


def update(file: CaseFile) -> None:
    """No gateway would refuse a payout that has become needless, so its owner is told at once."""
    if words := _words(file):
        task = follow_ups.still_open(file.step.merchant).filter(subject=file.case.pk, kind=TASK)
        if outdated := list(task.exclude(detail=words).values_list("pk", flat=True)):
            describe(file)
            outbox.enqueue(file.step.merchant, Job.Kind.NOTIFY, *outdated)


def _words(file: CaseFile) -> str:
    """They never tell anyone to pay what is already recorded as paid."""
    tasks = []
    for leg in owed(file):
        payment = file.payment_of(leg)
        what = f"{leg.amount} back for {payment.reference}, by the rail {rail_for(payment).name}"
        doubts = list(_doubts(file, leg))
        if leg.gateway_reference:
            tasks += [f"Confirm that we paid {what}.", *doubts]
        elif doubts:
            tasks += ["Stop.", *doubts, f"Only if it is still owed, pay {what}."]
        else:
            tasks.append(f"Pay {what}.")
    if tasks:
        tasks.append("One person records the payout's reference, and another confirms it.")
    return " ".join(tasks)


def _doubts(file: CaseFile, leg: Leg) -> Iterator[str]:
    payment, restored_at = file.payment_of(leg), file.case.merchant.restored_at
    overdrawn = payment.refunded_minor + payment.reserved_minor > payment.paid_minor
    for refund in file.scope.outside_since(leg):
        if refund.unexplained or overdrawn:
            yield f"{refund.amount} has since been refunded at the gateway ({refund.reference})."
    if restored_at and leg.proposal.created_at <= restored_at and not leg.gateway_reference:
        yield "The database was restored from a backup, so it may have been paid already."
