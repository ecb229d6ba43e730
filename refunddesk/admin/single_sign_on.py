"""Whom an identity provider may let in: someone with a login, or with an invitation."""

from approvals.people import login_of
from core.errors import Forbidden
from core.models import User
from refunddesk.admin import invitations
from refunddesk.admin.models import Invitation


def admit(verified_email: str) -> User:
    user = login_of(verified_email)
    if user.pk is None:
        invited = invitations.addressed_to(user.email)
        if not invited:
            raise Forbidden(f"{user.email} has no login and no invitation. Ask an admin for one.")
        user.set_unusable_password()
        for invitation in invited:
            invitations.accept_as(invitation, user)
    elif user.has_usable_password() and _made_from_a_link(user):
        # Whoever held the link chose that password, and may not have been the address's owner.
        user.set_unusable_password()
        user.save(update_fields=["password"])
    return user


def _made_from_a_link(user: User) -> bool:
    return Invitation.all_merchants.filter(accepted_by__user=user, chose_password=True).exists()
