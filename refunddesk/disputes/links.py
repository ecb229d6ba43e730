"""Keeping links out of a dispute's file, since whoever holds a private one can open it."""

import re
from collections.abc import Collection

from refunddesk.notifications.models import StatusLink
from refunddesk.returns.models import ReturnLabel
from refunds.models import Case, Leg, Payment

REMOVED = "[link removed]"

_WORD = re.compile(r"[!-~]+")
_LINK = re.compile(r"://|/status/|\.[a-z]{2,24}(:[0-9]{1,5})?[/?].", re.IGNORECASE)


def without_links(text: str) -> str:
    """Remove every link, because nothing tells a private one from a public one."""
    return _WORD.sub(lambda word: REMOVED if _LINK.search(word[0]) else word[0], text)


def without_secrets(text: str, secrets: Collection[str]) -> str:
    """Remove each word that holds one of the secrets."""
    return _WORD.sub(lambda word: REMOVED if any(s in word[0] for s in secrets) else word[0], text)


def secrets_of(payment: Payment) -> set[str]:
    """Return the status tokens and label addresses of the cases on a payment or its order."""
    cases = {*Leg.all_merchants.filter(payment=payment).values_list("case", flat=True)}
    purchase = {"order": payment.order_id} if payment.order_id else {"payment": payment}
    cases |= {*Case.all_merchants.filter(**purchase).values_list("pk", flat=True)}
    tokens = StatusLink.all_merchants.filter(case__in=cases).values_list("token", flat=True)
    labels = ReturnLabel.all_merchants.filter(case__in=cases).values_list("url", flat=True)
    return {*tokens, *labels} - {""}
