"""Asking for a case to be told.

Whoever has to decide gets a new message, since a change to an old one alerts nobody. All else
only brings the case's messages up to date.
"""

from connectors.kinds import kinds_of
from connectors.team_chat import TeamChat
from core.models import Connection
from refunddesk.integration_tasks import tasks
from refunddesk.integration_tasks.models import IntegrationTask
from refunds.models import Case, CaseState
from workflows.events import CaseChanged

ASKING = "ask "
"""How the key of a task that posts a new message begins."""


def queue_chat_post(change: CaseChanged) -> None:
    case = change.case
    if case.from_batch:
        return  # a file can hold thousands, and whoever sent it is looking at them
    chats = kinds_of(TeamChat)
    for connection in change.connections:
        if connection.kind in chats and (key := _key(case, keys_of(case, connection))):
            tasks.add(change.uow, case, IntegrationTask.Kind.TELL_TEAM, connection, key)


def keys_of(case: Case, connection: Connection) -> list[str]:
    """Oldest first. Each is: ask or edit, its number, the case's phase, and the version."""
    told = case.tasks.filter(kind=IntegrationTask.Kind.TELL_TEAM, connection=connection)
    return sorted(told.values_list("key", flat=True), key=lambda key: int(key.split()[1]))


def _key(case: Case, earlier: list[str]) -> str:
    held, version = case.state == CaseState.PROPOSED, case.proposal.version if case.proposal else 0
    if held:
        phase = f"with:{case.owner_id or case.owner_role}"
    else:
        phase = case.state if case.owed_minor is None else CaseState.APPROVED
    last = earlier[-1].split()[2:] if earlier else []
    if held and last[:1] != [phase]:
        return f"{ASKING}{len(earlier)} {phase} {version}"
    return (
        f"edit {len(earlier)} {phase} {version}" if last and last != [phase, str(version)] else ""
    )
