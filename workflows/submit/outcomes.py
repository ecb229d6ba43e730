"""Record what came of one call to a gateway."""

from dataclasses import replace
from typing import assert_never

from django.conf import settings

from approvals.models import Attempt
from connectors.gateway import Accepted, Declined, Deferred, Outcome, RefundFacts, Unknown
from refunds import balance
from refunds.models import Leg, LegKind, LegState
from workflows import job_kinds, outbox
from workflows.advance.case import advance
from workflows.case_file import CaseFile
from workflows.confirm import link_refunds, mirror
from workflows.confirm.verify import accept_leg, fail_leg, follow_legs


def record(
    file: CaseFile, leg: Leg, attempt: Attempt, outcome: Outcome, *, read_back: RefundFacts | None
) -> None:
    """Store a gateway's answer on its attempt, and move the leg to match.

    An acceptance counts however late it comes. Any other late answer leaves the leg as it is.
    Only with `read_back`, the refund as a fresh read showed it, can the leg be verified here.
    """
    kind, detail = _describe(outcome)
    attempts = Attempt.all_merchants.filter(submission=attempt.submission_id)
    in_time = attempts.filter(pk=attempt.pk, outcome=Attempt.Outcome.OPEN).update(
        outcome=kind, detail=detail[:300], ended_at=file.uow.now
    )
    if isinstance(outcome, Unknown) and outcome.held_for:  # however late we hear of it
        attempts.filter(pk=attempt.pk).update(
            held_until=file.uow.now + outcome.held_for, detail=detail[:300]
        )
    file.record("answered", leg=leg.pk, attempt=attempt.number, outcome=kind, late=not in_time)
    if isinstance(outcome, Accepted):
        _accept(file, leg, outcome, read_back)
    elif not in_time:
        return
    elif attempts.filter(outcome=Attempt.Outcome.UNKNOWN).exists():
        file.move_leg(leg, leg.mark_unknown)  # a refusal now says nothing of an earlier attempt
    elif isinstance(outcome, Declined):
        fail_leg(file, leg, f"The gateway declined it ({outcome.code}). {outcome.message}")
    else:
        file.move_leg(leg, leg.defer)


def _describe(outcome: Outcome) -> tuple[Attempt.Outcome, str]:
    match outcome:
        case Accepted():
            return Attempt.Outcome.ACCEPTED, ""
        case Declined(code, message):
            return Attempt.Outcome.DECLINED, f"{code}: {message}"
        case Deferred(error):
            return Attempt.Outcome.DEFERRED, str(error)
        case Unknown(message):
            return Attempt.Outcome.UNKNOWN, message
        case _:
            assert_never(outcome)


def _accept(file: CaseFile, leg: Leg, outcome: Accepted, read_back: RefundFacts | None) -> None:
    payment, uow = file.payment_of(leg), file.uow
    if outcome.refund:
        ours, confirmed = replace(read_back or outcome.refund, marker=leg.pk), read_back is not None
        mirror.merge_refunds(uow, file.context, payment, [ours], newest=False, confirmed=confirmed)
        balance.rebalance(file.context)
        if confirmed:
            link_refunds.flag_if_overdrawn(uow, payment)
            link_refunds.queue_case_advances(uow, file.context, but=leg.case_id)
        if file.context.stray_refunds:
            link_refunds.queue_case_advances(uow, file.context)
    if leg.state in Leg.TO_SEND:
        otherwise = payment.reference if leg.kind == LegKind.CANCELLATION else ""
        accept_leg(file, leg, outcome.refund.reference if outcome.refund else otherwise)
    follow_legs(file)
    if read_back and leg.state == LegState.VERIFIED:
        advance(file)
        return
    # Its webhooks are on their way, and a read that begins after them serves for them too.
    at = uow.now + settings.WEBHOOK_WAIT
    outbox.enqueue(
        uow.merchant, job_kinds.FOLLOW, leg.case_id, at=at, through=payment.connection_id
    )
