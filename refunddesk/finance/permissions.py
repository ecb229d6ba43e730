"""Check who may change the books, read reports, and export or erase a customer's data.

A command on the server may do all of it.
"""

from collections.abc import Sequence

from approvals.models import Scope
from core.errors import Forbidden
from core.models import Actor, Role
from core.roles import require_role

AUDIT_SUBJECT = "books"

BOOKKEEPERS = (Role.FINANCE, Role.ADMIN)


def require_bookkeeper(actor: Actor) -> None:
    """Require the role finance or admin. No key is accepted, whatever its scopes."""
    if actor.kind == Actor.Kind.CLIENT:
        raise Forbidden("A key cannot do this; only a signed-in person.", code="person_required")
    _require_role_or_scopes(actor, BOOKKEEPERS, [])


def require_importer(actor: Actor) -> None:
    _require_role_or_scopes(actor, BOOKKEEPERS, [Scope.BOOKS_WRITE])


def require_report_reader(actor: Actor) -> None:
    _require_unrestricted(actor, (*BOOKKEEPERS, Role.AUDITOR), [Scope.REPORTS_READ])


def require_customer_reader(actor: Actor) -> None:
    _require_unrestricted(actor, BOOKKEEPERS, [Scope.REPORTS_READ, Scope.CUSTOMERS_READ])


def require_eraser(actor: Actor) -> None:
    _require_unrestricted(actor, BOOKKEEPERS, [Scope.CUSTOMERS_ERASE])


def _require_unrestricted(actor: Actor, roles: Sequence[str], scopes: Sequence[str]) -> None:
    """Require a role or scopes, and refuse a client that sees one customer at a time."""
    _require_role_or_scopes(actor, roles, scopes)
    if actor.kind == Actor.Kind.CLIENT and actor.client.token_only:
        raise Forbidden("This client sees one customer at a time.", code="token_required")


def _require_role_or_scopes(actor: Actor, roles: Sequence[str], scopes: Sequence[str]) -> None:
    """Require any of the roles of a person, and all of the scopes of a client."""
    if actor.kind == Actor.Kind.PERSON:
        require_role(actor, *roles)
    elif actor.kind == Actor.Kind.CLIENT and (
        lacking := [scope for scope in scopes if scope not in actor.client.scopes]
    ):
        raise Forbidden(f"This needs the scope {' and '.join(lacking)}.", code="scope_required")
