"""Work out how much is due for a request. Which payments bear it is left to `legs`."""

from functools import partial

from policies.balances import Balances, left_minor, spread
from policies.conversion import Rate, convert
from policies.document import Promotion, Reason
from policies.facts import Facts, Sale
from policies.fees import adjust, keep_fees, keep_fees_without_order
from policies.goods import asked_goods, check_receipt, goods_as_received
from policies.results import Check
from policies.returns import price_return
from policies.shortfalls import Paid, Refundable, apply_payments
from policies.worksheet import Returned, Worksheet


def refund_currency(facts: Facts) -> str:
    """Return the order's currency, unless nothing was paid in it: money goes back as it came."""
    paid_in = [tender.currency for tender in facts.tenders]
    if facts.sale and (not paid_in or facts.sale.currency in paid_in):
        return facts.sale.currency
    return paid_in[0] if paid_in else facts.ask.currency or "USD"


def price_payment(facts: Facts, reason: Reason) -> Worksheet:
    """Price a refund of a payment that has no order, so that nothing is known of goods or tax."""
    sheet, ask = Worksheet(refund_currency(facts)), facts.ask
    own = (tender for tender in facts.tenders if tender.currency == sheet.currency)
    left = sum(max(tender.available_minor - tender.kept_fee_minor, 0) for tender in own)
    if ask.names_items:
        sheet.obstacle = "The payment has no order, so it has no lines or shipping to refund."
    elif ask.amount_minor is not None:
        sheet.add("unallocated", "Amount asked for", ask.amount_minor, "as_requested")
    else:
        sheet.add("unallocated", "All that remains of the payment", left, "what_remains")
    if not sheet.amount_minor:
        sheet.obstacle = sheet.obstacle or "There is nothing to refund."
    elif sheet.amount_minor > left:
        sheet.obstacle = (
            f"{sheet.money(sheet.amount_minor)} was asked for, "
            f"and {sheet.money(left)} remains of the payment after the fees kept."
        )
    else:
        keep_fees_without_order(sheet, reason, facts)
        adjust(sheet, ask.adjustment_minor)
    return sheet


def price_order(
    sale: Sale, balances: Balances, facts: Facts, reason: Reason, promotions: tuple[Promotion, ...]
) -> tuple[Worksheet, Check | None]:
    """Price a refund on an order, and check how the goods received compare with the request."""
    ask, currency = facts.ask, refund_currency(facts)
    rate = None if currency == sale.currency else Rate.of(sale, facts, currency)
    paid = rate.paid(sale, facts) if rate else Paid.of(sale, facts)
    refundable = apply_payments(sale, balances, paid, names_items=ask.names_items)
    receipt = None
    if ask.is_bare_amount:
        minor = ask.amount_minor or 0
        minor = max(rate.to_order(minor), 1) if rate else minor
        sheet = _price_concession(minor, refundable, sale.currency, reason, facts)
    else:
        sheet, receipt = _price_goods(sale, refundable, facts, reason, promotions)
    if rate:
        sheet = convert(sheet, rate, refundable, facts)
    adjust(sheet, ask.adjustment_minor)
    return sheet, receipt


def _price_goods(
    sale: Sale,
    refundable: Refundable,
    facts: Facts,
    reason: Reason,
    promotions: tuple[Promotion, ...],
) -> tuple[Worksheet, Check | None]:
    price = partial(price_return, sale=sale, facts=facts, reason=reason, promotions=promotions)
    asked = asked_goods(facts.ask, refundable.balances)
    as_asked = price(asked, refundable)
    if facts.received is None or not as_asked.returned or as_asked.obstacle:
        return as_asked, None
    sheet = price(goods_as_received(asked, facts.received), refundable)
    if not sheet.returned:
        sheet.obstacle = ""  # the wrong goods came back, which is for a person to settle
    same_amount = sheet.amount_minor == as_asked.amount_minor
    return sheet, check_receipt(asked, facts.received, same_amount=same_amount)


def _price_concession(
    amount_minor: int, refundable: Refundable, currency: str, reason: Reason, facts: Facts
) -> Worksheet:
    sheet = Worksheet(currency)
    balances, overpaid_minor, owed_minor = refundable
    room_minor = overpaid_minor + max(left_minor(balances) - owed_minor, 0)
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
        sheet.add_line("Amount asked for", rest_minor, "as_requested")
        shares = []
        for balance, value in spread(rest_minor, balances):
            sheet.add_parts("goodwill", balance, value)
            sheet.portions.append(balance.portion(value))
            if balance.line:
                shares.append(Returned(balance.line, 0, "", 0, value))
        keep_fees(sheet, shares, reason, facts)
    return sheet
