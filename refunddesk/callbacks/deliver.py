"""Deliver callbacks, and retry those that fail.

An endpoint has one job, which makes one round of calls and goes to the back of the queue. So
however many callbacks wait for a dead endpoint, it holds one worker for one timeout.
"""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from functools import partial

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from core.snapshots import snapshot
from core.transactions import before_network_call
from core.unit_of_work import UnitOfWork, begin
from refunddesk.callbacks import enqueue, send
from refunddesk.callbacks.models import Delivery, Endpoint
from refunddesk.callbacks.send import Outcome
from refunddesk.presentation import case_schemas, disclosure
from refunds.models import Case
from workflows import backoff, follow_ups, outbox
from workflows.models import FollowUp, Job

Status = Delivery.Status

MAX_PARALLEL = 8
FIRST_RETRY = timedelta(seconds=2)
"""Soon, since a workflow may be told of a refusal before it has begun to wait."""
RETRY_FOR = timedelta(days=3)
FAILURES_BEFORE_FOLLOW_UP = 6
"""Failures in a row, after which a person is told."""
ATTEMPTS_KEPT = 20
KEPT_FOR = timedelta(days=30)
MAX_PRUNED = 5000


def retry_delay(tries: int) -> timedelta:
    if tries <= 1:
        return min(FIRST_RETRY, settings.SWEEP)
    return backoff.poll_delay(tries - 1)


def deliver(job: Job) -> timedelta | None:
    """Make one round of calls to an endpoint, and return the time until the next."""
    endpoint = Endpoint.of(job.merchant).select_related("client__actor").get(pk=job.subject)
    if endpoint.removed_at:  # a case may have moved while it was being removed
        endpoint.deliveries.exclude(due_at=None).update(status=Status.CANCELLED, due_at=None)
    if endpoint.client and endpoint.client.actor.suspension:  # the sweep asks again
        return None
    ready = _wait(endpoint) == timedelta()
    if deliveries := _prepare(job, endpoint, _next_round(endpoint)) if ready else []:
        before_network_call()
        with ThreadPoolExecutor(len(deliveries)) as pool:
            outcomes = list(pool.map(partial(send.post, endpoint), deliveries))
        with begin(job.merchant) as uow:
            endpoint = lock(endpoint)
            _record(uow, endpoint, list(zip(deliveries, outcomes, strict=True)))
    return _wait(endpoint)


def _wait(endpoint: Endpoint) -> timedelta | None:
    pending = endpoint.deliveries.filter(due_at__isnull=False).order_by("due_at")
    due_at = pending.values_list("due_at", flat=True).first()
    if due_at is None or endpoint.paused_at:
        return None
    return max(max(due_at, endpoint.rest_until or due_at) - timezone.now(), timedelta())


def _next_round(endpoint: Endpoint) -> list[Delivery]:
    """Pick one due delivery for each case, so that its changes arrive in order unless one fails."""
    due = endpoint.deliveries.filter(due_at__lte=timezone.now()).order_by("due_at", "pk")
    firsts: dict[str, Delivery] = {}
    for delivery in due.defer("body")[: 8 * MAX_PARALLEL]:
        firsts.setdefault(delivery.case_id, delivery)
    return list(firsts.values())[:MAX_PARALLEL]


def _prepare(job: Job, endpoint: Endpoint, deliveries: list[Delivery]) -> list[Delivery]:
    """Give each its case as it stands now, and set aside those that may no longer go."""
    with snapshot():
        wanted = Case.of(job.merchant).filter(pk__in=[d.case_id for d in deliveries])
        cases = {
            case.pk: (case, case_schemas.Case.of(case)) for case in case_schemas.Case.loaded(wanted)
        }
    ready = []
    for delivery in deliveries:
        case, shape = cases[delivery.case_id]
        row = endpoint.deliveries.filter(pk=delivery.pk)
        if obstacle := _obstacle(endpoint, delivery, case):
            with begin(job.merchant) as uow:
                locked = lock(endpoint)
                row.update(status=Status.CANCELLED, due_at=None, result=obstacle)
                update_follow_up(uow, locked)
        elif delivery.url and not case.done:  # it was reopened before its callback got through
            with begin(job.merchant):
                if not enqueue.locked_case(case.pk).done:
                    row.update(status=Status.AWAITING, queued_at=None, due_at=None, tries=0)
        else:
            told = disclosure.case_for(endpoint.client, shape) if endpoint.client else shape
            delivery.body = send.body_of(delivery, told)
            ready.append(delivery)
    return ready


def _obstacle(endpoint: Endpoint, delivery: Delivery, case: Case) -> str:
    client = endpoint.client
    if client and client.credential_revoked_at:
        return "The client's key was revoked."
    if client and delivery.url:
        under = enqueue.under_prefix(client, delivery.url)
        return "" if under else "Its address no longer lies under the client's prefix."
    return "" if enqueue.hears_of(client, case) else "The client may no longer see this case."


def lock(endpoint: Endpoint) -> Endpoint:
    """Lock the endpoint's row. Cases can still queue deliveries meanwhile."""
    return Endpoint.all_merchants.select_for_update(no_key=True).get(pk=endpoint.pk)


def _record(uow: UnitOfWork, endpoint: Endpoint, results: list[tuple[Delivery, Outcome]]) -> None:
    for delivery, outcome in results:
        _record_attempt(uow, delivery, outcome)
    outcomes = [outcome for _, outcome in results]
    if all(outcome.down for outcome in outcomes):
        endpoint.failures += 1
        asked = max(outcome.retry_after for outcome in outcomes)
        endpoint.rest_until = uow.now + max(retry_delay(endpoint.failures), asked)
        overdue = endpoint.deliveries.filter(
            status=Status.PENDING, queued_at__lt=uow.now - RETRY_FOR
        )
        overdue.update(status=Status.FAILED, due_at=None, result=outcomes[0].words)
    else:
        endpoint.failures, endpoint.rest_until = 0, None
    if endpoint.kind == Endpoint.Kind.EVENTS and any(outcome.gone for outcome in outcomes):
        endpoint.paused_at = uow.now
        uow.record("operations", "endpoint_paused", id=endpoint.pk)
    endpoint.save(update_fields=["failures", "rest_until", "paused_at"])
    update_follow_up(uow, endpoint)


def _record_attempt(uow: UnitOfWork, delivery: Delivery, outcome: Outcome) -> None:
    tries, due_at = delivery.tries + 1, None
    if outcome.delivered:
        status = Status.DELIVERED
    elif outcome.needless:
        status = Status.CANCELLED
    elif outcome.gone or uow.now - (delivery.queued_at or uow.now) >= RETRY_FOR:
        status = Status.FAILED
    else:
        status, due_at = Status.PENDING, uow.now + max(retry_delay(tries), outcome.retry_after)
    attempt = {"at": outcome.at.isoformat(), "ms": outcome.milliseconds, "result": outcome.words}
    row = Delivery.all_merchants.filter(pk=delivery.pk)
    log = {
        "attempts": [*delivery.attempts, attempt][-ATTEMPTS_KEPT:],
        "result": outcome.words,
        "body": delivery.body,
    }
    unchanged = row.filter(status=Status.PENDING, queued_at=delivery.queued_at)
    if not unchanged.update(status=status, due_at=due_at, tries=tries, **log):
        row.update(**log)  # a person replayed or discarded it meanwhile


def update_follow_up(uow: UnitOfWork, endpoint: Endpoint) -> None:
    """Keep one follow-up open until all that failed is delivered or discarded. Hold its lock."""
    kind, deliveries = FollowUp.Kind.CALLBACK_FAILED, endpoint.deliveries.defer("body")
    tries = 1 if endpoint.failures >= FAILURES_BEFORE_FOLLOW_UP else FAILURES_BEFORE_FOLLOW_UP
    troubled = (
        deliveries.filter(status=Status.FAILED).order_by("-pk").first()
        or deliveries.filter(due_at__gt=uow.now, tries__gte=tries).order_by("due_at").first()
    )
    reported = follow_ups.still_open(uow.merchant).filter(subject=endpoint.pk, kind=kind)
    if troubled:
        detail = (
            f"Callbacks to {endpoint.address} are not getting through. {troubled.result}"
            " Repair the receiver, then replay or discard them under Settings, Callbacks."
        )
        follow_ups.raise_for(uow, None, kind, detail, subject=endpoint.pk)
    elif reported.exists() and not deliveries.filter(status=Status.PENDING, tries__gt=0).exists():
        follow_ups.close(uow, endpoint.pk, [kind])


def sweep(now: datetime) -> None:
    """Queue each endpoint that has deliveries due, and prune old deliveries."""
    for endpoint in _ready(now):
        outbox.enqueue(endpoint.merchant, enqueue.CALLBACK_JOB, endpoint.pk)
    old = Delivery.all_merchants.filter(queued_at__lt=now - KEPT_FOR).order_by("queued_at")
    if ids := list(old.values_list("pk", flat=True)[:MAX_PRUNED]):
        old.filter(pk__in=ids).delete()


def _ready(now: datetime) -> QuerySet[Endpoint]:
    due = Delivery.all_merchants.filter(endpoint=OuterRef("pk"), due_at__lte=now)
    return Endpoint.all_merchants.filter(
        Q(rest_until=None) | Q(rest_until__lte=now), Exists(due), paused_at=None
    ).select_related("merchant")
