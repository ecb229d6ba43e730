"""From what was asked to how much is due. Which payments bear it is left to `legs`."""

from policies.balances import Balances, left_minor, lowered, spread
from policies.document import Promotion, Reason
from policies.facts import Facts, Sale
from policies.goods import asked_goods, check_receipt, goods_as_received
from policies.results import Check
from policies.returns import price_return
from policies.sales import paid_toward_minor, total_minor
from policies.worksheet import Worksheet


def refund_currency(facts: Facts) -> str:
    """The order's, unless nothing was paid in it: money goes back as it came."""
    paid_in = [tender.currency for tender in facts.tenders]
    if facts.sale and (not paid_in or facts.sale.currency in paid_in):
        return facts.sale.currency
    return paid_in[0] if paid_in else facts.ask.currency or "USD"


def price_payment(facts: Facts, currency: str) -> Worksheet:
    """Without an order to go by, nothing is known of goods or tax."""
    sheet = Worksheet(currency)
    ask = facts.ask
    if ask.names_items:
        sheet.obstacle = "The payment has no order, so it has no lines or shipping to refund."
    elif ask.amount_minor is not None:
        sheet.add("unallocated", "Amount asked for", ask.amount_minor, "as_requested")
    else:
        left = sum(max(t.available_minor, 0) for t in facts.tenders if t.currency == currency)
        sheet.add("unallocated", "All that remains of the payment", left, "what_remains")
    if not sheet.amount_minor and not sheet.obstacle:
        sheet.obstacle = "There is nothing to refund."
    return sheet


def price_order(
    sale: Sale, balances: Balances, facts: Facts, reason: Reason, promotions: tuple[Promotion, ...]
) -> tuple[Worksheet, Check | None]:
    """The calculation, and how the goods received compare with it."""
    ask, currency = facts.ask, refund_currency(facts)
    surplus_minor = 0
    if currency == sale.currency and not ask.names_items:
        outside = sum(t.unexplained_minor for t in facts.tenders if t.currency == currency)
        paid = paid_toward_minor(sale, facts.tenders, facts.used)
        surplus_minor = paid - outside - total_minor(sale)
        balances = lowered(balances, max(-surplus_minor, 0))
    if ask.is_bare_amount:
        if currency != sale.currency:
            return price_payment(facts, currency), None
        amount_minor, overpaid_minor = ask.amount_minor or 0, max(surplus_minor, 0)
        return _price_concession(amount_minor, overpaid_minor, balances, currency), None

    asked = asked_goods(ask, balances)
    sheet = price_return(
        asked, balances, sale=sale, facts=facts, reason=reason, promotions=promotions
    )
    receipt = None
    if facts.received is not None and sheet.returned and not sheet.obstacle:
        asked_minor = sheet.amount_minor
        goods = goods_as_received(asked, facts.received)
        sheet = price_return(
            goods, balances, sale=sale, facts=facts, reason=reason, promotions=promotions
        )
        if not sheet.returned:
            sheet.obstacle = ""  # the wrong goods came back, which is for a person to settle
        same_amount = sheet.amount_minor == asked_minor
        receipt = check_receipt(asked, facts.received, same_amount=same_amount)
    if currency != sale.currency:
        sheet = _in_currency_paid(sheet, sale, facts, currency)
    return sheet, receipt


def _price_concession(
    amount_minor: int, overpaid_minor: int, balances: Balances, currency: str
) -> Worksheet:
    sheet = Worksheet(currency)
    room_minor = overpaid_minor + left_minor(balances)
    if not 0 < amount_minor <= room_minor:
        sheet.add("unallocated", "Amount asked for", amount_minor, "as_requested")
        sheet.obstacle = (
            f"{sheet.money(amount_minor)} was asked for, "
            f"and {sheet.money(room_minor)} remains of the order."
        )
        return sheet
    sheet.overpayment_minor = min(amount_minor, overpaid_minor)
    sheet.add("unallocated", "Paid above the order's total", sheet.overpayment_minor, "overpayment")
    if rest_minor := amount_minor - sheet.overpayment_minor:
        sheet.show("Amount asked for", rest_minor, "as_requested")
        for balance, value in spread(rest_minor, balances):
            sheet.book("goodwill", balance, value)
            sheet.portions.append(balance.portion(value))
    return sheet


def _in_currency_paid(sheet: Worksheet, sale: Sale, facts: Facts, currency: str) -> Worksheet:
    """The same share of the payments as of the order, rounded down. `order_total` holds it."""
    total = total_minor(sale)
    paid = sum(t.paid_minor - t.duplicate_minor for t in facts.tenders if t.currency == currency)
    converted = Worksheet(
        currency,
        portions=sheet.portions,
        returned=sheet.returned,
        obstacle=sheet.obstacle,
        shipping=sheet.shipping,
        unlisted=sheet.unlisted,
    )
    label = f"{sheet.money(sheet.amount_minor)} of the order's {sheet.money(total)}, as paid"
    minor = max(paid, 0) * sheet.amount_minor // (total or 1)
    converted.add("unallocated", label, minor, "share_of_payments")
    return converted
