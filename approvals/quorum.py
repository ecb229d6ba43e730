"""Whether a person may decide a proposal, and whether enough people have."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from approvals.bounds import standing
from approvals.limits import limits_of
from approvals.models import Approval, Decision, Limit
from core.errors import Conflict, Forbidden
from core.models import Actor
from core.money import Money
from core.roles import roles_of
from policies.results import Seat
from refunds.models import Proposal


def empty_seats(seats: Sequence[Seat], voters: Sequence[Collection[str]]) -> list[str]:
    """The roles still needed after seating voters, given by their roles, one seat each.

    Someone with two roles is moved over when that makes room for another.
    """
    chairs = [seat.role for seat in seats for _ in range(seat.count)]
    seated: dict[int, int] = {}

    def find_chair(voter: int, tried: set[int]) -> bool:
        for chair, role in enumerate(chairs):
            if role in voters[voter] and chair not in tried:
                tried.add(chair)
                if chair not in seated or find_chair(seated[chair], tried):
                    seated[chair] = voter
                    return True
        return False

    for voter in range(len(voters)):
        find_chair(voter, set())
    return [role for chair, role in enumerate(chairs) if chair not in seated]


@dataclass(frozen=True)
class Authority:
    """What a person may approve in one currency, as it stands now."""

    roles: frozenset[str]
    limit_minor: int | None
    has_currency: bool

    @classmethod
    def of(cls, person: Actor, currency: str) -> "Authority":
        limits = limits_of(person)
        limit_minor = limits.get((Limit.Kind.PER_REFUND, currency))
        return cls(roles_of(person), limit_minor, not limits or limit_minor is not None)

    def covers(self, exposure_minor: int) -> bool:
        return self.has_currency and (
            self.limit_minor is None or exposure_minor <= self.limit_minor
        )


def _standing_votes(proposal: Proposal, exposure_minor: int) -> dict[int, frozenset[str]]:
    """The roles that each approver held when they voted, and could still vote in today."""
    votes = proposal.decisions.filter(vote=Decision.Vote.APPROVE)
    standing_votes = {}
    for vote in votes.select_related("person__user", "person__merchant"):
        authority = Authority.of(vote.person, proposal.currency)
        covered = authority.covers(max(vote.exposure_minor, exposure_minor))
        standing_votes[vote.person_id] = authority.roles & {*vote.roles} if covered else frozenset()
    return standing_votes


def still_needed(proposal: Proposal, *, exposure_minor: int = 0) -> list[str]:
    """Other refunds on the order may have raised the exposure since the first votes were cast."""
    return empty_seats(proposal.seats, list(_standing_votes(proposal, exposure_minor).values()))


def require_seat(authority: Authority, proposal: Proposal) -> None:
    roles = [seat.role for seat in proposal.seats]
    if authority.roles.isdisjoint(roles):
        raise Forbidden(f"Deciding this needs the role {' or '.join(roles)}.", code="role_required")


def require_may_approve(
    person: Actor, authority: Authority, proposal: Proposal, *, exposure: Money, own_request: bool
) -> None:
    require_seat(authority, proposal)
    if own_request and not proposal.self_approval:
        raise Forbidden("You cannot approve your own request.", code="self_approval")
    if not authority.has_currency:
        raise Forbidden(f"You have no limit in {exposure.currency}.", code="over_limit")
    if not authority.covers(exposure.minor):
        limit = Money(authority.limit_minor or 0, exposure.currency)
        counted = "" if exposure == proposal.amount else ", counting earlier refunds on the order,"
        raise Forbidden(f"{exposure}{counted} is over your limit of {limit}.", code="over_limit")
    votes = _standing_votes(proposal, exposure.minor)
    if person.pk in votes:
        raise Conflict("You have already approved this version.", code="already_decided")
    needed = empty_seats(proposal.seats, list(votes.values()))
    if len(empty_seats(proposal.seats, [*votes.values(), authority.roles])) == len(needed) > 0:
        roles = " and ".join(dict.fromkeys(needed))
        raise Forbidden(f"What this still needs is the role {roles}.", code="role_required")


def why_lapsed(approval: Approval, proposal: Proposal, *, requester: Actor, now: datetime) -> str:
    """Why an approval can send nothing any more, or "" while it stands."""
    restored_at = requester.merchant.restored_at
    if restored_at and approval.created_at <= restored_at:
        return "The database was restored from a backup, so a person must approve this again."
    if approval.source == Approval.Source.CLIENT:
        return standing(requester, now=now)[1]
    if still_needed(proposal):
        return "Someone who approved this no longer has the authority."
    return ""
