"""A step is one transaction by one actor at one moment, together with its audit events."""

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
    merchant: Merchant
    actor: Actor | None  # None for our own background work
    now: datetime
    events: list[AuditEvent] = field(default_factory=list)
    last_writes: list[Callable[[], None]] = field(default_factory=list)
    """Writes to rows that many steps share. They run last, to hold their locks the shortest."""

    def record(self, subject: str, kind: str, /, **data: object) -> None:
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
    def as_ourselves(self) -> Iterator[None]:
        """Keep an actor's name off what merely came due while they were acting."""
        actor, self.actor = self.actor, None
        try:
            yield
        finally:
            self.actor = actor


@contextmanager
def begin(merchant: Merchant, actor: Actor | None = None) -> Iterator[UnitOfWork]:
    """Everything in the block commits with its audit events, or not at all. Steps never nest."""
    with transaction.atomic(durable=True):
        uow = UnitOfWork(merchant, actor, timezone.now())
        yield uow
        audit.append(merchant, uow.events)
        witness.observe(merchant, actor, uow.events)
        for write in uow.last_writes:
            write()
