"""Queue chat posts about cases and follow-ups.

Whoever has to decide a case gets a new message, since a change to an old one alerts nobody. All
else only brings the messages up to date. A follow-up may have no case, so its post has a job of its
own and no integration task.
"""

from connectors.kinds import kinds_of
from connectors.team_chat import TeamChat
from core.models import Connection, Merchant
from refunddesk.chat.models import ChatPost
from refunddesk.integration_tasks import tasks
from refunddesk.integration_tasks.models import IntegrationTask
from refunds.models import Case, CaseState
from workflows import outbox
from workflows.events import CaseChanged
from workflows.job_kinds import JobKind, Queue
from workflows.models import FollowUp

ASK_PREFIX = "ask "
"""How the key of a task that posts a new message begins."""
CHAT_POST_JOB = JobKind("tell_team", Queue.INTEGRATION_TASKS)  # a follow-up's post


def queue_chat_post(change: CaseChanged) -> None:
    case = change.case
    if case.from_batch:
        return  # a file can hold thousands, and whoever sent it is looking at them
    chats = kinds_of(TeamChat)
    for connection in change.connections:
        if connection.kind in chats and (key := _key(case, keys_of(case, connection))):
            tasks.add(change.uow, case, IntegrationTask.Kind.TELL_TEAM, connection, key)


def keys_of(case: Case, connection: Connection) -> list[str]:
    """List the keys of the case's chat tasks, oldest first: "ask|edit NUMBER PHASE VERSION"."""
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
        return f"{ASK_PREFIX}{len(earlier)} {phase} {version}"
    return (
        f"edit {len(earlier)} {phase} {version}" if last and last != [phase, str(version)] else ""
    )


def follow_up_opened(follow_up: FollowUp) -> None:
    merchant = follow_up.merchant
    chats = list(Connection.active(merchant).filter(kind__in=kinds_of(TeamChat)))
    if not chats or _is_about_chat(follow_up, chats):
        return
    posts = [ChatPost(merchant=merchant, connection=chat, subject=follow_up.pk) for chat in chats]
    ChatPost.all_merchants.bulk_create(posts)
    _queue_jobs(merchant, posts)


def follow_up_changed(follow_up: FollowUp) -> None:
    if posts := list(ChatPost.all_merchants.filter(subject=follow_up.pk).order_by("pk")):
        _queue_jobs(follow_up.merchant, posts)


def _queue_jobs(merchant: Merchant, posts: list[ChatPost]) -> None:
    for post in posts:
        outbox.enqueue(merchant, CHAT_POST_JOB, post.pk, through=post.connection_id)


def _is_about_chat(follow_up: FollowUp, chats: list[Connection]) -> bool:
    """Say whether it reports that the chat is down, which goes by email alone to avoid a loop."""
    if follow_up.kind == FollowUp.Kind.TASK_FAILED:
        found = IntegrationTask.of(follow_up.merchant).filter(kind=IntegrationTask.Kind.TELL_TEAM)
        return found.filter(pk=follow_up.subject).exists()
    if follow_up.kind == FollowUp.Kind.STALLED:
        return follow_up.subject == CHAT_POST_JOB.name
    return any(chat.pk == follow_up.connection_id for chat in chats)
