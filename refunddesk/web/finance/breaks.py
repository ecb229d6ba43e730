"""Lists breaks, timing differences and bypassed refunds, and resolves one break."""

from dataclasses import dataclass

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from core.errors import Invalid
from core.models import Actor, Connection
from core.roles import holders
from ledger import queries
from ledger.models import Break, Entry, SettlementRow
from ledger.reconciliation import chargebacks
from refunddesk.finance import resolve_breaks
from refunddesk.finance.permissions import BOOKKEEPERS, require_bookkeeper
from refunddesk.finance.queries import suggestions, timing_differences
from refunddesk.web.common import words
from refunddesk.web.common.forms import cleaned, note_field, posted, refusal_in_form
from refunddesk.web.common.pages import missing_role, page, refusal_as_message, show
from refunddesk.web.common.paging import PAGE_SIZE, Slice
from refunddesk.web.common.rows import Deadline
from refunddesk.web.finance.access import find_for_reader, reader
from refunds.models import GatewayRefund
from refunds.queries import paying_connections

TABS = {
    "open": "Open",
    "suggested": "To confirm",
    "timing": "Timing differences",
    "bypassed": "Bypassed approval",
    "closed": "Closed",
}
MAX_EVIDENCE = 50


@dataclass(frozen=True)
class BreakRow:
    found: Break
    suggestions: list[Entry]

    @property
    def age(self) -> str:
        return words.span((self.found.resolved_at or timezone.now()) - self.found.opened_at)

    @property
    def due(self) -> Deadline:
        return Deadline(self.found.due_at)


@page("GET")
def breaks(request: HttpRequest) -> HttpResponse:
    person, asked = reader(request), request.GET
    names = [connection.name for connection in paying_connections(person.merchant)]
    tab = asked.get("tab", "") if asked.get("tab") in TABS else "open"
    name = asked.get("connection", "") if asked.get("connection") in names else ""
    counts = queries.breaks(person.merchant, still_open=True, connection=name).aggregate(
        open=Count("pk"), suggested=Count("pk", filter=Q(kind=Break.Kind.NEEDS_MATCH))
    )
    lister = {"timing": _timing, "bypassed": _bypassed}.get(tab, _breaks)
    context = {
        "tab": tab,
        "tabs": [(slug, title, counts.get(slug)) for slug, title in TABS.items()],
        "connections": names,
        "connection": name,
        "missing_role": missing_role(person, *BOOKKEEPERS),
        **lister(request, person, name),
    }
    return show(request, person, "finance/breaks.html", context)


def _breaks(request: HttpRequest, person: Actor, name: str) -> dict[str, object]:
    asked, tab = request.GET, request.GET.get("tab")
    kind = asked.get("kind", "") if asked.get("kind") in Break.Kind.values else ""
    rows = queries.breaks(
        person.merchant,
        still_open=tab != "closed",
        connection=name,
        kind=Break.Kind.NEEDS_MATCH if tab == "suggested" else kind,
    )
    if asked.get("owner") == "me":
        rows = rows.filter(owner=person)
    order = ("-resolved_at", "-pk") if tab == "closed" else ("due_at", "pk")
    found = Slice(rows.order_by(*order), asked.get("page", ""))
    offered = suggestions(found.rows) if tab == "suggested" else {}
    return {
        "page": found,
        "rows": [BreakRow(each, offered.get(each.pk, [])) for each in found.rows],
        "kinds": Break.Kind.choices,
        "kind": kind,
    }


def _timing(request: HttpRequest, person: Actor, name: str) -> dict[str, object]:
    most = 4 * PAGE_SIZE
    found = timing_differences(person.merchant, name=name, skip=0, limit=most + 1)
    return {"rows": found[:most], "more": len(found) > most}


def _bypassed(request: HttpRequest, person: Actor, name: str) -> dict[str, object]:
    entries = queries.bypassed(person.merchant).select_related("connection")
    entries = entries.filter(connection__name=name) if name else entries
    found = Slice(entries.order_by("-posted_at", "-pk"), request.GET.get("page", ""))
    refunds = GatewayRefund.of(person.merchant).filter(entry__in=found.rows)
    by_entry = {refund.entry_id: refund for refund in refunds.select_related("explained_by")}
    return {"page": found, "rows": [(entry, by_entry.get(entry.pk)) for entry in found.rows]}


@page("POST")
def confirm_ticked(request: HttpRequest) -> HttpResponse:
    """Confirm the ticked matches. Each is a break's id and the reference suggested beside it."""
    person = reader(request)
    require_bookkeeper(person)
    ticks = (tick.partition(":") for tick in request.POST.getlist("match")[:PAGE_SIZE])
    chosen = {int(pk): ref for pk, _, ref in ticks if pk.isdecimal() and len(pk) < 18}
    on = Break.of(person.merchant).filter(pk__in=chosen).values_list("pk", "connection")
    with refusal_as_message(request):
        if not on:
            raise Invalid("Tick the matches that are right.")
        for connection in Connection.of(person.merchant).filter(pk__in={c for _, c in on}):
            these = {pk: chosen[pk] for pk, owner in on if owner == connection.pk}
            resolve_breaks.confirm_matches(connection, these, by=person)
            messages.success(request, f"Matches confirmed on {connection.name}: {len(these)}.")
    return redirect("/finance/breaks/?tab=suggested")


class ResolveForm(forms.Form):
    note = note_field("What you found")


class MatchForm(forms.Form):
    reference = forms.CharField(label="Its id in our books", max_length=255)


@page("GET", "POST")
def one_break(request: HttpRequest, id: int) -> HttpResponse:
    found, person = find_for_reader(request, Break, id)
    form = ResolveForm(posted(request))
    if form.is_valid():
        with refusal_in_form(form):
            note, write_off = form.cleaned_data["note"], "write_off" in request.POST
            resolve_breaks.resolve_break(found, note=note, write_off=write_off, by=person)
            messages.success(request, "Written off." if write_off else "Accepted.")
            return redirect("break", found.pk)
    reference = (found.row and found.row.reference) or found.reference
    rows = SettlementRow.active(found.connection).filter(reference=reference)
    if found.chargeback:  # a report may know it under another id
        known = chargebacks.of_connection(found.connection).get(reference)
        rows = SettlementRow.active(found.connection).filter(pk__in=known.rows if known else [])
    entries = queries.entries(person.merchant, reference=reference)
    keepers = holders(person.merchant, BOOKKEEPERS[0]) | holders(person.merchant, BOOKKEEPERS[1])
    context = {
        "found": found,
        "row": BreakRow(found, suggestions([found]).get(found.pk, [])),
        "entries": entries.filter(connection=found.connection).order_by("pk")[:MAX_EVIDENCE],
        "rows": [*rows.order_by("occurred_at")[:MAX_EVIDENCE]] or [*filter(None, [found.row])],
        "owners": Actor.of(person.merchant).filter(user__in=keepers).order_by("name"),
        "form": form,
        "match_form": MatchForm(),
        "missing_role": missing_role(person, *BOOKKEEPERS),
    }
    return show(request, person, "finance/break.html", context)


@page("POST")
def assign(request: HttpRequest, id: int) -> HttpResponse:
    found, person = find_for_reader(request, Break, id)
    people = Actor.of(person.merchant).filter(kind=Actor.Kind.PERSON)
    form = forms.Form(request.POST)
    form.fields["owner"] = forms.ModelChoiceField(people, required=False, label="Owner")
    with refusal_as_message(request):
        resolve_breaks.assign_break(found, cleaned(form)["owner"], by=person)
        messages.success(request, f"It is now with {found.owner_name}.")
    return redirect("break", found.pk)


@page("POST")
def confirm(request: HttpRequest, id: int) -> HttpResponse:
    found, person = find_for_reader(request, Break, id)
    with refusal_as_message(request):
        reference = cleaned(MatchForm(request.POST))["reference"]
        resolve_breaks.confirm_matches(found.connection, {found.pk: reference}, by=person)
        messages.success(request, f"Matched to {reference}.")
    return redirect("break", found.pk)
