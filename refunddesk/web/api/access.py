"""Works out who is calling the REST API: a key, or a signed-in person."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.http import Http404
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from approvals.models import Client, Scope
from core import rates
from core.errors import Forbidden
from core.models import Actor, Role
from core.roles import require_role
from refunddesk.finance.permissions import BOOKKEEPERS
from refunddesk.web.calls.admission import admit
from refunddesk.web.calls.callers import Caller
from refunddesk.web.common.membership import current_person, person_at
from refunds.models import Case


@dataclass(frozen=True)
class KeyHolder:
    """Wraps a key's caller where DRF expects a user. A key is never a person."""

    caller: Caller
    is_authenticated = True


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[KeyHolder, Client] | None:
        if "Authorization" not in request.headers:
            return None
        admitted = admit(request._request)
        return KeyHolder(admitted), admitted.actor.client

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class KeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = KeyAuthentication
    name = "key"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class CallerThrottle(BaseThrottle):
    """Limits a signed-in person's rate. A key's rate is applied as it is admitted."""

    seconds = 0.0

    def allow_request(self, request: Request, view: object) -> bool:
        if request.auth is None and request.user.is_authenticated:
            self.seconds = rates.seconds_to_wait(settings.API_RATE_LIMIT, f"api:{request.user.pk}")
        return not self.seconds

    def wait(self) -> float:
        return self.seconds


def caller_of(request: Request) -> Caller:
    user: object = request.user
    return user.caller if isinstance(user, KeyHolder) else Caller(current_person(request._request))


def actor_of(request: Request) -> Actor:
    """Return the caller's actor, for a route that is closed to a customer's token."""
    found = caller_of(request)
    if found.token:
        raise Forbidden("This route takes no customer token.", code="token_not_allowed")
    return found.actor


def require_permit(actor: Actor, permit: Scope, *, or_roles: tuple[Role, ...]) -> None:
    if actor.kind == Actor.Kind.PERSON:
        require_role(actor, *or_roles)
    elif permit not in actor.client.scopes:
        raise Forbidden(f"This needs the scope {permit}.", code="scope_required")


def reader(request: Request) -> Actor:
    """Return the caller's actor, who must be allowed to read the books."""
    actor = actor_of(request)
    require_permit(actor, Scope.REPORTS_READ, or_roles=(*BOOKKEEPERS, Role.AUDITOR))
    return actor


def caller_at_case(request: Request, case_id: str) -> Caller:
    """Return the caller at a case's merchant. A person may have several; a key has one."""
    if isinstance(request.auth, Client):
        return caller_of(request)
    merchant_id = Case.all_merchants.filter(pk=case_id).values_list("merchant", flat=True).first()
    if merchant_id is None:
        raise Http404
    return Caller(person_at(request._request, merchant_id))
