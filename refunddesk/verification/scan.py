"""Go through a table in batches, trusting nothing about the contents of its rows."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from django.db.models import Model, Q, QuerySet

from core.money import DECIMALS, Money

M = TypeVar("M", bound=Model)

Finding = tuple[str, str]
"""A subject, and a sentence that says what is wrong with it."""

BATCH = 500
MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
"""What reading a tampered value raises."""
AFTER_FIRST_RELEASE = Q(proposal__assessment__facts__has_key="refunded_for_reason_minor")
"""Selects the approvals of what version 0.1.0, which had fewer checks, did not assess."""


def scan(
    rows: QuerySet[M], subject: Callable[[M], str], judge: Callable[[Any], Iterable[str]]
) -> Iterator[Finding]:
    """Yield the faults that `judge` finds in each row. A malformed row is a fault too."""
    for row in rows.iterator(BATCH):
        try:
            faults = list(judge(row))
        except MALFORMED as error:
            faults = [f"Its {row._meta.verbose_name} is malformed ({type(error).__name__})."]
        for fault in faults:
            yield subject(row), fault


def money(minor: int, currency: str) -> str:
    return str(Money(minor, currency)) if currency in DECIMALS else f"{minor} minor units"
