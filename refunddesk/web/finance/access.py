"""Decides who may open a finance page. The workflows check again before any change."""

from django.http import HttpRequest

from core.models import Actor
from core.roles import require_role
from refunddesk.web.common.pages import BOOK_READERS, Row, find, person_of


def reader(request: HttpRequest) -> Actor:
    person = person_of(request)
    require_role(person, *BOOK_READERS)
    return person


def find_for_reader(request: HttpRequest, model: type[Row], pk: int) -> tuple[Row, Actor]:
    row, person = find(request, model, pk)
    require_role(person, *BOOK_READERS)
    return row, person
