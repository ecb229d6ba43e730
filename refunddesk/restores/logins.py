"""Recording changes to a login, so that a restore which undoes one suspends its owner."""

from core.models import User
from core.unit_of_work import begin


def record_change(user: User, what: str) -> None:
    for actor in user.actors.select_related("merchant"):
        with begin(actor.merchant, actor) as uow:
            uow.record(f"actor:{actor.pk}", "login_changed", what=what)
