"""Send one leg: read the payment, commit the attempt, call, read back, and commit the outcome.

A crash between any two lines is safe. Before the first commit nothing has happened. After it, the
lease lapses, the outcome is unknown, and the next run reads before it uses the same key.
"""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from approvals.models import Attempt
from connectors.connector import BadKey, ConnectorError, Unreachable, Unsupported
from connectors.gateway import (
    Accepted,
    CreditAccount,
    Deferred,
    Gateway,
    Instruction,
    Outcome,
    RefundFacts,
    RefundStatus,
)
from core.batched_reads import Rows, load_together
from core.money import Money
from core.transactions import before_network_call
from refunds.models import Leg, LegKind, LegState
from workflows import backoff, breakers, connections
from workflows.advance import credit_reads
from workflows.advance.case import advance
from workflows.advance.revalidate import reasons_not_to_send
from workflows.case_file import CaseFile, open_case
from workflows.confirm import mirror, payment_reads
from workflows.confirm.verify import add_submission, conclude, fail_leg, submission_of
from workflows.features import InvoiceCredits, features
from workflows.models import Job
from workflows.submit import gateway_balance, outcomes, unknown_outcome, without_gateway


@dataclass(frozen=True)
class Lease:
    """The right to make one call, with the attempt, key and parameters that were committed."""

    attempt: Attempt
    key: str
    parameters: dict[str, object]
    holder: str | None  # whose store credit it is


@dataclass(frozen=True)
class GatewayView:
    """What the gateway showed just before sending. It is empty if no gateway can be read."""

    gateway: Gateway | None = None
    found: bool = True
    account: CreditAccount | None = None  # read only for a case with store credit in it
    credited: InvoiceCredits = field(default_factory=dict)


class _Unsent:
    """A job's leg, read without locks, and what says which reads must precede its sending."""

    def __init__(self, job: Job) -> None:
        where = "case_id = (SELECT case_id FROM refunds_leg WHERE id = %s)"
        related = ("case__merchant", "case__order", "payment__connection")
        legs = Rows(Leg, where, job.subject, related=related, defer=("case__order__contents",))
        invoice = features.billing.any_invoice(job.merchant_id)
        load_together(legs, invoice)
        (self.leg,) = (leg for leg in legs if leg.pk == job.subject)
        self.with_credit = any(leg.kind == LegKind.STORE_CREDIT for leg in legs)
        self.may_have_invoice = bool(invoice)


def send_leg(job: Job) -> timedelta | None:
    """Send the job's leg to its gateway, if a fresh read shows that it is unpaid and still due.

    Return when to run again, or None once the leg has nothing more to send.
    """
    unsent = _Unsent(job)
    leg = unsent.leg
    if leg.state not in Leg.TO_SEND:
        return None
    connection, read_at = leg.payment.connection, timezone.now()
    if undoable := leg.case.time_to_undo(read_at):
        return undoable
    features.before_sending.check_database(leg.case.merchant)
    readings = payment_reads.Readings(leg.case_id)
    readable = connection.is_readable
    read = _read_gateway(unsent, readings, tries=job.failures + 1) if readable else GatewayView()
    with open_case(leg.case) as file:
        readings.merge(file.uow, file.context)
        mirror.store_invoice_credits(file.context, read.credited)
        advance(file)
        leg = file.leg(leg.pk)
        if leg.state not in Leg.TO_SEND:
            return None
        if (wait := _reason_to_wait(file, leg, read, read_at, tries=job.runs)) is not None:
            return wait
        lease = _take_lease(file, leg, read)
        conclude(file)
    if lease is None or read.gateway is None:
        return None

    outcome = _call(read.gateway, lease)
    breakers.count_send(connection.pk, outcome)
    paid = _read_back(read.gateway, outcome)

    with open_case(file.case) as file:
        leg = file.leg(leg.pk)
        outcomes.record(file, leg, lease.attempt, outcome, read_back=paid)
        conclude(file)
    if isinstance(outcome, Deferred):
        if isinstance(outcome.error, BadKey):
            connections.pause(connection, outcome.error)
        raise outcome.error
    return timedelta(0) if leg.state in Leg.TO_SEND else None  # unknown, so read at once


def _read_gateway(unsent: _Unsent, readings: payment_reads.Readings, *, tries: int) -> GatewayView:
    """Read the payment, so that a refund that already carries this leg's id is adopted."""
    leg, connection = unsent.leg, unsent.leg.payment.connection
    try:
        if connection.checked_at is None:  # from before accounts were told apart
            features.before_sending.check_account(connection)
        features.before_sending.check_gateway(connection)
        if leg.state == LegState.APPROVED:
            features.shops.reread_before_sending(leg.case.order, connection)
        account = credit_reads.refresh(leg.case).get(leg.payment_id) if unsent.with_credit else None
        if leg.case.duplicate_of and leg.case.duplicate_of.connection.is_readable:
            readings.add(leg.case.duplicate_of)
        found = readings.add(leg.payment)
        invoiced = unsent.may_have_invoice and leg.state == LegState.APPROVED
        credited = features.billing.read_credits(leg) if invoiced else {}
        gateway = connections.gateway_of(connection)
        connections.take_turn(connection.pk, gateway.requests_per_second)
        if leg.kind == LegKind.REFUND and leg.state == LegState.APPROVED:
            gateway_balance.watch(leg)
    except ConnectorError as error:
        with open_case(leg.case) as file:
            readings.merge(file.uow, file.context)
            advance(file)
            lasting = tries >= unknown_outcome.MAX_TRIES or isinstance(error, connections.Paused)
            if lasting and file.leg(leg.pk).state == LegState.UNKNOWN:
                unknown_outcome.hand_over(file, leg, f"The gateway cannot be read. {error}")
        raise
    return GatewayView(gateway, found, account, credited)


def _reason_to_wait(
    file: CaseFile, leg: Leg, read: GatewayView, read_at: datetime, *, tries: int
) -> timedelta | None:
    """Return how long to wait before trying this leg again, or None if it may go now."""
    now = file.uow.now
    if leg.state == LegState.SENDING:  # another worker holds the lease
        return min(unknown_outcome.lease_length(), settings.SWEEP)
    if now - read_at > unknown_outcome.lease_length():  # the read is too old to act on
        return timedelta(0)
    if read.gateway is None and file.payment_of(leg).connection.is_readable:  # connected again
        return timedelta(0)
    if leg.state == LegState.UNKNOWN and (gateway := read.gateway):
        if leg.kind == LegKind.STORE_CREDIT and read.account is None:
            unknown_outcome.hand_over(
                file, leg, "The gateway no longer shows the customer's store credit."
            )
            return backoff.poll_delay(tries)
        if (
            wait := unknown_outcome.wait_before_resending(file, leg, gateway, tries=tries)
        ) is not None:
            return wait
    elif reasons_not_to_send(file, leg):  # `advance` deals with these as soon as it safely can
        return backoff.poll_delay(tries)
    connection = file.payment_of(leg).connection
    # `advance` has failed what needs a disconnected gateway, so people pay what is left.
    by_hand = connection.disconnected and leg.state == LegState.APPROVED and not read.gateway
    if file.case.merchant.halted_at or (connection.paused_at and not by_hand):
        return backoff.poll_delay(tries)
    return None


def _take_lease(file: CaseFile, leg: Leg, read: GatewayView) -> Lease | None:
    """Store an attempt and mark the leg as sending. Return None if no call is to be made."""
    payment, gateway = file.payment_of(leg), read.gateway
    if leg.state == LegState.APPROVED and (why := _reason_to_fail(file, leg, read)):
        fail_leg(file, leg, why)
        return None
    credit = leg.kind == LegKind.STORE_CREDIT
    account = read.account if credit else None
    # One that may already have gone out is sent again, whether or not it could still be spent.
    usable = account and (account.spendable or leg.state != LegState.APPROVED)
    holder = account.holder if account and usable else None
    if gateway is None or leg.kind == LegKind.MANUAL or (credit and holder is None):
        without_gateway.start(file, leg)
        return None
    instruction = Instruction(
        marker=leg.pk,
        case=leg.case_id,
        payment=payment.reference,
        parent=payment.parent,
        amount_minor=leg.with_bonus.minor,
        currency=leg.currency,
        cancel=leg.kind == LegKind.CANCELLATION,
        bonus_minor=leg.bonus_minor,
        goods=features.shops.goods_to_send(file.context, file.case, leg, gateway),
    )
    prepare = gateway.prepare_credit if credit else gateway.prepare
    try:
        parameters = prepare(instruction) if leg.state == LegState.APPROVED else None
    except Unsupported as error:
        fail_leg(file, leg, str(error))
        return None
    earlier = submission_of(file, leg)
    submission = earlier or add_submission(file, leg, parameters or {})
    attempt = Attempt.all_merchants.create(
        merchant=file.case.merchant,
        submission=submission,
        number=earlier.attempts.count() + 1 if earlier else 1,
        started_at=file.uow.now,
        lease_until=file.uow.now + unknown_outcome.lease_length(),
    )
    file.move_leg(leg, leg.send, attempt=attempt.number, key=submission.key)
    return Lease(attempt, submission.key, submission.parameters, holder)


def _reason_to_fail(file: CaseFile, leg: Leg, read: GatewayView) -> str:
    payment = file.payment_of(leg)
    if not read.found:
        return f"{payment.connection.name} does not know {payment.reference}."
    if read.account and (unrecorded := credit_reads.unaccounted(file, read.account)):
        amount = Money(unrecorded[0].amount_minor, unrecorded[0].currency)
        return (
            f"{payment.connection.name} already shows {amount} of store credit for this payment"
            f" ({unrecorded[0].reference}), which our records lack. Nothing more was sent."
        )
    return ""


def _call(gateway: Gateway, lease: Lease) -> Outcome:
    """Make the one call that moves money, unless too little of the lease is left for it."""
    before_network_call()
    if timezone.now() + 2 * settings.GATEWAY_TIMEOUT > lease.attempt.lease_until:
        return Deferred(Unreachable("Too little of the lease was left to make the call."))
    if lease.holder is not None:
        return gateway.send_credit(lease.parameters, holder=lease.holder, key=lease.key)
    return gateway.send(lease.parameters, key=lease.key)


def _read_back(gateway: Gateway, outcome: Outcome) -> RefundFacts | None:
    """Read a refund that its reply calls paid, and return it if the read says the very same.

    Anything else is left to the job that follows the case, which reads the whole payment.
    """
    sent = outcome.refund if isinstance(outcome, Accepted) else None
    if sent is None or sent.status != RefundStatus.SUCCEEDED:
        return None
    try:
        shown = gateway.read_refund(sent)
    except ConnectorError:
        return None
    return shown if replace(shown, trace_number=sent.trace_number) == sent else None
