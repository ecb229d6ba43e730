"""Run one transaction by one actor at one moment, and store its audit events with it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from core import audit, witness
from core.models import Actor, AuditEvent, Merchant


@dataclass
class UnitOfWork:
    """Carries a transaction's merchant, actor and time, and collects its audit events."""

    merchant: Merchant
    actor: Actor | None  # None for our own background work
    now: datetime
    events: list[AuditEvent] = field(default_factory=list)
    last_writes: list[Callable[[], None]] = field(default_factory=list)
    """Writes to rows that many transactions share. They run last, to hold their locks briefly."""

    def record(self, subject: str, kind: str, /, **data: object) -> None:
        """Queue an audit event, which is chained and stored at the end of the transaction."""
        self.events.append(
            AuditEvent(
                merchant=self.merchant,
                subject=subject,
                kind=kind,
                actor=self.actor,
                at=self.now,
                data=data,
            )
        )

    @contextmanager
    def as_system(self) -> Iterator[None]:
        """Keep an actor's name off what merely came due while they were acting."""
        actor, self.actor = self.actor, None
        try:
            yield
        finally:
            self.actor = actor


@contextmanager
def begin(merchant: Merchant, actor: Actor | None = None) -> Iterator[UnitOfWork]:
    """Open a unit of work, which commits with its audit events or not at all. They never nest."""
    with transaction.atomic(durable=True):
        uow = UnitOfWork(merchant, actor, timezone.now())
        yield uow
        audit.append(uow.merchant, uow.events)
        witness.observe(uow.merchant, actor, uow.events)
        for write in uow.last_writes:
            write()
