"""Describe the books as JSON, for the API and commands. Times are in the merchant's zone."""

from datetime import date, datetime
from typing import Self

from pydantic import BaseModel

from core.modes import Mode
from core.money import format_amount
from ledger import periods, roll_forward
from refunddesk.finance import month_close


class Period(BaseModel):
    """Describes a month, from `starts_at` up to, but not including, `ends_at`."""

    month: str
    timezone: str
    starts_at: datetime
    ends_at: datetime
    locked_at: datetime | None
    locked_by: str | None

    @classmethod
    def of(cls, month: periods.Month) -> Self:
        return cls(
            month=str(month),
            timezone=month.zone.key,
            starts_at=month.starts_at.astimezone(month.zone),
            ends_at=month.ends_at.astimezone(month.zone),
            locked_at=month.lock.locked_at.astimezone(month.zone) if month.lock else None,
            locked_by=month.lock.locked_by.name if month.lock else None,
        )


class RollForward(BaseModel):
    """Shows opening + issued - failed - settled = closing. `settled` includes `written_off`."""

    connection: str
    currency: str
    opening: str
    issued: str
    failed: str
    settled: str
    written_off: str
    closing: str

    @classmethod
    def of(cls, line: roll_forward.RollForward) -> Self:
        amounts = {
            name.removesuffix("_minor"): format_amount(minor, line.currency)
            for name, minor in vars(line).items()
            if name.endswith("_minor")
        }
        return cls(connection=line.connection, currency=line.currency, **amounts)


class Total(BaseModel):
    """Gives an account's total for the month. A debit is positive."""

    account: str
    code: str
    tax_rate: str
    tax_country: str
    amount: str
    currency: str


class Uncovered(BaseModel):
    connection: str
    first: date
    last: date


class Closing(BaseModel):
    month: str
    mode: Mode
    timezone: str
    locked_at: datetime | None
    refunds: list[RollForward]
    disputes: list[RollForward]
    totals: list[Total]
    open_breaks: int
    bypassed: int
    late_entries: int
    uncovered: list[Uncovered]

    @classmethod
    def of(cls, found: month_close.MonthSummary) -> Self:
        period = Period.of(found.month)
        return cls(
            month=period.month,
            mode=found.mode,
            timezone=period.timezone,
            locked_at=period.locked_at,
            refunds=[RollForward.of(line) for line in found.refunds],
            disputes=[RollForward.of(line) for line in found.disputes],
            totals=[
                Total(**vars(total), amount=format_amount(total.amount_minor, total.currency))
                for total in found.totals
            ],
            open_breaks=found.open_breaks,
            bypassed=found.bypassed,
            late_entries=found.late,
            uncovered=[
                Uncovered(connection=connection.name, first=first, last=last)
                for connection, gaps in found.uncovered
                for first, last in gaps
            ],
        )
