"""Record what became of store credit that a person or the shop itself has to grant."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from approvals.models import Scope
from core.documents import Amount, Document, Name, Prose, minor
from core.errors import Conflict, Forbidden, Invalid
from core.models import Actor
from core.money import Money
from core.roles import STAFF, require_role
from refunds.models import Case, Leg, LegKind, LegState
from workflows.advance.case import advance
from workflows.case_file import CaseFile, open_case
from workflows.confirm.verify import accept_leg, fail_leg, verify_leg
from workflows.payouts import payout_task
from workflows.submit.without_gateway import note_repayment


class FulfilmentDocument(Document):
    status: Literal["granted", "failed"] = "granted"
    reference: Annotated[
        Name | None, Field(description="The credit's id in the shop, not a code that spends it")
    ] = None
    amount: Annotated[
        Amount | None, Field(description="With any bonus. If given, it must be what is due.")
    ] = None
    note: Annotated[Prose, Field(description="Required when it failed: why")] = ""


@dataclass(frozen=True)
class Fulfilment:
    """The credit that was reported on, and whether the report changed anything."""

    case: Case
    amount: Money
    new: bool


def require_fulfiller(actor: Actor) -> None:
    """Raise `Forbidden` unless the actor is on the staff, or a client that may write orders."""
    if actor.kind == Actor.Kind.PERSON:
        require_role(actor, *STAFF)
    elif Scope.ORDERS_WRITE not in actor.client.scopes:
        raise Forbidden(f"This needs the scope {Scope.ORDERS_WRITE}.", code="scope_required")


def record_fulfilment(case: Case, document: FulfilmentDocument, *, by: Actor) -> Fulfilment:
    """Record that the case's store credit was granted, or could not be. A repeat changes nothing.

    Credit that was given up can still be reported as granted, until a new attempt is approved.
    """
    require_fulfiller(by)
    granted = document.status == "granted"
    if not (granted or document.note.strip()):
        raise Invalid("Say why it could not be granted.", field="note")
    with open_case(case, by=by) as file:
        legs = _credits(file, LegState.SUBMITTED) or _credits(file, LegState.FAILED)
        new = bool(legs) and (granted or legs[0].state == LegState.SUBMITTED)
        legs = legs or _already_granted(file, document)
        amount = _checked_amount(file, legs, document.amount)
        if new:
            for leg in legs:
                if granted:
                    _grant(file, leg, document.reference or "")
                else:
                    fail_leg(file, leg, "The store credit could not be granted.")
            file.add_note(document.note)
            advance(file)
            for leg in legs if granted else ():
                note_repayment(file, leg)
    return Fulfilment(file.case, amount, new)


def _credits(file: CaseFile, state: LegState) -> list[Leg]:
    return [leg for leg in file.legs(state) if leg.credit_by_hand]


def _already_granted(file: CaseFile, document: FulfilmentDocument) -> list[Leg]:
    legs = _credits(file, LegState.VERIFIED)
    if not legs:
        raise Conflict("No store credit waits to be granted on this case.", code="not_awaited")
    references = {leg.gateway_reference for leg in legs}
    if document.status != "granted" or document.reference not in {None, *references}:
        named = f", as {', '.join(sorted(references))}" if all(references) else ""
        raise Conflict(
            f"This credit is already recorded as granted{named}."
            " Check that the customer has it exactly once.",
            code="closed",
        )
    return legs


def _checked_amount(file: CaseFile, legs: list[Leg], stated: str | None) -> Money:
    """Return the credit that is due, and raise if another amount was stated.

    A case's legs start one by one, so without an amount it must be clear which are meant.
    """
    due = payout_task.total(legs)
    if stated is None:
        if any(leg.kind == LegKind.STORE_CREDIT for leg in file.legs(LegState.APPROVED)):
            raise Conflict("Not all of its credit is released yet. Try again.", code="not_awaited")
    elif (given := minor(stated, due.currency, field="amount")) != due.minor:
        message = f"The credit comes to {due}, not {Money(given, due.currency)}."
        raise Conflict(message, code="amount_differs")
    return due


def _grant(file: CaseFile, leg: Leg, reference: str) -> None:
    accept_leg(file, leg, "")
    leg.gateway_reference = reference
    file.record("credit_granted", leg=leg.pk)
    verify_leg(file, leg)
