"""Rename a case's relation to its review lock. No table changes."""

from django.db import migrations, models

CASE = models.OneToOneField(
    "refunds.case", models.PROTECT, primary_key=True, related_name="review_lock", serialize=False
)


class Migration(migrations.Migration):
    dependencies = [("refunddesk", "0003_dispute_response_transitions")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.AlterField("reviewlock", "case", CASE)]
        )
    ]
