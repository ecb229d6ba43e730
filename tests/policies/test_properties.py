"""What must hold for any order, in any sequence of returns, concessions and withdrawals."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from core.money import allocate
from policies.assessing import assess
from policies.balances import order_discount_shares, price_minor
from policies.facts import Shipping, Tax
from policies.sales import total_minor, units_left, validate_sale
from tests.policies.stories import OPEN, Story, failed, line, parts, policy, sale, tender, units

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)

PROMOTIONS = "promotions: [{name: a, min_quantity: 3}, {name: b, level: order, min_spend: 9 USD}]"
POLICIES = [
    OPEN,
    policy("restocking_fee: 12.5%, shipping: always, shipping_max: 2.00 USD"),
    policy("restocking_fee: {per_unit: 0.30 USD}, return_label_fee: 1.00 USD, shipping: never"),
    policy("discounts: take_back, restocking_fee: 5%", PROMOTIONS),
    policy("", "several_payments: manual_first\nstore_credit: {bonus: 7%}"),
]
prices = st.integers(0, 9) | st.integers(0, 5000)
percents = st.sampled_from([0, 0, 10, 33, 100])
rates = st.lists(st.sampled_from([7, 19, 25]), max_size=2)
moves = st.lists(
    st.tuples(
        st.sampled_from(["units", "units", "amount", "credit", "shipping", "rest", "withdraw"]),
        st.integers(0, 3000),
        st.sampled_from(POLICIES),
    ),
    max_size=8,
)


def taxes(minor, percentages):
    return tuple(Tax(amount_minor=minor * rate // 100, rate=f"{rate}%") for rate in percentages)


@st.composite
def sales(draw):
    lines = []
    for index in range(draw(st.integers(1, 4))):
        price, quantity = draw(prices), draw(st.integers(1, 7))
        discount = price * quantity * draw(percents) // 100
        lines.append(line(price, quantity, id=str(index), discount_minor=discount))
    order = sale(*lines, discount_minor=sum(map(price_minor, lines)) * draw(percents) // 100)
    taxed = tuple(
        replace(goods, taxes=taxes(price_minor(goods) - off, draw(rates)))
        for goods, off in zip(lines, order_discount_shares(order), strict=True)
    )
    postage = draw(prices)
    shipping = Shipping(amount_minor=postage, taxes=taxes(postage, draw(rates)))
    order = replace(order, lines=taxed, shipping=shipping, tax_included=draw(st.booleans()))
    validate_sale(order)
    return order


@st.composite
def stories(draw):
    order = draw(sales())
    paid = allocate(total_minor(order), draw(st.lists(st.integers(1, 9), min_size=1, max_size=3)))
    return Story(order, *(tender(m, f"ch_{n}", manual=n == 1) for n, m in enumerate(paid)))


def play(story, move, number, terms):
    story.policy = terms
    if move == "withdraw":
        del story.plans[number % 3 : number % 3 + 1]
        return
    ask = {
        "units": {"lines": units(number % 3 + 1, of=str(number % len(story.sale.lines)))},
        "amount": {"amount_minor": number},
        "credit": {"amount_minor": number, "destination": "store_credit"},
        "shipping": {"shipping": True},
        "rest": {},
    }[move]
    facts = story.facts(**ask)
    assessment = assess(terms, facts)
    assert assess(terms, replace(facts, used=facts.used[::-1])) == assessment
    assert (assessment.plan is None) == ("refuse" in failed(assessment).values())
    if assessment.plan:
        assert_sound(assessment.plan, facts)
        story.plans.append(assessment.plan)


def assert_sound(plan, facts):
    assert plan.amount_minor >= 0
    assert sum(step.amount_minor for step in plan.working) == plan.amount_minor
    assert sum(leg.amount_minor for leg in plan.legs) == plan.amount_minor
    for leg in plan.legs:
        assert 0 < leg.amount_minor <= facts.tenders[leg.tender].available_minor
        assert sum(part.amount_minor for part in leg.parts) == leg.amount_minor + leg.bonus_minor
        assert all((part.amount_minor < 0) == (part.kind == "kept_fee") for part in leg.parts)
    for portion in plan.usage.portions:
        assert min(portion.units, portion.net_minor, *portion.taxes_minor) >= 0


def finish(story):
    play(story, "rest", 0, OPEN)
    assert story.quote().plan is None


@seeded
@given(stories(), moves)
def test_refunds_and_kept_fees_sum_to_what_was_paid(story, sequence):
    for move in sequence:
        play(story, *move)
    finish(story)
    working = [step for plan in story.plans for step in plan.working]
    kept = -sum(step.amount_minor for step in working if step.rule.endswith("_fee"))
    assert sum(plan.amount_minor for plan in story.plans) + kept == total_minor(story.sale)


@seeded
@given(stories(), moves)
def test_every_tax_goes_back_exactly_as_it_was_charged(story, sequence):
    for move, number, _ in sequence:
        play(story, move, number, OPEN)
    finish(story)
    charged = [tax for item in (*story.sale.lines, story.sale.shipping) for tax in item.taxes]
    refunded = parts(*story.plans)
    for rate in ("7%", "19%", "25%"):
        assert refunded.get(rate, 0) == sum(t.amount_minor for t in charged if t.rate == rate)
    assert sum(refunded.values()) == total_minor(story.sale)


@seeded
@given(stories(), moves, sales(), st.integers(0, 2000))
def test_a_rewritten_order_and_an_outside_refund_break_nothing(story, sequence, rewritten, outside):
    for move in sequence[:4]:
        play(story, *move)
    first = replace(rewritten.lines[0], returned_elsewhere=outside % 2)
    story.sale = replace(rewritten, lines=(first, *rewritten.lines[1:]))
    story.tenders[0] = tender(story.tenders[0].paid_minor, "ch_0", outside=outside)
    for move in [*sequence[4:], ("rest", 0, OPEN)]:
        play(story, *move)
    assert min(units_left(story.sale, story.used).values()) >= 0
