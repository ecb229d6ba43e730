"""Post or edit chat messages. One that may be there already is looked for first."""

from collections.abc import Callable
from dataclasses import astuple
from datetime import timedelta

from django.utils import timezone

from connectors.connector import Throttled
from connectors.team_chat import Notice, TeamChat
from core.digests import digest
from refunddesk.chat import post_text
from refunddesk.chat.models import ChatPost
from refunddesk.chat.queue_posts import ASK_PREFIX, keys_of
from refunddesk.integration_tasks.models import IntegrationTask
from refunddesk.integration_tasks.tasks import Done, Later, Result, Skipped
from refunds.models import Case, CaseState
from workflows import backoff
from workflows.connections import use_connector
from workflows.models import FollowUp, Job


def post_case(task: IntegrationTask) -> Result:
    merchant, connection = task.case.merchant, task.connection
    posts = ChatPost.of(merchant).filter(subject=task.case_id, connection=connection)
    if task.key.startswith(ASK_PREFIX):
        posts.get_or_create(
            merchant=merchant, connection=connection, subject=task.case_id, key=task.key
        )
    newest = [key for key in keys_of(task.case, connection) if key.startswith(ASK_PREFIX)][-1]

    def news(post: ChatPost) -> tuple[Notice, bool]:
        case = Case.of(merchant).get(pk=task.case_id)
        asking = case.state == CaseState.PROPOSED and post.key == newest == task.key
        return post_text.of_case(case), asking

    try:
        for post_id in posts.order_by("pk").values_list("pk", flat=True):
            _show(post_id, news, follow_up=False)
    except Throttled as error:
        return Later(str(error), backoff.after_failure(task.attempts))
    if not task.key.startswith(ASK_PREFIX):
        shown = posts.exclude(reference="").exists()
        return Done("Brought the message up to date.") if shown else Skipped("Nothing was posted.")
    if posts.filter(key=task.key).exclude(reference="").exists():
        return Done("Asked for a decision.")
    return Skipped("The case had moved on.")


def post_follow_up(job: Job) -> timedelta | None:
    def news(post: ChatPost) -> tuple[Notice, bool]:
        follow_up = FollowUp.of(job.merchant).get(pk=post.subject)
        return post_text.of_follow_up(follow_up), follow_up.resolved_at is None

    try:
        _show(job.subject, news, follow_up=True)
    except Throttled:
        return backoff.after_failure(job.runs)
    return None


def _show(
    post_id: str, news: Callable[[ChatPost], tuple[Notice, bool]], *, follow_up: bool
) -> None:
    """Bring one post up to date. `news` gives its text, and whether to post it if it is absent."""
    now, row = timezone.now(), ChatPost.all_merchants.filter(pk=post_id)
    until = now + ChatPost.lease_length()
    if not row.filter(~ChatPost.leased_at(now)).update(lease_until=until):
        raise Throttled("An earlier attempt is still under way.")
    ours = row.filter(lease_until=until)
    try:
        post = row.select_related("connection__merchant").get()
        notice, wanted = news(post)
        shown = digest(astuple(notice))
        if not (wanted or post.tried_at):
            return
        with use_connector(post.connection, TeamChat) as chat:
            if post.tried_at and not post.reference:
                post.reference = chat.find(post.channel, post.pk, around=post.tried_at) or ""
                ours.update(reference=post.reference, tried_at=now if post.reference else None)
            if post.reference:
                if post.shown != shown:
                    ours.update(shown="")  # if the reply is lost, we do not know what it says
                    chat.update(post.channel, post.reference, notice)
                    ours.update(shown=shown)
            elif wanted:
                channel = chat.channel(follow_ups=follow_up)
                if not ours.update(channel=channel, tried_at=timezone.now(), shown=shown):
                    raise Throttled("Another attempt has taken over.")
                row.update(reference=chat.post(channel, notice, marker=post.pk))
    finally:
        ours.update(lease_until=None)
