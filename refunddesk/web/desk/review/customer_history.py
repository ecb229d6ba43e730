"""A customer's past year, as it stands today."""

from collections import Counter
from dataclasses import dataclass

from core.money import Money, totals
from policies.facts import History
from refunddesk.web.common import words
from refunds.context import RefundContext
from refunds.history import history_of
from refunds.models import Case

MAX_REASONS = 3


@dataclass(frozen=True)
class CustomerHistory:
    history: History

    @classmethod
    def of(cls, context: RefundContext, case: Case) -> "CustomerHistory | None":
        holder = case.order or case.payment
        known = holder and (holder.email or holder.customer)
        return cls(history_of(context, case)) if known else None

    @property
    def totals(self) -> list[Money]:
        return totals(Money(past.amount_minor, past.currency) for past in self.history.cases)

    @property
    def reasons(self) -> list[tuple[str, int]]:
        counts = Counter(words.label(past.reason) for past in self.history.cases)
        return counts.most_common(MAX_REASONS)
