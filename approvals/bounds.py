"""Whether a requester may have a refund issued with no person, and their daily allowance."""

from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import F

from approvals.limits import limits_of
from approvals.models import Certificate, Client, DailyTotal, Limit
from core.models import Actor
from core.money import Money
from core.steps import Step
from policies.results import Check


class AllowanceSpent(Exception):
    """Another request took the rest of the day's limit first. Roll back and assess again."""


@dataclass(frozen=True, kw_only=True)
class Bounds:
    """A requester's authority for one amount, at one moment."""

    actor: Actor
    amount: Money
    day: date
    certificate: Certificate | None
    lacking: str  # why they cannot have anything issued, or ""
    per_refund_minor: int | None
    per_day_minor: int | None
    on_order_minor: int  # automatic refunds on this order so far, by any client
    today_minor: int

    @property
    def checks(self) -> list[Check]:
        authority = Check(
            "client_authority",
            "hold" if self.lacking else "pass",
            self.lacking or f"{self.actor.name} is certified to depth 4.",
        )
        return [
            authority,
            self._limit("per_refund_limit", self.per_refund_minor, self.on_order_minor),
            self._limit("daily_limit", self.per_day_minor, self.today_minor),
        ]

    def _limit(self, name: str, limit_minor: int | None, used_minor: int) -> Check:
        currency = self.amount.currency
        daily = name == "daily_limit"
        kind = "daily limit" if daily else "limit per refund"
        if limit_minor is None:
            if not self.lacking and self.per_refund_minor is None and self.per_day_minor is None:
                return Check(name, "hold", f"{self.actor.name} has no limits set in {currency}.")
            return Check(name, "pass", f"No {kind} applies in {currency}.")
        fits = used_minor + self.amount.minor <= limit_minor
        counted = str(self.amount)
        if used_minor:
            where = "today" if daily else "on this order"
            counted += f", with {Money(used_minor, currency)} already issued {where},"
        limit = Money(limit_minor, currency)
        detail = f"{counted} is {'within' if fits else 'over'} the {kind} of {limit}."
        return Check(name, "pass" if fits else "hold", detail)

    def as_recorded(self) -> dict[str, int | None]:
        return {
            "per_refund": self.per_refund_minor,
            "per_day": self.per_day_minor,
            "on_order": self.on_order_minor,
            "today": self.today_minor,
        }


def bounds_for(actor: Actor, amount: Money, *, on_order_minor: int, now: datetime) -> Bounds:
    certificate, lacking = standing(actor, now=now)
    limits = limits_of(actor) if actor.kind == Actor.Kind.CLIENT else {}
    day = actor.merchant.day_of(now)
    today = DailyTotal.all_merchants.filter(actor=actor, day=day, currency=amount.currency)
    return Bounds(
        actor=actor,
        amount=amount,
        day=day,
        certificate=certificate,
        lacking=lacking,
        per_refund_minor=limits.get((Limit.Kind.PER_REFUND, amount.currency)),
        per_day_minor=limits.get((Limit.Kind.PER_DAY, amount.currency)),
        on_order_minor=on_order_minor,
        today_minor=sum(today.values_list("issued_minor", flat=True)),
    )


def standing(actor: Actor, *, now: datetime) -> tuple[Certificate | None, str]:
    """The certificate that lets them issue now, or why there is none. Always read afresh."""
    if actor.kind != Actor.Kind.CLIENT:
        return None, "A request by a person always needs a decision."
    client = Client.all_merchants.get(pk=actor.pk)
    if client.credential_revoked_at:
        return None, f"The key of {actor.name} was revoked."
    if client.capability_revoked_at:
        return None, f"The right of {actor.name} to issue refunds was revoked."
    if client.depth < Client.ISSUES:
        return None, f"{actor.name} works at depth {client.depth}, so a person decides."
    certificate = client.certificates.order_by("pk").last()
    if certificate is None or not certificate.lets_issue(now):
        return None, f"{actor.name} has no current certificate for depth 4."
    return certificate, ""


def spend(step: Step, bounds: Bounds) -> None:
    """Count an issued amount. The check ran without a lock, so the database has the last word."""

    def write() -> None:
        key = {"actor": bounds.actor, "day": bounds.day, "currency": bounds.amount.currency}
        if not bounds.today_minor:
            first = DailyTotal(merchant=step.merchant, **key)
            DailyTotal.all_merchants.bulk_create([first], ignore_conflicts=True)
        total = DailyTotal.all_merchants.filter(**key)
        if bounds.per_day_minor is not None:
            total = total.filter(issued_minor__lte=bounds.per_day_minor - bounds.amount.minor)
        if not total.update(issued_minor=F("issued_minor") + bounds.amount.minor):
            raise AllowanceSpent

    step.last_writes.append(write)


def give_back(step: Step, actor: Actor, amount: Money, *, day: date) -> None:
    def write() -> None:
        total = DailyTotal.all_merchants.filter(actor=actor, day=day, currency=amount.currency)
        total.update(issued_minor=F("issued_minor") - amount.minor)

    step.last_writes.append(write)
