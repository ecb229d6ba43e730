"""Keep erased details from coming back with a later import or a later read of the gateway.

This applies to purchases from before the erasure. Someone who buys again is a customer again.
"""

from collections.abc import Collection

from django.utils.crypto import salted_hmac

from core.batched_reads import Rows
from core.models import Merchant
from refunddesk.compliance.models import Erasure, ErasureMark
from workflows.features import Purchase


def hashed(name: str) -> str:
    return salted_hmac("erasure", name, algorithm="sha256").hexdigest()


def erased(merchant: Merchant, purchases: Collection[Purchase]) -> set[int]:
    """Return the places in the list of the purchases whose customers were erased."""
    if len(purchases) > 1 and not Erasure.of(merchant).exists():  # spares an import its hashing
        return set()
    keyed = [(p.at, [*map(hashed, p.names)], [*map(hashed, _details(p))]) for p in purchases]
    hashes = {each for _, names, details in keyed for each in (*names, *details)}
    where = "merchant_id = %s AND hash IN %s"
    marks = Rows(ErasureMark, where, merchant.pk, hashes, related=("erasure",))
    erased_at = dict(sorted((mark.hash, mark.erasure.created_at) for mark in marks))  # the latest
    return {
        place
        for place, (at, names, details) in enumerate(keyed)
        if any(name in erased_at for name in names)
        or any(detail in erased_at and at <= erased_at[detail] for detail in details)
    }


def _details(purchase: Purchase) -> list[str]:
    """List its marks. A detail found beside the erased one counts only when it stands alone."""
    found = [f"customer:{purchase.customer}", f"email:{purchase.email}"]
    if not (purchase.customer and purchase.email):
        found += [f"only {detail}" for detail in found]
    return found
