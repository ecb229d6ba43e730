"""Imports, shows and withdraws settlement reports."""

from datetime import timedelta

from django import forms
from django.contrib import messages
from django.db.models import Count, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from core.errors import Conflict, Invalid
from core.models import Actor, Connection
from core.money import Money
from ledger.coverage import Coverage
from ledger.models import Break, ColumnMapping, Report, SettlementRow, Upload
from refunddesk.finance import pull_reports, uploads
from refunddesk.finance.import_reports import Reading, withdraw_report
from refunddesk.finance.match_reports import SETTLE_JOB
from refunddesk.finance.permissions import BOOKKEEPERS, require_bookkeeper
from refunddesk.finance.queries import paying_connection_named
from refunddesk.web.common.pages import missing_role, page, refusal_as_message, show
from refunddesk.web.common.paging import Slice
from refunddesk.web.common.uploads import takes_megabytes
from refunddesk.web.finance.access import find_for_reader, reader
from refunds.queries import paying_connections
from workflows.models import Job

FAILURES_SHOWN_FOR = timedelta(days=1)

_OPTIONS = {
    "--date-order": "the order of dates",
    "--decimal-mark": "the decimal mark",
    "--encoding": "the encoding",
    "--mapping": "a column mapping",
    "--timezone": "the time zone",
}


class ImportForm(forms.Form):
    connection = forms.ChoiceField(label="Connection")
    file = forms.FileField(
        label="Report", help_text=f"CSV, gzipped CSV or XLSX, up to {uploads.MAX_MEGABYTES} MB."
    )
    mapping = forms.ChoiceField(label="Column mapping", required=False)
    date_order = forms.ChoiceField(
        label="Order of dates",
        required=False,
        choices=[
            *(("", "As the file shows"), ("dmy", "Day, month, year")),
            *(("mdy", "Month, day, year"), ("ymd", "Year, month, day")),
        ],
    )
    decimal_mark = forms.ChoiceField(
        label="Decimal mark",
        required=False,
        choices=[
            ("", "As the file shows"),
            ("point", "Point: 1,250.00"),
            ("comma", "Comma: 1.250,00"),
        ],
    )
    timezone = forms.CharField(label="Time zone", required=False, max_length=64)
    encoding = forms.CharField(label="Encoding", required=False, max_length=64)

    def offer(self, person: Actor, connections: list[Connection]) -> None:
        saved = ColumnMapping.of(person.merchant).order_by("name").values_list("name", flat=True)
        self.fields["connection"] = forms.ChoiceField(
            label="Connection", choices=[(each.name, each.name) for each in connections]
        )
        self.fields["mapping"] = forms.ChoiceField(
            label="Column mapping",
            required=False,
            choices=[("", "Whichever fits"), *((name, name) for name in saved.distinct())],
        )
        self.fields["timezone"].help_text = f"For times with none. Now {person.merchant.timezone}."
        self.fields["encoding"].help_text = "Such as cp1252. Now UTF-8."

    @property
    def options(self) -> list[forms.BoundField]:
        return [self[name] for name in Reading.model_fields]


def in_page_words(message: str) -> str:
    """Add the page's name for each of the command's options that a reader's advice names."""
    for option, words in _OPTIONS.items():
        if option in message:
            message += f" Here, choose {words} under “How to read it”."
    return message


@takes_megabytes(uploads.MAX_MEGABYTES)
@page("GET", "POST")
def reconciliation(request: HttpRequest) -> HttpResponse:
    person = reader(request)
    connections, posted = paying_connections(person.merchant), request.method == "POST"
    form = ImportForm(request.POST, request.FILES) if posted else ImportForm()
    form.offer(person, connections)
    if posted:
        require_bookkeeper(person)
    if form.is_valid():
        try:
            return _import(request, form, person)
        except (Conflict, Invalid) as problem:
            form.add_error(None, f"Nothing was imported. {in_page_words(problem.message)}")
    recent = Q(finished_at__gte=timezone.now() - FAILURES_SHOWN_FOR, report=None)
    sent = Upload.of(person.merchant).filter(Q(finished_at=None) | recent).order_by("-pk")[:10]
    reports = Report.of(person.merchant).select_related("connection").order_by("-pk")
    context = {
        "form": form,
        "missing_role": missing_role(person, *BOOKKEEPERS),
        "connections": [_connection_status(connection) for connection in connections],
        "uploads": [(upload, in_page_words(upload.error)) for upload in sent],
        "importing": any(upload.finished_at is None for upload in sent),
        "page": Slice(reports, request.GET.get("page", "")),
    }
    return show(request, person, "finance/reconciliation.html", context)


def _import(request: HttpRequest, form: ImportForm, person: Actor) -> HttpResponse:
    said, file = form.cleaned_data, form.cleaned_data["file"]
    reading = Reading.read({name: said[name] for name in Reading.model_fields if said[name]})
    connection = paying_connection_named(person.merchant, said["connection"])
    taken = uploads.receive(file.chunks(), connection, reading, name=file.name, by=person)
    if isinstance(taken, Upload):
        messages.success(request, "The file is large, so it is being imported in the background.")
        return redirect("reconciliation")
    done = "This file was already imported." if taken.repeat else "Imported."
    messages.success(request, f"{done} Refunds matched: {taken.matched:,}.")
    return redirect("report", taken.report.pk)


def _connection_status(connection: Connection) -> dict[str, object]:
    subjects = [f"{task}:{connection.pk}" for task in ("pull", "pull_now")]
    failing = Job.all_merchants.filter(kind=SETTLE_JOB.name, subject__in=subjects).exclude(error="")
    return {
        "connection": connection,
        "coverage": Coverage.of(connection),
        "breaks": Break.open_on(connection).count(),
        "pulls": pull_reports.can_pull(connection),
        "pull_error": failing.values_list("error", flat=True).first(),
        "mappings": ColumnMapping.all_merchants.filter(connection=connection).order_by("name"),
    }


@page("POST")
def pull(request: HttpRequest, id: int) -> HttpResponse:
    connection, person = find_for_reader(request, Connection, id)
    with refusal_as_message(request):
        pull_reports.ask_for_pull(connection, by=person)
        messages.success(request, f"Pulling from {connection.name}. Its report will appear below.")
    return redirect("reconciliation")


@page("GET")
def report(request: HttpRequest, id: int) -> HttpResponse:
    found, person = find_for_reader(request, Report, id)
    rows = SettlementRow.active(found.connection).filter(report=found)
    if found.first_at:
        rows = rows.filter(posted_at__gte=found.first_at - timedelta(days=7))
    sums = rows.values_list("settled_currency", "kind").annotate(
        Count("pk"), Sum("settled_minor"), Sum("fee_minor")
    )
    context = {
        "report": found,
        "missing_role": missing_role(person, *BOOKKEEPERS),
        "breaks": Break.open_on(found.connection).count(),
        "kinds": [
            (
                SettlementRow.Kind(kind).label,
                count,
                *(Money(m, code) for m in (gross, fee, gross - fee)),
            )
            for code, kind, count, gross, fee in sums.order_by("settled_currency", "kind")
        ],
    }
    return show(request, person, "finance/report.html", context)


@page("POST")
def withdraw(request: HttpRequest, id: int) -> HttpResponse:
    found, person = find_for_reader(request, Report, id)
    require_bookkeeper(person)
    with refusal_as_message(request):
        if not request.POST.get("sure"):
            raise Invalid("Nothing was withdrawn. Tick the box to confirm it.")
        rows = withdraw_report(found, by=person)
        messages.success(request, f"Withdrawn. Rows taken out of the books: {rows:,}.")
    return redirect("report", found.pk)
