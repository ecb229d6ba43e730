"""Who is calling, what they may see, and how often."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from approvals.clients import client_with_key
from approvals.models import Client, Permit
from core import rates
from core.errors import Forbidden
from core.models import Actor, Role
from core.roles import require_role
from refunds.models import Case
from web.membership import current_person, person_at


@dataclass(frozen=True)
class KeyHolder:
    """Stands where DRF expects a user. A key is never a person."""

    pk: str
    is_authenticated = True


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[KeyHolder, Client] | None:
        header = request.headers.get("Authorization")
        if header is None:
            return None
        scheme, _, key = header.strip().partition(" ")
        client = client_with_key(key.strip(), now=timezone.now())
        if scheme.lower() != "bearer" or client is None:
            raise AuthenticationFailed("Send a current API key as: Authorization: Bearer KEY")
        return KeyHolder(f"client:{client.pk}"), client

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class KeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = KeyAuthentication
    name = "key"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class CallerThrottle(BaseThrottle):
    seconds = 0.0

    def allow_request(self, request: Request, view: object) -> bool:
        if request.user.is_authenticated:
            self.seconds = rates.seconds_to_wait(settings.API_RATE_LIMIT, f"api:{request.user.pk}")
        return not self.seconds

    def wait(self) -> float:
        return self.seconds


def caller(request: Request) -> Actor:
    if isinstance(request.auth, Client):
        return request.auth.actor
    return current_person(request._request)


def sees_everything(actor: Actor) -> bool:
    return actor.kind == Actor.Kind.PERSON or Permit.REPORTS_READ in actor.client.scopes


def require_permit(actor: Actor, permit: Permit, *, or_roles: tuple[Role, ...]) -> None:
    if actor.kind == Actor.Kind.PERSON:
        require_role(actor, *or_roles)
    elif permit not in actor.client.scopes:
        raise Forbidden(f"This needs the scope {permit}.", code="scope_required")


def visible_cases(actor: Actor) -> QuerySet[Case]:
    cases = Case.of(actor.merchant)
    return cases if sees_everything(actor) else cases.filter(requester=actor)


def case_and_caller(request: Request, case_id: str) -> tuple[Case, Actor]:
    """A person reaches a case at any of their merchants; a key, only at its own."""
    by_key = isinstance(request.auth, Client)
    cases = visible_cases(caller(request)) if by_key else Case.all_merchants.all()
    case = cases.select_related("merchant").filter(pk=case_id).first()
    if case is None:
        raise Http404
    return case, caller(request) if by_key else person_at(request._request, case.merchant_id)
