"""Record goods that come back. A receipt moves on the cases that wait for it."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import Field

from approvals.bounds import DailyLimitReached
from core import stored
from core.digests import digest
from core.documents import Amount, Document, Name, Word, minor
from core.errors import Conflict, Invalid
from core.models import Actor
from core.unit_of_work import UnitOfWork, begin
from policies.facts import ReceivedLine, Sale
from refunddesk.shops.record_keepers import queue_restocking
from refunds import locks
from refunds.context import RefundContext
from refunds.models import Case, CaseState, Receipt
from refunds.returned_goods import allocate_goods
from workflows import follow_ups, job_kinds, outbox
from workflows.advance.case import advance
from workflows.case_file import open_case
from workflows.events import CaseChanged
from workflows.intake.order_document import MAX_LINES, MAX_QUANTITY
from workflows.intake.targets import find_order
from workflows.models import FollowUp

REPEAT_WINDOW = timedelta(hours=24)
"""Without a key, the same body within this time is taken for a retry, not a second parcel."""


class ReturnedLine(Document):
    line: Name | None = None
    sku: Name | None = None
    quantity: Annotated[int, Field(ge=1, le=MAX_QUANTITY)]
    condition: Word | None = None
    deduction: Amount | None = Field(None, description="Kept for damage, for all these units.")


class ReturnDocument(Document):
    order: Name
    status: Literal["received", "shipped"] = "received"
    lines: Annotated[list[ReturnedLine], Field(min_length=1, max_length=MAX_LINES)]


@dataclass(frozen=True)
class Recorded:
    cases: list[str]  # those that the goods were counted for
    new: bool


def record_return(document: ReturnDocument, *, key: str | None, by: Actor) -> Recorded:
    """Store a receipt once, share its goods among the waiting cases, and advance them."""
    order = find_order(by.merchant, document.order)
    as_typed = document.model_dump(mode="json", exclude_defaults=True)
    body = digest(as_typed | {"order": order.reference})
    bodies = {body, digest(as_typed)}  # older receipts hold the reference as it was typed
    with begin(by.merchant, by) as uow:
        context = locks.lock_context(order_id=order.pk, payment_id=None)
        repeat = _repeat(context.receipts, key=key, bodies=bodies, now=uow.now)
        receipt = repeat or _store(uow, context, document, key=key or "", body=body)
        shares = allocate_goods(context, receipt.status)
        ids = [case_id for case_id, mine in shares.items() if receipt.pk in mine.receipts]
        if repeat:
            return Recorded(ids, new=False)
        for subject in (order.audit_subject, *ids):
            uow.record(subject, f"goods_{receipt.status}", receipt=receipt.pk)
        outbox.enqueue(by.merchant, job_kinds.ADVANCE, *ids)
        _flag_expired(uow, context, receipt)
        if own := [case for case in context.cases if case.order_id == order.pk]:
            meant = next((case for case in own if case.pk in ids), own[-1])
            queue_restocking(CaseChanged(uow, context, meant))  # no case may have to move
    # At once, so that the caller sees the result; the job covers a crash.
    for case in Case.of(by.merchant).filter(pk__in=ids).select_related("merchant").order_by("pk"):
        with suppress(DailyLimitReached), open_case(case) as file:
            advance(file)
    return Recorded(ids, new=True)


def _flag_expired(uow: UnitOfWork, context: RefundContext, receipt: Receipt) -> None:
    """Raise a follow-up for goods that no case takes, if a case gave up waiting for some."""
    expired = [c for c in context.cases if c.state == CaseState.EXPIRED and c.return_asked_at]
    shares = allocate_goods(context, receipt.status).values() if expired else ()
    if expired and not any(receipt.pk in mine.receipts for mine in shares):
        detail = f"Goods were {receipt.status} after this case closed. Reopen it if it is due."
        follow_ups.raise_for(uow, expired[-1], FollowUp.Kind.RETURN_PROBLEM, detail)


def _repeat(
    earlier: list[Receipt], *, key: str | None, bodies: set[str], now: datetime
) -> Receipt | None:
    if key is None:
        recent = (receipt for receipt in earlier if receipt.recorded_at > now - REPEAT_WINDOW)
        return next((receipt for receipt in recent if receipt.digest in bodies), None)
    repeat = next((receipt for receipt in earlier if receipt.key == key), None)
    if repeat and repeat.digest not in bodies:
        raise Conflict(
            "This key was used for another receipt of this order.",
            code="idempotency_conflict",
            field="Idempotency-Key",
        )
    return repeat


def _store(
    uow: UnitOfWork, context: RefundContext, document: ReturnDocument, *, key: str, body: str
) -> Receipt:
    if context.order is None or uow.actor is None:
        raise ValueError("A receipt needs its order, and someone who recorded it.")
    earlier = [receipt for receipt in context.receipts if receipt.status == document.status]
    receipt = context.order.receipts.create(
        merchant=uow.merchant,
        key=key,
        digest=body,
        status=document.status,
        contents=[stored.dump(line) for line in _lines(document, context.order.sale, earlier)],
        recorded_by=uow.actor,
        recorded_at=uow.now,
    )
    context.receipts.append(receipt)
    return receipt


def _lines(document: ReturnDocument, sale: Sale, earlier: list[Receipt]) -> list[ReceivedLine]:
    left = Counter({line.id: line.quantity for line in sale.lines})
    by_sku: dict[str, list[str]] = {}
    for line in sale.lines:
        by_sku.setdefault(line.sku, []).append(line.id)
    for back in (line for receipt in earlier for line in receipt.lines):
        left[back.line] -= back.quantity
    lines = []
    for index, given in enumerate(document.lines):
        path = f"lines[{index}]"
        line_id = _line_meant(given, left, by_sku, path)
        if given.quantity > left[line_id]:
            message = f'Only {max(left[line_id], 0)} of the line "{line_id}" can still come back.'
            raise Invalid(message, field=f"{path}.quantity")
        left[line_id] -= given.quantity
        lines.append(
            ReceivedLine(
                line=line_id,
                quantity=given.quantity,
                condition=given.condition or "",
                deduction_minor=minor(given.deduction, sale.currency, field=f"{path}.deduction"),
            )
        )
    return lines


def _line_meant(
    given: ReturnedLine, left: Counter[str], by_sku: dict[str, list[str]], path: str
) -> str:
    if given.line:
        if given.line not in left:
            message = f'The order has no line "{given.line}".'
            raise Invalid(message, code="unknown_line", field=f"{path}.line")
        return given.line
    if not given.sku:
        raise Invalid("Name the line by its id or its sku.", field=f"{path}.line")
    fitting = by_sku.get(given.sku, [])
    if len(fitting) != 1:
        count = "Several lines have" if fitting else "No line has"
        message = f'{count} the sku "{given.sku}". Name the line by its id.'
        raise Invalid(message, code="unknown_line", field=f"{path}.sku")
    return fitting[0]
