"""Promise 3: what clients were issued, added up afresh, is inside the limits that they had."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from approvals.bounds import TEST_MONEY
from approvals.models import Approval, DailyTotal, MerchantTotal
from core.models import Merchant
from core.modes import Mode
from policies.models import PolicyVersion
from policies.versions import rules_of
from refunddesk.verification.scan import AFTER_FIRST_RELEASE, BATCH, Finding, money
from refunds.models import Leg, LegState
from refunds.modes import is_test_payment

_APART = (Mode.LIVE, Mode.TEST)
"""Each kind of money is held to the limits by itself."""


def _limit(bounds: Any, name: str) -> int | None:
    """Malformed bounds are reported with their approval."""
    limit = bounds.get(name) if isinstance(bounds, dict) else None
    return limit if isinstance(limit, int) else None


def per_order(merchant: Merchant) -> Iterator[Finding]:
    """Each automatic leg, with those before it on its order, fits the limit it was issued under."""
    legs = Leg.of(merchant).filter(
        state__in=Leg.HOLDING, proposal__approval__source=Approval.Source.CLIENT
    )
    on_orders = legs.filter(case__order__isnull=False)
    for place, rows in (
        *(("case__order", mode.select(on_orders, is_test_payment("payment__"))) for mode in _APART),
        ("payment", legs.filter(case__order=None)),
    ):
        issued = rows.order_by(place, "proposal__approval").values_list(
            place, "case", "amount_minor", "currency", "proposal__approval__bounds"
        )
        for _, together in groupby(issued.iterator(BATCH), itemgetter(0)):
            total_minor = 0
            for _, case, minor, currency, bounds in together:
                total_minor += minor
                if (limit := _limit(bounds, "per_refund")) is not None and total_minor > limit:
                    total, most = money(total_minor, currency), money(limit, currency)
                    yield case, f"It brings automatic refunds here to {total}, over {most}."
    yield from _over_reason_caps(merchant)


def _over_reason_caps(merchant: Merchant) -> Iterator[Finding]:
    """Find refunds issued above their reason's cap. Version 0.1.0 capped only bare amounts."""
    issued = Approval.of(merchant).filter(AFTER_FIRST_RELEASE, source=Approval.Source.CLIENT)
    rows = issued.values_list(
        *("proposal__case", "proposal__case__asked__reason", "proposal__assessment__policy"),
        *("proposal__amount_minor", "proposal__currency"),
    )
    policies = {version.pk: rules_of(version) for version in PolicyVersion.of(merchant)}
    for case, reason, version, minor, currency in rows.iterator(BATCH):
        policy = policies.get(version)
        terms = policy.reasons.get(str(reason)) if policy else None
        rule = terms.amount_only if terms else None
        caps = (
            (cap.minor(currency) for cap in (rule.max, rule.max_per_order) if cap) if rule else ()
        )
        if (cap_minor := min((cap or 0 for cap in caps), default=minor)) < minor:
            issued_for, most = money(minor, currency), money(cap_minor, currency)
            yield case, f"It was issued {issued_for}, over its reason's cap of {most}."


def _counted(merchant: Merchant, mode: Mode) -> QuerySet[Approval]:
    """Issued approvals that use their day's allowance. A failure does not give it back."""
    released = Leg.all_merchants.filter(
        Q(state=LegState.VOID, failure=""), proposal=OuterRef("proposal")
    )
    issued = Approval.of(merchant).filter(~Exists(released), source=Approval.Source.CLIENT)
    return mode.select(issued, Q(bounds__has_key=TEST_MONEY))


def per_day(merchant: Merchant) -> Iterator[Finding]:
    for counted in (_counted(merchant, mode) for mode in _APART):
        whose = "proposal__case__requester__name"
        for client, date, total, most in _days_over(counted, whose, "per_day"):
            yield client, f"It was issued {total} on {date}, over its daily limit of {most}."
        for slug, date, total, most in _days_over(counted, "merchant__slug", "cap"):
            yield slug, f"Its clients were issued {total} on {date}, over its daily cap of {most}."
    issued = Approval.of(merchant).filter(AFTER_FIRST_RELEASE, source=Approval.Source.CLIENT)
    for case, bounds in issued.values_list("proposal__case", "bounds").iterator(BATCH):
        if _limit(bounds, "per_day") is None and _limit(bounds, "cap") is None:
            yield case, "It was issued with neither a daily limit nor a daily cap."


def _days_over(
    counted: QuerySet[Approval], whose: str, limit_name: str
) -> Iterator[tuple[str, ...]]:
    """Whichever was issued last saw all the others, so the day fits its highest limit."""
    day = (whose, "day", "proposal__currency")
    issued = counted.order_by(*day).values_list(*day, "proposal__amount_minor", "bounds")
    for (name, date, currency), rows in groupby(issued.iterator(BATCH), itemgetter(0, 1, 2)):
        total_minor, limits = 0, set()
        for *_, minor, bounds in rows:
            total_minor += minor
            limits.add(_limit(bounds, limit_name))
        if None not in limits and total_minor > (limit := max(n or 0 for n in limits)):
            yield name, str(date), money(total_minor, currency), money(limit, currency)


def daily_totals(merchant: Merchant) -> Iterator[Finding]:
    for mode in _APART:
        yield from _client_totals(merchant, mode)
        yield from _merchant_totals(merchant, mode)


def _merchant_totals(merchant: Merchant, mode: Mode) -> Iterator[Finding]:
    days = _counted(merchant, mode).values_list("day", "proposal__currency")
    due = {(day, code): int(n) for day, code, n in days.annotate(Sum("proposal__amount_minor"))}
    kept = {(t.day, t.currency): t.issued_minor for t in mode.select(MerchantTotal.of(merchant))}
    for day, currency in sorted({*due, *kept}):
        shown, issued = (money(sums.get((day, currency), 0), currency) for sums in (kept, due))
        if shown != issued:
            yield (
                merchant.slug,
                f"Its total for {day} is {shown}, but its clients were issued {issued}.",
            )


def _client_totals(merchant: Merchant, mode: Mode) -> Iterator[Finding]:
    days = _counted(merchant, mode).values(
        "day", client=F("proposal__case__requester"), currency=F("proposal__currency")
    )
    totals = mode.select(DailyTotal.of(merchant))
    kept = totals.filter(
        actor=OuterRef("client"), day=OuterRef("day"), currency=OuterRef("currency")
    )
    summed = days.annotate(
        name=F("proposal__case__requester__name"), due_minor=Sum("proposal__amount_minor")
    ).annotate(kept_minor=Coalesce(Subquery(kept.values("issued_minor")), 0))
    for row in summed.iterator(BATCH):
        if row["kept_minor"] != row["due_minor"]:
            shown, due = (money(int(row[n]), row["currency"]) for n in ("kept_minor", "due_minor"))
            yield row["name"], f"Its total for {row['day']} is {shown}, but it was issued {due}."
    behind = _counted(merchant, mode).filter(
        proposal__case__requester=OuterRef("actor"),
        day=OuterRef("day"),
        proposal__currency=OuterRef("currency"),
    )
    baseless = totals.filter(~Exists(behind)).exclude(issued_minor=0).select_related("actor")
    for total in baseless.iterator(BATCH):
        shown = money(total.issued_minor, total.currency)
        yield total.actor.name, f"Its total for {total.day} is {shown}, but it was issued nothing."
