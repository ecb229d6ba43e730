"""At which merchant a signed-in person is acting."""

from django.http import Http404, HttpRequest

from core.errors import Forbidden
from core.models import Actor, User
from core.roles import roles_of

SESSION_KEY = "merchant"


def memberships(request: HttpRequest) -> list[Actor]:
    """Their actor at each merchant, the one that they chose first."""
    if not isinstance(request.user, User):
        return []
    actors = request.user.actors.select_related("merchant").order_by("merchant__slug")
    return sorted(actors, key=lambda a: a.merchant.slug != request.session.get(SESSION_KEY))


def current_person(request: HttpRequest) -> Actor:
    for actor in memberships(request):
        if roles_of(actor):
            return actor
    raise Forbidden("You have no role at any merchant.", code="role_required")


def person_at(request: HttpRequest, merchant_id: int) -> Actor:
    """For a link to a record. Another merchant's record looks like no record at all."""
    for actor in memberships(request):
        if actor.merchant_id == merchant_id and roles_of(actor):
            return actor
    raise Http404
