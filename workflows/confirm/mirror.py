"""Keep the mirror: our copy of a gateway's payments, refunds and disputes.

Reads merge by id, never delete, and never undo a later read.
"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace

from django.db import IntegrityError

from connectors.gateway import (
    DisputeFacts,
    DisputeStatus,
    PaymentFacts,
    PaymentStatus,
    RefundFacts,
    RefundStatus,
)
from core.batched_reads import load_together
from core.models import Connection, Merchant
from core.read_order import Read
from core.unit_of_work import UnitOfWork, begin
from core.writes import update
from refunds import balance, locks
from refunds.context import RefundContext
from refunds.models import Dispute, GatewayRefund, LegState, Payment
from refunds.unlisted_refunds import holds_on
from workflows import job_kinds, outbox
from workflows.confirm import double_counting, journal_entries, link_refunds, missing_payments
from workflows.features import InvoiceCredits, Purchase, features

_UNEXPLAINED = {"explained_by_id": None, "usage": None, "duplicate": False}
"""What a person said of a lost dispute holds only while it takes that very amount."""


@dataclass(frozen=True)
class Reading:
    """What a gateway showed of one payment."""

    connection: Connection
    facts: PaymentFacts
    began: Read
    asked: str = ""  # the id that was read

    def is_of(self, payment: Payment) -> bool:
        """Say whether it names this row and no other, so that no row must be renamed or joined."""
        facts = self.facts
        plain = facts.status != PaymentStatus.FAILED and not (facts.aliases or payment.same_as_id)
        return plain and facts.reference == payment.reference


def store(reading: Reading, *, for_case: str | None = None) -> Payment:
    """Find or make the row of a payment that was read, and `merge` the reading into it."""
    try:
        return _store(reading, for_case)
    except IntegrityError:  # someone else inserted the payment first; it is there to lock now
        return _store(reading, for_case)


def _store(reading: Reading, for_case: str | None) -> Payment:
    connection = reading.connection
    with begin(connection.merchant) as uow:
        payment = _lock_row(connection, reading.facts, asked=reading.asked)
        _keep_aliases(payment, reading.facts)
        # An order may have named another connection, or its account has another name by now.
        if payment.read_at is None or payment.not_found or payment.connection.disconnected:
            payment.connection = connection
        context = RefundContext(None, {payment.pk: payment}, [payment])
        load_together(*context.rows.usual)
        merge(uow, context, payment, reading, for_case=for_case)
    return payment


def merge(
    uow: UnitOfWork,
    context: RefundContext,
    payment: Payment,
    reading: Reading,
    *,
    for_case: str | None,
) -> None:
    """Update a locked payment with its refunds and disputes, and queue its cases on any change.

    `for_case` names a case that the caller will advance itself.
    """
    facts, recorded = reading.facts, len(uow.events)
    newest = reading.began.number >= payment.read_number
    if newest and payment.not_found:
        missing_payments.mark_found(uow, payment)
    said = payment.holds, payment.gateway_refunded_minor
    if newest:
        _update(uow, payment, facts, began=reading.began)
    merge_refunds(uow, context, payment, facts.refunds, newest=newest, confirmed=True)
    _merge_disputes(uow, context, payment, facts.disputes, newest=newest)
    said_otherwise = said != (payment.holds, payment.gateway_refunded_minor)
    if said_otherwise and (holds := holds_on(context, payment)):
        uow.record(payment.audit_subject, "payment_doubted", checks=sorted(holds))
    if len(uow.events) > recorded or said_otherwise:
        after_change(uow, context, payment, for_case=for_case)


def after_change(
    uow: UnitOfWork, context: RefundContext, payment: Payment, *, for_case: str | None
) -> None:
    """Store a changed payment's balance, flag it if overdrawn, and queue its other cases."""
    balance.rebalance(context)
    link_refunds.flag_if_overdrawn(uow, payment)
    link_refunds.queue_case_advances(uow, context, but=for_case)


def _lock_row(connection: Connection, facts: PaymentFacts, *, asked: str) -> Payment:
    """Lock or create the payment's row. One that an order named by the parent's id is adopted."""
    if facts.status == PaymentStatus.FAILED:  # a later try may yet succeed under the same parent
        reference, parent = asked or facts.reference, ""
    else:
        reference, parent = facts.reference, facts.parent
    names = {reference, parent, *facts.aliases} - {""}
    named = Payment.of(connection.merchant).filter(
        account=connection.account, same_as=None, reference__in=names
    )
    rows = list(locks.lock_payments(named.values_list("pk", flat=True)).values())
    rows = [row for row in rows if row.same_as_id is None]
    rows.sort(key=lambda row: row.reference != reference)
    if not rows:
        return Payment.all_merchants.create(
            merchant=connection.merchant,
            connection=connection,
            account=connection.account,
            reference=reference,
            parent=parent,
            paid_at=facts.created_at,
        )
    payment, *aliases = rows
    for alias in aliases:
        payment.order_id = payment.order_id or alias.order_id
        alias.same_as, alias.order = payment, None
        alias.save(update_fields=["same_as", "order"])
    if aliases or (payment.reference, payment.parent) != (reference, parent):
        payment.reference, payment.parent = reference, parent
        payment.save(update_fields=["reference", "parent", "order"])
    return payment


def _keep_aliases(payment: Payment, facts: PaymentFacts) -> None:
    """Give each further id of a payment a row that points to it, since a row holds two."""
    for alias in facts.aliases:
        Payment.all_merchants.get_or_create(
            merchant_id=payment.merchant_id,
            account=payment.account,
            reference=alias,
            defaults={
                "connection_id": payment.connection_id,
                "same_as": payment,
                "paid_at": facts.created_at,
            },
        )


def _update(uow: UnitOfWork, payment: Payment, facts: PaymentFacts, *, began: Read) -> None:
    """Copy the newest read onto the payment's row, and audit a change in its money."""
    money = {
        "status": facts.status.value,
        "currency": facts.currency,
        "authorised_minor": facts.authorised_minor,
        "captured_minor": facts.captured_minor,
    }
    before = dict(vars(payment))
    if _assign(payment, money) or payment.read_at is None:
        uow.record(payment.audit_subject, "payment_read", **money)
    held = payment.customer, payment.email, payment.description
    if (facts.customer, facts.email.lower(), facts.description) != held:
        facts = _unless_erased(uow.merchant, facts)
    payment.customer, payment.email = _text(facts.customer), _text(facts.email.lower(), 254)
    payment.description, payment.bank_debit = _text(facts.description), facts.bank_debit
    payment.test = facts.test
    if facts.status != PaymentStatus.FAILED:
        payment.parent = facts.parent
    payment.holds = {name: _text(sentence, 500) for name, sentence in facts.holds.items()}
    payment.gateway_refunded_minor = facts.refunded_minor
    payment.via, payment.via_reference = _text(facts.via), _text(facts.via_reference)
    payment.paid_at, payment.not_found = facts.created_at, False
    payment.read_at, payment.read_number = began.at, began.number
    changed = [name for name, value in before.items() if vars(payment)[name] != value]
    update(payment, "connection", *changed)


def _unless_erased(merchant: Merchant, facts: PaymentFacts) -> PaymentFacts:
    """Drop the customer's details if they were erased, since a read must not undo that."""
    names = [f"payment:{reference}" for reference in (facts.reference, facts.parent) if reference]
    purchase = Purchase(names, facts.customer, facts.email.lower(), facts.created_at)
    if features.erased(merchant, [purchase]):
        return replace(facts, customer="", email="", description="")
    return facts


def merge_refunds(
    uow: UnitOfWork,
    context: RefundContext,
    payment: Payment,
    shown: Iterable[RefundFacts],
    *,
    newest: bool,
    confirmed: bool,
) -> None:
    """Add or update a payment's refunds, and link, book or flag each that changed.

    A known refund's amount and status change only by the `newest` read. `confirmed` is false for
    the reply to our own call.
    """
    known = {refund.reference: refund for refund in context.refunds_on(payment)}
    outside = False
    for facts in sorted(shown, key=lambda facts: facts.created_at):
        refund = known.get(facts.reference)
        values = {
            "amount_minor": facts.amount_minor,
            "currency": facts.currency,
            "status": facts.status.value,
            "detail": _text(facts.detail),
            "trace_number": _text(facts.trace_number),
            "confirmed": confirmed,
        }
        changed = refund is None
        if refund is None:
            refund = known[facts.reference] = GatewayRefund(
                merchant=uow.merchant,
                payment=payment,
                reference=facts.reference,
                created_at=facts.created_at,
                **values,
            )
            context.refunds.append(refund)
        elif newest and (facts.status == RefundStatus.FAILED or not refund.failed):  # that is final
            changed = _assign(refund, values)
        if facts.marker and not refund.marker:
            refund.marker, changed = _text(facts.marker), True
        outside_before = refund.pk is not None and refund.bypassed_approval
        if double_counting.pair_refund(payment, refund) or changed:
            outside |= outside_before
            _store_refund(uow, context, payment, refund)
            outside |= refund.bypassed_approval
    if outside:
        link_refunds.flag_refunds(uow, context, payment)


def _store_refund(
    uow: UnitOfWork, context: RefundContext, payment: Payment, refund: GatewayRefund
) -> None:
    unlinked = refund.leg_id is None and refund.explained_by_id is None
    if refund.pk is None:
        _flag_if_never_sent(uow, context, refund)
    if unlinked and (leg := link_refunds.leg_paid_by(context, refund)):
        link_refunds.link(uow, refund, leg)
    else:
        refund.save()
    link_refunds.book_if_outside(uow, refund, payment)
    double_counting.queue_gateway_read(uow, payment)
    features.disputes.repayment_changed(uow, context, payment)
    uow.record(
        payment.audit_subject,
        "refund_seen",
        reference=refund.reference,
        amount=str(refund.amount),
        status=refund.status,
        leg=refund.leg_id,
        **({"same_as": refund.same_as.reference} if refund.same_as else {}),
    )


def _flag_if_never_sent(uow: UnitOfWork, context: RefundContext, refund: GatewayRefund) -> None:
    """Report a restore if the gateway shows a refund for a leg that we have yet to send."""
    unsent = (LegState.WAITING, LegState.APPROVED)
    if any(leg.pk == refund.marker and leg.state in unsent for leg in context.legs):
        outbox.enqueue(uow.merchant, job_kinds.RESTORE, f"leg:{refund.marker}")


def store_invoice_credits(context: RefundContext, credited: InvoiceCredits) -> None:
    """Store the credit seen on invoices. Advance the case next, since news makes it stale."""
    for payment_id, found in credited.items():
        payment = context.payments.get(payment_id)
        if payment and payment.credited != found:
            payment.credited = found
            payment.save(update_fields=["credited"])


def _merge_disputes(
    uow: UnitOfWork,
    context: RefundContext,
    payment: Payment,
    shown: Iterable[DisputeFacts],
    *,
    newest: bool,
) -> None:
    for facts in shown:
        dispute = next(
            (d for d in context.disputes_on(payment) if d.reference == facts.reference), None
        )
        values = asdict(facts) | {
            "payment": payment,
            "status": facts.status.value,
            "gateway_status": _text(facts.gateway_status),
            "reason": _text(facts.reason),
            "same_as_id": double_counting.dispute_at_gateway(uow, payment),
        }
        stands = facts.status in (DisputeStatus.OPEN, DisputeStatus.LOST)
        if dispute and not (stands and facts.amount_minor == dispute.amount_minor):
            values |= _UNEXPLAINED
        if dispute is None:
            dispute = Dispute(merchant=uow.merchant, **values)
            context.disputes.append(dispute)
        elif not (newest and _assign(dispute, values | {"created_at": dispute.created_at})):
            continue
        seen_before = dispute.pk is not None
        dispute.save()
        journal_entries.book_dispute(uow, dispute, payment, seen_before=seen_before)
        if not seen_before:
            double_counting.queue_gateway_read(uow, payment)
            double_counting.queue_shop_reads(uow, payment)
        uow.record(
            payment.audit_subject,
            "dispute_seen",
            reference=dispute.reference,
            amount=str(dispute.amount),
            status=dispute.status,
        )
        features.disputes.dispute_seen(uow, context, payment, dispute)


def _assign(row: object, values: Mapping[str, object]) -> bool:
    """Set attributes, and say whether any changed."""
    changed = any(getattr(row, name) != value for name, value in values.items())
    for name, value in values.items():
        setattr(row, name, value)
    return changed


def _text(text: str, length: int = 200) -> str:
    """Make a gateway's text fit its column, so that it never keeps facts from being stored."""
    return text.replace("\x00", "")[:length]
