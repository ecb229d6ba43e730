"""Who may read reports and take records out. Commands on the server may do all of it."""

from collections.abc import Sequence

from approvals.models import Permit
from core.errors import Forbidden
from core.models import Actor, Role
from core.roles import require_role

_TREASURERS = (Role.FINANCE, Role.ADMIN)


def require_reader(actor: Actor) -> None:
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
