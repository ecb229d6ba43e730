"""A reviewer changes the lines or the amount. That makes a new version, and approves nothing."""

from collections.abc import Sequence
from dataclasses import replace

from approvals.staff import DECIDERS
from core import stored
from core.errors import Conflict, Invalid
from core.models import Actor
from core.money import Money
from core.roles import require_role
from policies.facts import Ask, AskedLine
from policies.results import Plan
from refunds.models import Case, LegState
from workflows.advance.revalidate import plan_changes, reassess, repropose
from workflows.case_file import CaseFile
from workflows.evaluation import Evaluation
from workflows.propose import assignment
from workflows.review.decisions import open_seen_version


def revise(
    case: Case,
    *,
    digest: str,
    lines: Sequence[AskedLine] = (),
    shipping: bool = False,
    amount_minor: int | None = None,
    note: str = "",
    by: Actor,
) -> Case:
    """Price the case anew with a reviewer's items or amount, and store that as a new version.

    With items, an amount takes the place of their price. With neither, all that remains is priced.
    The reason stays, since it decides who must approve.
    """
    require_role(by, *DECIDERS)
    with open_seen_version(case, digest, by=by) as file:
        assignment.quorum_of(file).authorities_to_decide(by.pk)
        if file.proposal.remainder or any(leg.duplicate for leg in file.legs(LegState.WAITING)):
            raise Conflict("This amount is owed as a whole, so it cannot be revised.", code="whole")
        if file.context.stray_refunds:
            raise Conflict("Settle the refund that is missing from our records first.")
        ask = _with_items(file.case.ask, lines, shipping=shipping)
        if amount_minor is not None and not ask.names_items:
            ask = replace(ask, amount_minor=amount_minor, currency=file.proposal.currency)
        evaluation, plan = _priced(file, ask)
        if amount_minor is not None and amount_minor != plan.amount_minor:
            evaluation = _adjusted(file, ask, plan, amount_minor)
        if not plan_changes(file, evaluation):
            raise Invalid("This is what is proposed already.", code="unchanged")
        file.record("revised", was=str(file.proposal.amount))
        file.add_note(note)
        repropose(file, evaluation, ["A reviewer revised the request."])
    return file.case


def _with_items(ask: Ask, lines: Sequence[AskedLine], *, shipping: bool) -> Ask:
    """Replace the items asked for. A line keeps its stated conditions, on which fees depend."""
    stated = [*ask.lines]
    revised = []
    for line in lines:
        units, own = line.quantity, [old for old in stated if old.line == line.line]
        for old in own[:-1]:
            if taken := min(units, old.quantity):
                revised.append(replace(old, quantity=taken))
                units -= taken
        if units:
            revised.append(replace(own[-1] if own else line, quantity=units))
    return replace(
        ask,
        lines=tuple(revised),
        shipping=shipping,
        amount_minor=None,
        currency=None,
        adjustment_minor=0,
    )


def _priced(file: CaseFile, ask: Ask) -> tuple[Evaluation, Plan]:
    file.case.revision = stored.dump(ask)
    evaluation = reassess(file)
    if evaluation.plan is None:
        refusal = evaluation.deciding.detail if evaluation.deciding else "It cannot be priced."
        raise Invalid(refusal, code=evaluation.code)
    return evaluation, evaluation.plan


def _adjusted(file: CaseFile, ask: Ask, priced: Plan, amount_minor: int) -> Evaluation:
    evaluation, plan = _priced(
        file, replace(ask, adjustment_minor=amount_minor - priced.amount_minor)
    )
    if plan.amount_minor != amount_minor:
        most = Money(plan.amount_minor, plan.currency)
        message = f"These items come to {most} at most. Add items, or name none."
        raise Invalid(message, field="amount")
    return evaluation
