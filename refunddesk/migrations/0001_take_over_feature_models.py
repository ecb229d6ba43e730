"""Take the features' models over from `workflows`. Their tables keep their names and rows."""

from django.db import migrations

from core.model_moves import move_models

MOVED = (
    "Batch BatchRow CacheEntry Call ChatPost Delivery Endpoint Erasure ErasureMark Exam "
    "ExamTask Invitation InvoicePayment LockedOrder Message MessageTemplate Origin PolicyDraft "
    "Recommendation Reminder ReturnLabel StatusLink Tally TallyMark Ticket TicketLink "
    "UnreadablePayment Verification Webhook "
)
RENAMED = {
    "Claim": "ReviewLock",
    "Defence": "DisputeResponse",
    "Errand": "IntegrationTask",
    "Listing": "SyncCursor",
    "Pulse": "Heartbeat",
}
NAMES = {name: name for name in MOVED.split()} | RENAMED


class Migration(migrations.Migration):
    dependencies = [("workflows", "0010_name_gateway_balance")]

    operations = [
        move_models({f"workflows.{old}": f"refunddesk.{new}" for old, new in NAMES.items()})
    ]
