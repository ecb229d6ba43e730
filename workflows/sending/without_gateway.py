"""Legs that no gateway pays: store credit that none holds, and payouts that a person makes."""

from core.errors import Conflict, Forbidden, Invalid
from core.models import Actor, AuditEvent, Role
from core.roles import require_role
from refunds.models import Case, Leg, LegKind
from workflows import follow_ups, outbox
from workflows.casefile import CaseFile, open_case
from workflows.disputes.flagging import prompt_defences
from workflows.following import consequences
from workflows.following.legs import accept_leg, fail_leg, verify_leg
from workflows.models import Job
from workflows.sending import payout_task
from workflows.sending.rails import Rail, rail_for


def start(file: CaseFile, leg: Leg) -> None:
    accept_leg(file, leg, "")
    if leg.kind == LegKind.STORE_CREDIT:  # it is paid once the liability is in the journal
        verify_leg(file, leg)
        prompt_defences(file.step, file.scope, file.payment_of(leg))
        return
    owed = payout_task.owed(file)
    allowed = (x.changed_at + Rail.of(rail_for(file.payment_of(x))).time_allowed for x in owed)
    payout_task.describe(file, due_at=min(filter(None, [*allowed, file.case.due_at])))


def record_payout(case: Case, leg_id: str, *, reference: str, was: str = "", by: Actor) -> None:
    """Until it is confirmed, the reference that it `was` given can be corrected."""
    if not 0 < len(reference := reference.strip()) <= 200 or not reference.isprintable():
        raise Invalid("Give the payout's reference, in up to 200 characters.", field="reference")
    with open_case(case, by=by) as file:
        leg = _awaited(file, leg_id, by)
        if leg.gateway_reference != was or reference == was:
            raise Conflict(f"This payout is already recorded, as {leg.gateway_reference}.")
        leg.gateway_reference = reference
        leg.save()
        file.record("payout_corrected" if was else "payout_recorded", leg=leg.pk)
        payout_task.describe(file)
        task = follow_ups.still_open(by.merchant).filter(subject=case.pk, kind=payout_task.TASK)
        task.filter(owner=by).update(owner=None)  # it is now a colleague's turn
        outbox.enqueue(by.merchant, Job.Kind.NOTIFY, *task.values_list("pk", flat=True))


def why_not_confirm(leg: Leg, person: Actor) -> str:
    """Whoever gave the reference that stands cannot also vouch for it."""
    events = AuditEvent.of(person.merchant).filter(
        subject=leg.case_id, kind__in=["payout_recorded", "payout_corrected"], data__leg=leg.pk
    )
    recorder = events.order_by("sequence").values_list("actor", flat=True).last()
    if recorder == person.pk and not leg.proposal.self_approval:
        return "Someone else must confirm a payout that you recorded."
    return ""


def confirm_payout(case: Case, leg_id: str, *, reference: str, by: Actor) -> None:
    """`reference` is the one that they checked."""
    with open_case(case, by=by) as file:
        leg = _awaited(file, leg_id, by)
        if not leg.gateway_reference:
            raise Conflict("Record the payout's reference first.")
        if why_not := why_not_confirm(leg, by):
            raise Forbidden(why_not)
        if reference != leg.gateway_reference:
            raise Conflict(f"Its reference is now {leg.gateway_reference}. Check that one.")
        verify_leg(file, leg)
        file.settle()
        consequences.flag_if_overdrawn(file.step, file.payment_of(leg))
        prompt_defences(file.step, file.scope, file.payment_of(leg))
        payout_task.describe(file)


def fail_payout(case: Case, leg_id: str, *, note: str, by: Actor) -> None:
    if not note.strip():
        raise Invalid("Say why it could not be paid.", field="note")
    with open_case(case, by=by) as file:
        fail_leg(file, _awaited(file, leg_id, by), "The manual payout could not be made.")
        file.add_note(note)
        payout_task.describe(file)


def _awaited(file: CaseFile, leg_id: str, person: Actor) -> Leg:
    require_role(person, Role.FINANCE, Role.ADMIN)
    for leg in payout_task.owed(file):
        if leg.pk == leg_id:
            return leg
    raise Conflict("No such payout is waiting.", code="closed")
