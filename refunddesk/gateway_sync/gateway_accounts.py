"""Telling gateways' accounts apart: each has one connection, and each connection keeps its account.

The account's own id decides. Where a gateway tells none, or none is stored yet, its payments do.
"""

from django.db.models import QuerySet

from connectors.connector import Account, NotFound, Unsupported
from connectors.gateway import Gateway
from core.errors import Invalid
from core.models import Connection, Merchant
from refunds.models import Payment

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
    """A stored id is in doubt once payments go missing: 0.1.0 let in another account's key."""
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
