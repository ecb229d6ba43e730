"""Edits a draft policy, and previews and publishes it."""

import uuid
from collections import Counter
from collections.abc import Iterator

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from core.errors import Conflict, Invalid
from core.models import Actor, Merchant, Role
from core.money import Money
from core.roles import STAFF, require_role, roles_by_user
from policies.document import Policy
from policies.models import PolicyVersion
from policies.parser import MAX_VALUES, read_policy
from policies.summary import STARTERS, describe_policy
from policies.wording import counted
from refunddesk.admin import policy_drafts
from refunddesk.admin.backtest import report_of
from refunddesk.admin.models import PolicyDraft
from refunddesk.web.common.forms import cleaned, refusal_in_form
from refunddesk.web.common.pages import page, refusal_as_message
from refunddesk.web.settings.access import find_in_settings, settings_page, settings_user
from refunddesk.web.settings.policy import diff

CHANGES_SHOWN = 20
SPARE_ROWS, SPARE_NUMBERS = 10, 500


class EditorForm(forms.Form):
    source = forms.CharField(
        label="The policy, in YAML",
        strip=False,
        required=False,
        widget=forms.Textarea(
            {"class": "source", "wrap": "off", "spellcheck": "false", "autocapitalize": "off"}
        ),
    )
    editor = forms.UUIDField(widget=forms.HiddenInput)
    began_as = forms.CharField(max_length=64, widget=forms.HiddenInput)

    def line_numbers(self) -> str:
        """Number the lines, and give the text a row for each so that it never scrolls away."""
        rows = min(str(self["source"].value() or "").count("\n"), MAX_VALUES) + SPARE_ROWS
        self.fields["source"].widget.attrs["rows"] = rows
        return "\n".join(map(str, range(1, rows + SPARE_NUMBERS)))

    def clean_source(self) -> str:
        return str(self.cleaned_data["source"]).replace("\r\n", "\n")


class PublishForm(forms.Form):
    digest = forms.CharField(max_length=64)
    newest_seen = forms.IntegerField()


@page("POST")
def start(request: HttpRequest) -> HttpResponse:
    person, starter = settings_user(request), request.POST.get("starter", "")
    with refusal_as_message(request):
        if starter in STARTERS:
            source = STARTERS[starter].read_text(encoding="utf-8")
        elif starter == "first":
            source = policy_drafts.first_policy(self_approval=False)
        else:
            raise Invalid("Choose a starter.")
        return redirect("draft", policy_drafts.start(source, by=person).pk)
    return redirect("policy")


@page("POST")
def revise(request: HttpRequest, id: int) -> HttpResponse:
    version, person = find_in_settings(request, PolicyVersion, id)
    with refusal_as_message(request):
        return redirect("draft", policy_drafts.start(version.source, by=person).pk)
    return redirect("policy")


@page("GET", "POST")
def edit(request: HttpRequest, id: str) -> HttpResponse:
    if request.method == "POST":
        return _save(request, id)
    draft, person = find_in_settings(request, PolicyDraft, id)
    require_role(person, Role.ADMIN)
    if draft.published_as_id:
        return redirect("policy_version", draft.published_as_id)
    initial = {"source": draft.source, "editor": uuid.uuid4(), "began_as": draft.digest}
    context = {"form": EditorForm(initial=initial), "id": id, **_checked(draft)}
    return settings_page(request, person, "policy/editor", context)


def _save(request: HttpRequest, id: str) -> HttpResponse:
    """Save the text, as a draft of its own if the original is gone or has moved on."""
    person, form = settings_user(request), EditorForm(request.POST)
    if form.is_valid():
        with refusal_in_form(form):
            try:
                draft = policy_drafts.save(id, **form.cleaned_data, by=person)
            except Conflict as clash:
                draft = policy_drafts.start(form.cleaned_data["source"], by=person)
                messages.error(request, f"{clash.message} Your text is kept as this new draft.")
            if _fault(draft.source):
                return redirect("draft", draft.pk)
            policy_drafts.start_backtest(draft, by=person)
            return redirect("draft_preview", draft.pk)
    return settings_page(request, person, "policy/editor", {"form": form, "id": id})


@page("POST")
def autosave(request: HttpRequest, id: str) -> HttpResponse:
    person = settings_user(request)
    try:
        draft = policy_drafts.save(id, **cleaned(EditorForm(request.POST)), by=person)
    except (Conflict, Invalid) as problem:
        return settings_page(request, person, "policy/checked", {"unsaved": problem.message})
    return settings_page(request, person, "policy/checked", _checked(draft))


def _checked(draft: PolicyDraft) -> dict[str, object]:
    """Give a draft's fault and when it was saved, so that saving that has stopped is noticed."""
    return {"fault": _fault(draft.source), "saved_at": draft.saved_at}


def _fault(source: str) -> str:
    try:
        read_policy(source)
    except Invalid as error:
        return error.message
    return ""


@page("GET")
def preview(request: HttpRequest, id: str) -> HttpResponse:
    draft, person = find_in_settings(request, PolicyDraft, id)
    if draft.published_as_id:
        return redirect("policy_version", draft.published_as_id)
    context: dict[str, object] = {"draft": draft, "fault": _fault(draft.source)}
    if not context["fault"]:
        context |= _compared(draft, person) | _backtest(draft)
    return settings_page(request, person, "policy/preview", context)


def _compared(draft: PolicyDraft, person: Actor) -> dict[str, object]:
    merchant, policy = person.merchant, read_policy(draft.source)
    newest_seen = policy_drafts.newest_version_id(merchant)  # first, so that a later one is noticed
    followed = policy_drafts.predecessor_of(merchant, policy)
    return {
        "policy": policy,
        "newest_seen": newest_seen,
        "passages": describe_policy(policy),
        "followed": followed,
        "diff": list(diff(followed.source, draft.source)) if followed else [],
        "cut_short_by": policy_drafts.cut_short_by(merchant, policy),
        "shortages": list(_shortages(merchant, policy)),
    }


def _shortages(merchant: Merchant, policy: Policy) -> Iterator[str]:
    staff = list(roles_by_user(merchant).values())
    holders = Counter(role for roles in staff for role in roles)
    if (
        sum(not roles.isdisjoint(STAFF) for roles in staff) < 2
        and not policy.approval.self_approval
    ):
        yield "You work alone, and this does not allow self-approval: nobody could approve for you."
    for rule in policy.approval.rules:
        needed = {str(need.role): need.count for need in rule.require}
        able = sum(not roles.isdisjoint(needed) for roles in staff)
        if able < sum(needed.values()) or any(holders[role] < n for role, n in needed.items()):
            approvers = " and ".join(f"{count} {role}" for role, count in needed.items())
            yield (
                f"The rule {rule.name} needs {approvers}, each a different person."
                " Too few people have those roles, so its cases could not be approved."
            )


def _backtest(draft: PolicyDraft) -> dict[str, object]:
    report = report_of(draft)
    if report is None or draft.backtest_ended_at is None:
        return {"report": report}
    return {
        "report": report,
        "headline": f"Replayed {report.replayed:,} of {counted(report.cases, 'case')}:"
        f" {report.changed:,} would change.",
        "verdicts": [(f"{n:,}", *pair) for pair, n in sorted(report.verdicts.items())],
        "totals": list(report.totals()),
        "changes": [
            (c, Money(c.before.amount_minor, c.currency), Money(c.after.amount_minor, c.currency))
            for c in report.changes[:CHANGES_SHOWN]
        ],
    }


@page("GET", "POST")
def backtest(request: HttpRequest, id: str) -> HttpResponse:
    """Start a backtest, or on a GET render the part of the preview that htmx polls."""
    draft, person = find_in_settings(request, PolicyDraft, id)
    if request.method == "POST":
        with refusal_as_message(request):
            policy_drafts.start_backtest(draft, by=person)
        return redirect("draft_preview", id)
    stale = request.GET.get("digest") != draft.digest
    context = {"draft": draft, "stale": stale, **_backtest(draft)}
    return settings_page(request, person, "policy/backtest", context)


@page("POST")
def publish(request: HttpRequest, id: str) -> HttpResponse:
    _, person = find_in_settings(request, PolicyDraft, id)
    with refusal_as_message(request):
        version = policy_drafts.publish(id, **cleaned(PublishForm(request.POST)), by=person)
        messages.success(request, f"Published {version.name}, version {version.version}.")
        return redirect("policy_version", version.pk)
    return redirect("draft_preview", id)


@page("POST")
def discard(request: HttpRequest, id: str) -> HttpResponse:
    draft, person = find_in_settings(request, PolicyDraft, id)
    policy_drafts.discard(draft, by=person)
    messages.success(request, "The draft is discarded.")
    return redirect("policy")
