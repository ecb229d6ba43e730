"""Who may read the books, feed them reports, and decide in them."""

from approvals.models import Permit
from core.errors import Forbidden, Invalid
from core.models import Actor, Connection, Merchant, Role
from core.roles import require_role
from refunds.queries import paying_connections

AUDIT_SUBJECT = "books"

KEEPERS = (Role.FINANCE, Role.ADMIN)


def require_keeper(actor: Actor) -> None:
    """A person in finance, an admin, or whoever runs commands on the server. Never a key."""
    if actor.kind == Actor.Kind.CLIENT:
        raise Forbidden("A key cannot do this; only a signed-in person.", code="person_required")
    if actor.kind == Actor.Kind.PERSON:
        require_role(actor, *KEEPERS)


def require_importer(actor: Actor) -> None:
    if actor.kind != Actor.Kind.CLIENT:
        require_keeper(actor)
    elif Permit.BOOKS_WRITE not in actor.client.scopes:
        raise Forbidden(f"This needs the scope {Permit.BOOKS_WRITE}.", code="scope_required")


def connection_named(merchant: Merchant, name: str) -> Connection:
    connections = {connection.name: connection for connection in paying_connections(merchant)}
    if name not in connections:
        message = f'There is no connection "{name[:60]}". There are: {", ".join(connections)}.'
        raise Invalid(message, field="connection")
    return connections[name]
