from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from policies.facts import History, PastCase, Shipping
from policies.results import RequiredApprover
from tests.policies.stories import BOUGHT, Story, failed, line, policy, sale, tender, units

MUGS = sale(line(5000, 2))
DAY = timedelta(days=1)
LARGE = "{name: large, when: {amount_over: 60.00 USD}, require: [{role: finance}]}"


def test_with_no_policy_a_refund_is_priced_and_held_for_one_reviewer():
    quote = Story(MUGS, under=None).quote(units())
    assert (quote.plan.amount_minor, failed(quote)) == (5000, {"policy_in_force": "hold"})
    assert quote.quorum == (RequiredApprover(role="reviewer", count=1),)
    assert (quote.expires_after, quote.self_approval) == (2 * DAY, False)


def test_an_unknown_reason_is_held_and_never_repeated():
    quote = Story(MUGS).quote(reason="c17@example.com")
    assert (quote.plan.amount_minor, failed(quote)) == (10_000, {"reason": "hold"})
    assert "c17" not in repr(quote)


def test_every_check_runs_and_in_a_fixed_order():
    order = sale(line(5000, 2, tags=("final_sale",)), shipping=Shipping(amount_minor=500))
    terms = policy(
        "window_days: 0, order_status: [pending], shipping: never",
        f"risk: {{max_chargebacks: 0}}\napproval: {{rules: [{LARGE}]}}",
    )
    story = Story(order, tender(9000, outside=1), tender(9000, "ch_2"), under=terms)
    quote = story.quote(units(), shipping=True, amount_minor=1, currency="USD")
    assert " ".join(check.name for check in quote.checks) == (
        "original_instrument currency units_available within_capture order_total which_payment "
        "outside_refund amount_matches policy_in_force reason window order_status final_sale "
        "shipping chargebacks approval_rule"
    )


@pytest.mark.parametrize(
    ("timezone", "outcome"), [("America/New_York", {}), ("UTC", {"window": "hold"})]
)
def test_a_window_closes_at_the_merchants_midnight(timezone, outcome):
    story = Story(MUGS, under=policy("window_days: 30"), timezone=timezone)
    assert failed(story.quote(requested_at=datetime(2026, 4, 1, 3, 59, tzinfo=UTC))) == outcome


@pytest.mark.parametrize(
    ("start", "asked", "last_day"),
    [
        ("delivery", units(), 15),
        ("delivery", units(of="2"), 19),
        ("delivery", (), 15),
        ("last_delivery", units(), 19),
        ("purchase", units(of="2"), 10),
    ],
)
def test_where_a_window_starts(start, asked, last_day):
    late = line(100, id="2", delivered_at=BOUGHT + 9 * DAY)
    order = sale(line(100), late, delivered_at=BOUGHT + 5 * DAY)
    story = Story(order, under=policy(f"window_days: 10, window_from: {start}"))
    closes = BOUGHT + last_day * DAY
    assert failed(story.quote(asked, requested_at=closes)) == {}
    assert failed(story.quote(asked, requested_at=closes + DAY)) == {"window": "hold"}


def test_without_an_order_the_window_runs_from_the_payment():
    story = Story(None, tender(100), under=policy("window_days: 10"))
    assert failed(story.quote(requested_at=BOUGHT + 10 * DAY)) == {}
    assert failed(story.quote(requested_at=BOUGHT + 11 * DAY)) == {"window": "hold"}


def test_terms_that_need_an_order_are_not_skipped_for_lack_of_one():
    terms = policy("order_status: [delivered], restocking_fee: {per_unit: 0.05 USD}")
    story = Story(None, tender(100), under=terms)
    assert failed(story.quote()) == {"order_status": "hold", "order_needed": "hold"}


def test_the_wrong_status_is_held():
    terms = policy("order_status: [delivered]")
    assert failed(Story(MUGS, under=terms).quote()) == {}
    shipped = replace(MUGS, status="shipped")
    assert failed(Story(shipped, under=terms).quote()) == {"order_status": "hold"}


def test_final_sale_goods_are_held_unless_the_reason_covers_them():
    order, tags = sale(line(100, tags=("outlet",)), line(100, id="2")), "final_sale_tags: [outlet]"
    story = Story(order, under=policy("", tags))
    assert failed(story.quote()) == {"final_sale": "hold"}
    assert failed(story.quote(units(of="2"))) == {}
    assert failed(Story(order, under=policy("allow_final_sale: true", tags)).quote()) == {}


@pytest.mark.parametrize(
    ("terms", "allowed"),
    [
        ("", False),
        ("amount_only: {}", True),
        ("amount_only: {max: 25.00 USD}", True),
        ("amount_only: {max: 24.99 USD}", False),
        ("amount_only: {max: 99.00 EUR}", False),
        ("amount_only: {max_per_order: 35.00 USD}", True),
        ("amount_only: {max_per_order: 34.99 USD}", False),
    ],
)
def test_a_bare_amount_needs_a_rule(terms, allowed):
    story = Story(MUGS, under=policy(terms))
    story.refund(amount_minor=1000, reason="other")
    assert failed(story.quote(amount_minor=2500)) == ({} if allowed else {"amount_only": "hold"})


def test_deadlines_and_the_basis_come_from_the_policy():
    terms = policy(
        "window_days: 30, restocking_fee: 12.5%, shipping: never, refund_within_days: 14",
        "approval: {expires_after: 90m, self_approval: true}",
    )
    quote = Story(MUGS, under=terms).quote()
    assert quote.due_at == BOUGHT + 14 * DAY
    assert (quote.expires_after, quote.self_approval) == (timedelta(minutes=90), True)
    assert quote.basis == (
        "Ask within 30 days of delivery, or else purchase.",
        "The restocking fee is 12.5%.",
        "Shipping is not refunded.",
        "The refund is due within 14 days.",
    )


def past(hours_ago=1, **changes):
    alike = {"reason": "returned", "amount_minor": 10_000, "currency": "USD", "same_order": False}
    case = PastCase(requested_at=BOUGHT - timedelta(hours=hours_ago), **alike | changes)
    return History(cases=(case,))


@pytest.mark.parametrize(
    ("rule", "name", "suspect", "innocent"),
    [
        ("lookalike_hours: 24", "lookalike", past(24), past(25)),
        ("lookalike_hours: 24", "lookalike", past(), past(amount_minor=1)),
        ("lookalike_hours: 24", "lookalike", past(reason="x", same_order=True), past(reason="x")),
        ("max_refunds_per_customer_per_day: 1", "refunds_per_day", past(12), past(13)),
        ("max_per_reason_per_year: {returned: 1}", "repeated_reason", past(), past(reason="x")),
        ("max_chargebacks: 0", "chargebacks", History(chargebacks=1), History()),
        (
            "refund_rate: {over: 50%}",
            "refund_rate",
            History(orders=4, refunded_orders=2),
            History(orders=4, refunded_orders=1),
        ),
        (
            "refund_rate: {over: 10%, min_orders: 5}",
            "refund_rate",
            History(orders=5),
            History(orders=4),
        ),
    ],
)
def test_a_customers_history_can_hold_a_case(rule, name, suspect, innocent):
    terms = policy("", f"risk: {{{rule}}}")
    assert failed(Story(MUGS, under=terms, history=suspect).quote()) == {name: "hold"}
    assert failed(Story(MUGS, under=terms, history=innocent).quote()) == {}
    assert failed(Story(MUGS, history=suspect).quote()) == {}


def test_the_order_itself_can_hold_a_case():
    terms = policy("", "risk: {order_flags: [fraud], contradicted_by_delivery: [returned]}")
    quote = Story(replace(MUGS, flags=("fraud",)), under=terms).quote()
    assert failed(quote) == {"order_flag": "hold", "contradiction": "hold"}
    assert (
        failed(Story(replace(MUGS, flags=("gift",), status="shipped"), under=terms).quote()) == {}
    )


def test_splitting_a_refund_does_not_slip_under_a_rule():
    story = Story(MUGS, under=policy("", f"approval: {{rules: [{LARGE}]}}"))
    assert failed(story.quote(units())) == {}
    story.refund(units())
    assert failed(story.quote(units())) == {"approval_rule": "hold"}


def test_the_quorum_is_the_highest_count_for_each_role():
    pair = "{name: pair, require: [{role: finance, count: 2}, {role: admin}]}"
    quote = Story(MUGS, under=policy("", f"approval: {{rules: [{pair}, {LARGE}]}}")).quote()
    assert quote.quorum == (
        RequiredApprover(role="finance", count=2),
        RequiredApprover(role="admin", count=1),
    )


@pytest.mark.parametrize(
    ("when", "matches"),
    [
        ("amount_over: 99.99 USD", True),
        ("amount_over: 100.00 USD", False),
        ("amount_over: 500.00 EUR", True),
        ("reason: [returned]", True),
        ("account_type: [consumer]", True),
        ("account_type: [business]", False),
        ("exception: true", True),
        ("exception: false", False),
        ("risk: true", False),
        ("risk: false", True),
        ("requester: [helper]", True),
        ("requester: [shop]", False),
        ("requested_by: client", True),
        ("requested_by: person", False),
        ("paid_as: [refund]", True),
        ("paid_as: [manual, store_credit]", False),
        ("exception: true, risk: true", False),
    ],
)
def test_what_an_approval_rule_matches(when, matches):
    rule = f"{{name: it, when: {{{when}}}, require: [{{role: admin}}]}}"
    terms = policy("order_status: [pending]", f"approval: {{rules: [{rule}]}}")
    quote = Story(MUGS, under=terms, requester="helper").quote()
    assert ("approval_rule" in failed(quote)) == matches
    assert quote.quorum == (RequiredApprover(role="admin" if matches else "reviewer", count=1),)


def test_a_risk_hold_can_call_for_other_people():
    rule = "{name: risky, when: {risk: true}, require: [{role: finance}]}"
    terms = policy("", f"risk: {{lookalike_hours: 24}}\napproval: {{rules: [{rule}]}}")
    quote = Story(MUGS, under=terms, history=past()).quote()
    assert quote.quorum == (RequiredApprover(role="finance", count=1),)
