"""Put a dispute response's stage under django-fsm. Its column stays as it is."""

from django.db import migrations, models

from core.states import StateField

STAGES = ["compiled", "staged", "submitting", "submitted", "answered", "in_review", "conceded"]


class Migration(migrations.Migration):
    dependencies = [("refunddesk", "0002_name_integration_tasks")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    "disputeresponse",
                    "stage",
                    StateField(
                        choices=[(stage, stage.replace("_", " ").title()) for stage in STAGES],
                        default="compiled",
                        max_length=16,
                    ),
                ),
                migrations.AlterField(
                    "disputeresponse",
                    "dispute",
                    models.OneToOneField(
                        "refunds.dispute",
                        models.PROTECT,
                        primary_key=True,
                        related_name="response",
                        serialize=False,
                    ),
                ),
            ]
        )
    ]
