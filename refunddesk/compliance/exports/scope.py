"""Describe the slice of time, and the kind of money, that an export is working through."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import TypeVar

from django.db.models import Model, QuerySet

from core.models import Actor, Connection, Merchant
from core.modes import Mode
from ledger.queries import PeriodSlice

M = TypeVar("M", bound=Model)

BATCH = 2000


@dataclass(frozen=True)
class ExportScope:
    merchant: Merchant
    period: PeriodSlice
    closed: bool  # every month of the export is locked, so it shows them as they were closed
    mode: Mode
    marked: bool  # each row ends with its mode

    @cached_property
    def actors(self) -> dict[int, Actor]:
        return Actor.of(self.merchant).in_bulk()

    @cached_property
    def connections(self) -> dict[int, str]:
        return dict(Connection.of(self.merchant).order_by("pk").values_list("pk", "name"))

    @cached_property
    def live_connections(self) -> set[int]:
        return set(Connection.of(self.merchant).filter(live=True).values_list("pk", flat=True))

    def mark(self, live: bool | None) -> tuple[str, ...]:
        """Give a row's last cell, if it has one. None is for a row that is about no money."""
        if not self.marked:
            return ()
        return ("" if live is None else "live" if live else "test",)

    @property
    def locked_at(self) -> datetime | None:
        """Return the moment that a closed export shows, or None if it shows the present."""
        return self.period.locked_at if self.closed else None

    def within(self, rows: QuerySet[M], field: str) -> QuerySet[M]:
        bounds = {f"{field}__gte": self.period.start, f"{field}__lt": self.period.end}
        return rows.filter(**{name: at for name, at in bounds.items() if at})

    def local(self, moment: datetime) -> datetime:
        """Convert a moment to the zone of the books, in whole seconds."""
        moment = moment.astimezone(self.period.zone)
        return moment.replace(microsecond=0) if moment.microsecond else moment
