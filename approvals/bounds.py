"""Check whether a client may have a refund issued with no person, and keep its daily totals."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import F

from approvals.models import (
    Approval,
    Certificate,
    Client,
    DailyCap,
    DailyTotal,
    Limit,
    MerchantTotal,
)
from core.batched_reads import Rows, load_together
from core.errors import Unavailable
from core.models import Actor, Merchant
from core.modes import Mode
from core.money import Money
from core.unit_of_work import UnitOfWork
from core.writes import insert
from policies.results import Check
from refunds.models import GatewayRefund
from refunds.modes import is_test_payment

TEST_MONEY = "test_money"
"""An approval's bounds have this key if it counts against the totals of test money."""
COMMIT_SLACK = timedelta(minutes=1)
"""A change's time is taken before its transaction commits, maybe on another machine."""


class DailyLimitReached(Unavailable):
    """Another request took the rest of the day's limit first. Roll back and assess again."""


def no_daily_bound(name: str, currency: str) -> str:
    """Say why a limit per refund is not enough: refunds on other orders would have no end."""
    return (
        f"{name} has no daily limit in {currency}, and there is no daily cap,"
        f" so a person decides its refunds in {currency}."
    )


@dataclass(frozen=True, kw_only=True)
class RemainingLimit:
    """A requester's limits in one currency, and how much of each was used at one moment."""

    currency: str
    lacking: str  # why they cannot have anything issued, or ""
    per_refund_minor: int | None
    per_day_minor: int | None
    on_order_minor: int  # automatic refunds on this order so far, by any client
    today_minor: int
    # It is stored with each assessment, so a new field needs a default.
    cap_minor: int | None = None
    all_today_minor: int = 0  # by every client, if there is a cap
    discreet: bool = False  # a customer may read the checks, so they leave out the day's total
    live: bool = True  # test money has the same limits, and totals of its own

    @property
    def unbounded(self) -> bool:
        return self.per_refund_minor is None and self.per_day_minor is None

    @property
    def has_daily_bound(self) -> bool:
        return self.per_day_minor is not None or self.cap_minor is not None

    def checks(self, name: str, amount_minor: int) -> list[Check]:
        """Check an amount against the requester's authority, its limits and the daily cap."""
        authority = self.lacking or f"{name} is certified to depth 4."
        found = [Check.hold_unless(not self.lacking, "client_authority", authority)]
        today = "" if self.discreet else "today"
        for check, words, limit_minor, used_minor, where in (
            (
                "per_refund_limit",
                "limit per refund",
                self.per_refund_minor,
                self.on_order_minor,
                "on this order",
            ),
            ("daily_limit", "daily limit", self.per_day_minor, self.today_minor, today),
        ):
            if self.unbounded and not self.lacking:
                fits, detail = False, f"{name} has no limits set in {self.currency}."
            elif check == "daily_limit" and not (self.has_daily_bound or self.lacking):
                fits, detail = False, no_daily_bound(name, self.currency)
            elif limit_minor is None:
                fits, detail = True, f"No {words} applies in {self.currency}."
            else:
                fits, detail = self._fit(amount_minor, used_minor, limit_minor, words, where)
            found.append(Check.hold_unless(fits, check, detail))
        if self.cap_minor is not None:
            words = "merchant's daily cap"
            fits, detail = self._fit(amount_minor, self.all_today_minor, self.cap_minor, words, "")
            found.append(Check.hold_unless(fits, "merchant_daily_cap", detail))
        return found

    def _fit(
        self, amount_minor: int, used_minor: int, limit_minor: int, words: str, where: str
    ) -> tuple[bool, str]:
        """Say whether an amount fits, and why. With no `where`, the used part is not told."""
        fits = used_minor + amount_minor <= limit_minor
        amount, used, limit = (
            Money(n, self.currency) for n in (amount_minor, used_minor, limit_minor)
        )
        side = "within" if fits else "over"
        if not where:
            return fits, f"{amount} is {side} what is left of the {words} of {limit}."
        counted = f"{amount}, with {used} already issued {where}," if used_minor else amount
        return fits, f"{counted} is {side} the {words} of {limit}."


@dataclass(frozen=True, kw_only=True)
class Bounds:
    """A requester's authority to have one amount issued: its certificate and remaining limits."""

    actor: Actor
    amount: Money
    day: date
    certificate: Certificate | None
    reasons: list[str]
    remaining: RemainingLimit

    @property
    def checks(self) -> list[Check]:
        return self.remaining.checks(self.actor.name, self.amount.minor)

    def as_recorded(self) -> dict[str, object]:
        """Return the limits and totals that an approval stores."""
        return {
            "per_refund": self.remaining.per_refund_minor,
            "per_day": self.remaining.per_day_minor,
            "on_order": self.remaining.on_order_minor,
            "today": self.remaining.today_minor,
            "cap": self.remaining.cap_minor,
            "all_today": self.remaining.all_today_minor,
            "reasons": self.reasons,
            **({} if self.remaining.live else {TEST_MONEY: True}),
        }


def newest_certificate(client_id: int) -> Rows[Certificate]:
    """Select a client's newest certificate, which is the only one that counts."""
    return Rows(Certificate, "client_id = %s ORDER BY id DESC LIMIT 1", client_id)


class Allowance:
    """The rows that bound a requester on one day, ready to be read in one statement."""

    def __init__(self, actor: Actor, day: date) -> None:
        self.actor, self.day = actor, day
        self.client = Rows(Client, "actor_id = %s", actor.pk)
        self.certificate = newest_certificate(actor.pk)
        self.limits = Rows(Limit, "actor_id = %s", actor.pk)
        self.totals = Rows(DailyTotal, "actor_id = %s AND day = %s", actor.pk, day)
        self.caps = Rows(DailyCap, "merchant_id = %s", actor.merchant_id)
        self.all_totals = Rows(
            MerchantTotal, "merchant_id = %s AND day = %s", actor.merchant_id, day
        )

    @property
    def rows(self) -> list[Rows[Any]]:
        if self.actor.kind != Actor.Kind.CLIENT:
            return []
        return [self.client, self.certificate, self.limits, self.totals, self.caps, self.all_totals]

    def remaining(self, currency: str, *, on_order_minor: int, live: bool) -> RemainingLimit:
        """Return a client's limits in a currency, and what it has used of them."""
        load_together(*self.rows)
        limits = {row.kind: row.amount_minor for row in self.limits if row.currency == currency}
        cap = next((row.amount_minor for row in self.caps if row.currency == currency), None)
        lost_minor = _lost_in_restore(self.actor.merchant, currency, self.day, Mode.of(live))

        def issued_minor(totals: Iterable[DailyTotal | MerchantTotal]) -> int:
            own = (row for row in totals if (row.currency, row.live) == (currency, live))
            return sum(row.issued_minor for row in own) + lost_minor

        return RemainingLimit(
            currency=currency,
            lacking="",
            per_refund_minor=limits.get(Limit.Kind.PER_REFUND),
            per_day_minor=limits.get(Limit.Kind.PER_DAY),
            on_order_minor=on_order_minor,
            today_minor=issued_minor(self.totals),
            cap_minor=cap,
            all_today_minor=0 if cap is None else issued_minor(self.all_totals),
            discreet=self.client.get().token_only,
            live=live,
        )


def bounds_for(
    allowance: Allowance,
    amount: Money,
    *,
    reason: str,
    on_order_minor: int,
    live: bool,
    now: datetime,
) -> Bounds:
    """Read a requester's authority, limits and totals. A person's request is never issued."""
    actor, day = allowance.actor, allowance.day
    if actor.kind != Actor.Kind.CLIENT:
        remaining = RemainingLimit(
            currency=amount.currency,
            lacking="A request by a person always needs a decision.",
            per_refund_minor=None,
            per_day_minor=None,
            on_order_minor=on_order_minor,
            today_minor=0,
        )
        return Bounds(
            actor=actor, amount=amount, day=day, certificate=None, reasons=[], remaining=remaining
        )
    remaining = allowance.remaining(amount.currency, on_order_minor=on_order_minor, live=live)
    client = allowance.client.get()
    client.actor = actor
    certificate, lacking = certificate_to_issue(client, allowance.certificate, now=now)
    return Bounds(
        actor=actor,
        amount=amount,
        day=day,
        certificate=certificate,
        reasons=client.reasons,
        remaining=replace(remaining, lacking=lacking or _ungranted(client, reason)),
    )


def _lost_in_restore(merchant: Merchant, currency: str, day: date, mode: Mode) -> int:
    """Sum the day's refunds of ours whose cases a restore lost. Any client may have issued them."""
    if merchant.restored_at is None or merchant.day_of(merchant.restored_at) != day:
        return 0
    midnight = datetime.combine(day, time(), merchant.zone)
    lost = GatewayRefund.of(merchant).filter(
        leg=None, same_as=None, currency=currency, created_at__gte=midnight
    )
    ours = mode.select(lost, is_test_payment("payment__")).exclude(marker="")
    return sum(refund.amount_minor for refund in ours if not refund.failed)


def certificate_to_issue(
    client: Client, newest: Rows[Certificate], *, now: datetime
) -> tuple[Certificate | None, str]:
    """Return the certificate that lets a client issue refunds now, or why there is none."""
    name = client.actor.name
    if client.actor.suspension:
        return None, f"Nobody has confirmed {name} since the database was restored."
    if client.credential_revoked_at:
        return None, f"The key of {name} was revoked."
    if client.capability_revoked_at:
        return None, f"The right of {name} to issue refunds was revoked."
    if client.pilot:
        return None, f"{name} is in a pilot, so a person decides."
    if client.depth < Client.ISSUES:
        return None, f"{name} works at depth {client.depth}, so a person decides."
    certificate = newest.first()
    if certificate is None or not certificate.lets_issue(now):
        return None, f"{name} has no current certificate for depth 4."
    return certificate, ""


def _ungranted(client: Client, reason: str) -> str:
    if client.reasons and reason not in client.reasons:
        return f"{client.actor.name} can be issued refunds only for: {', '.join(client.reasons)}."
    return ""


def why_client_lapsed(
    approval: Approval, *, requester: Actor, certificate: Rows[Certificate], now: datetime
) -> str:
    """Say why a client's unsent refund is outside its authority by now, or return "".

    Under a lowered daily limit, a day's unsent refunds go back to people until the rest fits.
    The requester, its client and its newest `certificate` must have been read in this transaction.
    """
    client, proposal = requester.client, approval.proposal
    if lacking := certificate_to_issue(client, certificate, now=now)[1]:
        return lacking
    if client.changed_at is None or client.changed_at < approval.created_at - COMMIT_SLACK:
        return ""
    if approval.certificate and approval.certificate.revoked_at:
        return "The certificate under which it was issued was revoked."
    if ungranted := _ungranted(client, proposal.case.ask.reason):
        return ungranted
    amount_minor, recorded = proposal.amount_minor, approval.bounds or {}
    remaining = Allowance(requester, approval.day).remaining(
        proposal.currency,
        on_order_minor=recorded["on_order"],
        live=_counts_as_live(approval),
    )
    if (
        not remaining.has_daily_bound
        and recorded["per_day"] is None
        and recorded.get("cap") is None
    ):
        # It was issued with neither, as the first release allowed, so neither was taken away.
        remaining = replace(remaining, cap_minor=amount_minor)
    without_it = replace(
        remaining,
        today_minor=remaining.today_minor - amount_minor,
        all_today_minor=remaining.all_today_minor - amount_minor,
    )
    failed = [
        check for check in without_it.checks(requester.name, amount_minor) if not check.passed
    ]
    return f"The limits were changed after it was issued. {failed[0].detail}" if failed else ""


def _counts_as_live(approval: Approval) -> bool:
    return TEST_MONEY not in (approval.bounds or {})


def spend(uow: UnitOfWork, bounds: Bounds) -> None:
    """Add an issued amount to the daily totals, as the transaction's last write.

    The limits were checked without a lock, so that write may raise `DailyLimitReached`.
    """
    amount, remaining = bounds.amount, bounds.remaining
    day = {
        "merchant": uow.merchant,
        "day": bounds.day,
        "currency": amount.currency,
        "live": remaining.live,
    }
    shared = MerchantTotal(**day, issued_minor=amount.minor)
    own = DailyTotal(**day, issued_minor=amount.minor, actor=bounds.actor)

    def write() -> None:  # the merchant's row first, here and in `give_back`
        _count(shared, owner="merchant_id", max_minor=remaining.cap_minor)
        _count(own, owner="actor_id", max_minor=remaining.per_day_minor)

    uow.last_writes.append(write)


def _count(row: DailyTotal | MerchantTotal, *, owner: str, max_minor: int | None) -> None:
    """Begin the day's total with this row, or add to it if the sum fits."""
    total = f"{row._meta.db_table}.issued_minor + EXCLUDED.issued_minor"
    adding = f"ON CONFLICT ({owner}, day, currency, live) DO UPDATE SET issued_minor = {total}"
    if max_minor is not None:
        adding += f" WHERE {total} <= {max_minor:d}"
    too_large = max_minor is not None and row.issued_minor > max_minor
    if too_large or not insert([row], on_conflict=adding):
        raise DailyLimitReached("Another request took the rest of the daily limit. Try again.")


def give_back(uow: UnitOfWork, actor: Actor, amount: Money, approval: Approval) -> None:
    """Take a refund that will not be sent off the totals of the day on which it was issued."""

    def write() -> None:
        for totals in (
            MerchantTotal.of(uow.merchant),
            DailyTotal.all_merchants.filter(actor=actor),
        ):
            total = totals.filter(
                day=approval.day, currency=amount.currency, live=_counts_as_live(approval)
            )
            total.update(issued_minor=F("issued_minor") - amount.minor)

    uow.last_writes.append(write)
