"""Everything that the worker runs. A new job, integration task or sweep stage is one line here."""

from collections.abc import Callable
from datetime import timedelta

from refunddesk.admin import backtest_jobs
from refunddesk.billing import invoices
from refunddesk.bulk import batches
from refunddesk.callbacks import deliver, enqueue
from refunddesk.chat import follow_up_posts
from refunddesk.chat.send import tell_of_follow_up
from refunddesk.clients import one_time_codes
from refunddesk.disputes import dispute_follow_ups, respond
from refunddesk.exams import exams
from refunddesk.finance.jobs import settle
from refunddesk.gateway_sync import sync, webhooks
from refunddesk.integration_tasks import tasks
from refunddesk.notifications import email_triggers, send_email
from refunddesk.restores import detection
from refunddesk.returns import tracking
from refunddesk.shops import order_sync
from refunddesk.staff import cover, legal_deadlines, notices, reminders
from refunddesk.tickets import task_triggers, ticket_sync
from refunddesk.worker import task_runner
from workflows import job_kinds
from workflows.advance import jobs
from workflows.job_kinds import JobKind
from workflows.models import Job
from workflows.submit import gateway_balance
from workflows.submit.send import send_leg

JOBS: dict[JobKind, Callable[[Job], timedelta | None]] = {
    job_kinds.SEND: send_leg,
    job_kinds.ADVANCE: jobs.advance_case,
    job_kinds.FOLLOW: jobs.follow_case,
    job_kinds.READ: webhooks.read_prompted,
    order_sync.COPY_ORDER_JOB: order_sync.copy_prompted,
    job_kinds.SYNC: sync.sync_connection,
    invoices.INVOICE_JOB: invoices.read_prompted,
    job_kinds.FUNDS: gateway_balance.look_again,
    job_kinds.NOTIFY: notices.notify_owners,
    job_kinds.DEADLINE: legal_deadlines.escalate,
    job_kinds.REMIND: reminders.remind,
    cover.COVER_JOB: cover.hand_over,
    dispute_follow_ups.DISPUTE_JOB: respond.defend,
    enqueue.CALLBACK_JOB: deliver.deliver,
    email_triggers.MESSAGE_JOB: send_email.send_message,
    tasks.TASK_JOB: task_runner.perform,
    tracking.TRACK_JOB: tracking.track,
    follow_up_posts.CHAT_POST_JOB: tell_of_follow_up,
    task_triggers.TICKET_JOB: ticket_sync.read_prompted,
    job_kinds.TICKETS: ticket_sync.poll,
    one_time_codes.CODE_JOB: one_time_codes.send_code,
    batches.BATCH_JOB: batches.run_batch,
    backtest_jobs.BACKTEST_JOB: backtest_jobs.run_backtest,
    job_kinds.SETTLE: settle,
    job_kinds.RESTORE: detection.weigh_evidence,
    exams.EXAM_JOB: exams.abandon_overdue,
}
"""A handler returns how soon to run again, or None. It must be safe to run twice, even at once."""
