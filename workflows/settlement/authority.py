"""Who may read the books, feed them reports, and decide in them."""

from approvals.models import Permit
from connectors.kinds import GATEWAYS
from core.errors import Forbidden, Invalid
from core.models import Actor, Connection, Merchant, Role
from core.roles import require_role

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


def connections_of(merchant: Merchant) -> list[Connection]:
    """Those that pay refunds: the gateways, then the rails on which a person sends the money."""
    paying = Connection.of(merchant).filter(kind__in=[*GATEWAYS, Connection.MANUAL])
    return sorted(paying.select_related("merchant"), key=lambda c: (c.is_manual, c.name))


def connection_named(merchant: Merchant, name: str) -> Connection:
    connections = {connection.name: connection for connection in connections_of(merchant)}
    if name not in connections:
        message = f'There is no connection "{name[:60]}". There are: {", ".join(connections)}.'
        raise Invalid(message, field="connection")
    return connections[name]
