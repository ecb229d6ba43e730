"""Begin the transaction in which an admin changes something."""

from collections.abc import Iterator
from contextlib import contextmanager

from core.models import Actor, Merchant
from core.roles import require_admin
from core.unit_of_work import UnitOfWork, begin


@contextmanager
def begin_as_admin(by: Actor) -> Iterator[UnitOfWork]:
    """Lock the merchant, then require an admin, so that two admins cannot remove each other."""
    with begin(by.merchant, by) as uow:
        uow.merchant = Merchant.objects.select_for_update(no_key=True).get(pk=by.merchant_id)
        require_admin(by)
        yield uow
