"""Queue and run a case's tasks in its order's shop. Neither moves money."""

import uuid
from collections import Counter

from connectors.gateway import Goods, Units
from connectors.shop import Shop
from core.money import Money
from refunddesk.integration_tasks import tasks
from refunddesk.integration_tasks.models import IntegrationTask
from refunddesk.integration_tasks.tasks import Done, NeedsPerson, Result, Skipped
from refunddesk.shops import goods, order_sync
from refunds.models import Case, CaseState, Leg, LegKind, LegState, Proposal
from refunds.models.shop_copy import ShopCopy
from workflows.case_file import open_case
from workflows.connections import use_connector
from workflows.events import CaseChanged

_NOT_THE_SHOPS = "The order has since been replaced by one that did not come from the shop."


def queue_shop_tasks(change: CaseChanged) -> None:
    case = change.case
    copy, proposal = change.context.order.shop_copy if change.context.order else None, case.proposal
    if copy is None or proposal is None:
        return
    shop = next(connection for connection in change.connections if connection.pk == copy.connection)
    for_goods = bool(proposal.lines or case.ask.shipping) and not proposal.remainder
    if for_goods and case.state in (CaseState.PROPOSED, CaseState.WAITING, CaseState.APPROVED):
        tasks.add(change.uow, case, IntegrationTask.Kind.COMPARE_AMOUNT, shop, proposal.pk)
    if case.state == CaseState.VERIFIED:
        tasks.add(change.uow, case, IntegrationTask.Kind.UPDATE_SHOP, shop)


def update_shop(task: IntegrationTask) -> Result:
    """Tag the order and record the refunded goods, reading first so that none is recorded twice."""
    order = task.case.order
    copy = order_sync.refresh(order).shop_copy if order else None
    if order is None or copy is None:
        return NeedsPerson(_NOT_THE_SHOPS)
    with use_connector(task.connection, Shop) as shop:
        with open_case(task.case) as file:
            case, paid = file.case, file.legs(LegState.VERIFIED)
            missing = goods.unrecorded(file.context, case, copy, shop).units
            elsewhere = any(
                leg.by_hand or file.payment_of(leg).connection_id != copy.connection for leg in paid
            )
        if case.state != CaseState.VERIFIED:
            return NeedsPerson("The refund is no longer confirmed, so the shop was not told.")
        # The tag first: it is all that warns the shop's staff not to pay the customer again.
        shop.tag(copy.id, paid_elsewhere=elsewhere)
        if missing:
            key = str(uuid.uuid5(uuid.NAMESPACE_OID, repr((task.pk, missing))))
            stocked = sum(units.quantity for units in missing if units.restock != "no")
            tasks.remember(task, restocked=stocked)
            shop.record(copy.id, Goods(missing), case=case.pk, currency=order.currency, key=key)
    return _describe(case, copy, task.memo.get("restocked", 0))


def _describe(case: Case, copy: ShopCopy, restocked: int) -> Result:
    due = goods.units_paid_for(case)
    removed = Counter({name: line.removed for name, line in copy.lines.items()})
    if lacking := (_beyond_the_shop(due, case, copy) - removed).total():
        return NeedsPerson(
            f"The shop had already refunded {lacking} of the {due.total()} units, so the customer"
            " may have been paid twice."
        )
    stock = f" and {restocked} back in stock" if restocked else ""
    return Done(f"Tagged, with {due.total()} marked as refunded{stock}." if due else "Tagged.")


def _beyond_the_shop(units: Counter[str], case: Case, copy: ShopCopy) -> Counter[str]:
    """Return the units that the shop neither has for this case nor would take."""
    room = Counter({name: line.unrefunded for name, line in copy.lines.items()})
    return units - room - Counter(copy.recorded.get(case.pk, {}))


def compare_amount(task: IntegrationTask) -> Result:
    """Compare our amount with the shop's own, leaving out the fees that we keep."""
    case = task.case
    proposal: Proposal = case.proposals.get(pk=task.key)
    copy = case.order.shop_copy if case.order else None
    if copy is None or case.proposal_id != proposal.pk or case.state in Case.ABANDONED:
        return Skipped(f"Version {proposal.version} no longer stands.")
    legs: list[Leg] = list(proposal.legs.all())
    if any(leg.kind == LegKind.CANCELLATION for leg in legs):
        return Skipped("The payment is cancelled, so there is no amount to compare.")
    if _beyond_the_shop(Counter(proposal.lines), case, copy):
        return Skipped("The shop no longer has all these units, so it suggests no amount.")
    kept = -sum(p["amount_minor"] for leg in legs for p in leg.parts if p["kind"] == "kept_fee")
    units = tuple(Units(line=line, quantity=n) for line, n in sorted(proposal.lines.items()))
    with use_connector(task.connection, Shop) as shop:
        asked = Goods(units, goods.covers_shipping(case, legs))
        theirs = Money(shop.price_minor(copy.id, asked, case=case.pk), proposal.currency)
    ours = Money(proposal.amount_minor + kept, proposal.currency)
    fees = f", before the {Money(kept, proposal.currency)} that we keep" if kept else ""
    if theirs == ours:
        return Done(f"{shop.title} also comes to {ours}{fees}.")
    warning = f"{shop.title} suggests {theirs} for this refund. We come to {ours}{fees}."
    tasks.remember(task, warning=warning)
    return Done(warning)
