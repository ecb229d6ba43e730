"""Give each gateway account one connection, and keep each connection on its account.

The account's own id decides. Where a gateway tells none, or none is stored yet, its payments do.
"""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import IntegrityError
from django.db.models import QuerySet

from connectors.connector import Account, NotFound, Unsupported
from connectors.gateway import Gateway
from core.errors import Conflict, Invalid
from core.models import Actor, Connection, Merchant
from core.unit_of_work import UnitOfWork, begin
from refunds.models import Payment
from workflows import follow_ups
from workflows.connections import Paused
from workflows.models import FollowUp

SAMPLE = 3
"""How many of a connection's payments another key is asked about."""


def holders() -> QuerySet[Connection]:
    """Return the connections, of every merchant, that may use their accounts."""
    idle = [Connection.DUPLICATE, Connection.DISCONNECTED]
    return Connection.all_merchants.exclude(pause_code__in=idle).order_by("pk")


def find_holder(gateway: Gateway, account: Account, *, but: Connection | None) -> Connection | None:
    """Return another connection to the same account. This may call the gateway."""
    others = holders().exclude(pk__in=[but.pk] if but else [])
    if account.id and (holder := others.filter(account_id=account.id).first()):
        return holder
    alike = others.filter(account=account.name, merchant__practice=False)
    unsure = alike.filter(account_id="") if account.id else alike
    return next((other for other in unsure if _knows_payments(gateway, other)), None)


def describe_holder(holder: Connection, merchant: Merchant) -> str:
    if holder.merchant_id == merchant.pk:
        return f'This account is already connected as "{holder.name}".'
    return "This account is already connected at another merchant."


def require_free(
    gateway: Gateway, account: Account, merchant: Merchant, *, found: Connection | None
) -> None:
    """Refuse an account that would be booked, or could pay, twice."""
    if holder := find_holder(gateway, account, but=found):
        raise Invalid(
            f"{describe_holder(holder, merchant)} Two connections would book and pay its refunds"
            " twice.",
            code="account_connected",
        )
    if found and _confirmed(found).exists():
        return
    alike = Connection.of(merchant).filter(account=account.name, pause_code=Connection.DISCONNECTED)
    for retired in alike:
        if _is_account_of(gateway, account, retired) and _confirmed(retired).exists():
            raise Invalid(
                f'This account\'s payments are kept under "{retired.name}".'
                " Connect it under that name.",
                code="account_connected",
            )


def require_same(gateway: Gateway, account: Account, found: Connection) -> None:
    """Refuse a key for another account than the one whose payments `found` holds."""
    if not _is_account_of(gateway, account, found) and _confirmed(found).exists():
        raise Invalid(
            f'"{found.name}" holds payments of {found.account_id or "one account"}, and this key'
            f" is for {account.id or 'another'}. Connect it under another name.",
            code="other_account",
        )


def _is_account_of(gateway: Gateway, account: Account, connection: Connection) -> bool:
    """Say whether the connection's payments belong to this account.

    A stored id is in doubt once payments go missing: 0.1.0 let in another account's key.
    """
    if account.id and account.id == connection.account_id:
        return True
    unsure = not (account.id and connection.account_id)
    doubted = unsure or _confirmed(connection).filter(not_found=True).exists()
    return doubted and _knows_payments(gateway, connection)


def _confirmed(connection: Connection) -> QuerySet[Payment]:
    return Payment.all_merchants.filter(connection=connection, read_at__isnull=False, same_as=None)


def _knows_payments(gateway: Gateway, connection: Connection) -> bool:
    newest = _confirmed(connection).order_by("not_found", "-pk")
    for reference in newest.values_list("reference", flat=True)[:SAMPLE]:
        try:
            gateway.read_payment(reference)
        except (NotFound, Unsupported):
            continue
        return True
    return False


def reserve_account(connection: Connection, gateway: Gateway, account: Account) -> None:
    """Store the account's id if none is. Pause it and raise `Paused` if another holds that.

    If the other is paused already and this one works, it is the other that gives way.
    """
    account = dataclasses.replace(account, id=connection.account_id or account.id)
    holder = find_holder(gateway, account, but=connection)
    while holder and holder.paused_at and not connection.paused_at:
        _pause_duplicate(holder, account, holder=connection)
        holder = find_holder(gateway, account, but=connection)
    if holder:
        raise Paused(_pause_duplicate(connection, account, holder=holder))
    with begin_reservation(connection.merchant, None):
        Connection.active(connection.merchant).filter(pk=connection.pk).update(
            account_id=account.id
        )
    connection.account_id = account.id


def _pause_duplicate(connection: Connection, account: Account, *, holder: Connection) -> str:
    with begin(connection.merchant) as uow:
        row = holders().filter(pk=connection.pk)
        if row.update(account_id=account.id, paused_at=uow.now, pause_code=Connection.DUPLICATE):
            uow.record("operations", "connection_duplicated", name=connection.name)
    return flag_duplicate(connection, holder)


def flag_duplicate(connection: Connection, holder: Connection) -> str:
    """Give the admins the task of choosing between two connections, and return its words."""
    detail = (
        f"{describe_holder(holder, connection.merchant)} So that nothing is"
        f" booked or paid twice, {connection.name} is paused until one of the two is disconnected."
    )
    with begin(connection.merchant) as uow:
        follow_ups.raise_for(uow, connection, FollowUp.Kind.CONNECTION_PAUSED, detail)
    return detail


@contextmanager
def begin_reservation(merchant: Merchant, by: Actor | None) -> Iterator[UnitOfWork]:
    """Begin a transaction that takes an account. The database lets only one of two win."""
    try:
        with begin(merchant, by) as uow:
            yield uow
    except IntegrityError:
        raise Conflict("This account has just been connected elsewhere.") from None
