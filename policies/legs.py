"""Divide a refund between payments, and its parts between the legs."""

from core.money import allocate
from policies.document import Split
from policies.facts import Destination, Facts, Tender
from policies.results import LegKind, Part, PlannedLeg
from policies.worksheet import Worksheet


def room_by_tender(facts: Facts, currency: str, named: str | None) -> list[int]:
    """Return what each tender can refund. Naming an invoice's charge keeps its credit in."""
    return [
        max(tender.available_minor, 0)
        if tender.currency == currency
        and (named in (None, tender.reference) or tender.credit_balance)
        else 0
        for tender in facts.tenders
    ]


def without_credit_balance(amounts: list[int], tenders: tuple[Tender, ...]) -> list[int]:
    return [0 if t.credit_balance else minor for t, minor in zip(tenders, amounts, strict=True)]


def divide(minor: int, room: list[int], tenders: tuple[Tender, ...], split: Split) -> list[int]:
    """Divide an amount that fits among the tenders, sparing authorisations if captures suffice.

    A credit balance gets back only what the other payments cannot bear.
    """
    money = without_credit_balance(room, tenders)
    if minor > sum(money):
        return _fill_first(minor, money, room)
    room = money
    captured = [0 if t.uncaptured else left for t, left in zip(tenders, room, strict=True)]
    if minor <= sum(captured):
        room = captured
    if split in ("hold", "pro_rata"):
        return allocate(minor, room)
    goes_first = split == "manual_first"
    first = [r if t.manual == goes_first else 0 for t, r in zip(tenders, room, strict=True)]
    return _fill_first(minor, first, room)


def _fill_first(minor: int, first: list[int], room: list[int]) -> list[int]:
    then = [left - taken for left, taken in zip(room, first, strict=True)]
    first_minor = min(minor, sum(first))
    both = zip(allocate(first_minor, first), allocate(minor - first_minor, then), strict=True)
    return [early + late for early, late in both]


def plan_legs(
    sheet: Worksheet, shares: list[int], facts: Facts, *, bonus_minor: int
) -> tuple[PlannedLeg, ...]:
    """Plan a leg for each share. Its parts sum to its amount and bonus, and none loses a cent."""
    if not any(shares):
        return ()
    left = {key: minor for key, minor in sheet.parts.items() if minor > 0}
    fees = allocate(sheet.kept_minor, shares)
    bonuses = allocate(bonus_minor, without_credit_balance(shares, facts.tenders))
    legs = []
    for index, (minor, fee, bonus) in enumerate(zip(shares, fees, bonuses, strict=True)):
        if not minor:
            continue
        taken = dict(zip(left, allocate(minor + fee, list(left.values())), strict=True))
        left = {key: left[key] - taken[key] for key in left}
        taken["kept_fee", "", ""] = -fee
        taken["credit_bonus", "", ""] = bonus
        kind = _kind(facts.tenders[index], facts.ask.destination)
        parts = tuple(
            Part(kind=part, amount_minor=part_minor, rate=rate, country=country)
            for (part, rate, country), part_minor in taken.items()
            if part_minor and kind != "cancellation"
        )
        legs.append(
            PlannedLeg(tender=index, kind=kind, amount_minor=minor, bonus_minor=bonus, parts=parts)
        )
    return tuple(legs)


def _kind(tender: Tender, destination: Destination) -> LegKind:
    if tender.uncaptured:
        return "cancellation"
    if destination == "store_credit":
        return "store_credit"
    if tender.manual:
        return "manual"
    return "store_credit" if tender.credit_balance else "refund"
