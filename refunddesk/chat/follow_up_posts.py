"""Asking for a follow-up to be told. It has a job of its own, since it may have no case."""

from connectors.kinds import kinds_of
from connectors.team_chat import TeamChat
from core.models import Connection
from refunddesk.chat.models import ChatPost
from refunddesk.integration_tasks.models import IntegrationTask
from workflows import outbox
from workflows.job_kinds import JobKind, Queue
from workflows.models import FollowUp

CHAT_POST_JOB = JobKind("tell_team", Queue.INTEGRATION_TASKS)  # a follow-up's post


def opened(follow_up: FollowUp) -> None:
    merchant = follow_up.merchant
    chats = list(Connection.active(merchant).filter(kind__in=kinds_of(TeamChat)))
    if not chats or _is_about_chat(follow_up, chats):
        return
    posts = [ChatPost(merchant=merchant, connection=chat, subject=follow_up.pk) for chat in chats]
    ChatPost.all_merchants.bulk_create(posts)
    outbox.enqueue(merchant, CHAT_POST_JOB, *(post.pk for post in posts))


def changed(follow_up: FollowUp) -> None:
    posts = ChatPost.all_merchants.filter(subject=follow_up.pk)
    if ids := list(posts.values_list("pk", flat=True)):
        outbox.enqueue(follow_up.merchant, CHAT_POST_JOB, *ids)


def _is_about_chat(follow_up: FollowUp, chats: list[Connection]) -> bool:
    """That the chat is down goes by email alone, or each failure to say so would be one more."""
    if follow_up.kind == FollowUp.Kind.TASK_FAILED:
        found = IntegrationTask.of(follow_up.merchant).filter(kind=IntegrationTask.Kind.TELL_TEAM)
        return found.filter(pk=follow_up.subject).exists()
    if follow_up.kind == FollowUp.Kind.STALLED:
        return follow_up.subject == CHAT_POST_JOB.name
    return any(chat.pk == follow_up.connection_id for chat in chats)
