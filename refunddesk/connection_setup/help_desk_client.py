"""Give each help desk a client of its own, on whose authority its tickets become cases."""

from approvals.clients import Grant
from approvals.models import Client, Scope
from core.models import Actor, Connection
from core.unit_of_work import UnitOfWork

GRANT = Grant(depth=Client.REQUESTS, scopes=[Scope.IDENTITY_ASSERT])
"""All is held until an admin grants more. Its connection says whether it vouches for senders."""


def client_of(uow: UnitOfWork, connection: Connection) -> Actor:
    """Return the help desk's client, made on first use. It has no key for anyone to act with."""
    actor, new = Actor.all_merchants.get_or_create(
        merchant=uow.merchant, kind=Actor.Kind.CLIENT, name=f"{connection.name}-tickets"
    )
    if new:
        Client.all_merchants.create(
            merchant=uow.merchant, actor=actor, created_at=uow.now, **GRANT.columns()
        )
        uow.record(f"actor:{actor.pk}", "client_added", **GRANT.as_recorded())
    return actor
