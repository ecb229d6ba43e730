"""Shows the journal, and sets the account codes that it is shown and exported under."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from core.models import Merchant
from ledger import periods, queries
from ledger.chart import Chart, Key, tax_qualifier
from ledger.models import Account, Entry
from refunddesk.finance.month_close import MAX_CODE, mode_in, set_codes
from refunddesk.finance.permissions import BOOKKEEPERS, require_bookkeeper
from refunddesk.web.common.edit_forms import EditForm
from refunddesk.web.common.forms import refusal_in_form
from refunddesk.web.common.pages import missing_role, page, show
from refunddesk.web.common.paging import Slice
from refunddesk.web.finance.access import reader
from refunddesk.web.finance.modes import asked_mode, mode_context
from refunddesk.web.finance.periods import sides
from refunds.queries import paying_connections

RECENT_POSTINGS = 20_000
"""Searched for tax rates to offer."""
MAX_RATES = 200


@page("GET")
def journal(request: HttpRequest) -> HttpResponse:
    person, asked = reader(request), request.GET
    months = {str(month): month for month in periods.months(person.merchant, now=timezone.now())}
    month = months.get(asked.get("month", ""))
    kind = asked.get("kind", "") if asked.get("kind") in Entry.Kind.values else ""
    reference = "".join(filter(str.isprintable, asked.get("reference", ""))).strip()[:255]
    mode = asked_mode(request) or mode_in(person.merchant, month)
    entries = mode.select(queries.entries(person.merchant, month, kind=kind, reference=reference))
    found = Slice(entries.order_by("-posted_at", "-pk"), asked.get("page", ""))
    coded = queries.postings_with_codes(person.merchant, found.rows)
    context = {
        "page": found,
        **mode_context(request, person.merchant, mode),
        "entries": [
            (entry, [(p, code, *sides(p.amount_minor, p.currency)) for p, code in coded[entry.pk]])
            for entry in found.rows
        ],
        "months": [*months.values()][::-1],
        "kinds": Entry.Kind.choices,
        **{"month": month, "kind": kind, "reference": reference},
    }
    return show(request, person, "finance/journal.html", context)


class CodesForm(EditForm):
    """Asks for the code of each account, each tax rate in use, and each connection's balance."""

    def __init__(self, data: Any, *, merchant: Merchant, disabled: bool) -> None:
        super().__init__(data)
        codes = Chart.current(merchant).codes
        offered = {*codes, *((account, "") for account in Account.values), *_narrower(merchant)}
        self.keys: dict[str, Key] = {}
        for n, key in enumerate(sorted(offered, key=lambda k: (Account.values.index(k[0]), k[1]))):
            name, title = ":".join(filter(None, key)), Account(key[0]).label
            self.keys[name] = key
            self.fields[name] = forms.CharField(
                label=f"{title}: {key[1]}" if key[1] else title,
                initial=codes.get(key, ""),
                required=False,
                disabled=disabled,
                max_length=MAX_CODE,
                widget=forms.TextInput({"id": f"code-{n}", "dir": "auto"}),
            )

    def codes(self) -> dict[Key, str]:
        """Return the codes that the page had. Someone may have set another meanwhile."""
        return {
            key: self.cleaned_data[name] for name, key in self.keys.items() if name in self.data
        }


def _narrower(merchant: Merchant) -> list[Key]:
    recent = queries.postings(merchant, None, None).order_by("-entry__posted_at")
    rates = {*recent.values_list("tax_rate", "tax_country")[:RECENT_POSTINGS]} - {("", "")}
    return [
        *((Account.TAX.value, tax_qualifier(*rate)) for rate in sorted(rates)[:MAX_RATES]),
        *((Account.GATEWAY_BALANCE.value, each.name) for each in paying_connections(merchant)),
    ]


@page("GET", "POST")
def accounts(request: HttpRequest) -> HttpResponse:
    person, posted = reader(request), request.method == "POST"
    why_not = missing_role(person, *BOOKKEEPERS)
    if posted:
        require_bookkeeper(person)
    form = CodesForm(
        request.POST if posted else None, merchant=person.merchant, disabled=bool(why_not)
    )
    if form.is_valid():
        with refusal_in_form(form):
            set_codes(form.codes(), by=person)
            messages.success(request, "Saved. Locked months keep the codes that they had.")
            return redirect("account_codes")
    context = {"form": form, "missing_role": why_not}
    return show(request, person, "finance/accounts.html", context)
