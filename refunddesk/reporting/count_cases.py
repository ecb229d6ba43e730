"""Count the new events of one case, in the light of all that came before them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from core.money import Money
from refunddesk.reporting.figures import PEOPLE, Figure, TallySheet
from refunds.models import CaseState
from workflows.assess.checks import ALWAYS_LISTED

S = CaseState
STAGES = ("proposed", "approved", "submitted", "verified")
CORRECTIONS = ("revised", "approval_undone", "reopened")
_STATES = frozenset(S.values) - {S.RECEIVED, S.IDENTITY_CHECKED}
_LEG_EVENTS = ("leg_sending", "leg_unknown", "leg_submitted", "leg_verified", "leg_failed")
KINDS = frozenset(
    {
        *(*_STATES, *CORRECTIONS, *_LEG_EVENTS),
        *("received", "assessed", "answered", "escalated", "refund_linked", "withdrawal_withheld"),
    }
)
NOTHING_LEFT = ("within_capture", "units_available")


class Event(NamedTuple):
    id: int
    subject: str
    kind: str
    at: datetime
    actor: int | None
    data: dict[str, Any]


class LegFacts(NamedTuple):
    kind: str
    amount: Money
    connection: str
    live: bool = True  # a case that repays both kinds of money is live, but not each leg


@dataclass(frozen=True)
class CaseFacts:
    """Holds what counting needs, and the events themselves do not say."""

    clients: Mapping[int | None, str]
    legs: Mapping[str, LegFacts]
    second_comers: set[str]  # cases on an order or payment that already had an approval


@dataclass
class CaseCounter:
    """Replays one case's events in order, and adds what each counts for to a sheet."""

    facts: CaseFacts
    seen: set[str] = field(default_factory=set)
    state: str = S.RECEIVED
    since: datetime | None = None
    code: str = ""
    reviewed_for: timedelta = timedelta()
    approved_at: datetime | None = None
    calls: dict[str, list[datetime]] = field(default_factory=dict)
    leg_states: dict[str, str] = field(default_factory=dict)

    def read(self, event: Event, sheet: TallySheet) -> None:
        kind, at = event.kind, event.at
        if kind in _STATES:
            self._moved(event, sheet)
        elif kind in _LEG_EVENTS:
            self._leg_moved(event, sheet)
        elif kind == "received":
            self.code = event.data["code"]
            client = self.facts.clients.get(event.actor, PEOPLE)
            sheet.add(at, Figure.REQUESTS, event.data["verdict"], client)
        elif kind == "assessed" and kind not in self.seen:
            self._first_assessed(event, sheet)
        elif kind == "answered":
            self._answered(event, sheet)
        elif kind in CORRECTIONS:
            sheet.add(at, Figure.CORRECTIONS, kind)
        elif kind == "escalated":
            sheet.add(at, Figure.ESCALATIONS, "undecided")
        elif kind == "withdrawal_withheld":
            sheet.add(at, Figure.UNDO_ATTEMPTS)
        elif kind == "refund_linked":  # it was not paid on this approval, so it is not timed
            self.approved_at = None
        self.seen.add(kind)

    def _moved(self, event: Event, sheet: TallySheet) -> None:
        state, at, source = event.kind, event.at, event.data.get("source")
        first = state not in self.seen
        if first and state in STAGES:
            sheet.add(at, Figure.REACHED, state)
        if self.state == S.PROPOSED and self.since:
            self.reviewed_for += at - self.since
        if state == S.REJECTED or source == "people":
            sheet.add(at, Figure.DECISIONS, state)
            sheet.add_time(at, Figure.REVIEW_TIME, self.reviewed_for)
        if state not in (S.PROPOSED, S.WAITING):
            self.reviewed_for = timedelta()
        if state == S.APPROVED:
            self.approved_at = None if source == "recovered" else at
        if first and state == S.VERIFIED and self.approved_at:
            sheet.add_time(at, Figure.CONFIRMATION_TIME, at - self.approved_at)
        if self.state == S.VERIFIED:
            sheet.add(at, Figure.CORRECTIONS, "reversed")
        self.state, self.since = state, at

    def _first_assessed(self, event: Event, sheet: TallySheet) -> None:
        failed = {name: effect for name, effect in event.data["checks"] if effect != "pass"}
        unchecked = () if S.POLICY_ASSESSED in self.seen else ALWAYS_LISTED  # listed, but never run
        for name in failed.keys() - set(unchecked):
            sheet.add(event.at, Figure.FAILED_CHECKS, name)
        if self.code in NOTHING_LEFT and event.subject in self.facts.second_comers:
            sheet.add(event.at, Figure.DUPLICATES, "already_refunded")
        elif failed.get("earlier_rejection") == "refuse":
            sheet.add(event.at, Figure.DUPLICATES, "already_rejected")
        elif "repeat" in failed:
            sheet.add(event.at, Figure.DUPLICATES, "repeat")
        elif "lookalike" in failed:
            sheet.add(event.at, Figure.DUPLICATES, "lookalike")

    def _leg_moved(self, event: Event, sheet: TallySheet) -> None:
        leg_id, state = event.data["leg"], event.kind.removeprefix("leg_")
        leg, was = self.facts.legs[leg_id], self.leg_states.get(leg_id)
        sheet = sheet.for_mode(leg.live)
        if state == "sending":
            self.calls.setdefault(leg_id, []).append(event.at)
        elif state == "verified":
            sheet.add_money(event.at, Figure.PAID, leg.kind, leg.amount)
        elif state == "submitted" and was in ("unknown", "failed"):  # a report may show it already
            sheet.stale.update(map(sheet.merchant.day_of, self.calls.get(leg_id, ())))
        if was == "verified":
            sheet.add_money(event.at, Figure.REVERSED, leg.kind, leg.amount)
        self.leg_states[leg_id] = state

    def _answered(self, event: Event, sheet: TallySheet) -> None:
        leg_id, number = event.data["leg"], event.data["attempt"]
        leg = self.facts.legs[leg_id]
        connection, sheet = leg.connection, sheet.for_mode(leg.live)
        sheet.add(event.at, Figure.CALLS, connection, event.data["outcome"])
        for began in self.calls.get(leg_id, [])[number - 1 : number]:
            sheet.add_time(event.at, Figure.GATEWAY_LATENCY, event.at - began, connection)
