"""Rename a case's way to its integration tasks. The table stays as it is."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("refunddesk", "0001_take_over_feature_models")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    "integrationtask",
                    "case",
                    models.ForeignKey(
                        "refunds.case", models.PROTECT, related_name="tasks", db_index=False
                    ),
                )
            ]
        )
    ]
