"""Ways to bring about each kind of follow-up."""

from tests.shop import charge_of


def in_doubt(shop):
    order = shop.sell()
    shop.sandbox.add_fault("error_before", charge_of(order))
    case = shop.request(order, units=1)
    shop.wait(minutes=10, rounds=6)
    return order, case


def declined(shop):
    order = shop.sell()
    shop.sandbox.add_fault("decline", charge_of(order))
    case = shop.request(order, units=1)
    shop.work()
    return order, case


def refunded_outside(shop, cents=5000):
    order = shop.sell()
    shop.sandbox.dashboard_refund(charge_of(order), cents)
    shop.deliver()
    shop.work()
    return order


def manual_payout(shop):
    paid = [{"connection": "manual", "reference": "bank-77", "amount": "100.00"}]
    case = shop.hold(shop.sell(payments=paid))
    shop.approve(case)
    shop.work()
    return case


def paused(shop):
    order = shop.sell()
    case = shop.request(order)
    shop.sandbox.replace_api_key("sk_test_another")
    shop.work()
    return order, case
