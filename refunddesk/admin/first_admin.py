"""Create the first admin from a one-time link, which works only while nobody has a login."""

from datetime import timedelta

from django.core import signing

from approvals.people import add_person
from core.errors import Forbidden
from core.models import Actor, Merchant, Role, User
from refunddesk.admin.merchants import operator

LINK_LIFE = timedelta(hours=24)
_SALT = "first-admin"


def link_token() -> str | None:
    return None if User.objects.exists() else signing.dumps("open", salt=_SALT)


def token_is_good(token: str) -> bool:
    try:
        signing.loads(token, salt=_SALT, max_age=LINK_LIFE)
    except signing.BadSignature:
        return False
    return not User.objects.exists()


def create_first_admin(token: str, *, email: str, password: str) -> list[Actor]:
    """Create a login with every role at every merchant, since there is nobody else yet."""
    if not token_is_good(token):
        raise Forbidden("This link has been used or has expired.")
    return [
        add_person(email, password=password, roles=Role.values, by=operator(merchant))
        for merchant in Merchant.objects.filter(practice=False).order_by("pk")
    ]
