"""Decides who reaches the settings: admins change them, and auditors read them."""

from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse

from core.models import Actor, Role
from core.roles import require_role, roles_of
from refunddesk.web.common.membership import SESSION_KEY
from refunddesk.web.common.pages import SETTINGS_READERS, Row, find, person_of, show


def settings_user(request: HttpRequest) -> Actor:
    person = person_of(request)
    _admit(request, person)
    return person


def find_in_settings(request: HttpRequest, model: type[Row], pk: str | int) -> tuple[Row, Actor]:
    row, person = find(request, model, pk)
    _admit(request, person)
    return row, person


def _admit(request: HttpRequest, person: Actor) -> None:
    if request.method == "POST":
        require_role(person, Role.ADMIN)
        request.session[SESSION_KEY] = person.merchant.slug  # so the next page shows the result
    else:
        require_role(person, *SETTINGS_READERS)


def settings_page(
    request: HttpRequest,
    person: Actor,
    name: str,
    context: Mapping[str, object],
    *,
    refused: bool | None = None,
) -> HttpResponse:
    shared = {"is_admin": Role.ADMIN in roles_of(person), "merchant": person.merchant}
    return show(request, person, f"settings/{name}.html", {**shared, **context}, refused=refused)
