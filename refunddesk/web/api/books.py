"""Serves the journal, its periods, and account codes."""

from datetime import date, datetime
from typing import Annotated, Self

from django.db.models import QuerySet
from django.utils import timezone
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.documents import Document, Name, Word
from core.models import Merchant
from core.modes import Mode
from core.money import format_amount
from core.snapshots import snapshot
from ledger import models, periods, queries
from ledger.chart import Chart
from refunddesk.finance import month_close, schemas
from refunddesk.web.api.access import actor_of, reader
from refunddesk.web.api.bodies import answer, body_of, from_row
from refunddesk.web.api.schema import ModeChoice, ModeQuery, route
from refunddesk.web.calls.paging import Page, PageQuery, cut, position


class JournalLine(BaseModel):
    """A debit is positive."""

    account: str
    code: str
    amount: str
    tax_rate: str
    tax_country: str


class JournalEntry(BaseModel):
    id: str
    kind: str
    subject: str
    connection: str
    mode: Mode
    reference: str
    amount: str
    currency: str
    occurred_at: datetime
    posted_at: datetime
    reverses: str | None
    lines: list[JournalLine]

    @classmethod
    def of(
        cls, entry: models.Entry, lines: list[tuple[models.Posting, str]], merchant: Merchant
    ) -> Self:
        return from_row(
            cls,
            entry,
            connection=entry.connection.name,
            mode=Mode.of(entry.live),
            reference=entry.gateway_reference,
            amount=entry.amount.amount,
            occurred_at=entry.occurred_at.astimezone(merchant.zone),
            posted_at=entry.posted_at.astimezone(merchant.zone),
            reverses=entry.reverses_id,
            lines=[
                JournalLine(
                    account=posting.account,
                    code=code,
                    amount=format_amount(posting.amount_minor, posting.currency),
                    tax_rate=posting.tax_rate,
                    tax_country=posting.tax_country,
                )
                for posting, code in lines
            ],
        )


class JournalPage(Page[JournalEntry]):
    pass


class MonthQuery(PageQuery):
    month: Word | None = None
    mode: ModeChoice = None

    def in_month(self, merchant: Merchant) -> periods.Month | None:
        return periods.month_of(merchant, periods.parse_month(self.month)) if self.month else None


class JournalQuery(MonthQuery):
    model_config = PageQuery.model_config | {"strict": False}

    kind: models.Entry.Kind | None = None
    reference: Name | None = None


def _page(
    request: Request, query: MonthQuery, rows: QuerySet[models.Entry], merchant: Merchant
) -> Response:
    rows = (query.mode or month_close.mode_in(merchant, query.in_month(merchant))).select(rows)
    if last := position(request.path, query):
        rows = rows.filter(posted_at__lte=last[0]).exclude(posted_at=last[0], pk__gte=last[1])
    found = list(rows.order_by("-posted_at", "-pk")[: query.limit + 1])
    page, url = cut(request.path, query, found, key=lambda e: [e.posted_at.isoformat(), e.pk])
    lines = queries.postings_with_codes(merchant, page)
    results = [JournalEntry.of(entry, lines[entry.pk], merchant) for entry in page]
    return answer(JournalPage(results=results, next=url))


class Journal(APIView):
    @route("list_journal", query=JournalQuery, responses={200: JournalPage})
    def get(self, request: Request) -> Response:
        """List the entries, the latest posted first. `reference` is a gateway's id."""
        merchant, query = reader(request).merchant, JournalQuery.read(request.query_params.dict())
        rows = queries.entries(
            merchant,
            query.in_month(merchant),
            kind=query.kind or "",
            reference=query.reference or "",
        )
        return _page(request, query, rows, merchant)


class Bypassed(APIView):
    @route("list_bypassed_refunds", query=MonthQuery, responses={200: JournalPage})
    def get(self, request: Request) -> Response:
        """List the entries of refunds that a report shows, and that nobody approved here."""
        merchant, query = reader(request).merchant, MonthQuery.read(request.query_params.dict())
        rows = queries.entries(merchant, query.in_month(merchant)) & queries.bypassed(merchant)
        return _page(request, query, rows, merchant)


class PeriodList(Page[schemas.Period]):
    pass


class Periods(APIView):
    @route("list_periods", responses={200: PeriodList})
    def get(self, request: Request) -> Response:
        months = periods.months(reader(request).merchant, now=timezone.now())
        return answer(PeriodList(results=[*map(schemas.Period.of, reversed(months))], next=None))


def _closing(merchant: Merchant, month: date, mode: Mode | None = None) -> Response:
    with snapshot():
        found = month_close.summarise_month(
            merchant, month, today=merchant.day_of(timezone.now()), mode=mode
        )
    return answer(schemas.Closing.of(found))


class OnePeriod(APIView):
    @route("get_period", query=ModeQuery, responses={200: schemas.Closing})
    def get(self, request: Request, month: str) -> Response:
        """Get a month's roll-forward, its totals by account, and what is still open."""
        merchant, query = reader(request).merchant, ModeQuery.read(request.query_params.dict())
        return _closing(merchant, periods.parse_month(month), query.mode)


class Lock(APIView):
    @route("lock_period", responses={200: schemas.Closing})
    def post(self, request: Request, month: str) -> Response:
        """Lock a month for good, with every open month before it. Only finance can, signed in."""
        actor, first_day = actor_of(request), periods.parse_month(month)
        month_close.lock_month(first_day, by=actor)
        return _closing(actor.merchant, first_day)


class AccountCode(Document):
    """`qualifier` limits it to a tax rate ("19%", "DE 19%") or, on other accounts, a connection."""

    account: Word
    qualifier: Annotated[str, Field(max_length=130)] = ""
    code: Annotated[str, Field(max_length=month_close.MAX_CODE)]


class AccountCodes(Document):
    codes: Annotated[list[AccountCode], Field(max_length=500)]


def _codes(merchant: Merchant) -> Response:
    codes = {(name, ""): "" for name in models.Account.values} | {**Chart.current(merchant).codes}
    rows = [
        AccountCode(account=a, qualifier=q, code=code) for (a, q), code in sorted(codes.items())
    ]
    return answer(AccountCodes.model_construct(codes=rows))


class Codes(APIView):
    @route("list_account_codes", responses={200: AccountCodes})
    def get(self, request: Request) -> Response:
        return _codes(reader(request).merchant)

    @route("set_account_codes", body=AccountCodes, responses={200: AccountCodes})
    def post(self, request: Request) -> Response:
        """Set the codes named; an empty code removes one. Only finance can, signed in."""
        actor, sent = actor_of(request), AccountCodes.read(body_of(request)).codes
        month_close.set_codes({(c.account, c.qualifier): c.code.strip() for c in sent}, by=actor)
        return _codes(actor.merchant)
