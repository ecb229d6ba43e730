"""Builds evidence packs, and takes and checks the audit seal."""

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect

from core.errors import Conflict, Invalid
from core.models import Actor, AuditSeal
from refunddesk.compliance import seals
from refunddesk.compliance.evidence_packs import samples
from refunddesk.compliance.evidence_packs.build import build_pack
from refunddesk.finance.permissions import require_report_reader
from refunddesk.web.common.downloads import send
from refunddesk.web.common.forms import refusal_in_form
from refunddesk.web.common.pages import page, person_of, refusal_as_message, show
from refunddesk.web.common.uploads import on_disk

MAX_FINDINGS_SHOWN = 20


class SampleForm(forms.Form):
    ids = forms.CharField(
        label="Ids",
        required=False,
        help_text=f"The gateway's refund ids or our case ids, up to {samples.MAX_IDS:,}.",
        widget=forms.Textarea({"rows": 6, "spellcheck": "false", "class": "id"}),
    )
    file = forms.FileField(
        label="Or a file of them",
        required=False,
        help_text="One id a line, or a CSV or XLSX with a column such as refund_id or source_id.",
    )


class SealForm(forms.Form):
    seal = forms.FileField(label="A seal that you kept")


@page("GET", "POST")
def evidence(request: HttpRequest) -> HttpResponseBase:
    person = person_of(request)
    require_report_reader(person)
    if request.method != "POST":
        return _page(request, person, sample=SampleForm(initial={"ids": request.GET.get("ids")}))
    form = SampleForm(request.POST, request.FILES)
    if form.is_valid():
        with refusal_in_form(form):
            ids = samples.split_ids(form.cleaned_data["ids"]) + _ids_in(form.cleaned_data["file"])
            return send(build_pack(ids, by=person)[0])
    return _page(request, person, sample=form, refused=True)


@page("POST")
def take_seal(request: HttpRequest) -> HttpResponseBase:
    with refusal_as_message(request):
        return send(seals.as_download(seals.take_seal(by=person_of(request))))
    return redirect("/finance/evidence/")


@page("POST")
def check_seal(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    require_report_reader(person)
    form = SealForm(request.POST, request.FILES)
    if form.is_valid():
        try:
            kept = seals.read_seal(form.cleaned_data["seal"].read(seals.MAX_SEAL_BYTES + 1))
            found = seals.check_seal(kept, by=person)
        except (Conflict, Invalid) as problem:
            form.add_error("seal", problem.message)
        else:
            return _page(request, person, kept=kept, violations=found[:MAX_FINDINGS_SHOWN])
    return _page(request, person, check=form, refused=True)


def _ids_in(upload: "UploadedFile[bytes] | None") -> list[str]:
    if upload is None:
        return []
    with on_disk(upload) as path:
        return samples.read_ids(path)


def _page(
    request: HttpRequest, person: Actor, *, refused: bool = False, **shown: object
) -> HttpResponse:
    newest = AuditSeal.of(person.merchant).defer("heads").order_by("number").last()
    context = {"sample": SampleForm(), "check": SealForm(), "newest": newest, **shown}
    return show(request, person, "finance/exports/evidence.html", context, refused=refused)
