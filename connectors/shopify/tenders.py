"""Group an order's transactions into payments, and say who may refund each."""

from collections.abc import Iterator
from dataclasses import dataclass

from connectors.connector import Unsupported
from connectors.gateway import PaymentStatus
from connectors.shopify.documents import MAX_RECORDS
from connectors.shopify.objects import PaidOrder, Transaction
from connectors.shopify.settings import Settings

MANUAL = "manual"
OWN_GATEWAY = "shopify_payments"

_HOLDS = ("AUTHORIZATION", "EMV_AUTHORIZATION")
_TAKES = ("SALE", "CAPTURE")


@dataclass(frozen=True, kw_only=True)
class Tender:
    """Holds a sale, or an authorisation with its first capture, or a further capture."""

    first: Transaction  # its id is the payment's, and never changes
    target: Transaction  # the one that a refund or a void must name
    status: PaymentStatus
    refunds: tuple[Transaction, ...]
    ids: frozenset[str]  # of every transaction that belongs to it

    @property
    def gateway(self) -> str:
        return self.target.gateway or ""

    @property
    def id_at_gateway(self) -> str:
        return self.target.authorization_code or self.first.authorization_code or ""

    @property
    def captured_minor(self) -> int:
        return self.target.amount_set.minor if self.status == PaymentStatus.CAPTURED else 0

    def executor(self, settings: Settings) -> str:
        """Name the connection that refunds it, or "" for Shopify, unless Shopify only noted it."""
        by_hand = self.target.manual_payment_gateway or self.gateway.lower() in ("cash", MANUAL, "")
        return settings.executors.get(self.gateway.lower()) or (MANUAL if by_hand else "")


def tenders_of(order: PaidOrder) -> list[Tender]:
    if max(len(order.transactions), len(order.refunds)) >= MAX_RECORDS:
        raise Unsupported(f"We read orders with fewer than {MAX_RECORDS} transactions or refunds.")
    roots: dict[str, str] = {}
    families: dict[str, list[Transaction]] = {}
    for each in sorted(order.transactions, key=lambda each: int(each.id)):  # parents come first
        roots[each.id] = roots.get("" if order.notes[each.id].credit_for else each.parent, each.id)
        families.setdefault(roots[each.id], []).append(each)
    paying = (family for family in families.values() if family[0].kind in (*_HOLDS, *_TAKES))
    return [tender for family in paying for tender in _split(family)]


def _split(family: list[Transaction]) -> Iterator[Tender]:
    """Yield a payment for each capture, since each is refunded by itself."""
    further = [each for each in family if each.kind in _TAKES and each.succeeded][1:]
    groups = [[head, *(each for each in family if each.parent == head.id)] for head in further]
    apart = {each.id for group in groups for each in group}
    for group in ([each for each in family if each.id not in apart], *groups):
        target, status = _target_and_status(group)
        yield Tender(
            first=group[0],
            target=target,
            status=status,
            refunds=tuple(e for e in group if e.kind == "REFUND" and not _as_credit(e, target)),
            ids=frozenset(each.id for each in group),
        )


def _target_and_status(group: list[Transaction]) -> tuple[Transaction, PaymentStatus]:
    tries = [each for each in group if each.kind in (*_HOLDS, *_TAKES)]
    if taken := next((each for each in tries if each.kind in _TAKES and each.succeeded), None):
        return taken, PaymentStatus.CAPTURED
    held = next((each for each in tries if each.succeeded), None)
    if any(each.kind == "VOID" and each.succeeded for each in group):
        return held or tries[0], PaymentStatus.CANCELLED
    if not (tries[-1].succeeded or tries[-1].failed):
        return tries[-1], PaymentStatus.PENDING
    return (held, PaymentStatus.AUTHORISED) if held else (tries[-1], PaymentStatus.FAILED)


def _as_credit(refund: Transaction, paid: Transaction) -> bool:
    return "store_credit" in (refund.gateway or "") and refund.gateway != paid.gateway
