"""Who may read the books, feed them reports, and decide in them."""

from collections.abc import Sequence

from approvals.models import Permit
from core.errors import Forbidden, Invalid
from core.models import Actor, Connection, Merchant, Role
from core.roles import require_role
from refunds.queries import paying_connections

AUDIT_SUBJECT = "books"

BOOKKEEPERS = (Role.FINANCE, Role.ADMIN)


def require_bookkeeper(actor: Actor) -> None:
    """A person in finance, an admin, or whoever runs commands on the server. Never a key."""
    if actor.kind == Actor.Kind.CLIENT:
        raise Forbidden("A key cannot do this; only a signed-in person.", code="person_required")
    if actor.kind == Actor.Kind.PERSON:
        require_role(actor, *BOOKKEEPERS)


def require_importer(actor: Actor) -> None:
    if actor.kind != Actor.Kind.CLIENT:
        require_bookkeeper(actor)
    elif Permit.BOOKS_WRITE not in actor.client.scopes:
        raise Forbidden(f"This needs the scope {Permit.BOOKS_WRITE}.", code="scope_required")


def paying_connection_named(merchant: Merchant, name: str) -> Connection:
    connections = {connection.name: connection for connection in paying_connections(merchant)}
    if name not in connections:
        message = f'There is no connection "{name[:60]}". There are: {", ".join(connections)}.'
        raise Invalid(message, field="connection")
    return connections[name]


_TREASURERS = (Role.FINANCE, Role.ADMIN)


def require_report_reader(actor: Actor) -> None:
    _require(actor, (*_TREASURERS, Role.AUDITOR), [Permit.REPORTS_READ])


def require_customer_reader(actor: Actor) -> None:
    _require(actor, _TREASURERS, [Permit.REPORTS_READ, Permit.CUSTOMERS_READ])


def require_eraser(actor: Actor) -> None:
    _require(actor, _TREASURERS, [Permit.CUSTOMERS_ERASE])


def _require(actor: Actor, any_role: Sequence[str], every_scope: Sequence[str]) -> None:
    if actor.kind == Actor.Kind.PERSON:
        require_role(actor, *any_role)
    elif actor.kind == Actor.Kind.CLIENT:
        if lacking := [scope for scope in every_scope if scope not in actor.client.scopes]:
            raise Forbidden(f"This needs the scope {' and '.join(lacking)}.", code="scope_required")
        if actor.client.token_only:
            raise Forbidden("This client sees one customer at a time.", code="token_required")
