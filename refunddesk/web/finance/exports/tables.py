"""Exports a table as a file."""

from datetime import timedelta

from django import forms
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils import timezone

from core.models import Actor
from core.modes import Mode
from refunddesk.compliance.exports.export_table import KINDS, export
from refunddesk.finance.permissions import require_report_reader
from refunddesk.reporting.queries import has_test_money
from refunddesk.web.common.downloads import send
from refunddesk.web.common.forms import day_field, refusal_in_form
from refunddesk.web.common.pages import page, person_of, show
from refunds.modes import default_mode

_FORMATS = {"csv": "CSV", "xlsx": "Excel workbook (XLSX)", "json": "JSON"}


class ExportForm(forms.Form):
    kind = forms.ChoiceField(choices={name: kind.title for name, kind in KINDS.items()})
    format = forms.ChoiceField(choices=_FORMATS)
    mode = forms.ChoiceField(
        label="Money", choices=[("", "As the books show it"), *Mode.choices], required=False
    )

    def __init__(self, data: dict[str, str]) -> None:
        super().__init__(data)
        self.fields |= {
            "from": day_field("First day", required=False),
            "to": day_field("Last day", required=False),
        }


@page("GET")
def exports(request: HttpRequest) -> HttpResponse:
    """Show the export form, for last month unless a link fills it in."""
    person = person_of(request)
    require_report_reader(person)
    last = person.merchant.day_of(timezone.now()).replace(day=1) - timedelta(days=1)
    usual = {"kind": "refunds", "format": "csv", "from": f"{last:%Y-%m}-01", "to": str(last)}
    return _form(request, person, ExportForm(usual | request.GET.dict()))


@page("GET")
def download(request: HttpRequest) -> HttpResponseBase:
    person = person_of(request)
    require_report_reader(person)
    form = ExportForm({"format": "csv"} | request.GET.dict())
    if form.is_valid():
        chosen = form.cleaned_data
        with refusal_in_form(form):
            return send(
                export(
                    chosen["kind"],
                    first=chosen["from"],
                    last=chosen["to"],
                    format=chosen["format"],
                    mode=Mode.parse(chosen["mode"]),
                    by=person,
                )
            )
    return _form(request, person, form, refused=True)


def _form(
    request: HttpRequest, person: Actor, form: ExportForm, *, refused: bool = False
) -> HttpResponse:
    context = {
        "form": form,
        "kinds": KINDS,
        "has_test_money": has_test_money(person.merchant),
        "mode": default_mode(person.merchant).value,
    }
    return show(request, person, "finance/exports/exports.html", context, refused=refused)
