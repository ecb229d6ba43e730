"""The queue: every case and follow-up, by where it stands."""

from collections.abc import Collection
from dataclasses import dataclass

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse

from core.models import Merchant
from core.snapshots import snapshot
from policies.models import PolicyVersion
from refunds.models import Case, CaseState
from web.desk.pages import page, person_named, show
from web.desk.rows import CaseRow, FollowUpRow
from workflows.connections import gateway_connections
from workflows.follow_ups import still_open

PAGE_SIZE = 50


@dataclass(frozen=True)
class Tab:
    slug: str
    title: str
    states: Collection[str]  # none for follow-ups
    order: str
    empty: str


TABS = (
    Tab("held", "Held", [CaseState.PROPOSED], "pk", "Nothing is waiting for a decision."),
    Tab(
        "waiting",
        "Waiting",
        [CaseState.WAITING],
        "pk",
        "No case is waiting for goods or for a gateway.",
    ),
    Tab(
        "on-its-way",
        "On its way",
        [CaseState.APPROVED, CaseState.SUBMITTED],
        "pk",
        "No refund is on its way.",
    ),
    Tab("follow-ups", "Follow-ups", [], "due_at", "Nothing needs following up."),
    Tab("done", "Done", Case.DONE, "-pk", "No case is done yet."),
)


@page("GET")
def queue(request: HttpRequest) -> HttpResponse:
    person = person_named(request, request.GET.get("at"))
    merchant, number = person.merchant, request.GET.get("page")
    tab = next((tab for tab in TABS if tab.slug == request.GET.get("tab")), TABS[0])
    with snapshot():
        context = {"tab": tab, "tabs": _counted(merchant), **_listed(merchant, tab, number)}
        if not context["rows"]:
            context["connected"] = bool(gateway_connections(merchant))
            context["has_policy"] = PolicyVersion.of(merchant).exists()
        return show(request, person, "desk/queue.html", context)


def _counted(merchant: Merchant) -> list[tuple[Tab, int]]:
    by_state = dict(Case.of(merchant).values_list("state").annotate(Count("state")))
    follow_ups = still_open(merchant).count()
    return [
        (tab, sum(by_state.get(state, 0) for state in tab.states) if tab.states else follow_ups)
        for tab in TABS
    ]


def _listed(merchant: Merchant, tab: Tab, number: str | None) -> dict[str, object]:
    if tab.states:
        found = CaseRow.loaded(Case.of(merchant).filter(state__in=tab.states))
        cases = Paginator(found.order_by(tab.order), PAGE_SIZE).get_page(number)
        return {"page": cases, "rows": [CaseRow(case) for case in cases]}
    due = FollowUpRow.loaded(still_open(merchant)).order_by(tab.order, "pk")
    follow_ups = Paginator(due, PAGE_SIZE).get_page(number)
    return {"page": follow_ups, "rows": [FollowUpRow(follow_up) for follow_up in follow_ups]}
