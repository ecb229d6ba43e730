"""Roll the unsettled accounts forward: opening + issued - failed - settled = closing."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q, Sum

from core.models import Merchant
from core.modes import Mode
from ledger import queries
from ledger.models import Account, Entry

REFUNDS = (Account.GATEWAY_UNSETTLED, Account.MANUAL_PAYOUTS)
DISPUTES = (Account.DISPUTES_UNSETTLED,)

Kind = Entry.Kind


@dataclass(frozen=True)
class RollForward:
    connection: str
    currency: str
    opening_minor: int
    issued_minor: int
    failed_minor: int  # for disputes: won
    settled_minor: int  # net of what came back, and with what was written off
    written_off_minor: int
    closing_minor: int  # the account's balance, summed apart from the figures above


def roll_forward(
    merchant: Merchant,
    start: datetime,
    end: datetime,
    mode: Mode,
    accounts: tuple[Account, ...] = REFUNDS,
) -> list[RollForward]:
    def credited(condition: Q) -> Sum:
        return Sum("amount_minor", filter=condition, default=0) * -1  # type: ignore[return-value]

    def of_kind(*kinds: str) -> Q:
        return Q(entry__posted_at__gte=start, entry__kind__in=kinds)

    rows = (
        queries.postings(merchant, None, end, mode)
        .filter(account__in=accounts)
        .values_list("entry__connection__name", "currency")
        .annotate(
            opening=credited(Q(entry__posted_at__lt=start)),
            issued=credited(of_kind(*Entry.ISSUED, Kind.REBOOKING, Kind.DISPUTE)),
            failed=-credited(of_kind(Kind.REVERSAL, Kind.DISPUTE_REVERSAL)),
            settled=-credited(of_kind(Kind.SETTLEMENT, Kind.WRITE_OFF)),
            written_off=-credited(of_kind(Kind.WRITE_OFF)),
            closing=-Sum("amount_minor"),
        )
        .order_by("entry__connection__name", "currency")
    )
    return [RollForward(*row) for row in rows if any(row[2:])]
