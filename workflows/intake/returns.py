"""Goods coming back. A receipt is shared out among the order's cases, and moves them on."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Annotated, Literal

from pydantic import Field

from core import stored
from core.digests import digest
from core.documents import Amount, Document, Name, Word, minor
from core.errors import Conflict, Invalid
from core.models import Actor
from core.money import share
from core.steps import Step, begin
from policies.facts import ReceivedLine, Sale
from policies.sales import units_by_line
from refunds import locks
from refunds.models import Case, CaseState, Order, Receipt
from workflows import outbox
from workflows.advancing import advance
from workflows.casefile import open_case
from workflows.intake.order_document import MAX_LINES, MAX_QUANTITY
from workflows.intake.targets import find_order
from workflows.models import Job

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
    order = find_order(by.merchant, document.order)
    body = digest(document.model_dump(mode="json", exclude_defaults=True))
    with begin(by.merchant, by) as step:
        order = locks.lock_order(order.pk)
        earlier = list(order.receipts.all())
        if repeats := _repeats(earlier, key=key, body=body, step=step):
            return Recorded([r.case_id for r in repeats if r.case_id], new=False)
        earlier = [receipt for receipt in earlier if receipt.status == document.status]
        shares = _share_out(order, _lines(document, order.sale, earlier), earlier)
        Receipt.all_merchants.bulk_create(
            Receipt(
                merchant=by.merchant,
                order=order,
                case=case,
                key=key or "",
                digest=body,
                status=document.status,
                contents=[stored.dump(line) for line in lines],
                recorded_by=by,
                recorded_at=step.now,
            )
            for case, lines in shares.items()
        )
        for case, lines in shares.items():
            units = {line.line: line.quantity for line in lines}
            subject = case.pk if case else order.audit_subject
            step.record(subject, f"goods_{document.status}", units=units)
        cases = [case for case in shares if case]
        ids = [case.pk for case in cases]
        step.last_writes.append(lambda: outbox.enqueue(by.merchant, Job.Kind.ADVANCE, *ids))
    for case in cases:  # at once, so that the caller sees the result; the job covers a crash
        with open_case(case) as file:
            advance(file)
    return Recorded(ids, new=True)


def _repeats(earlier: list[Receipt], *, key: str | None, body: str, step: Step) -> list[Receipt]:
    if key is None:
        recent = step.now - REPEAT_WINDOW
        return [r for r in earlier if r.digest == body and r.recorded_at > recent]
    repeats = [receipt for receipt in earlier if receipt.key == key]
    if repeats and repeats[0].digest != body:
        raise Conflict(
            "This key was used for another receipt of this order.",
            code="idempotency_conflict",
            field="Idempotency-Key",
        )
    return repeats


def _lines(document: ReturnDocument, sale: Sale, earlier: list[Receipt]) -> list[ReceivedLine]:
    left = Counter({line.id: line.quantity for line in sale.lines})
    by_sku: dict[str, list[str]] = {}
    for line in sale.lines:
        by_sku.setdefault(line.sku, []).append(line.id)
    left.subtract(_units(earlier))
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


def _units(receipts: list[Receipt]) -> Counter[str]:
    units: Counter[str] = Counter()
    for line in (line for receipt in receipts for line in receipt.lines):
        units[line.line] += line.quantity
    return units


def _share_out(
    order: Order, lines: list[ReceivedLine], earlier: list[Receipt]
) -> dict[Case | None, list[ReceivedLine]]:
    """Cases that wait for goods come first, oldest first. What no case asked for is kept."""
    rows = order.cases.exclude(state__in=Case.ABANDONED).exclude(proposal=None)
    cases = sorted(
        rows.select_related("merchant", "proposal"),
        key=lambda case: (case.state != CaseState.WAITING, case.pk),
    )
    shares: dict[Case | None, list[ReceivedLine]] = {}
    for case in cases:
        asked = units_by_line(case.ask.lines) or Counter(
            case.proposal.lines if case.proposal else {}
        )
        wanted = asked - _units([receipt for receipt in earlier if receipt.case_id == case.pk])
        rest = []
        for line in lines:
            taken, remainder = _split(line, min(wanted[line.line], line.quantity))
            wanted[line.line] -= taken.quantity
            if taken.quantity:
                shares.setdefault(case, []).append(taken)
            if remainder.quantity:
                rest.append(remainder)
        lines = rest
    if lines:  # a case that waits must show a person that other goods came than were announced
        waiting = [case for case in cases if case.state == CaseState.WAITING]
        owner = next((case for case in waiting if case in shares), waiting[0] if waiting else None)
        shares.setdefault(owner, []).extend(lines)
    return shares


def _split(line: ReceivedLine, units: int) -> tuple[ReceivedLine, ReceivedLine]:
    deduction_minor = share(line.deduction_minor, units, of=line.quantity)
    return (
        replace(line, quantity=units, deduction_minor=deduction_minor),
        replace(
            line,
            quantity=line.quantity - units,
            deduction_minor=line.deduction_minor - deduction_minor,
        ),
    )
