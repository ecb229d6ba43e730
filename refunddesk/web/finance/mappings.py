"""Edits a column mapping, which says which column of a report is which."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from pydantic import BaseModel

from connectors.reports.mapping import ColumnMapping, Columns, Kinds
from core.errors import Invalid
from core.models import Actor, Connection
from refunddesk.finance import mappings
from refunddesk.finance.permissions import BOOKKEEPERS, require_bookkeeper
from refunddesk.web.common.edit_forms import SHOWN, EditForm
from refunddesk.web.common.forms import posted, refusal_in_form
from refunddesk.web.common.pages import missing_role, page, show
from refunddesk.web.finance.access import find_for_reader
from refunddesk.web.finance.reports import ImportForm

_GROUPS: dict[str, type[BaseModel]] = {"columns": Columns, "kinds": Kinds}
_LISTS = {"columns.fees", *(f"kinds.{name}" for name in Kinds.model_fields)}
_OTHERS = [name for name in ColumnMapping.model_fields if name not in _GROUPS]


class MappingForm(EditForm):
    """Asks for the fields of `ColumnMapping`, each named by its path in it."""

    name = forms.CharField(label="Name", max_length=50, help_text="Such as worldpay.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for group, model in _GROUPS.items():
            for name, about in model.model_fields.items():
                self._add_text(f"{group}.{name}", about.description, required=about.is_required())
        for name in _OTHERS:
            about = ColumnMapping.model_fields[name]
            if about.annotation is bool:
                self.fields[name] = forms.BooleanField(label=about.description, required=False)
            elif name in ("date_order", "decimal_mark"):
                self.fields[name] = ImportForm().fields[name]
            else:
                self._add_text(name, about.description, required=False)

    def _add_text(self, path: str, meaning: str | None, *, required: bool) -> None:
        label = path.rpartition(".")[2].replace("_", " ").capitalize()
        self.fields[path] = forms.CharField(
            label=f"{label} (required)" if required else label,
            help_text=meaning or "",
            required=required,
            max_length=2000,
            widget=forms.TextInput({"dir": "auto"}),
        )

    def part(self, group: str) -> list[forms.BoundField]:
        return [field for field in self if field.name.rpartition(".")[0] == group]

    def mapping(self) -> ColumnMapping:
        document: dict[str, Any] = {group: {} for group in _GROUPS}
        for path, value in self.cleaned_data.items():
            group, _, name = path.rpartition(".")
            if value and path != "name":
                listed = (
                    [w.strip() for w in value.split(";") if w.strip()] if path in _LISTS else None
                )
                (document[group] if group else document)[name] = listed or value
        return ColumnMapping.read(document)


def _initial(name: str, mapping: ColumnMapping) -> dict[str, object]:
    values = mapping.model_dump()
    for group in _GROUPS:
        values |= {f"{group}.{key}": value for key, value in values.pop(group).items()}
    return {"name": name} | {k: "; ".join(v) if k in _LISTS else v for k, v in values.items()}


@page("GET", "POST")
def mapping(request: HttpRequest, id: int, name: str = "") -> HttpResponse:
    connection, person = find_for_reader(request, Connection, id)
    saved = mappings.saved_on(connection)
    deleted = bool(name) and name not in saved
    if deleted and SHOWN not in request.POST:
        raise Http404
    form = MappingForm(
        posted(request),
        initial=_initial(name, saved[name]) if name in saved else request.POST.dict(),
        watched={"This mapping": "deleted" if deleted else "saved"},
    )
    if request.method == "POST":
        require_bookkeeper(person)
        if "delete" in request.POST and (deleted or not form.is_stale):
            mappings.delete_mapping(connection, name, by=person)
            messages.success(request, f"Deleted the mapping {name}.")
            return redirect("reconciliation")
        if form.is_valid() and _save(form, connection, taken={*saved} - {name}, by=person):
            messages.success(request, "Saved. Files with these columns are now read through it.")
            return redirect("reconciliation")
    context = {
        "connection": connection,
        "name": name,
        "form": form,
        "columns": form.part("columns"),
        "kinds": form.part("kinds"),
        "others": [form[field] for field in _OTHERS],
        "missing_role": missing_role(person, *BOOKKEEPERS),
    }
    return show(request, person, "finance/mapping.html", context)


def _save(form: MappingForm, connection: Connection, *, taken: set[str], by: Actor) -> bool:
    name = form.cleaned_data["name"]
    with refusal_in_form(form):
        if name in taken:
            raise Invalid("Another mapping has this name.", field="name")
        mappings.save_mapping(connection, name, form.mapping(), by=by)
    return not form.errors
