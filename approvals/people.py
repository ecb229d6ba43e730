"""Giving people a login, roles and limits at a merchant."""

from collections.abc import Sequence

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from approvals.limits import set_limits
from approvals.models import Limit
from core.errors import Invalid
from core.models import Actor, User
from core.money import Money
from core.roles import set_roles
from core.steps import begin


def add_person(
    email: str, *, password: str, roles: Sequence[str], limits: Sequence[Money] = (), by: Actor
) -> Actor:
    """For someone already known, this replaces the password, and their roles and limits here."""
    user = _with_password(email.strip().lower(), password)
    with begin(by.merchant, by) as step:
        user.save()
        actor, _ = Actor.all_merchants.get_or_create(
            merchant=by.merchant, kind=Actor.Kind.PERSON, user=user, name=user.email
        )
        set_roles(user, by.merchant, roles)
        step.record(
            f"actor:{actor.pk}",
            "authority_set",
            roles=sorted(map(str, set(roles))),
            limits=set_limits(actor, Limit.Kind.PER_REFUND, limits),
        )
    return actor


def _with_password(email: str, password: str) -> User:
    try:
        validate_email(email)
        User._meta.get_field("email").run_validators(email)
    except ValidationError:
        raise Invalid("This is not an email address.", field="email") from None
    user = User.objects.filter(email=email).first() or User(email=email)
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Invalid(" ".join(error.messages), field="password") from None
    if not (user.pk and user.check_password(password)):  # a new hash would sign them out
        user.set_password(password)
    return user
