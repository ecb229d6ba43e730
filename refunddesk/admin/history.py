"""List the audited changes to how a merchant is set up."""

from django.db.models import QuerySet

from core.models import Actor, AuditEvent, Merchant

TOPICS = {
    "people": "People",
    "clients": "Clients",
    "policy": "Policy",
    "operations": "Connections and settings",
}
_ROUTINE = ("follow_up_opened", "follow_up_taken", "follow_up_closed")


def changes(merchant: Merchant, topic: str = "") -> QuerySet[AuditEvent]:
    """Return the changes, newest first. No case's audit chain is read."""
    actors = Actor.of(merchant).values_list("pk", "kind")
    subjects = {
        "people": ["invitations", *(f"actor:{pk}" for pk, kind in actors if kind == "person")],
        "clients": [f"actor:{pk}" for pk, kind in actors if kind == "client"],
        "policy": ["policies"],
        "operations": ["operations"],
    }
    wanted = subjects.get(topic, [subject for some in subjects.values() for subject in some])
    events = AuditEvent.of(merchant).filter(subject__in=wanted).exclude(kind__in=_ROUTINE)
    return events.select_related("actor").order_by("-at", "-pk")
