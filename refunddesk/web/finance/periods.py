"""Lists the months, and shows and locks one."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from core.errors import Conflict, Invalid
from core.money import format_amount
from core.snapshots import snapshot
from ledger import periods
from ledger.models import Account
from ledger.queries import Total
from ledger.roll_forward import RollForward
from refunddesk.finance.month_close import lock_month, summarise_month
from refunddesk.finance.permissions import BOOKKEEPERS, require_bookkeeper
from refunddesk.web.common.pages import missing_role, page, refusal_as_message, show
from refunddesk.web.finance.access import reader
from refunddesk.web.finance.modes import asked_mode, mode_context


@page("GET")
def months(request: HttpRequest) -> HttpResponse:
    person, now = reader(request), timezone.now()
    context = {"months": periods.months(person.merchant, now=now)[::-1], "now": now}
    return show(request, person, "finance/periods.html", context)


@page("GET", "POST")
def month(request: HttpRequest, month: str) -> HttpResponse:
    person, now = reader(request), timezone.now()
    try:
        first_day = periods.parse_month(month)
    except Invalid:
        raise Http404 from None
    if request.method == "POST":
        require_bookkeeper(person)
        with refusal_as_message(request):
            if request.POST.get("sure") != person.merchant.slug:
                raise Conflict("Nothing was locked. Tick the box to confirm it.")
            lock_month(first_day, by=person)
            messages.success(request, f"{first_day:%B %Y} is locked.")
        return redirect("period", month)
    with snapshot():
        closing = summarise_month(
            person.merchant, first_day, today=person.merchant.day_of(now), mode=asked_mode(request)
        )
        others = periods.months(person.merchant, now=now)
    until = max((each.ends_at for each in others if each.lock), default=None)
    context = {
        "closing": closing,
        **mode_context(request, person.merchant, closing.mode),
        "month": closing.month,
        "locked": bool(until and closing.month.ends_at <= until),
        "over": closing.month.ends_at <= now,
        "earlier": [each for each in others if each.first_day < first_day and not each.lock],
        "refunds": [_figures(line) for line in closing.refunds],
        "disputes": [_figures(line) for line in closing.disputes],
        "books": _books(closing.totals),
        "missing_role": missing_role(person, *BOOKKEEPERS),
    }
    return show(request, person, "finance/period.html", context)


def _figures(line: RollForward) -> dict[str, str]:
    figures = {
        name.removesuffix("_minor"): format_amount(minor, line.currency, grouped=True)
        for name, minor in vars(line).items()
        if name.endswith("_minor") and (minor or name != "written_off_minor")
    }
    return {"connection": line.connection, "currency": line.currency, **figures}


def sides(minor: int, currency: str) -> tuple[str, str]:
    """Split an amount into the debit column and the credit column."""
    text = format_amount(abs(minor), currency, grouped=True)
    return (text, "") if minor > 0 else ("", text)


def _books(totals: list[Total]) -> list[tuple[str, list[tuple[object, ...]], str]]:
    """Group the totals by currency: its lines, and what each side adds up to."""
    books = []
    for currency in sorted({total.currency for total in totals}):
        these = [total for total in totals if total.currency == currency]
        these.sort(key=lambda total: Account.values.index(total.account))
        lines: list[tuple[object, ...]] = [
            (total, Account(total.account).label, *sides(total.amount_minor, currency))
            for total in these
        ]
        debits = sum(max(total.amount_minor, 0) for total in these)
        books.append((currency, lines, format_amount(debits, currency, grouped=True)))
    return books
